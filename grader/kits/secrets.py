"""What must not be in a kit, in forms that can be looked for: solutions' code, hidden cases and variables' values."""

import ast
import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from grader.course.loading import load
from grader.records.exercise import Exercise
from grader.source.rewriting import called_name
from grader.source.sameness import does_nothing
from grader.spec.model import NamedCase, Problem, as_list
from grader.values import is_number, leaves, plain, unpack

# With fewer characters than these, a text could have the same by chance.
TELLING_BODY, TELLING_LINE, TELLING_VALUES = 16, 24, 9
_TOKEN = re.compile(r"(\d+\.?\d*(?:[eE][-+]?\d+)?|\.\d+)(?!\w)|\w+|[^\w\s()'\"#,;\\]")


def spelt(text: str) -> str:
    """Its words, numbers and operators, so that layout, quotes, brackets and comment signs make no difference."""
    tokens = (_number(found[1]) if found[1] else found[0] for found in _TOKEN.finditer(text))
    return f" {' '.join(tokens)} "


def _number(text: str) -> str:
    return text if text.isdigit() else repr(float(text)).removesuffix(".0")


def values_in(spelling: str) -> str:
    """Only the words and numbers of a spelt text."""
    return f" {' '.join(token for token in spelling.split() if token[0].isalnum())} "


def size(spelling: str) -> int:
    return len(spelling.replace(" ", ""))


class Code(Struct, frozen=True):
    """The spelt lines of one definition's body, or of the statements that compute one variable."""

    name: str
    lines: list[str]


def code_of(name: str, statements: Iterable[ast.stmt]) -> Code:
    lines: list[str] = []
    for statement in statements:
        remarks = {spelt(ast.unparse(node)) for node in ast.walk(statement) if does_nothing(node)}
        body = statement.body if isinstance(statement, ast.FunctionDef | ast.ClassDef) else [statement]
        texts = (line for each in body if not does_nothing(each) for line in ast.unparse(each).split("\n"))
        lines += [line for line in map(spelt, texts) if line not in remarks and not line.startswith((" def ", " @ "))]
    return Code(name, [line for line in lines if line.strip()])


class Hidden(Struct, frozen=True):
    """A hidden case: its problem's functions, and the values of each argument."""

    name: str
    functions: list[str]
    arguments: list[str]
    # Those arguments that are long enough to be known by themselves, and are in no public case.
    telling: list[str]

    def is_in(self, values: str) -> bool:
        """For a text's `values_in`. A case such as 0 or [] cannot be told from any other text."""
        return size("".join(self.arguments)) >= TELLING_VALUES and all(each in values for each in self.arguments)

    def is_called_in(self, nodes: list[ast.AST]) -> bool:
        calls = (node for node in nodes if isinstance(node, ast.Call) and called_name(node.func) in self.functions)
        wanted = "".join(self.arguments).split()
        return any(_literals([*call.args, *call.keywords]) == wanted for call in calls)


def _literals(arguments: list[Any]) -> list[str] | None:
    """Their values in order; None if one is a variable."""
    nodes = [node for each in arguments for node in ast.walk(each)]
    called = {inner for node in nodes if isinstance(node, ast.Call) for inner in ast.walk(node.func)}
    if any(isinstance(node, ast.Name) and node not in called for node in nodes):
        return None
    constants = sorted(
        (node for node in nodes if isinstance(node, ast.Constant)), key=lambda n: (n.lineno, n.col_offset)
    )
    return values_in(spelt(" ".join(str(node.value) for node in constants))).split()


def _arguments(case: NamedCase) -> list[str]:
    texts = (values_in(spelt(" ".join(map(str, _flat(value))))) for value in [*case.args.values(), case.calls])
    return [text for text in texts if text.strip()]


def _flat(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [leaf for pair in value.items() for leaf in _flat(list(pair))]
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in _flat(item)]
    return [leaf for leaf in leaves(plain(value)) if leaf is None or isinstance(leaf, str | int | float)]


def hidden_cases(problems: list[Problem]) -> list[Hidden]:
    """Less any that a public case shows anyway."""
    public = ["".join(_arguments(case)) for each in problems for case in each.cases if not case.hidden]
    found = []
    for problem in (each for each in problems if each.subject != "variable"):
        own = [_arguments(case) for case in problem.cases if not case.hidden]
        for case in (case for case in problem.cases if case.hidden):
            arguments = _arguments(case)
            telling = [each for each in arguments if size(each) >= TELLING_VALUES and each not in "".join(public)]
            hidden = Hidden(case.name, as_list(problem.function), arguments, telling)
            if hidden.arguments not in own and not any(map(hidden.is_in, public)):
                found.append(hidden)
    return found


class Value(Struct, frozen=True):
    """A variable whose value is hidden."""

    name: str
    value: Any

    @property
    def spelling(self) -> str:
        return values_in(spelt(" ".join(map(str, _flat(self.value)))))

    def is_in(self, values: str) -> bool:
        """Whether a text's `values_in` has it in full or, if it is one number, to three digits or more."""
        if not is_number(self.value):
            whole = self.spelling
            return size(whole) >= TELLING_VALUES and not isinstance(self.value, str) and whole in values
        numbers = re.findall(r" (\d+(?:\.(\d+))?)(?= )", values)
        return any(
            len(text.replace(".", "").strip("0")) >= 3 and float(text) == round(abs(self.value), len(decimals))
            for text, decimals in numbers
        )


def hidden_values(course: list[Exercise]) -> list[Value]:
    """From the instructor's own suites, since those of a kit do not have them."""
    found = []
    for each in course:
        suite = each.suite
        if each.spec and suite.instructions.subject == "variable" and not suite.public:
            for case in load(each.spec, suite.seed, part=suite.id).suite.hidden:
                found.append(Value(suite.instructions.functions[0], unpack(case.test.expected)))
    return found


class Answers(Struct, frozen=True):
    """All that a kit hides, other than code."""

    cases: list[Hidden]
    values: list[Value]

    def first_in(self, text: str) -> Hidden | Value | None:
        values = values_in(spelt(text))
        secrets: list[Hidden | Value] = [*self.cases, *self.values]
        return next((each for each in secrets if each.is_in(values)), None)
