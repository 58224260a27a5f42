"""What each step may change, given all that the program defines."""

import ast

from grader.source.needs import vocabulary
from grader.source.needs.settings import Settings
from grader.source.needs.steps import Step
from grader.source.needs.usage import Usage
from grader.source.rewriting import called_name

_ARITHMETIC = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)


class Effects:
    def __init__(self, steps: list[Step], functions: list[str]) -> None:
        """A graded function that changes its arguments is given the function's data only in demonstrations."""
        self.settings = Settings(steps)
        # What is done to a library is a setting.
        self.unchanging = _constants(steps) | self.settings.package_of.keys()
        self.streams = {name for step in steps if _maker(step) in vocabulary.GIVE_STREAMS for name in step.usage.binds}
        self.grow_when_read = {name for step in steps if _maker(step) == "defaultdict" for name in step.usage.binds}
        self._argument_changers = {name for step in steps for name in step.usage.argument_changers} - set(functions)
        self._owner_changers = {name for step in steps for name in step.usage.owner_changers}

    def changed_by(self, usage: Usage) -> set[str]:
        """The program's own objects that the code may change."""
        passed = {name for name, function, _ in usage.passes if function in self._argument_changers}
        owners = {name for name, method, _ in usage.calls_on if method in self._owner_changers}
        return (usage.changes() | passed | owners) - self.unchanging


def _constants(steps: list[Step]) -> set[str]:
    """The names that only ever stand for a number or a string."""
    plain, others = set[str](), set[str]()
    for step in steps:
        value = step.statement.value if isinstance(step.statement, ast.Assign | ast.AnnAssign) else None
        is_plain = value is not None and all(isinstance(node, _ARITHMETIC) for node in ast.walk(value))
        (plain if is_plain else others).update(step.usage.binds)
        others.update(step.usage.later.binds if step.usage.later else ())
    return plain - others


def _maker(step: Step) -> str:
    """The function whose result the step gives a name to."""
    match step.statement:
        case ast.Assign(value=ast.Call(func=function)) | ast.AnnAssign(value=ast.Call(func=function)):
            return called_name(function)
        case ast.Assign(value=ast.GeneratorExp()):
            return "iter"
    return ""
