def solve(rows):
    merged = []
    for source, start, end in sorted(rows):
        if merged and source == merged[-1][0] and start <= merged[-1][2]:
            merged[-1][2] = max(merged[-1][2], end)
        else:
            merged.append([source, start, end])
    return merged
