from functools import cmp_to_key


def parse(version):
    """Return a version's three numbers and its pre-release identifiers."""
    core, _, prerelease = version.partition("+")[0].partition("-")
    numbers = [int(part) for part in core.split(".")]
    return numbers, prerelease.split(".") if prerelease else []


def compare(left, right):
    return (left > right) - (left < right)


def compare_prereleases(left, right):
    if not left or not right:
        return compare(not left, not right)
    for ours, theirs in zip(left, right, strict=False):
        if ours != theirs:
            if ours.isdigit() and theirs.isdigit():
                return compare(int(ours), int(theirs))
            return compare(ours, theirs)
    return compare(len(left), len(right))


def compare_versions(left, right):
    left_numbers, left_prerelease = parse(left)
    right_numbers, right_prerelease = parse(right)
    if left_numbers != right_numbers:
        return compare(left_numbers, right_numbers)
    return compare_prereleases(left_prerelease, right_prerelease)


def solve(versions):
    return sorted(versions, key=cmp_to_key(compare_versions))
