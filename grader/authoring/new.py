"""`grade new`: a spec to edit, for an existing solution or for a small example."""

import ast
import json
import os
import textwrap
from pathlib import Path
from typing import Any

import yaml

from grader.authoring.guess import Guesser, example_call, sample, written_value
from grader.course.loading import load
from grader.errors import GradeError, suggestion
from grader.reports import screen
from grader.source import definitions
from grader.system.files import write_new, write_whole
from grader.values import shape

TEMPLATES = Path(__file__).with_name("templates")


def new(path: str | None, *, solution: str | None, function: str | None) -> None:
    if path and path.endswith(".py") and not solution:
        path, solution = None, path
    spec = Path(path) if path else Path(solution or "example").with_suffix(".yaml")
    spec = spec if spec.suffix in (".yaml", ".yml") else spec.with_name(spec.name + ".yaml")
    if solution:
        _from_solution(spec, Path(solution), function)
        said = f"Wrote {spec}. Its inputs are guesses from {solution}: read them, and write the statement."
    else:
        reference = spec.with_suffix(".py")
        if reference.exists():
            raise GradeError(f"{reference} already exists; to write a spec for it, add --from {reference}")
        write_new(
            spec, (TEMPLATES / "example.yaml").read_bytes().replace(b"example.py", _flow(reference.name).encode())
        )
        write_new(reference, (TEMPLATES / "example.py.txt").read_bytes())
        said = f"Wrote {spec} and its reference, {reference}. Edit both to make your own problem."
    screen.display([screen.prose(f"{said}\nThen run `grade check {spec}`")])


def _from_solution(spec: Path, solution: Path, name: str | None) -> None:
    try:
        tree = ast.parse(solution.read_bytes(), str(solution))
    except (SyntaxError, ValueError) as error:
        raise GradeError(f"{solution} is not valid Python: {error}") from None
    function = _exercise(tree, solution, name)
    reference = Path(os.path.relpath(solution, spec.parent)).as_posix()
    drafts = [_draft(tree, function, reference, cautious=cautious) for cautious in (False, True)]
    write_new(spec, drafts[0].encode())
    errors: list[GradeError] = []
    for draft in (*drafts, drafts[0]):
        write_whole(spec, draft.encode())
        if len(errors) == len(drafts):
            raise GradeError(f"wrote {spec}, but its guesses at the inputs need your edit:\n{errors[0]}")
        try:
            load(spec, seed=0)
            return
        except GradeError as error:
            errors.append(error)


def _exercise(tree: ast.Module, solution: Path, name: str | None) -> ast.FunctionDef:
    """The one that is named, or else the one that no other function uses."""
    functions = {statement.name: statement for statement in tree.body if isinstance(statement, ast.FunctionDef)}
    if name:
        if name not in functions:
            raise GradeError(f"{solution} defines no function `{name}`; {suggestion(name, functions)}")
        return functions[name]
    public = {key: each for key, each in functions.items() if key != "main" and not key.startswith(("_", "test"))}
    helpers = {used for key, each in public.items() for used in definitions.used_names(each) - {key}}
    choices = [key for key in public if key not in helpers]
    if not functions:
        raise GradeError(f"{solution} defines no function; for a class, see the driver in docs/problems.md")
    if len(choices) != 1:
        raise GradeError(f"say which function of {solution} is the exercise, with --function: {', '.join(functions)}")
    return functions[choices[0]]


def _flow(value: Any) -> str:
    """YAML on one line."""
    text = yaml.safe_dump([_plain(value)], default_flow_style=True, width=10**9, sort_keys=False, allow_unicode=True)
    return text.strip()[1:-1]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple | set) else value


def _draft(tree: ast.Module, function: ast.FunctionDef, reference: str, *, cautious: bool) -> str:
    parameters = function.args.posonlyargs + function.args.args
    names = [parameter.arg for parameter in parameters]
    written = dict(zip(reversed(names), reversed(function.args.defaults))) | example_call(tree, function, names)
    guesser, inputs, example, sizes = Guesser(function, cautious=cautious), {}, {}, {"N": 3, "d": 2}
    for turn, parameter in enumerate(parameters):
        value, is_array = written_value(written.get(parameter.arg))
        declared = inputs[parameter.arg] = guesser.declare(parameter.arg, parameter.annotation, value, is_array)
        sizes |= dict(zip(declared.get("shape", []), shape(value) or ()))
        example[parameter.arg] = sample(declared, sizes, turn) if value is None else value
    used = [
        name
        for name in sizes
        if json.dumps(name) in json.dumps([[d.get("shape"), d.get("length"), d.get("of")] for d in inputs.values()])
    ]
    statement = textwrap.indent(ast.get_docstring(function) or "", "  ")
    starter = definitions.outline(tree, [function.name])
    if "np." in guesser.code:
        starter = f"import numpy as np\n\n\n{starter}"
    lines = [f"title: {function.name.replace('_', ' ').capitalize()}"]
    lines += ["statement: |", statement] if statement else ['statement: ""  # what students should return, in Markdown']
    lines += [
        "starter: |",
        textwrap.indent(starter, "  "),
        f"reference: {_flow(reference)}",
        f"function: {function.name}",
    ]
    if used:
        lines += [
            "dimensions:",
            *(
                f"  {name}: {{min: 1, max: {max(sizes[name], 50 if name == 'N' and len(used) < 4 else 8)}}}"
                for name in used
            ),
        ]
    lines += [
        "inputs:" if inputs else "inputs: {}",
        *(f"  {name}: {_flow(declared)}" for name, declared in inputs.items()),
    ]
    returned = {
        ast.unparse(node.value): node.value
        for node in ast.walk(function)
        if isinstance(node, ast.Return) and node.value
    }
    match list(returned.values()):
        case [ast.Tuple(elts=parts)] if all(isinstance(part, ast.Name) for part in parts):
            lines.append(f"outputs: [{', '.join(map(ast.unparse, parts))}]")
    lines += ["", "cases:", "  - name: example", f"    args: {_flow(example)}"]
    return "\n".join(lines) + "\n"
