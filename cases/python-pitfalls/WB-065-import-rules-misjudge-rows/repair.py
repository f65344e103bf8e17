def compile_rules(rules):
    """Turn rules into (message, predicate) pairs, once for the whole import."""
    checks = []
    for field, kind, limit in rules:
        test = {
            "min": lambda value, limit=limit: value >= limit,
            "max": lambda value, limit=limit: value <= limit,
            "step": lambda value, limit=limit: value % limit == 0,
        }[kind]

        def passes(row, field=field, test=test):
            value = row.get(field)
            return value is None or test(value)

        checks.append((f"{field} {kind} {limit}", passes))
    return checks


def solve(rules, rows):
    checks = compile_rules(rules)
    return [[message for message, passes in checks if not passes(row)] for row in rows]
