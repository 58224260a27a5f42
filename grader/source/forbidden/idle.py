"""Finds statements that plainly do no work, such as `for _ in xs: pass`. They meet no requirement."""

import ast
from collections import Counter
from functools import cache

from grader.source.forbidden.meanings import Meanings, NotOwn, OwnName
from grader.source.forbidden.scopes import Comprehension, Module

_ONLY_COUNT = [[NotOwn(name)] for name in ("range", "len", "enumerate", "list")]
_EFFECTS = ast.Global | ast.Nonlocal | ast.Raise | ast.Assert | ast.Yield | ast.YieldFrom | ast.Await | ast.With
# Deeper than this, a statement or a chain of calls is taken to do work.
MAX_DEPTH = 8


class Idleness:
    """In doubt, a statement does work."""

    def __init__(self, meanings: Meanings) -> None:
        self.meanings = meanings
        self._only_computes: dict[ast.AST, bool] = {}
        self._reads = cache(_reads_in)

    def idle_among(self, reached: dict[ast.AST, Module]) -> set[ast.AST]:
        return {
            node
            for node, module in reached.items()
            if isinstance(node, ast.For | ast.While | ast.Expr | ast.Assign)
            and not _may_be_meant(module, node)
            and self._is_idle(module, node, 0)
        }

    def _is_idle(self, module: Module, node: ast.stmt, depth: int) -> bool:
        match node:
            case ast.Expr(value=ast.Constant()) | ast.Pass():
                return True
            case ast.Break() | ast.Continue():
                return depth > 0
            case ast.Expr(value=value):
                return isinstance(value, ast.Call | Comprehension) and self._has_no_effect(module, value, 0)
            case ast.Assign(targets=[target], value=value):
                return self._is_never_read(module, target, node) and self._has_no_effect(module, value, 0)
            case ast.For() | ast.While() | ast.If() if depth < MAX_DEPTH:
                if isinstance(node, ast.For) and not self._is_never_read(module, node.target, node):
                    return False
                header = node.iter if isinstance(node, ast.For) else node.test
                inner = (self._is_idle(module, each, depth + 1) for each in node.body + node.orelse)
                return all(inner) and self._has_no_effect(module, header, 0)
        return False

    def _is_never_read(self, module: Module, target: ast.expr, statement: ast.stmt) -> bool:
        """Whether it is a function's own variable, or a loop's, which nothing outside the statement reads."""
        if not isinstance(target, ast.Name):
            return False
        scope = module.scope[target]
        if isinstance(scope, ast.FunctionDef) and module.has_local(target.id, scope):
            return self._reads(scope)[target.id] == _reads_in(statement)[target.id]
        is_a_loop = isinstance(statement, ast.For)
        return is_a_loop and self._reads(*module.sources)[target.id] == _reads_in(statement)[target.id]

    def _has_no_effect(self, module: Module, code: ast.AST, depth: int) -> bool:
        for node in ast.walk(code):
            is_store = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
            if is_store or isinstance(node, _EFFECTS | ast.NamedExpr):
                return False
            if isinstance(node, ast.AugAssign) and not _starts_as_a_constant(module, node):
                return False
            if isinstance(node, ast.Call) and not self._calls_for_a_value(module, node, depth):
                return False
        return True

    def _calls_for_a_value(self, module: Module, call: ast.Call, depth: int) -> bool:
        meanings = self.meanings.of(module, call.func)
        if meanings in _ONLY_COUNT:
            # Taking the items of anything else may be what makes a generator do its work.
            return meanings != [NotOwn("list")] or all(isinstance(each, Comprehension) for each in call.args)
        if len(meanings) != 1 or not isinstance(own := meanings[0], OwnName) or depth >= MAX_DEPTH:
            return False
        function = own.binding.node
        if not isinstance(function, ast.FunctionDef) or function.decorator_list:
            return False
        if function not in self._only_computes:
            self._only_computes[function] = True  # for its calls of itself
            self._only_computes[function] = self._has_no_effect(own.module, function, depth + 1)
            if not self._only_computes[function]:  # what was found meanwhile rested on the opposite
                self._only_computes = {each: False for each, known in self._only_computes.items() if not known}
        return self._only_computes[function]


def _may_be_meant(module: Module, statement: ast.AST) -> bool:
    """In a `try` it may be run for its exception. At the end of a function, it may only lack its `return`."""
    node, is_last = statement, isinstance(statement, ast.Expr)
    while (parent := module.parent.get(node)) and not isinstance(node, ast.FunctionDef):
        if isinstance(parent, ast.Try | ast.With):
            return True
        is_last = is_last and any(getattr(parent, block, [])[-1:] == [node] for block in ("body", "orelse"))
        node = parent
    return is_last and isinstance(node, ast.FunctionDef)


def _reads_in(*trees: ast.AST) -> Counter[str]:
    names = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
    return Counter(name.id for name in names if isinstance(name.ctx, ast.Load))


def _starts_as_a_constant(module: Module, change: ast.AugAssign) -> bool:
    """`total += x` changes nothing outside the function if `total` began as a number."""
    if not isinstance(change.target, ast.Name):
        return False
    bindings = module.bound(change.target.id, module.scope[change])
    others = [each for each in bindings if not isinstance(module.parent[each.node], ast.AugAssign)]
    return all(isinstance(module.value_of(each), ast.Constant) for each in others)
