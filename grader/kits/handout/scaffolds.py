"""The given code of a variable whose solution is marked for Otter or nbgrader."""

import ast

from grader.kits.handout.blocks import Block
from grader.source import definitions


class Scaffold:
    """`blocks` are the variable's makers that go out, less their marked lines. `home` is the last to assign it."""

    def __init__(self, name: str, home: Block, makers: list[Block], needed: set[Block], marked: set[Block]) -> None:
        cells = {block.cell for block in marked}
        given = [each for each in makers if each.cell in cells or each in needed]
        # Those that would be left with half a statement, which may be half the solution.
        self.broken = {each for each in given if _statements(each) is None}
        self.blocks = {each for each in given if each.mark not in ("private", "solution")} - self.broken
        shown = [statement for each in self.blocks for statement in _statements(each) or []]
        is_assigned = any(name in definitions.bound_names(statement) for statement in shown)
        if not is_assigned or _is_only_a_gap(home):
            self.blocks.discard(home)


def _statements(block: Block) -> list[ast.stmt] | None:
    """As students get them. None if that is not Python."""
    if not block.has_markers:
        return [step.statement for step in block.steps]
    try:
        return ast.parse(block.shown).body
    except SyntaxError:
        return None


def _is_only_a_gap(block: Block) -> bool:
    """As `x = ...` is, for which the starter does as well."""
    match _statements(block):
        case [ast.Assign(value=ast.Constant(value=value))]:
            return value is ...
    return False
