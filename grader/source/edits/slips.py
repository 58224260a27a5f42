"""An expression with one thing in it changed or taken out: an operator, a number, a name, an operand."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from grader.source.edits.sites import Site, changed, without
from grader.source.rewriting import called_name

_ORDERS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
_COMPARISONS: dict[type, list[Any]] = {
    **dict.fromkeys(_ORDERS, _ORDERS),
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.Eq, ast.IsNot],
    ast.IsNot: [ast.NotEq, ast.Is],
}
OPERATORS: dict[type, list[Any]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult, ast.Pow],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitXor: [ast.Pow],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
# Functions and methods that are taken for each other.
_KIN = """min max, minimum maximum, argmin argmax, any all, sum mean, mean median, std var, log log2 log10 log1p,
    floor ceil round int, int float, strip lstrip rstrip, lower upper, pop popleft, append appendleft, append extend,
    find rfind, sin cos, abs square, dot outer multiply, zeros ones, zeros_like ones_like, cumsum cumprod, sum prod,
    isalpha isalnum isdigit, isupper islower, startswith endswith, keys values items, sorted reversed, list set,
    list sorted, len sum, bisect_left bisect_right, convolve correlate, nsmallest nlargest, hstack vstack"""
_SIBLINGS: dict[str, list[str]] = {}
for _group in map(str.split, _KIN.split(",")):
    for _name in _group:
        _SIBLINGS.setdefault(_name, []).extend(other for other in _group if other != _name)
_KEYWORDS: dict[str, dict[str, list[Any]]] = {
    **{
        name: {"axis": [0, 1, -1], "keepdims": [True]}
        for name in ("sum", "mean", "max", "min", "argmax", "argmin", "norm")
    },
    **{name: {"axis": [0, 1], "ddof": [1], "keepdims": [True]} for name in ("std", "var")},
    **{name: {"reverse": [True]} for name in ("sort", "sorted")},
    **{name: {"dtype": ["float"]} for name in ("array", "asarray", "zeros_like", "empty_like")},
    "argsort": {"kind": ["stable"]},
}
MAX_ITEMS = 30


def slips(site: Site) -> Iterator[ast.expr]:
    """Those that take something out come first, since they are the likeliest to be right on every input."""
    node = site.node
    yield from _parts(node)
    match node:
        case ast.Constant():
            yield from map(site.constant, _other_values(node.value, site))
        case ast.Name(id=name) if name in site.scope.variables:
            yield from (site.name(other) for other in site.scope.variables if other != name)
        case ast.Compare():
            yield from _comparisons(node)
        case ast.BinOp():
            yield from _arithmetic(node)
        case ast.BoolOp():
            yield changed(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())
        case ast.IfExp():
            yield changed(node, body=node.orelse, orelse=node.body)
        case ast.Call():
            yield from _calls(node, site)
        case ast.Subscript():
            yield from _subscripts(node, site)
        case _:
            yield from _collections(node)


def _parts(node: ast.expr) -> list[ast.expr]:
    """What is left when the outermost step is taken away."""
    match node:
        case ast.BinOp():
            return [node.left, node.right]
        case ast.UnaryOp():
            return [node.operand]
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.BoolOp(values=values):
            return [
                values[1 - at] if len(values) == 2 else changed(node, values=without(values, at))
                for at in range(len(values))
            ]
        case ast.Subscript() | ast.Attribute():
            return [node.value]
        case ast.Call():
            owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
            return [each for each in [*node.args[:3], *owner] if not isinstance(each, ast.Starred)]
    return []


def _other_values(value: Any, site: Site) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, str):
        shorter = [value[:at] + value[at + 1 :] for at in range(len(value))] if len(value) <= MAX_ITEMS else []
        others: list[Any] = [
            *{"true": [True], "false": [False]}.get(value.lower(), []),
            "",
            " ",
            *(each for each in site.scope.constants[:MAX_ITEMS] if isinstance(each, str)),
            *shorter,
        ]
    elif isinstance(value, int | float):
        # A cap, a tolerance or a stand-in for infinity is mended by putting it out of reach.
        is_exponent = isinstance(site.parent, ast.BinOp) and isinstance(site.parent.op, ast.Pow | ast.LShift | ast.Mult)
        far = [] if is_exponent else [float("inf"), -float("inf")]
        others = [
            *far,
            0,
            1,
            value + 1,
            value - 1,
            -value,
            2,
            value * 2,
            value / 2,
            value * 10,
            value / 10,
            float(value),
        ]
        others += [each for each in site.scope.constants[:MAX_ITEMS] if not isinstance(each, str)]
    else:
        others = [0, False, ""] if value is None else []
    return [other for other, _ in dict.fromkeys((each, type(each)) for each in others) if repr(other) != repr(value)]


def _comparisons(node: ast.Compare) -> Iterator[ast.expr]:
    for at, operator in enumerate(node.ops):
        for other in _COMPARISONS[type(operator)]:
            if not isinstance(operator, other):
                yield changed(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])


def _arithmetic(node: ast.BinOp) -> Iterator[ast.expr]:
    left, right = node.left, node.right
    yield from (changed(node, op=other()) for other in OPERATORS.get(type(node.op), []))
    if not isinstance(node.op, ast.Mult | ast.Pow):
        yield changed(node, left=right, right=left)
    # Brackets in the wrong place.
    if isinstance(left, ast.BinOp) and not isinstance(left.op, ast.Pow):
        yield changed(left, right=changed(node, left=left.right))
    if isinstance(right, ast.BinOp) and not isinstance(right.op, ast.Pow):
        yield changed(right, left=changed(node, right=right.left))


def _calls(node: ast.Call, site: Site) -> Iterator[ast.expr]:
    name, arguments = called_name(node.func), node.args
    yield from (changed(node, args=without(arguments, at)) for at in range(len(arguments)))
    yield from (changed(node, keywords=without(node.keywords, at)) for at in range(len(node.keywords)))
    for other in _SIBLINGS.get(name, []):
        yield changed(
            node, func=changed(node.func, attr=other) if isinstance(node.func, ast.Attribute) else site.name(other)
        )
    yield from (changed(node, args=items) for items in swaps(arguments))
    for keyword, values in _KEYWORDS.get(name, {}).items():
        if keyword not in (each.arg for each in node.keywords):
            for value in values:
                yield changed(node, keywords=[*node.keywords, site.new(ast.keyword, keyword, site.constant(value))])
    if name in ("range", "enumerate", "pop") and len(arguments) < 2:
        yield changed(
            node,
            args=[site.constant(1), *arguments]
            if name == "range"
            else [*arguments, site.constant(int(bool(arguments)))],
        )
    if len(arguments) == 1 and isinstance(inner := arguments[0], ast.BinOp):  # the bracket closes too late
        yield changed(inner, left=changed(node, args=[inner.left]))


def _subscripts(node: ast.Subscript, site: Site) -> Iterator[ast.expr]:
    key = node.slice
    if isinstance(key, ast.Slice):
        yield from (changed(node, slice=changed(key, **{end: None})) for end in ("lower", "upper") if getattr(key, end))
        yield changed(node, slice=changed(key, lower=key.upper, upper=key.lower))
        yield from (
            changed(node, slice=changed(key, **{end: site.constant(at)}))
            for end, at in (("lower", 1), ("upper", -1))
            if not getattr(key, end)
        )
    elif isinstance(key, ast.Tuple):
        yield from (changed(node, slice=changed(key, elts=items)) for items in swaps(key.elts))
    else:
        yield site.method(node.value, "get", key, site.constant(0))


def _collections(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.Tuple | ast.List | ast.Set) and len(node.elts) <= MAX_ITEMS:
        yield from (changed(node, elts=items) for items in swaps(node.elts))
        yield from (changed(node, elts=without(node.elts, at)) for at in range(len(node.elts)) if len(node.elts) > 1)
    elif isinstance(node, ast.JoinedStr):
        yield from (changed(node, values=items) for items in swaps(node.values))
    elif isinstance(node, ast.Dict) and len(node.keys) <= MAX_ITEMS:
        yield from (
            changed(node, keys=without(node.keys, at), values=without(node.values, at)) for at in range(len(node.keys))
        )
    elif isinstance(node, ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp):
        first, *rest = node.generators
        if first.ifs:
            yield changed(node, generators=[changed(first, ifs=first.ifs[1:]), *rest])
        for items in swaps(getattr(first.target, "elts", [])):
            yield changed(node, generators=[changed(first, target=changed(first.target, elts=items)), *rest])


def swaps(items: list[Any]) -> Iterator[list[Any]]:
    """With two exchanged: any two of a few, and neighbours among many."""
    for one, other in combinations(range(len(items)), 2):
        if len(items) <= 4 or other == one + 1:
            swapped = list(items)
            swapped[one], swapped[other] = items[other], items[one]
            yield swapped
