"""The kinds of fault that a drill can have."""

KINDS = frozenset(
    {
        "boundary",
        "identity",
        "language-rule",
        "missing-case",
        "ordering",
        "precision",
        "shared-state",
        "stale-state",
        "step-order",
        "units",
        "wrong-operand",
        "wrong-operation",
    }
)
