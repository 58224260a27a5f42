"""Edits that hold a piece of the reference, with its variables changed to the student's. They are secrets."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations
from typing import Any

from grader.source.edits.sites import Scope, Site, changed, constants_in

# A piece replaces an expression only if they are this much alike, or any answer could be pasted over the last line.
LIKENESS = 0.4
# In nodes: a piece that is added to an expression, and one that replaces it.
MAX_ADDED, MAX_REPLACING = 8, 40
MAX_PIECES, MAX_RENAMINGS = 6, 12


def _features(node: ast.AST, variables: list[str]) -> Counter[object]:
    """What an expression is made of, whatever its variables are called."""
    found: Counter[object] = Counter()
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            found["variable" if part.id in variables else part.id] += 1
        elif not isinstance(part, ast.expr_context | ast.BinOp | ast.UnaryOp):
            found[getattr(part, "attr", type(part))] += 1
    return found


class _Piece:
    def __init__(self, node: Any, scope: Scope) -> None:
        self.node, self.scope, self.features = node, scope, _features(node, scope.variables)
        self.size = self.features.total()
        names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
        own = {part.id for part in names if isinstance(part.ctx, ast.Store)} if isinstance(node, ast.expr) else set()
        own |= {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
        self.variables = list(
            dict.fromkeys(part.id for part in names if part.id in scope.variables and part.id not in own)
        )


class Reference:
    def __init__(self, source: str) -> None:
        """`source` is the solution, with what it uses."""
        statements = ast.parse(source).body
        self.constants = constants_in(statements)
        self.expressions: list[_Piece] = []
        self.statements: list[_Piece] = []
        for function in (each for each in statements if isinstance(each, ast.FunctionDef)):
            scope = Scope(function, [], set())
            for node in (node for statement in function.body for node in ast.walk(statement)):
                if isinstance(
                    node, ast.BinOp | ast.Call | ast.Compare | ast.BoolOp | ast.IfExp | ast.Lambda | ast.UnaryOp
                ):
                    self.expressions.append(_Piece(node, scope))
                elif isinstance(node, ast.Assign | ast.AugAssign | ast.If | ast.Expr) and not _jumps(node):
                    self.statements.append(_Piece(node, scope))

    def values(self, site: Site) -> Iterator[ast.expr]:
        """One of the reference's numbers or strings in place of the student's, or beside theirs."""
        node, new = site.node, [each for each in self.constants if each not in site.scope.constants][:30]
        if isinstance(node, ast.Constant) and type(node.value) in (int, float, str):
            alike = [each for each in new if isinstance(each, str) == isinstance(node.value, str)]
            yield from map(site.constant, alike)
            letters = dict.fromkeys("".join(each for each in alike if isinstance(each, str)))
            yield from (site.constant(node.value + letter) for letter in letters if isinstance(node.value, str))
        elif isinstance(node, ast.Tuple | ast.List | ast.Set) and all(
            isinstance(each, ast.Constant) for each in node.elts
        ):
            yield from (changed(node, elts=[*node.elts, site.constant(each)]) for each in self.constants[:30])
        elif isinstance(node, ast.Name) and node.id in site.scope.parameters:
            yield from (site.call("min", node, site.constant(each)) for each in new if not isinstance(each, str))

    def pieces(self, site: Site) -> Iterator[ast.expr]:
        node = site.node
        if isinstance(node, ast.Name | ast.Constant | ast.Attribute):
            return
        own = _features(node, site.scope.variables)
        ranked = [(2 * (own & each.features).total() / (own.total() + each.size), each) for each in self.expressions]
        ranked.sort(key=lambda pair: -pair[0])
        for likeness, piece in ranked[:MAX_PIECES]:
            if likeness >= LIKENESS and piece.size <= MAX_REPLACING:
                yield from _renamed(piece, site, site.statement)
        if site.parent is site.statement:
            yield from self._added(site)

    def _added(self, site: Site) -> Iterator[ast.expr]:
        """A missing term, factor or condition."""
        for piece in self.expressions:
            is_condition = isinstance(piece.node, ast.Compare)
            if piece.size <= MAX_ADDED and (is_condition or isinstance(piece.node, ast.BinOp)):
                for part in _renamed(piece, site, site.statement):
                    if is_condition and isinstance(site.node, ast.Compare | ast.BoolOp):
                        yield from (site.new(ast.BoolOp, each(), [site.node, part]) for each in (ast.And, ast.Or))
                    elif not is_condition and site.field == "value":
                        yield from (
                            site.new(ast.BinOp, site.node, each(), part) for each in (ast.Add, ast.Sub, ast.Mult)
                        )

    def missing_steps(self, site: Site) -> Iterator[list[ast.stmt]]:
        """A short statement of the reference's that changes what it is given, or deals with a special case."""
        for piece in self.statements:
            if piece.size <= 3 * MAX_ADDED and _stands_by_itself(piece):
                yield from ([each, site.node, *site.following] for each in _renamed(piece, site, site.node))


def _jumps(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Break | ast.Continue) for each in ast.walk(node))


def _stands_by_itself(piece: _Piece) -> bool:
    """Whether it does more than make a new variable, which the student's code would not use."""
    if not isinstance(piece.node, ast.Assign) or not isinstance(target := piece.node.targets[0], ast.Name):
        return True
    return any(isinstance(each, ast.Name) and each.id == target.id for each in ast.walk(piece.node.value))


def _renamed(piece: _Piece, site: Site, near: ast.AST) -> Iterator[Any]:
    """Parameters go by position, and the other variables are tried as each of those that stand `near`."""
    theirs, ours = piece.scope, site.scope
    is_same_function = theirs.function and ours.function and theirs.function.name == ours.function.name
    known = {name: name for name in piece.variables if name in ours.variables}
    known |= dict(zip(theirs.parameters, ours.parameters)) if is_same_function else {}
    unknown = [name for name in piece.variables if name not in known]
    nearby = dict.fromkeys(
        node.id for node in ast.walk(near) if isinstance(node, ast.Name) and node.id in ours.variables
    )
    free = [name for name in nearby if name not in (known.get(each) for each in piece.variables)]
    for choice in islice(permutations(free, len(unknown)), MAX_RENAMINGS):
        yield _copied(piece.node, known | dict(zip(unknown, choice)), site)


def _copied(node: Any, names: dict[str, str], site: Site) -> Any:
    if isinstance(node, list):
        return [_copied(each, names, site) for each in node]
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    if isinstance(node, ast.Name):
        return site.new(ast.Name, names.get(node.id, node.id), node.ctx)
    fields = [_copied(getattr(node, field, None), names, site) for field in node._fields]
    return site.new(type(node), *fields) if node._attributes else type(node)(*fields)
