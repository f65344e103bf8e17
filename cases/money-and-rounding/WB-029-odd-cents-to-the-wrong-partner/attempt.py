def allocate(amount, weights):
    """Split an amount of cents into whole parts that add up to it."""
    if amount < 0:
        return [-part for part in allocate(-amount, weights)]
    total = sum(weights)
    parts = [amount * weight // total for weight in weights]
    left_over = amount - sum(parts)
    queue = sorted(range(len(weights)), key=lambda i: parts[i] - amount * weights[i] / total)
    for i in queue[:left_over]:
        parts[i] += 1
    return parts


def solve(payments, partners):
    names = [name for name, _ in partners]
    weights = [weight for _, weight in partners]
    if not any(weights):
        return "NO_SHARES"
    balances = dict.fromkeys(names, 0)
    for payment in payments:
        for name, part in zip(names, allocate(payment, weights), strict=True):
            balances[name] += part
    return balances
