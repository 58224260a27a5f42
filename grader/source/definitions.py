"""A module's top-level definitions: what each is made from, and its outline. `needs` reads the statements."""

import ast
import builtins
import copy
import re
from collections import defaultdict
from collections.abc import Iterable

from grader.source.needs.reader import usage_of

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def is_main_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Compare(left, [ast.Eq()], [right])):
            match left, right:
                case (ast.Name("__name__"), ast.Constant("__main__")) | (
                    ast.Constant("__main__"),
                    ast.Name("__name__"),
                ):
                    return True
    return False


def unguarded(statements: list[tuple[str, ast.stmt]]) -> list[tuple[str, ast.stmt]]:
    """A program is always the main one, so what a `__main__` guard holds stands in its place."""
    return [
        (file, each)
        for file, statement in statements
        for each in (statement.body if isinstance(statement, ast.If) and is_main_guard(statement) else [statement])
    ]


def bound_names(statement: ast.stmt) -> set[str]:
    """The module's names that a statement defines or deletes."""
    # The body of a definition is most of the reading, and binds nothing yet.
    return {statement.name} if isinstance(statement, _DEFINITIONS) else usage_of(statement).binds


def used_names(statement: ast.stmt) -> set[str]:
    """The module's names that a statement reads, as it runs or in the functions that it defines."""
    return {name for usage in usage_of(statement).now_and_later() for name in usage.reads}


def changed_names(statement: ast.stmt) -> set[str]:
    """The module's names whose objects a statement plainly changes, as `TABLE.append(1)` does."""
    return set() if isinstance(statement, _DEFINITIONS) else usage_of(statement).plain_changes()


def needed(statements: list[ast.stmt], names: Iterable[str]) -> list[ast.stmt]:
    """The statements that plainly define or fill the names and all that they use, in order.

    In doubt it leaves a statement out, so the result can be handed on. `needs.plan` runs one in doubt.
    """
    makers, chosen = _makers(statements), set[ast.stmt]()
    waiting = list(names)
    while waiting:
        for statement in makers.pop(waiting.pop(), set()) - chosen:
            chosen.add(statement)
            waiting += used_names(statement)
    return [statement for statement in statements if statement in chosen]


def _makers(statements: list[ast.stmt]) -> dict[str, set[ast.stmt]]:
    """The statements that define or fill each name. Of several definitions, the earlier ones are drafts."""
    last = {each.name: each for each in statements if isinstance(each, _DEFINITIONS)}
    makers = defaultdict[str, set[ast.stmt]](set, {name: {each} for name, each in last.items()})
    usages = {
        each: usage_of(each)
        for each in statements
        if not isinstance(each, (*_DEFINITIONS, ast.Delete)) and not is_main_guard(each)
    }
    # Calls such as `plt.plot(...)` use a library without changing it.
    variables = {name for usage in usages.values() if not usage.imports for name in usage.binds}
    for statement, usage in usages.items():
        for name in usage.binds | usage.assigns_in | (usage.plain_changes() & variables):
            makers[name].add(statement)
    return makers


def outline(tree: ast.Module, names: list[str]) -> str:
    """A starter: the functions and classes with their public methods, and nothing of how they work."""

    def emptied(node: ast.stmt, margin: str) -> str:
        if isinstance(node, ast.ClassDef):
            methods = [
                m for m in node.body if isinstance(m, ast.FunctionDef) and not re.fullmatch(r"_(?!_.*__$).*", m.name)
            ]
            return f"class {node.name}:\n" + ("\n".join(emptied(method, "    ") for method in methods) or "    pass\n")
        assert isinstance(node, ast.FunctionDef)
        parameters = copy.deepcopy(node.args)
        for parameter in ast.walk(parameters):
            vars(parameter)["annotation"] = None
        kept = [
            f"{margin}@{d.id}\n" for d in node.decorator_list if isinstance(d, ast.Name) and hasattr(builtins, d.id)
        ]
        header = f"{margin}def {node.name}({ast.unparse(parameters)}):\n"
        return "".join([*kept, header, f"{margin}    raise NotImplementedError\n"])

    found = {s.name: s for s in tree.body if isinstance(s, ast.FunctionDef | ast.ClassDef) and s.name in names}
    return "\n\n".join(emptied(statement, "") for statement in found.values())
