def solve(items, per_page):
    return items // per_page + 1
