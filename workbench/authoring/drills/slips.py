"""The mistakes that drills plant: the kind of each, a first hint, and what it has to teach."""

from enum import Enum

_EDGE = "Which values in the failing check lie exactly on a limit, or one step from it?"
_VALUE = "Find the first value that is wrong. What was it worked out from?"
_SPECIAL = "What is special about the failing check's input, beside those that pass?"
_ORDER = "Are the right things there, in the wrong order? What should decide it?"
_LEFT = "What is left over from an earlier step when the failing one begins?"
_SAME = "Which two things should count as the same here, and which should not?"


class Slip(Enum):
    def __init__(self, kind: str, question: str, lesson: str) -> None:
        self.kind, self.question, self.lesson = kind, question, lesson

    EDGE = "boundary", _EDGE, "The two differ only where both sides are equal."
    BY_ONE = "boundary", _EDGE, "That puts the count, or the position, out by one."
    END = "wrong-operand", _VALUE, "That takes from the wrong end, which one item alone hides."
    TWIN = (
        "wrong-operand",
        _VALUE,
        "The two are of one sort, so the code runs, and is right whenever they happen to agree.",
    )
    ORIGINAL = (
        "wrong-operand",
        _VALUE,
        "That is the value from before a step, and it is right only if the step changes nothing.",
    )
    COPY = (
        "shared-state",
        "Does something change that nobody meant to change? Who else holds it?",
        "Without a copy, a change made through one name shows through the other.",
    )
    RESET = "stale-state", _LEFT, "Without that, what is no longer true stays on record."
    UPDATE = "stale-state", _LEFT, "Without that, later steps go on with the earlier value."
    SWAP = (
        "step-order",
        "Follow the failing check a step at a time. Is anything used too early, or too late?",
        "Each step is right by itself, but one depends on what the other changes.",
    )
    BRANCH = "missing-case", _SPECIAL, "Without that, this situation is treated like any other."
    CONDITION = "missing-case", _SPECIAL, "The condition has lost one of its parts."
    CLAMP = "missing-case", _SPECIAL, "Nothing now keeps the value within its limit."
    DEFAULT = "missing-case", _SPECIAL, "There is no longer an answer for when it is absent."
    SIGN = "missing-case", _SPECIAL, "That is right only for what is not negative."
    TIE = "ordering", _ORDER, "Ties are left in whatever order they came in."
    DIRECTION = "ordering", _ORDER, "That takes things in the opposite order."
    UNSORTED = "ordering", _ORDER, "That is right only if the items happen to come in order."
    OPPOSITE = "wrong-operation", _VALUE, "The operands are right, and the operation is not."
    OVERWRITE = "wrong-operation", _VALUE, "That replaces what was there, and does not add to it."
    LOOP = (
        "wrong-operation",
        "Does every item get its turn, and only as long as it should?",
        "`break` gives up on all that remain, and `continue` on this one alone.",
    )
    ROUNDING = (
        "precision",
        "How far out is the wrong number? Does it come out even in the checks that pass?",
        "The two agree only while nothing is left over.",
    )
    SCALE = (
        "units",
        "By what factor is the wrong number out? What does each number on the way to it count?",
        "A number in one unit is used as if it were in another.",
    )
    SPELLING = "identity", _SAME, "Two spellings of one thing now count as two things."
    FALSY = (
        "language-rule",
        _SPECIAL,
        "Zero and whatever is empty are false too, so they are taken for None.",
    )
    LOOKALIKE = (
        "language-rule",
        "Does each call to Python's library do what its name suggests, on this very input?",
        "The two calls agree on ordinary input, and Python's manual says where they part.",
    )
