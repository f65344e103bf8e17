# FA-001
#
# Repair `solve` so that it keeps this contract.
# Every save is checked.
#
# Distances come out negative · case 01
#
# Return the distance of x from zero.

def solve(x):
    return abs(x)
