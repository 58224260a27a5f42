"""Whether a block would tell students a hidden case or a variable's value, or cannot work outside the course."""

import ast

from grader.kits.handout import signs
from grader.kits.handout.blocks import Block
from grader.kits.handout.master import Master
from grader.kits.handout.omissions import Why
from grader.kits.secrets import Answers, spelt, values_in

_OTHER_GRADERS = {"otter", "nbgrader"}


class Telling:
    def __init__(self, master: Master, answers: Answers, withheld: set[str]) -> None:
        """`withheld` are the files that the notebook writes in cells that are left out."""
        self.master, self.answers, self.withheld = master, answers, withheld
        # The hidden variables, and what is made from them.
        self._names = {value.name for value in answers.values}
        for block in master.blocks:
            if not block.reads_now.isdisjoint(self._names) and not block.is_definition:
                self._names |= block.binds

    def why(self, block: Block) -> Why | None:
        if any(path.partition(".")[0] in _OTHER_GRADERS for step in block.steps for path in step.imports()):
            return Why.OTHER_GRADER
        if self.master.needs_private_file(block, self.withheld):
            return Why.PRIVATE_FILE
        values = _values([block])
        if self._has_case(block, values):
            return Why.HIDDEN_CASE
        # The data from which a value is worked out may well have that number in it.
        return Why.VALUE if block not in self.master.needed and self._has_value(block, values) else None

    def is_about_value(self, block: Block) -> bool:
        """Whether it looks at a hidden variable, or at something that was made from one."""
        return not block.reads.isdisjoint(self._names)

    def _has_case(self, block: Block, values: str) -> bool:
        """A test may set up its arguments in several statements."""
        return any(
            case.is_called_in(block.nodes)
            or any(each in values for each in case.telling)
            or (any(each in values for each in case.arguments) and case.is_in(_values(block.cell.blocks)))
            for case in self.answers.cases
        )

    def _has_value(self, block: Block, values: str) -> bool:
        if any(value.is_in(values) for value in self.answers.values):
            return True
        if not self.is_about_value(block):
            return False
        is_test = signs.tests(block) and not self.master.is_marked_up
        return is_test or any(value.spelling in values for value in self.answers.values if value.spelling.strip())


def _values(blocks: list[Block]) -> str:
    return values_in(spelt("\n".join(ast.unparse(step.statement) for block in blocks for step in block.steps)))
