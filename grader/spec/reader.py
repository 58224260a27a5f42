"""Reads a spec file into a Problem for each part, or says on which line it is wrong."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.inspect import type_info
from msgspec.structs import replace

from grader.errors import GradeError, LocatedError, suggestion
from grader.inputs.expressions import BadDeclaration, Outside, check_expression
from grader.inputs.node import Node, SpecError
from grader.inputs.signature import Signature
from grader.inputs.sizes import Measure, with_derived
from grader.records.part import Part
from grader.spec.classes import with_calls
from grader.spec.convert import convert
from grader.spec.forbid import with_rules
from grader.spec.model import NamedCase, NoAnswer, Problem, as_list
from grader.spec.nodes import parse
from grader.spec.parts import has_parts, part_nodes, without_parts
from grader.spec.subjects import as_ordinary
from grader.values import LEFT_OUT, Table
from grader.values.data import TextForm
from grader.values.tables import labels_of, values_of

MAX_BYTES = 5_000_000
_PROBLEM = type_info(Problem)


class Spec(Struct, frozen=True):
    path: Path
    problem: Problem
    root: Node
    part: Part | None = None
    # All the parts of its assignment, itself included.
    parts: list[Problem] = []

    @property
    def reference(self) -> Path:
        return self.beside(self.problem.reference)

    def beside(self, name: str) -> Path:
        return self.path.parent / name.replace("\\", "/")

    def error(self, message: str, *place: Any) -> GradeError:
        """One that names the line of the node at that path of keys."""
        return LocatedError(f"{self.path}:{self.root.child(*place).line}", message)


def read_spec(path: Path, part: str = "") -> Spec:
    """The part with that id, or else the first or only problem."""
    specs = read_specs(path)
    return next((spec for spec in specs if spec.problem.id == part), specs[0])


def read_specs(path: Path) -> list[Spec]:
    """One for each part, or one for the whole file."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise GradeError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a spec")
    try:
        root = parse(data)
        return _assignment(path, root) if has_parts(root) else [Spec(path, _read(root, "the spec", path.stem), root)]
    except SpecError as error:
        raise LocatedError(f"{path}:{error.line}", str(error)) from None


def _assignment(path: Path, root: Node) -> list[Spec]:
    whole, nodes = convert(without_parts(root), _PROBLEM, "the spec"), part_nodes(root)
    name, problems = whole.id or path.stem, dict[str, Problem]()
    for number, node in enumerate(nodes, 1):
        problem = _read(node, f"part {number}", "")
        if not problem.id:
            raise SpecError(node.line, f"part {number} needs an `id`")
        if problem.id in problems:
            raise SpecError(node.line, f"another part already has the id `{problem.id}`")
        problems[problem.id] = replace(problem, id=f"{name}.{problem.id}")
    parts = list(problems.values())
    total = round(sum(part.points or 0 for part in parts), 2)
    if whole.points not in (None, total) and all("points" in node.value for node in root.value["parts"].value):
        message = f"`points` here is the default for each part, but every part has its own, and they make {total:g}"
        raise SpecError(root.child("points").line, message)
    questions = [each.written.strip() for each in parts if each.written]
    part = Part(name, whole.title or name, whole.statement, [each.id for each in parts], questions)
    return [Spec(path, problem, node, part, parts) for problem, node in zip(parts, nodes)]


def _read(root: Node, name: str, stem: str) -> Problem:
    problem = _completed(as_ordinary(convert(root, _PROBLEM, name), root, f"`{name}`"), root, stem)
    return with_calls(problem, root) if problem.class_ else problem


def _completed(problem: Problem, root: Node, stem: str) -> Problem:
    _check_dimensions(problem, root)
    if problem.checker and len(set(problem.weights)) > 1:
        message = "a `checker` judges the whole answer, so `outputs` cannot have weights; list their names"
        raise SpecError(root.child("outputs").line, message)
    known = list(with_derived(problem.dimensions, {}))
    for name, declared in problem.inputs.items():
        try:
            declared.check_declaration(problem.dimensions, known)
        except BadDeclaration as error:
            raise SpecError(root.child("inputs", name).line, str(error)) from None
        known.append(name)
    names: set[str] = set()
    cases = []
    for index, case in enumerate(problem.cases):
        node = root.child("cases", index)
        if case.name in names:
            raise SpecError(node.line, f"another case is already named `{case.name}`")
        names.add(case.name)
        cases.append(_case(case, node, problem))
    title = problem.title or as_list(problem.function)[0]
    return replace(with_rules(problem, root), id=problem.id or stem, title=title, cases=cases)


