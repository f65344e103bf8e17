# FA-002
#
# Repair `solve` so that it keeps this contract.
# Every save is checked.
#
# Distances come out negative.
#
# Return the distance of x from zero.

def solve(x):
    return x
