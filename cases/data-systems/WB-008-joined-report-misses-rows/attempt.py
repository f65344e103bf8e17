def sort_for_join(rows):
    """Order the rows that can match by key, then by id."""
    keyed = [row for row in rows if row[1] is not None]
    return sorted(keyed, key=lambda row: (row[1], row[0]))


def merge_join(left, right):
    """Join two tables that are sorted by key."""
    pairs = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i][1] < right[j][1]:
            i += 1
        elif left[i][1] > right[j][1]:
            j += 1
        else:
            pairs.append([left[i][0], right[j][0]])
            j += 1
    return pairs


def solve(left, right):
    return merge_join(sort_for_join(left), sort_for_join(right))