def _check_dimensions(problem: Problem, root: Node) -> None:
    earlier: list[str] = []
    for name, allowed in problem.dimensions.items():
        line = root.child("dimensions", name).line
        if name in problem.inputs:
            raise SpecError(line, f"`{name}` is both a dimension and an input; rename the dimension")
        try:
            if isinstance(allowed, str):
                check_expression(allowed, earlier, "a dimension may use earlier ones; ")
            elif allowed.min > allowed.max:
                raise BadDeclaration(f"the min of `{name}` is above its max")
        except BadDeclaration as error:
            raise SpecError(line, str(error)) from None
        earlier.append(name)


def _case(case: NamedCase, node: Node, problem: Problem) -> NamedCase:
    given = node.value["args"] if case.args else Node({}, node.line)
    for key in given.value:
        if key not in problem.inputs:
            advice = suggestion(key, problem.inputs) if given.value[key].text != "" else "quote text that holds a comma"
            raise SpecError(key.node.line, f"there is no input `{key}`; {advice}")
    if case.raises and not isinstance(case.answer, NoAnswer):
        raise SpecError(node.line, f"case `{case.name}` has both `answer` and `raises`")
    measure, arguments = (
        Measure(problem.dimensions, Signature(problem.dimensions, problem.inputs, {}).direct),
        dict[str, Any](),
    )
    for name, declared in problem.inputs.items():
        if name not in given.value and declared.optional:
            arguments[name] = LEFT_OUT
            continue
        if name not in given.value:
            raise SpecError(given.line, f"case `{case.name}` needs `{name}` in its `args`")
        arguments[name] = measure.known[name] = declared.read(given.value[name])
        try:
            if not case.raises:  # an input that is meant to be refused may break the declarations
                declared.check(arguments[name], measure)
        except Outside as error:
            raise SpecError(given.value[name].line, f"in case `{case.name}`, `{name}` {error}") from None
    return replace(case, args=arguments)


def stated_answer(node: Node, like: Any) -> Any:
    """A stated answer, read in the types of the reference's answer: YAML has no sets, and `no` may be text."""
    value = node.value
    if isinstance(like, Table):
        return _stated_table(node, like)
    if isinstance(like, TextForm) and node.text is not None and value is not None:
        return TextForm(like.kind, node.text)
    if isinstance(like, str) and node.text is not None:
        return node.text
    if isinstance(like, bool) and node.as_flag() is not None:
        return node.as_flag()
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
    return node.untyped()


def _stated_table(node: Node, like: Table) -> Any:
    """A DataFrame maps each column to its values. Values, and so a Series, are a list or a mapping by label."""
    labels = labels_of(like)
    if like.columns is None:
        return _stated_values(node, labels, values_of(like)[0])
    if not isinstance(node.value, dict):
        return node.untyped()
    columns = dict(zip([*like.levels, *like.columns], map(list, zip(*like.rows))))
    names = [_stated_cell(key.node, like.columns) for key in node.value]
    return {name: _stated_values(each, labels, columns.get(name, [])) for name, each in zip(names, node.value.values())}


def _stated_values(node: Node, labels: list[Any], values: list[Any]) -> Any:
    if isinstance(node.value, list):
        return [_stated_cell(each, values) for each in node.value]
    if isinstance(node.value, dict):
        return {_stated_cell(key.node, labels): _stated_cell(each, values) for key, each in node.value.items()}
    return node.untyped()


def _stated_cell(node: Node, cells: list[Any]) -> Any:
    """In the type of a column's other cells."""
    if node.text in cells and node.text is not None:
        return node.text
    if node.is_gap():
        return None
    return stated_answer(node, next((cell for cell in cells if cell is not None), None))
