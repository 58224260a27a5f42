"""Finds forbidden imports and calls in a student's source, before it runs."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from grader import definitions
from grader.sandbox.messages import Job, Rejected
from grader.sandbox.parsing import Program

# With these a program could use anything without naming it.
_DISGUISES = ("eval", "exec", "__import__", "__builtins__", "importlib", "sys.modules")
# A module's statements, each with the name of its file or cell.
Module = list[tuple[str, ast.stmt]]


def forbidden_use(job: Job, program: Program) -> Rejected | None:
    for module, used in _in_use(job, program):
        names = _Names([statement for _, statement in module])
        for file, statement in module:
            if not definitions.is_main_guard(statement):
                for dotted, line in names.mentioned(statement, in_use=statement in used):
                    if reason := _broken_rule(dotted, job.brief.forbid):
                        return Rejected(reason, (file, line))
    return None


def _in_use(job: Job, program: Program) -> Iterator[tuple[Module, set[ast.stmt]]]:
    """Each module that the function depends on, with the statements of it that it needs."""
    helpers: list[Module] = []
    for name, data in (job.files | program.written).items():
        if name.endswith(".py") and name != job.main:
            with suppress(SyntaxError, ValueError):
                helpers.append([(name, statement) for statement in ast.parse(data).body])
    main = [statement for _, statement in program.statements]
    used = set(definitions.needed(main, job.brief.functions))
    count = 0
    while len(used) > count:
        count, nodes = len(used), [node for statement in used for node in ast.walk(statement)]
        words = {
            word
            for node in nodes
            for field in ("id", "attr", "name")
            if isinstance(word := getattr(node, field, 0), str)
        }
        used.update(s for helper in helpers for s in definitions.needed([s for _, s in helper], words))
    yield program.statements, used
    yield from ((helper, used) for helper in helpers if any(statement in used for _, statement in helper))


def _broken_rule(dotted: str, forbid: list[str]) -> str | None:
    dotted = dotted.removeprefix("builtins.")
    for rule in forbid:
        if dotted.endswith(rule) if rule.startswith(".") else f"{dotted}.".startswith(f"{rule}."):
            return f"`{rule}` is not allowed in this problem"
    if disguise := next((name for name in _DISGUISES if f"{dotted}.".startswith(f"{name}.")), None):
        return f"`{disguise}` is not allowed in a problem that forbids {', '.join(forbid)}"
    return None


class _Names:
    """Gives each name its full spelling: after `import numpy as np`, `np.sort` is `numpy.sort`."""

    def __init__(self, statements: list[ast.stmt]) -> None:
        nodes = [node for statement in statements for node in ast.walk(statement)]
        self.aliases = {short: full for node in nodes for short, full in _imported(node)}
        self.stars = [full.removesuffix("*") for node in nodes for short, full in _imported(node) if short == "*"]
        self.own = {name for statement in statements for name in definitions.bound_names(statement)}
        # The student's own classes and their instances, whose methods may have any name.
        self.objects = {"self", "cls", *(node.name for node in nodes if isinstance(node, ast.ClassDef))}
        for node in nodes:
            match node:
                case ast.Assign(targets=[ast.Name(id=short)], value=ast.Call(func=ast.Name(id=maker))):
                    self.objects.update([short] * (maker in self.objects))
                case ast.Assign(targets=[ast.Name(id=short)], value=ast.Name() | ast.Attribute() as value):
                    # `la = np.linalg`, or `sorted = sorted`
                    if (full := self.spelling(value)) and (full == short or full.partition(".")[0] in self._roots()):
                        self.aliases[short] = full

    def _roots(self) -> set[str]:
        return {full.partition(".")[0] for full in self.aliases.values()}

    def spelling(self, node: ast.AST) -> str:
        match node:
            case ast.Name(id=name):
                return self.aliases.get(name, name)
            case (
                ast.Attribute(value=owner, attr=name)
                | ast.Call(func=ast.Name(id="getattr"), args=[owner, ast.Constant(value=str(name)), *_])
            ):
                maker = owner.func if isinstance(owner, ast.Call) else None
                is_own = isinstance(maker, ast.Name) and maker.id in self.objects
                return f"{'self' if is_own else self.spelling(owner)}.{name}"
        return ""

    def mentioned(self, statement: ast.stmt, *, in_use: bool) -> Iterator[tuple[str, int]]:
        """Every import; and, in code that the function needs, every name that is not the student's own."""
        outer = definitions.used_names(statement) - self.own if in_use else set()
        for node in ast.walk(statement):
            line = getattr(node, "lineno", 0)
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((module + alias.name, line) for alias in node.names)
            elif not in_use:
                continue
            elif isinstance(node, ast.Name) and (node.id in outer or node.id in self.aliases):
                yield from ((name, line) for name in (self.spelling(node), *(star + node.id for star in self.stars)))
            elif isinstance(node, ast.Attribute | ast.Call) and (dotted := self.spelling(node)):
                root, _, rest = dotted.partition(".")
                if root in self._roots():
                    yield dotted, line
                elif root not in self.objects or "." in rest:
                    yield from ((name, line) for name in (f".{rest}", *(star + dotted for star in self.stars)))


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            package = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (package, package)
    elif isinstance(node, ast.ImportFrom):
        yield from ((alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names)
