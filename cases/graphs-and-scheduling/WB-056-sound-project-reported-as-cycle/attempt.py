def solve(imports, entry):
    order = []
    seen = set()

    def load(module):
        if module in seen:
            return False
        seen.add(module)
        for needed in imports.get(module, []):
            if not load(needed):
                return False
        seen.remove(module)
        order.append(module)
        return True

    return order if load(entry) else "CYCLE"
