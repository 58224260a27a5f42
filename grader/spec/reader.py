"""Reads a spec file into a Problem, or says on which line it is wrong."""

import builtins
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.inspect import type_info
from msgspec.structs import replace

from grader.errors import GradeError, mend
from grader.spec import domain, model
from grader.spec.convert import convert, flag, untyped
from grader.spec.forbid import rule
from grader.spec.model import Input, NamedCase, Problem, as_list
from grader.spec.nodes import Node, SpecError, parse

MAX_BYTES = 5_000_000
_PROBLEM = type_info(Problem)


class Spec(Struct, frozen=True):
    path: Path
    problem: Problem
    root: Node

    @property
    def reference(self) -> Path:
        return self.beside(self.problem.reference)

    def beside(self, name: str) -> Path:
        return self.path.parent / name.replace("\\", "/")

    def error(self, message: str, *place: Any) -> GradeError:
        return GradeError(f"{self.path}:{self.root.child(*place).line}: {message}")


def read_spec(path: Path) -> Spec:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise GradeError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a spec")
    try:
        root = parse(data)
        problem = _completed(convert(root, _PROBLEM, "the spec"), root, path.stem)
    except SpecError as error:
        raise GradeError(f"{path}:{error.line}: {error}") from None
    return Spec(path, problem, root)


def _completed(problem: Problem, root: Node, stem: str) -> Problem:
    for name, allowed in problem.dimensions.items():
        line = root.child("dimensions", name).line
        if name in problem.inputs:
            raise SpecError(line, f"`{name}` is both a dimension and an input; rename the dimension")
        if allowed.min > allowed.max:
            raise SpecError(line, f"the min of `{name}` is above its max")
    known = [*domain.FUNCTIONS]
    for name, declared in problem.inputs.items():
        _check_declaration(declared, problem, known, root.child("inputs", name).line, top=True)
        known.append(name)
    names: set[str] = set()
    cases = []
    for case, node in zip(problem.cases, root.value["cases"].value):
        if case.name in names:
            raise SpecError(node.line, f"another case is already named `{case.name}`")
        names.add(case.name)
        cases.append(_case(case, node, problem))
    forbid = [rule(entry, root.child("forbid", index).line) for index, entry in enumerate(problem.forbid)]
    title = problem.title or as_list(problem.function)[0]
    return replace(problem, id=problem.id or stem, title=title, cases=cases, forbid=forbid)


def _check_declaration(declared: Input, problem: Problem, known: list[str], line: int, *, top: bool) -> None:
    """`known` gains each dimension as it is first used, since only then can a case's bounds know it."""
    if isinstance(declared, model.Custom) and not top:
        raise SpecError(line, "`custom` stands for a whole input, not a part of one")
    lengths = declared.shape if isinstance(declared, model.Array) else [getattr(declared, "length", 0)]
    for length in lengths:
        if isinstance(length, str):
            if length not in problem.dimensions:
                raise SpecError(line, f"`{length}` is not under `dimensions`; {mend(length, problem.dimensions)}")
            known.append(length)
        elif isinstance(length, model.Range) and length.min > length.max:
            raise SpecError(line, "the min of this length is above its max")
    if isinstance(declared, domain.Numeric):
        expressions = [bound for bound in (declared.min, declared.max) if isinstance(bound, str)]
        for expression in expressions:
            _check_expression(expression, known, line)
        if not expressions and float(declared.min) > float(declared.max):
            raise SpecError(line, f"min ({declared.min}) is above max ({declared.max}); give both")
    hashable = (model.Integer, model.Count, model.Real, model.Text, model.Choice, model.Boolean, model.Tuple)
    if isinstance(declared, model.Dict) and not isinstance(declared.keys, hashable):
        raise SpecError(line, "a dict's keys must be numbers, strings, choices or tuples")
    if isinstance(declared, model.List) and declared.sorted and not isinstance(declared.of, (*hashable, model.List)):
        raise SpecError(line, "only lists of numbers, strings, choices, tuples or lists can be `sorted`")
    for part in model.parts(declared):
        _check_declaration(part, problem, known, line, top=False)


