"""Rewrites code so that each decision in it reports to a Recorder, and otherwise does what it did."""

import ast
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from grader.search.literals import is_about_type, is_written_number, is_written_table, sentinels_in
from grader.search.recorder import OPERATORS, Recorder
from grader.source.rewriting import Rewriter, called_name

_COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_CAPS = ("min", "max", "minimum", "maximum", "clip")
_CLOSENESS = ("isclose", "allclose", "array_equal")
_GROWING = ("append", "appendleft", "add", "extend", "insert", "heappush")
# Functions whose last argument, and keywords whose value, may be a limit.
_BOUNDED, _LIMITS = ("range", "islice", "split", "most_common"), ("maxlen", "maxsplit", "count")


class Site(Struct, frozen=True):
    """A place in the code that has a probe."""

    kind: Literal["comparison", "condition", "cap", "limit", "table", "measure"]
    line: int
    node: ast.AST
    # How a comparison compares.
    operator: str = ""
    # The function that takes all its results together, if it is `all` or `any`.
    gathered_by: str = ""
    # Whether all that it decides is that the arguments are refused, on grounds that any suite would meet.
    only_validates: bool = False

    @property
    def has_a_tolerance(self) -> bool:
        """Its edge is then the writer's own, and no part of the problem."""
        numbers = [each.value for each in ast.walk(self.node) if isinstance(each, ast.Constant)]
        return any(type(each) is float and 0 < each <= 1e-6 for each in numbers)

    @property
    def has_a_threshold(self) -> bool:
        """Whether it compares with a whole number that is too large to be met by chance."""
        sides = [getattr(self.node, "left", None), *getattr(self.node, "comparators", [])]
        return any(isinstance(each, ast.Constant) and type(each.value) is int and each.value > 3 for each in sides)


