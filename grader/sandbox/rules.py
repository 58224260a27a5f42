"""What is refused before it runs: the untouched starter, and forbidden imports and calls."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from grader import definitions
from grader.sandbox.messages import Job, Rejected
from grader.sandbox.parsing import Program

# With these a program could use anything without naming it.
_DISGUISES = ("eval", "exec", "__import__", "__builtins__", "importlib", "sys.modules")


def rejection(job: Job, program: Program) -> Rejected | None:
    statements = [statement for _, statement in program.statements]
    if not statements and not program.skipped:
        return Rejected("the file has no code in it")
    if _is_starter(job, statements):
        return Rejected("this is still the starter; write your solution in it")
    if not job.brief.forbid:
        return None
    used = set(_usable(statements, job.brief.functions))
    files = [(name, statement, statement in used) for name, statement in program.statements]
    for name, data in job.files.items():
        if name.endswith(".py") and name != job.main:
            with suppress(SyntaxError, ValueError):
                files += [(name, statement, True) for statement in ast.parse(data).body]
    for name in dict.fromkeys(name for name, _, _ in files):
        # A notebook's cells share their names; each helper module has its own.
        scope = [s for other, s, _ in files if other == name or (other in program.sources and name in program.sources)]
        names = _Names(scope)
        for _, statement, in_use in (entry for entry in files if entry[0] == name):
            if not definitions.is_main_guard(statement):
                for dotted, line in names.mentioned(statement, in_use=in_use):
                    if reason := _broken_rule(dotted, job.brief.forbid):
                        return Rejected(reason, (name, line))
    return None


def _usable(statements: list[ast.stmt], functions: list[str]) -> list[ast.stmt]:
    try:
        return definitions.needed(statements, functions)
    except SyntaxError:  # one that only the compiler finds, and the loader reports
        return statements


def _is_starter(job: Job, statements: list[ast.stmt]) -> bool:
    try:
        starter = ast.parse(job.brief.starter).body
    except SyntaxError:
        return False
    given = _bodies(starter)
    return (
        any(name in given for name in job.brief.functions)
        and _bodies(statements) == given
        and (_dump(_usable(statements, job.brief.functions)) == _dump(_usable(starter, job.brief.functions)))
    )


def _bodies(statements: list[ast.stmt]) -> dict[str, int]:
    """A quick first look, which spares nearly every submission the full comparison."""
    return {s.name: len(s.body) for s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef)}


def _dump(statements: list[ast.stmt]) -> list[str]:
    return list(map(ast.dump, statements))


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
        self.methods = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        for node in nodes:
            match node:  # `la = np.linalg`, or `sorted = sorted`
                case ast.Assign(targets=[ast.Name(id=short)], value=ast.Name() | ast.Attribute() as value):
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
                return f"{self.spelling(owner)}.{name}"
        return ""

    def mentioned(self, statement: ast.stmt, *, in_use: bool) -> Iterator[tuple[str, int]]:
        """Every import; and, in code that the function needs, every name that is not the student's own."""
        outer = set[str]()
        with suppress(SyntaxError):
            outer = definitions.used_names(statement) - self.own if in_use else outer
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
                elif rest.rpartition(".")[2] not in self.methods:
                    yield from ((name, line) for name in (f".{rest}", *(star + dotted for star in self.stars)))


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            package = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (package, package)
    elif isinstance(node, ast.ImportFrom):
        yield from ((alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names)
