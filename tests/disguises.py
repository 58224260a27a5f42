"""Disguises a program as a student might, without changing what it does."""

import ast
import builtins
import random

PADDING = """
def unused_{0}(rows, limit):
    kept = [row for row in rows if len(row) > limit + {0}]
    while kept and sum(map(len, kept)) % 7:
        kept.pop()
    return sorted(kept, key=len)[:limit]
"""
DEAD = ("spare_{0} = [{0} * 3 + 1, len(str({0}))]", "if False:\n    print('step', {0} + 2)", "pass")
MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq, ast.NotEq: ast.NotEq}


def disguised(source, keep, seed=0):
    """With new names except `keep`, another order and layout, swapped operands, comments, docstrings and padding."""
    tree, chance = ast.parse(source), random.Random(seed)
    rename(tree, keep, chance)
    for node in list(ast.walk(tree)):
        swap_operands(node)
        if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If | ast.Module | ast.ClassDef):
            reorder(node.body, chance)
        if isinstance(node, ast.FunctionDef):
            dead = ast.parse(chance.choice(DEAD).format(chance.randrange(100))).body
            node.body[:0] = [ast.Expr(ast.Constant(f"My own work, number {seed}.")), *dead]
    tree.body += ast.parse(PADDING.format(chance.randrange(100))).body
    lines = ast.unparse(ast.fix_missing_locations(tree)).split("\n")
    return "".join(f"{line}\n# note {chance.random()}\n" if line.endswith(":") else f"{line}\n" for line in lines)


def rename(tree, keep, chance):
    nodes = list(ast.walk(tree))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    own -= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    own -= {node.arg for node in nodes if isinstance(node, ast.keyword)}
    own = sorted(name for name in own - {*keep, *vars(builtins)} if not name.startswith("__"))
    new = {name: f"v{number}" for name, number in zip(own, chance.sample(range(10_000), len(own)))}
    for node in nodes:
        for field in ("id", "arg", "name"):
            if getattr(node, field, None) in new and not isinstance(node, ast.alias):
                setattr(node, field, new[getattr(node, field)])
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [new.get(name, name) for name in node.names]


def swap_operands(node):
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        node.left, node.right = node.right, node.left
    elif isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in MIRRORED:
        node.left, node.comparators, node.ops = node.comparators[0], [node.left], [MIRRORED[type(node.ops[0])]()]


def reorder(body, chance):
    for _ in range(3 * len(body)):
        at = chance.randrange(len(body))
        if at and are_independent(body[at - 1], body[at]):
            body[at - 1], body[at] = body[at], body[at - 1]


def are_independent(first, second):
    if all(isinstance(each, ast.FunctionDef) and not each.decorator_list for each in (first, second)):
        return True
    if not all(isinstance(each, ast.Assign) for each in (first, second)):
        return False
    written, named = (
        [
            {node.id for part in parts(each) for node in ast.walk(part) if isinstance(node, ast.Name)}
            for each in (first, second)
        ]
        for parts in (lambda each: each.targets, lambda each: [each])
    )
    pops = any(getattr(node, "attr", "").endswith("pop") for each in (first, second) for node in ast.walk(each))
    return not (written[0] & named[1] or written[1] & named[0] or pops)
