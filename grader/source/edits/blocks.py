"""A statement taken out, moved to another depth or turned into another kind."""

import ast
from collections.abc import Iterator

from grader.source.edits.sites import Site, changed
from grader.source.edits.slips import OPERATORS, swaps
from grader.source.rewriting import called_name

# The statements for a site's own and the one after it, and the line to point at.
Rewritten = tuple[list[ast.stmt], int]


def rewritten_blocks(site: Site) -> Iterator[Rewritten]:
    """Of the moves, only those of a `return`, which is so often at the wrong depth."""
    node = site.node
    for statements in _replacements(node, site):
        yield [*statements, *site.following], node.lineno
    if isinstance(node, ast.For | ast.While):
        returns = {
            each.lineno for block in (node, *site.following) for each in ast.walk(block) if isinstance(each, ast.Return)
        }
        yield from (move for move in _moves(node, site) if move[1] in returns)


def moved_blocks(site: Site) -> Iterator[Rewritten]:
    """Tried after the slips, since moving a right statement can make up for a slip in another."""
    node = site.node
    if isinstance(node, ast.For | ast.While | ast.If):
        yield from _moves(node, site)
    if site.following and not isinstance(node, ast.For | ast.While | ast.Return):
        yield [*site.following, node], node.lineno


def _replacements(node: ast.stmt, site: Site) -> Iterator[list[ast.stmt]]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        yield from _kept_results(node.value, site)
    # Emptying an `if` is taking it out, and the fault is then in its condition.
    if not (isinstance(site.parent, ast.If) and site.parent.body == [node] and not site.parent.orelse):
        yield []
    match node:
        case ast.Expr(value=value) if not isinstance(value, ast.Call):
            yield [site.new(ast.Return, value)]
        case ast.If():
            yield from _conditions(node, site)
        case ast.While():
            if not _leaves_its_loop(node.body):
                yield [site.new(ast.If, node.test, node.body, [])]
        case ast.For(target=ast.Tuple(elts=names)):
            for items in swaps(names):
                yield [changed(node, target=changed(node.target, elts=items))]
        case ast.Break() | ast.Continue():
            yield [site.new(ast.Continue if isinstance(node, ast.Break) else ast.Break)]
        case ast.Return(value=ast.Call(func=ast.Name(id="print"), args=[value])):
            yield [changed(node, value=value)]
        case ast.Assign() | ast.AugAssign():
            yield from ([each] for each in _assignments(node, site))
    if not site.following and site.parent is site.scope.function:  # the last line forgets to return
        yield from (
            [node, site.new(ast.Return, site.name(name))]
            for name in site.scope.variables
            if not isinstance(node, ast.Return)
        )


def _kept_results(call: ast.Call, site: Site) -> Iterator[list[ast.stmt]]:
    """For a call whose result is printed or thrown away."""
    if called_name(call.func) == "print":
        values = [each for each in call.args if not isinstance(each, ast.Starred)]
        for value in values:
            yield [site.new(ast.Return, value)]
        if len(values) > 1:
            yield [site.new(ast.Return, site.new(ast.Tuple, values, ast.Load()))]
        return
    yield [site.new(ast.Return, call)]
    for source in [*call.args[:1], getattr(call.func, "value", None)]:
        if isinstance(source, ast.Name):
            yield [site.new(ast.Assign, [changed(source, ctx=ast.Store())], call)]


def _conditions(node: ast.If, site: Site) -> Iterator[list[ast.stmt]]:
    yield node.body
    if node.orelse:
        yield node.orelse
        yield [changed(node, orelse=[])]
        yield [changed(node, orelse=[]), *node.orelse]  # `elif` for `if`
        if len(node.orelse) == 1 and isinstance(second := node.orelse[0], ast.If):  # tests in the wrong order
            yield [changed(second, orelse=[changed(node, orelse=second.orelse)])]
    else:
        yield [site.new(ast.While, node.test, node.body, [])]


def _assignments(node: ast.Assign | ast.AugAssign, site: Site) -> Iterator[ast.stmt]:
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    if isinstance(target, ast.Tuple):
        yield from (changed(node, targets=[changed(target, elts=items)]) for items in swaps(target.elts))
        return
    if not isinstance(target, ast.Name | ast.Subscript | ast.Attribute):
        return
    before = changed(target, ctx=ast.Load())
    if isinstance(node, ast.AugAssign):
        yield from (changed(node, op=other()) for other in OPERATORS.get(type(node.op), []))
        yield site.new(ast.Assign, [target], node.value)
        yield site.new(ast.Assign, [target], site.new(ast.BinOp, before, node.op, node.value))  # not in place
        yield site.new(ast.Assign, [target], site.new(ast.BinOp, node.value, node.op, before))
    else:
        yield from (
            site.new(ast.AugAssign, target, operator(), node.value) for operator in (ast.Add, ast.Sub, ast.Mult)
        )
        yield from (changed(node, value=site.call(name, before, node.value)) for name in ("min", "max"))
    for name in site.scope.variables if isinstance(target, ast.Name) else ():
        other = changed(target, id=name)
        yield changed(node, targets=[other]) if isinstance(node, ast.Assign) else changed(node, target=other)


def _moves(node: ast.For | ast.While | ast.If, site: Site) -> Iterator[Rewritten]:
    """A statement that is one level too deep, or one too shallow."""
    body, following, rest = node.body, site.following, node.body[:-1] or [site.new(ast.Pass)]
    is_loop = not isinstance(node, ast.If)
    if not (is_loop and _leaves_its_loop([body[0], body[-1]])):
        yield [changed(node, body=rest), body[-1], *following], body[-1].lineno
        yield [body[0], changed(node, body=body[1:] or rest), *following], body[0].lineno
    if is_loop and isinstance(last := body[-1], ast.If) and last.orelse and not _leaves_its_loop(last.orelse):
        # `else: return False` inside a loop that searches.
        yield (
            [changed(node, body=[*body[:-1], changed(last, orelse=[])]), *last.orelse, *following],
            last.orelse[0].lineno,
        )
    if following:
        yield [changed(node, body=[*body, *following])], following[0].lineno
        if not is_loop and not node.orelse:  # `if` for `elif`
            yield [changed(node, orelse=following)], following[0].lineno
    if is_loop and isinstance(node, ast.For):
        yield from (
            (
                [changed(node, body=[*body[:-1], changed(last, body=[*last.body, site.new(ast.Break)])]), *following],
                last.body[-1].lineno,
            )
            for last in body[-1:]
            if isinstance(last, ast.If)
        )


def _leaves_its_loop(statements: list[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Break | ast.Continue) for each in statements for node in ast.walk(each))
