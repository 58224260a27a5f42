"""What a problem may grade. Each subject is completed into an ordinary problem, with `function` naming it."""

from collections.abc import Callable

from msgspec.structs import fields, replace

from grader.inputs.node import Node, SpecError
from grader.records.suite import Subject
from grader.spec import classes
from grader.spec.model import Generated, NamedCase, Problem
from grader.spec.programs import as_program

SUBJECTS: tuple[Subject, ...] = ("function", "variable", "class", "program", "written")
_COMMON = {"id", "title", "statement", "points", "reference"}
_CODE = {field.encode_name for field in fields(Problem)} - {*SUBJECTS, "methods", "numbers", "parts"}
_OF_CALLS = {"dimensions", "inputs", "raises", "generated", "search", "precondition", "driver", "mistakes", "seeded"}
# The keys that go with each subject.
KEYS: dict[str, set[str]] = {
    "function": _CODE | {"function"},
    "variable": (_CODE - _OF_CALLS) | {"variable"},
    "class": (_CODE - {"driver"}) | {"class", "methods"},
    "program": (_CODE - {"driver", "outputs", "order"}) | {"program", "numbers"},
    "written": _COMMON | {"written"},
}
_REQUIRED = {
    "function": ("reference", "inputs", "cases"),
    "variable": ("reference",),
    "class": ("reference", "methods", "cases"),
    "program": ("reference", "cases"),
    "written": ("points",),
}


def as_ordinary(problem: Problem, root: Node, name: str) -> Problem:
    """`name` is what messages call it."""
    stated = [key for key, node in root.value.items() if node.text != "" or node.quoted]
    subjects = [key for key in stated if key in SUBJECTS]
    if not subjects:
        raise SpecError(root.line, f"{name} needs `function`, or else one of `{'`, `'.join(SUBJECTS[1:])}`")
    if len(subjects) > 1:
        message = f"{name} has both `{subjects[0]}` and `{subjects[1]}`; give each a part of its own, under `parts`"
        raise SpecError(root.child(subjects[1]).line, message)
    (subject,) = subjects
    for key in stated:
        if key not in KEYS[subject]:
            raise SpecError(key.node.line, f"`{key}` does not go with `{subject}`")
    for key in _REQUIRED[subject]:
        if key not in stated:
            raise SpecError(root.line, f"{name} needs `{key}`")
    return _COMPLETERS[problem.subject](problem, root)


def _function(problem: Problem, root: Node) -> Problem:
    for index, case in enumerate(problem.cases):
        if case.calls:
            raise SpecError(root.child("cases", index, "calls").line, "`calls` goes with `class`, not with `function`")
    return problem


def _variable(problem: Problem, root: Node) -> Problem:
    """To show its value would be to give away the solution, so its one case is hidden unless the spec lists it."""
    if len(problem.cases) > 1:
        raise SpecError(root.child("cases").line, "a variable has one value, so it takes one case at most")
    assert problem.variable
    cases = problem.cases or [NamedCase(name="value", hidden=True)]
    return replace(problem, function=problem.variable, cases=cases, generated=Generated(count=0), search=False)


def _written(problem: Problem, root: Node) -> Problem:
    if not problem.written.strip():
        raise SpecError(root.child("written").line, "`written` should be the question")
    return replace(problem, title=problem.title or " ".join(problem.written.split()))


_COMPLETERS: dict[Subject, Callable[[Problem, Node], Problem]] = {
    "function": _function,
    "variable": _variable,
    "program": as_program,
    "class": classes.as_function,
    "written": _written,
}
