import re
from collections import deque, namedtuple

LEVELS = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
TOKEN = re.compile(r"[a-z]+|[0-9]+|\S")

Binary = namedtuple("Binary", "operator left right")
Call = namedtuple("Call", "name arguments")


class Parser:
    """Builds a tree of Binary and Call nodes, with strings as its leaves."""

    def __init__(self, formula):
        self.tokens = deque(TOKEN.findall(formula))

    def peek(self):
        return self.tokens[0] if self.tokens else None

    def take(self):
        return self.tokens.popleft()

    def expression(self, lowest=1):
        """Parse operands joined by operators of the given level or above."""
        node = self.primary()
        while self.peek() in LEVELS and LEVELS[self.peek()] >= lowest:
            operator = self.take()
            right = self.expression(LEVELS[operator])
            node = Binary(operator, node, right)
        return node

    def primary(self):
        token = self.take()
        if token == "(":
            node = self.expression()
            self.take()
            return node
        if self.peek() != "(":
            return token
        arguments = []
        while self.take() != ")":
            arguments.append(self.expression())
        return Call(token, arguments)


def operand(node, lowest):
    """Write a node, in brackets if its operator is below the given level."""
    if isinstance(node, Binary) and LEVELS[node.operator] < lowest:
        return f"({render(node)})"
    return render(node)


def render(node):
    if isinstance(node, str):
        return node
    if isinstance(node, Call):
        arguments = ", ".join(render(argument) for argument in node.arguments)
        return f"{node.name}({arguments})"
    operator, left, right = node
    level = LEVELS[operator]
    return f"{operand(left, level)} {operator} {operand(right, level)}"


def solve(formula):
    return render(Parser(formula).expression())
