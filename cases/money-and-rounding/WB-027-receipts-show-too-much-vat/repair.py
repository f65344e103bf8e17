from collections import defaultdict


def divide(numerator, denominator):
    """Divide to the nearest integer, halves up."""
    return (2 * numerator + denominator) // (2 * denominator)


def solve(lines):
    totals = defaultdict(int)
    for price, quantity, rate in lines:
        totals[rate] += price * quantity
    summary = []
    for rate, total in sorted(totals.items()):
        vat = divide(total * rate, 100 + rate)
        summary.append([rate, total - vat, vat])
    return summary
