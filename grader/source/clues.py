"""The literals in a solution that mark where its behaviour changes. Inputs near them find slips at the edges."""

import ast
from collections.abc import Iterator

from msgspec import Struct

_HOLDERS = (ast.Compare, ast.List, ast.Tuple, ast.Dict)


class Clues(Struct, frozen=True):
    # Those that it compares with, or keeps in a table or a constant. 0 and 1 are tried in any case.
    thresholds: tuple[float, ...] = ()
    # The punctuation and letters of its strings.
    letters: str = ""
    # Its short strings.
    words: tuple[str, ...] = ()

    def thresholds_within(self, low: float, high: float) -> list[float]:
        return [threshold for threshold in self.thresholds if low <= threshold <= high]


def clues(statements: list[ast.stmt], *, every_number: bool = False) -> Clues:
    """With `every_number`, each number in the code counts as a threshold, which suits a search."""
    nodes = [node for statement in statements for node in _working_parts(statement)]
    holders = [node for node in nodes if every_number or isinstance(node, _HOLDERS)]
    numbers: set[float] = set()
    for node in (node for holder in [*holders, *statements] for node in ast.iter_child_nodes(holder)):
        match node:
            case ast.Constant(value=int(value) | float(value)):
                numbers.add(value)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value) | float(value))):
                numbers.add(-value)
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    letters = {letter for text in texts for letter in text if letter.isprintable() and not letter.isspace()}
    words = tuple(dict.fromkeys(text for text in texts if 0 < len(text) <= 40))
    return Clues(tuple(sorted(n for n in numbers - {0, 1, -1} if abs(n) < 1e300)), "".join(sorted(letters)), words)


def _working_parts(node: ast.AST) -> Iterator[ast.AST]:
    """Without docstrings and error messages."""
    if not isinstance(node, ast.Raise | ast.Assert) and not (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    ):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _working_parts(child)
