"""Whether a block would tell students a hidden case or a variable's value, or cannot work outside the course."""

import ast

from grader.kits.handout import signs
from grader.kits.handout.blocks import Block
from grader.kits.handout.master import Master
from grader.kits.handout.omissions import Why
from grader.kits.handout.probing import probes, uses_value
from grader.kits.secrets import Answers, spelt, values_in
from grader.source.rewriting import called_name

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
        self._others = [block for block in master.blocks if block not in master.needed]
        self._tests = {block for block in self._others if self.is_about_value(block) and self._is_test(block)}
        self._tests |= self._only_for(self._tests)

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

    def _is_test(self, block: Block) -> bool:
        """Whether it tests a hidden variable: itself, with a function of the notebook's, or by a table of replies."""
        if probes(block.nodes, self._names):
            return True
        calls = (node for node in block.nodes if isinstance(node, ast.Call) and uses_value(node, self._names))
        called = {called_name(call.func) for call in calls}
        keyed = (node for node in block.nodes if isinstance(node, ast.Subscript))
        tables = {getattr(node.value, "id", "") for node in keyed if uses_value(node.slice, self._names)}
        return any(
            (other.binds & called and _tests_its_arguments(other))
            or (other.binds & tables and isinstance(getattr(other.statement, "value", None), ast.Dict))
            for other in self._others
        )

    def _only_for(self, tests: set[Block]) -> set[Block]:
        """What the tests compare with, such as `expected = "falls"`: all that they use and no other code does."""
        found = set(tests)
        while True:
            wanted = {name for block in found for name in block.reads}
            rest = [block for block in self.master.blocks if block not in found]
            more = {
                block
                for block in self._others
                if block not in found and block.binds & wanted and not self._has_its_own_use(block)
                if not any(block.binds & each.reads for each in rest if each is not block)
            }
            if not more:
                return found
            found |= more

    def _has_its_own_use(self, block: Block) -> bool:
        if block.is_definition:
            return bool(block.binds & self.master.mentions.offered) and not _tests_its_arguments(block)
        return block.only_imports or signs.gets_data(block)

    def _has_case(self, block: Block, values: str) -> bool:
        """A test may set up its arguments in several statements."""
        return any(
            case.is_called_in(block.nodes)
            or any(each in values for each in case.telling)
            or (any(each in values for each in case.arguments) and case.is_in(_values(block.cell.blocks)))
            for case in self.answers.cases
        )

    def _has_value(self, block: Block, values: str) -> bool:
        if block in self._tests or any(value.is_in(values) for value in self.answers.values):
            return True
        if not self.is_about_value(block):
            return False
        return any(value.spelling in values for value in self.answers.values if value.spelling.strip())


def _tests_its_arguments(block: Block) -> bool:
    """Or something that it has made from them. A plot's options are no test."""
    if not block.is_definition or signs.plots(block):
        return False
    parameters = {node.arg for node in block.nodes if isinstance(node, ast.arg)}
    made = {node.id for node in block.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return probes(block.nodes, parameters | made)


def _values(blocks: list[Block]) -> str:
    return values_in(spelt("\n".join(ast.unparse(step.statement) for block in blocks for step in block.steps)))
