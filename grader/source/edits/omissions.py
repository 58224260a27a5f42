"""An expression with a step added that was left out: a `+ 1`, an `abs`, a division by a length."""

import ast
from collections.abc import Iterator

from grader.source.edits.sites import Site

_CONDITIONS = ("test", "ifs")
_WRAPPERS = ("abs", "len", "sorted", "list", "sum", "int", "str", "float", "set")


def _is_plain(node: ast.expr) -> bool:
    """Whether nothing would be gained by computing with it."""
    return isinstance(node, ast.Constant | ast.Lambda | ast.Dict | ast.Compare | ast.BoolOp)


def fixed_steps(site: Site) -> Iterator[ast.expr]:
    """Those that need no other variable."""
    node = site.node
    if site.field in _CONDITIONS or isinstance(node, ast.Compare | ast.BoolOp):
        yield site.new(ast.UnaryOp, ast.Not(), node)
    if _is_plain(node) or getattr(node, "id", None) in site.scope.module_names:
        return
    for operator, number in ((ast.Add, 1), (ast.Sub, 1), (ast.Mult, 2), (ast.Div, 2), (ast.Pow, 2), (ast.Pow, 0.5)):
        yield site.new(ast.BinOp, node, operator(), site.constant(number))
    yield site.new(ast.UnaryOp, ast.USub(), node)
    yield from (site.call(name, node) for name in _WRAPPERS)
    yield from (site.call("max", node, site.constant(least)) for least in (0, 1))
    yield site.item(node, site.new(ast.Slice, None, None, site.constant(-1)))
    yield from (site.method(node, name) for name in ("lower", "strip", "copy"))
    if site.field == "iter":
        yield site.new(ast.BinOp, node, ast.Add(), site.constant(" "))
    if "np" in site.scope.module_names:
        yield from (site.member(node, "T"), site.method(node, "sum"), site.method(node, "mean"))
        yield site.item(
            node, site.new(ast.Tuple, [site.new(ast.Slice, None, None, None), site.constant(None)], ast.Load())
        )
        yield from (site.method(site.name("np"), name, node) for name in ("exp", "log", "sign"))


def steps_with_variables(site: Site) -> Iterator[ast.expr]:
    """A whole term or a whole value is combined with one of the function's variables, or replaced by one."""
    node = site.node
    variables = [site.name(name) for name in site.scope.variables]
    if site.field in _CONDITIONS:
        for other in variables:
            yield site.new(ast.BoolOp, ast.And(), [other, node])
            yield site.new(ast.BoolOp, ast.Or(), [site.new(ast.UnaryOp, ast.Not(), other), node])
        return
    if isinstance(node, ast.Constant):
        yield from variables
        yield from (site.new(ast.UnaryOp, ast.Not(), each) for each in variables if isinstance(node.value, bool))
        yield from (site.new(ast.BinOp, node, ast.Mult(), each) for each in variables)
        yield from (site.item(site.name(name), site.constant(0)) for name in site.scope.parameters)
    if _is_plain(node) or not isinstance(site.parent, ast.stmt | ast.Call | ast.Tuple | ast.BinOp | ast.Subscript):
        return
    if not isinstance(node, ast.Name):
        yield from variables
    yield from (
        site.new(ast.BinOp, node, ast.Div(), site.call("len", site.name(name))) for name in site.scope.parameters
    )
    if isinstance(site.parent, ast.BinOp) and not isinstance(site.parent.op, ast.Add | ast.Sub):
        return
    for other in variables:
        yield from (site.new(ast.BinOp, node, operator(), other) for operator in (ast.Add, ast.Sub, ast.Mult, ast.Div))
        if isinstance(site.parent, ast.stmt):
            yield site.item(other, node)
