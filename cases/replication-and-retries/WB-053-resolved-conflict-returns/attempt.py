def covers(clock, other):
    """Whether `clock` has seen every write that `other` has."""
    return all(clock.get(writer, 0) >= count for writer, count in other.items())


def add_version(siblings, name, clocks):
    """Return the concurrent versions that remain once `name` is taken into account."""
    clock = clocks[name]
    if any(covers(clocks[sibling], clock) for sibling in siblings):
        return siblings
    if all(covers(clock, clocks[sibling]) for sibling in siblings):
        return [name]
    for index, sibling in enumerate(siblings):
        if covers(clock, clocks[sibling]):
            return [*siblings[:index], name, *siblings[index + 1 :]]
    return [*siblings, name]


def solve(clocks, replicas):
    siblings = []
    for held in replicas:
        for name in held:
            siblings = add_version(siblings, name, clocks)
    survivors = sorted(siblings)
    outdated = [position for position, held in enumerate(replicas) if sorted(held) != survivors]
    return [survivors, outdated]
