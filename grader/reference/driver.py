"""Cuts a driver or checker out of the reference module for students, and refuses one that would show the solution."""

import ast
import copy
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from typing import Any, Literal

from grader.records.hooks import Driver
from grader.reference.provided import Provided
from grader.source import definitions

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_ONLY_IMPORTING = (*_IMPORTS, ast.Try, ast.If, ast.Pass)
_CODE = (*_DEFINITIONS, ast.Lambda, ast.comprehension, ast.For, ast.While)

Role = Literal["driver", "checker"]
_IN_PLACE_OF_USING = {
    "driver": "call the function through the driver's first parameter",
    "checker": "to put it in a kit, have it judge by `got`, `expected` and the inputs alone",
}
_IN_PLACE_OF_REPEATING = _IN_PLACE_OF_USING | {
    "driver": "have it return what the function gives, which is then compared with the reference's"
}


class UnfitCopy(Exception):
    """A driver or checker cannot be sent to students. The message says why."""


def cut_out(
    tree: ast.Module,
    namespace: dict[str, Any],
    name: str,
    secret: list[str],
    folder: str,
    provided: Provided,
    role: Role,
) -> Driver:
    """The function with all that it uses. `secret` names the solution and the known mistakes."""
    given, own = (
        [part for statement in each.body for part in _imports_apart(statement)] for each in (provided.given_tree, tree)
    )
    body = given + own
    solution = [statement for statement in definitions.needed(body, secret) if statement not in given]
    sent = _with_set_up(body, name, secret)
    for statement in sent:
        # A graded variable is a secret even if it is a constant.
        graded = [bound for bound in definitions.bound_names(statement) if bound in secret]
        if statement in solution and (shown := graded[0] if graded else _code_defined_by(statement, namespace)):
            raise UnfitCopy(
                f"the {role} uses `{shown}`, which is part of the solution, and students get a copy of the {role}; "
                + _IN_PLACE_OF_USING[role]
            )
    _refuse_copied_code(sent, solution, role)
    _refuse_own_modules(sent, folder, {name.removesuffix(".py").partition("/")[0] for name in provided.files}, role)
    return Driver(name, "\n".join(map(ast.unparse, sent)))


def _imports_apart(statement: ast.stmt) -> Iterator[ast.stmt]:
    """Gives each import a statement of its own, so that needing it brings along nothing else."""
    if isinstance(statement, _IMPORTS):
        for alias in statement.names:
            single = copy.copy(statement)
            single.names = [alias]
            yield single
    elif isinstance(statement, ast.Try | ast.If) and any(isinstance(node, _IMPORTS) for node in statement.body):
        if not definitions.is_main_guard(statement):
            yield from (_Keeping(imports).visit(copy.deepcopy(statement)) for imports in (True, False))
    else:
        yield statement


class _Keeping(ast.NodeTransformer):
    """Keeps either the imports of a `try` or `if` block, or all the rest."""

    def __init__(self, imports: bool) -> None:
        self.imports = imports

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Try | ast.If) or not isinstance(node, ast.stmt):
            return self.generic_visit(node)
        return node if isinstance(node, _IMPORTS) == self.imports else ast.copy_location(ast.Pass(), node)


def _with_set_up(body: list[ast.stmt], name: str, secret: list[str]) -> list[ast.stmt]:
    """What the driver needs, and the calls that prepare it, such as `fill(TABLE)` or `random.seed(0)`."""
    chosen = {*definitions.needed(body, [name]), *filter(_applies_to_whole_module, body)}
    for statement in body:
        if not any(isinstance(node, ast.Expr) for node in ast.walk(statement)) or isinstance(statement, _DEFINITIONS):
            continue
        uses = [statement, *definitions.needed(body, definitions.used_names(statement))]
        is_a_test = any(bound in (name, *secret) for each in uses for bound in definitions.bound_names(each))
        if not is_a_test and not definitions.is_main_guard(statement) and _prepares(uses, chosen):
            chosen.update(uses)
    return [statement for statement in body if statement in chosen]


def _applies_to_whole_module(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and (
        statement.module == "__future__" or statement.names[0].name == "*"
    )


def _prepares(uses: list[ast.stmt], chosen: set[ast.stmt]) -> bool:
    """Whether a call, given with all that it uses, may change the driver's data or random numbers."""
    calls = {getattr(node.func, "attr", "") for node in ast.walk(uses[0]) if isinstance(node, ast.Call)}
    shared = chosen.intersection(uses)
    if calls & {"seed", "manual_seed"}:
        return bool(shared)
    prints = "print" in definitions.used_names(uses[0])
    return not prints and any(not isinstance(each, (*_IMPORTS, *_DEFINITIONS)) for each in shared)


def _code_defined_by(statement: ast.stmt, namespace: dict[str, Any]) -> str | None:
    """A name for the code in a statement; None for an import or a constant, which both sides may use."""
    if all(isinstance(node, _ONLY_IMPORTING) for node in ast.walk(statement) if isinstance(node, ast.stmt)):
        return None
    names = sorted(definitions.bound_names(statement))
    if functions := [name for name in names if callable(namespace.get(name))]:
        return functions[0]
    if any(isinstance(node, _CODE) for node in ast.walk(statement)):
        return [*sorted(definitions.changed_names(statement)), *names, "a statement"][0]
    return None


def _refuse_copied_code(sent: list[ast.stmt], solution: list[ast.stmt], role: Role) -> None:
    held = {ast.dump(node) for statement in sent for node in ast.walk(statement)}
    for function in solution:
        if isinstance(function, ast.FunctionDef):
            steps = [step.value if isinstance(step, ast.Return | ast.Expr) else step for step in function.body]
            working = [step for step in steps if step and not isinstance(step, ast.Constant | ast.Name | ast.Pass)]
            if working and all(ast.dump(step) in held for step in working):
                raise UnfitCopy(
                    f"the {role} repeats the code of `{function.name}`, and students get a copy of the {role}; "
                    + _IN_PLACE_OF_REPEATING[role]
                )


def _refuse_own_modules(sent: list[ast.stmt], folder: str, public: set[str], role: Role) -> None:
    libraries = [path for path in sys.path if path != folder]
    for node in (node for statement in sent for node in ast.walk(statement)):
        if isinstance(node, _IMPORTS):
            package = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
            if (
                package not in public
                and PathFinder.find_spec(package, [folder])
                and not PathFinder.find_spec(package, libraries)
            ):
                raise UnfitCopy(f"the {role} needs your module `{package}`, which students lack; copy in what it uses")