class Probes(Rewriter):
    def __init__(self, *, with_measures: bool) -> None:
        """`with_measures` also records how large each variable gets."""
        self.with_measures, self.recorder = with_measures, Recorder()
        self.sites: list[Site] = []
        self._tables: set[str] = set()
        self._numbers: set[str] = set()
        self._sizes: dict[str, Any] = {}
        self._gathering: dict[ast.AST, str] = {}
        self._validating = False

    def runtime(self) -> Recorder:
        return self.recorder

    def learn_constants(self, statements: list[ast.stmt]) -> None:
        """Which names hold tables and numbers that are written out in the code."""
        for node in (node for statement in statements for node in ast.walk(statement)):
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                names = {each.id for each in targets if isinstance(each, ast.Name)}
                if isinstance(node.value, ast.Constant):
                    self._sizes |= dict.fromkeys(names, node.value.value)
                if is_written_table(node.value):
                    self._tables |= names
                elif is_written_number(node.value) and node in statements:
                    self._numbers |= names
        for node in (node for statement in statements for node in ast.walk(statement)):
            if isinstance(node, ast.Assign):
                self.recorder.sentinels.update(sentinels_in(node.value))

    def visit_Module(self, node: ast.Module) -> ast.AST:
        self.learn_constants(node.body)
        return self.generic_visit(node)

    def _site(self, kind: Any, node: ast.expr | ast.stmt, operator: str = "") -> int:
        self.sites.append(Site(kind, node.lineno, node, operator, self._gathering.get(node, ""), self._validating))
        return len(self.sites) - 1

    def _as_condition(self, test: ast.expr) -> ast.expr:
        """An expression whose truth is what matters."""
        if isinstance(test, ast.BoolOp):
            test.values = list(map(self._as_condition, test.values))
            return test
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test.operand = self._as_condition(test.operand)
            return test
        if is_about_type(test) or isinstance(test, ast.Constant):
            return test
        count, visited = len(self.sites), self.visit(test)
        has_a_probe = any(site.node is test and site.kind == "comparison" for site in self.sites[count:])
        if has_a_probe or isinstance(visited, ast.BoolOp):
            return visited  # type: ignore[no-any-return]
        return self.call("condition", test, self._site("condition", test), visited)

    def visit_If(self, node: ast.If) -> ast.AST:
        numbers = [each.value for each in ast.walk(node.test) if isinstance(each, ast.Constant)]
        self._validating = isinstance(node.body[-1], ast.Raise) and all(each in (0, 1, 2, None) for each in numbers)
        node.test, self._validating = self._as_condition(node.test), False
        node.body, node.orelse = self._block(node.body), self._block(node.orelse)
        return node

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block = ast.Module(statements, [])
        self.generic_visit(block)
        return block.body

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        node.test, node.body, node.orelse = (
            self._as_condition(node.test),
            self.visit(node.body),
            self.visit(node.orelse),
        )
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        node.values = [*map(self._as_condition, node.values[:-1]), self.visit(node.values[-1])]
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        node.test = self._as_condition(node.test)
        turn = ast.copy_location(ast.Expr(self.call("turn", node, self._site("measure", node))), node)
        node.body, node.orelse = [turn, *self._block(node.body)], self._block(node.orelse)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        node.iter = self._iterated(node.iter)
        node.body, node.orelse = self._block(node.body), self._block(node.orelse)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter = node.iter if node.is_async else self._iterated(node.iter)
        node.ifs = list(map(self._as_condition, node.ifs))
        return node

    def _iterated(self, items: ast.expr) -> ast.expr:
        parts = [items, *getattr(items, "args", []), getattr(getattr(items, "func", None), "value", items)]
        is_table = any(map(self._holds_a_table, parts))
        return self.call("loop", items, self._site("measure", items), is_table, self.visit(items))

    def _holds_a_table(self, node: ast.expr) -> bool:
        return is_written_table(node) or (isinstance(node, ast.Name) and node.id in self._tables)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Each call counts as a turn, so that recursion is measured and bounded as a loop is."""
        turn = ast.copy_location(ast.Expr(self.call("turn", node, self._site("measure", node))), node.body[0])
        node.body = self._block(node.body)
        node.body.insert(0 if ast.get_docstring(node) is None else 1, turn)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if is_about_type(node):
            return node
        is_lookup = isinstance(node.ops[0], ast.In | ast.NotIn) and self._holds_a_table(node.comparators[0])
        self.generic_visit(node)
        if (
            is_lookup
            and len(node.ops) == 1
            and isinstance(node.comparators[0], ast.Name | ast.List | ast.Tuple | ast.Set)
        ):
            node.left = self.call("look_up", node, self._site("table", node), node.comparators[0], True, node.left)
        if not all(type(op) in _COMPARISONS for op in node.ops):
            return node
        # The middle of `a < b < c` must be worked out only once.
        lefts = [node.left, *(self.call("last_right", node) for _ in node.ops[1:])]
        pairs = [
            self.call("compare", node, self._site("comparison", node, symbol), OPERATORS.index(symbol), left, right)
            for symbol, left, right in zip((_COMPARISONS[type(op)] for op in node.ops), lefts, node.comparators)
        ]
        return pairs[0] if len(pairs) == 1 else ast.copy_location(ast.BoolOp(ast.And(), pairs), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, owner = called_name(node.func), getattr(node.func, "value", None)
        if name in ("all", "any"):
            self._gathering.update(dict.fromkeys([*node.args[:1], *filter(None, [owner])], name))
        bounds = [index for index, each in enumerate(node.args) if self._is_constant(each)]
        self.generic_visit(node)
        if any(isinstance(each, ast.Starred) for each in node.args):
            return node
        if name in _BOUNDED and node.args:
            node.args[-1] = self._as_limit(node.args[-1])
        elif name in _CAPS and (len(node.args) > 1 or name == "clip"):
            self._cap(node, name, bounds)
        elif name in _CLOSENESS and len(node.args) > 1:
            node.func = self.call("closeness", node, self._site("comparison", node, "close"), node.func)
        elif name == "get" and owner and self._holds_a_table(owner) and node.args:
            node.args[0] = self.call("look_up", node, self._site("table", node), owner, True, node.args[0])
        return node

    def _is_constant(self, node: ast.expr) -> bool:
        return is_written_number(node) or (isinstance(node, ast.Name) and node.id in self._numbers)

    def _cap(self, node: ast.Call, name: str, constants: list[int]) -> None:
        """Each constant bound gets a probe. With measures, so does a last argument that is not constant."""
        if len(constants) < len(node.args) or name == "clip":
            for index in constants or ([len(node.args) - 1] if self.with_measures and node.args else []):
                is_upper = index == len(node.args) - 1 > 0 if name == "clip" else name.startswith("min")
                node.func = self.call("cap", node, self._site("cap", node), index, is_upper, node.func)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        is_lookup = isinstance(node.value, ast.Name) and self._holds_a_table(node.value)
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            return node
        match node.slice:
            case ast.Slice(lower=None, upper=ast.Constant(value=int(most)), step=None) if most > 3:
                return self.call("cut_short", node, self._site("cap", node), node.value, most)
            case ast.Slice(upper=ast.expr() as upper, step=None):
                node.slice.upper = self._as_limit(upper)
            case key if is_lookup and not any(isinstance(part, ast.Slice | ast.Starred) for part in ast.walk(key)):
                node.slice = self.call("look_up", node, self._site("table", node), node.value, False, key)
        return node

    def _as_limit(self, node: ast.expr) -> ast.expr:
        """An argument or a slice's end. A constant there may be a limit of the student's, as in `range(100)`."""
        parts = [node, getattr(node, "right", None)]
        if self.with_measures or not any(self._is_a_size(each) for each in parts):
            return node
        return self.call("limit", node, self._site("limit", node), node)

    def _is_a_size(self, node: ast.expr | None) -> bool:
        value = self._sizes.get(node.id) if isinstance(node, ast.Name) else getattr(node, "value", None)
        return type(value) is int and 5 <= value <= 10_000

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        node.value = self._as_limit(self.visit(node.value)) if node.arg in _LIMITS else self.visit(node.value)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if self.with_measures and node.value:
            node.value = self.call("returning", node, self._site("measure", node), node.value)
        return node

    def visit_Assign(self, node: ast.Assign | ast.AugAssign) -> list[ast.stmt]:
        self.generic_visit(node)
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        if self.with_measures and not isinstance(targets[0], ast.Name | ast.Tuple):
            node.value = self.call("measure", node, self._site("measure", node), node.value)
        parts = [part for target in targets for part in getattr(target, "elts", [target])]
        return [node, *self._measures(node, [part for part in parts if isinstance(part, ast.Name)])]

    visit_AugAssign = visit_Assign

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        grown: list[ast.expr] = []
        if isinstance(node.value, ast.Call) and called_name(node.value.func) in _GROWING:
            is_function = called_name(node.value.func) == "heappush"
            grown = node.value.args[:1] if is_function else [getattr(node.value.func, "value", node.value)]
        self.generic_visit(node)
        return [node, *self._measures(node, [each for each in grown if isinstance(each, ast.Name)])]

    def _measures(self, statement: ast.stmt, names: list[ast.Name]) -> Iterator[ast.stmt]:
        for name in names if self.with_measures else ():
            measure = self.call("measure", statement, self._site("measure", name), ast.Name(name.id, ast.Load()))
            yield ast.copy_location(ast.Expr(measure), statement)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        """Only its methods: an Enum's or a NamedTuple's own statements must stay as they are."""
        node.body = [self.visit(each) if isinstance(each, ast.FunctionDef) else each for each in node.body]
        return node