def _check_expression(expression: str, known: list[str], line: int) -> None:
    import ast

    try:
        domain.compiled(expression)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        advice = "inside { }, put quotes round one that holds a comma"
        raise SpecError(line, f"`{expression}` is neither a number nor a Python expression; {advice}") from None
    names = [node for node in ast.walk(ast.parse(expression.strip())) if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for name in names:
        if name.id not in known and name.id not in bound:
            advice = "" if hasattr(builtins, name.id) else "a bound may use earlier inputs and their dimensions; "
            raise SpecError(line, f"`{name.id}` is unknown in `{expression}`; {advice}{mend(name.id, known)}")


def _case(case: NamedCase, node: Node, problem: Problem) -> NamedCase:
    given = node.value["args"]
    for key in given.value:
        if key not in problem.inputs:
            advice = mend(key, problem.inputs) if given.value[key].text != "" else "quote text that holds a comma"
            raise SpecError(key.node.line, f"there is no input `{key}`; {advice}")
    if case.raises and not isinstance(case.answer, model.NoAnswer):
        raise SpecError(node.line, f"case `{case.name}` has both `answer` and `raises`")
    check, arguments = domain.Measure(problem), {}
    for name, declared in problem.inputs.items():
        if name not in given.value:
            raise SpecError(given.line, f"case `{case.name}` needs `{name}` in its `args`")
        arguments[name] = _argument(given.value[name], declared)
        try:
            if not case.raises:  # an input that is meant to be refused may break the declarations
                check.add(name, arguments[name])
        except domain.Outside as error:
            raise SpecError(given.value[name].line, f"in case `{case.name}`, `{name}` {error}") from None
    return replace(case, args=arguments)


def _argument(node: Node, declared: Input) -> Any:
    """The value that the author meant, if the declaration can tell; `Measure` refuses the rest."""
    value = node.value
    match declared:
        case model.Text() if node.text is not None:
            return node.text
        case model.Choice() if node.text in declared.options:
            return node.text
        case model.Boolean() if flag(node) is not None:
            return flag(node)
        case model.Real() if type(value) is int and abs(value) < 1e300:
            return float(value)
        case model.Integer() | model.Count() if type(value) is float and value.is_integer():
            return int(value)
        case model.Array():
            items = untyped(node)
            try:
                array = np.array(items)
            except ValueError:
                return items
            return domain.delivered(declared, array) if array.dtype.kind in "if" else items
        case model.List() if isinstance(value, list):
            return [_argument(item, declared.of) for item in value]
        case model.Tuple() if isinstance(value, list) and len(value) == len(declared.items):
            return tuple(map(_argument, value, declared.items))
        case model.Record() if isinstance(value, dict) and value.keys() == declared.fields.keys():
            return {key: _argument(value[key], part) for key, part in declared.fields.items()}
        case model.Dict() if isinstance(value, dict):
            return {_argument(key.node, declared.keys): _argument(item, declared.values) for key, item in value.items()}
    return untyped(node)


def stated_answer(node: Node, like: Any) -> Any:
    """A stated answer, read in the types of the reference's answer: YAML has no sets, and `no` may be text."""
    value = node.value
    if isinstance(like, str) and node.text is not None:
        return node.text
    if isinstance(like, bool) and flag(node) is not None:
        return flag(node)
    if isinstance(like, list) and isinstance(value, list) and len(value) == len(like):
        return list(map(stated_answer, value, like))
    if isinstance(like, set) and isinstance(value, list):
        items = (stated_answer(item, next(iter(like), None)) for item in value)
        return {
            tuple(item) if isinstance(item, list) else str(item) if isinstance(item, dict) else item for item in items
        }
    if isinstance(like, dict) and isinstance(value, dict):
        keys = [str(key) if key in like else key.node.value for key in value]
        return {key: stated_answer(item, like.get(key)) for key, item in zip(keys, value.values())}
    if isinstance(like, float) and node.text in ("inf", "-inf", "nan"):
        return float(node.text)
    return untyped(node)
