"""The order in which the packages of a lock can be installed."""

import graphlib
import heapq

from hamper.errors import CycleError
from hamper.lock import Lock


def install_order(lock: Lock) -> list[str]:
    """Each package after all that it needs, and otherwise by name."""
    graph = {name: sorted(entry.needs) for name, entry in lock.items()}
    sorter = graphlib.TopologicalSorter(graph)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        raise CycleError(error.args[1][::-1]) from None
    order: list[str] = []
    ready: list[str] = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, name)
        order.append(heapq.heappop(ready))
        sorter.done(order[-1])
    return order
