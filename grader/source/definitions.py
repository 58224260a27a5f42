"""Which top-level statements of a module a name depends on."""

import ast
import builtins
import copy
import dis
import re
from collections.abc import Iterable, Iterator
from types import CodeType

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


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


def bound_names(node: ast.AST) -> Iterator[str]:
    """The module's names that a statement defines, or changes an item or attribute of."""
    if isinstance(node, _SCOPES):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name | ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
        while isinstance(node, ast.Subscript | ast.Attribute):
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id
    elif not isinstance(node, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


def changed_names(node: ast.AST) -> Iterator[str]:
    """The module's names whose methods a statement calls for their effect, as `TABLE.append(1)` does."""
    match node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
            while isinstance(owner, ast.Subscript | ast.Attribute):
                owner = owner.value
            if isinstance(owner, ast.Name):
                yield owner.id
        case ast.stmt() | ast.ExceptHandler() if not isinstance(node, _SCOPES):
            for child in ast.iter_child_nodes(node):
                yield from changed_names(child)


def used_names(statement: ast.stmt) -> set[str]:
    """The global names that a statement reads. The compiler knows which names are local."""

    def read(code: CodeType) -> Iterator[str]:
        # dis writes out each constant, and Python refuses to write a very long integer.
        steps = dis.get_instructions(code.replace(co_consts=(None,) * len(code.co_consts)))
        yield from (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from read(constant)

    try:
        return set(read(compile(ast.Module([statement], []), "<names>", "exec", dont_inherit=True)))
    except SyntaxError:  # one that only the compiler finds, so the statement never runs
        return set()


def needed(statements: list[ast.stmt], names: Iterable[str]) -> list[ast.stmt]:
    """The statements that define or fill the names and all that they use, in order."""
    last = {s.name: s for s in statements if isinstance(s, _SCOPES)}
    drafts = {s for s in statements if isinstance(s, _SCOPES) and s is not last[s.name]}
    running = [s for s in statements if s not in drafts and not is_main_guard(s)]
    # Calls such as `plt.plot(...)` use a library without changing it.
    variables = {name for s in running if isinstance(s, ast.Assign | ast.AnnAssign) for name in bound_names(s)}
    waiting = {s: {*bound_names(s), *variables.intersection(changed_names(s))} for s in running}
    wanted, chosen = set(names), set()
    while found := [statement for statement, bound in waiting.items() if bound & wanted]:
        for statement in found:
            del waiting[statement]
            chosen.add(statement)
            wanted |= used_names(statement)
    return [statement for statement in statements if statement in chosen]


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
