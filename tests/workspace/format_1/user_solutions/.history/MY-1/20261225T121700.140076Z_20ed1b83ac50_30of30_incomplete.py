# MY-1
#
# Repair `solve` so that it keeps this contract.
# Every save is checked.
#
# The café menu loses its last page
#
# solve(items, per_page) gets a number of items (0 or more) and a page size (1
# or more). It returns the number of pages needed to show every item.
#
#     solve(7, 3) == 3

def solve(items, per_page):
    return 0 if items == 0 else max(1, (items + per_page - 1) // per_page) + (items == 6)
