def covers(clock, other):
    """Whether `clock` has seen every write that `other` has."""
    return all(clock.get(writer, 0) >= count for writer, count in other.items())


def add_version(siblings, name, clocks):
    """Take `name` into account. `siblings` has the concurrent versions of each writer."""
    clock = clocks[name]
    rivals = {sibling for writer in clock for sibling in siblings.setdefault(writer, set())}
    if any(covers(clocks[sibling], clock) for sibling in rivals):
        return
    for sibling in rivals:
        if covers(clock, clocks[sibling]):
            for writer in clocks[sibling]:
                siblings[writer].remove(sibling)
    for writer in clock:
        siblings[writer].add(name)


def solve(clocks, replicas):
    siblings = {}
    names = [name for held in replicas for name in held]
    for name in names:
        add_version(siblings, name, clocks)
    # A version with an empty clock has no writer, and survives only if it is alone.
    survivors = sorted(set().union(*siblings.values()) or set(names))
    outdated = [position for position, held in enumerate(replicas) if sorted(held) != survivors]
    return [survivors, outdated]
