"""What a block looks like: loading data, a plain value, a plot or a draft."""

import ast
import re

from grader.kits.handout.blocks import Block
from grader.source.needs.sharing import root_of
from grader.source.needs.vocabulary import PLOTS
from grader.source.rewriting import called_name

_LOADS = re.compile(r"read|load|genfromtxt|fromfile|fetch_|make_(blobs|class|regr|moons|circles)|urlretrieve|open$")
_DRAWS = re.compile(r"default_rng|RandomState|(manual_)?seed$|rand|(standard_)?normal$|uniform$|integers$")
# Calls that only pass on what was loaded, or name its file.
_PLUMBING = {"Path", "join", "split", "splitlines", "strip", "list", "array", "StringIO", "DictReader", "reader"}
_SHOWS = {"print", "display", "head", "tail", "info", "describe"}
_PLOTS = {*PLOTS, "show", "subplots", "figure", "display"}
_COMPARES = re.compile(r"(close|equals?)$", re.IGNORECASE)


def calls(block: Block) -> list[str]:
    return [called_name(node.func) for node in block.nodes if isinstance(node, ast.Call)]


def gets_data(block: Block) -> bool:
    """Whether it reads a file or draws random numbers, among other things."""
    return any(_LOADS.match(name) or _DRAWS.match(name) for name in calls(block))


def only_gets_data(block: Block) -> bool:
    computes = (ast.BinOp, ast.Compare, ast.comprehension, ast.For, ast.While, ast.Subscript)
    if block.is_definition or any(isinstance(node, computes) for node in block.nodes) or not gets_data(block):
        return False
    return all(_LOADS.match(name) or _DRAWS.match(name) or name in _PLUMBING for name in calls(block))


def only_shows(block: Block) -> bool:
    """As `rides.head()` and `print(X.shape)` do."""
    plain = (ast.Expr, ast.Call, ast.Attribute, ast.Name, ast.Constant, ast.Tuple, ast.expr_context)
    return all(isinstance(node, plain) for node in block.nodes) and _SHOWS.issuperset(calls(block))


def plots(block: Block) -> bool:
    return not _PLOTS.isdisjoint(calls(block))


def only_sets_up(block: Block, libraries: set[str]) -> bool:
    """As `plt.style.use("ggplot")` does."""
    match block.statement:
        case ast.Expr(value=ast.Call(func=function)):
            return block.reads <= libraries and bool(re.match(r"set|use|filter|simplefilter", called_name(function)))
        case ast.Assign(targets=[ast.Subscript() | ast.Attribute() as target]):
            return root_of(target) in libraries
    return False


def may_be_draft_of(block: Block, solution: Block) -> bool:
    """Whether it is a function or class with a name or outline like the solution's, that does without it."""
    mine, theirs = block.statement, solution.statement
    if not block.reads.isdisjoint(solution.binds) or plots(block):
        return False
    if any(name.lower() in own.lower() for name in solution.binds if len(name) > 2 for own in block.binds):
        return True
    if isinstance(mine, ast.ClassDef) and isinstance(theirs, ast.ClassDef):
        return _methods(theirs) <= _methods(mine)
    if gets_data(block) or not any(isinstance(node, ast.Return | ast.Lambda) for node in block.nodes):
        return False
    return _parameters(block) == _parameters(solution) and isinstance(theirs, ast.FunctionDef)


def is_another_way(block: Block, functions: set[str]) -> bool:
    """Whether it works out, without the functions, what its cell then compares with the answer of one."""
    if not block.reads.isdisjoint(functions) or gets_data(block):
        return False
    loops = any(isinstance(node, ast.comprehension) for node in block.nodes)
    computes = loops or (bool(block.reads) and any(isinstance(node, ast.BinOp) for node in block.nodes))
    return computes and any(block.binds & _compared_with(each, functions) for each in block.cell.blocks)


def _compared_with(block: Block, functions: set[str]) -> set[str]:
    """The names that it compares with a call of one of the functions, as in `np.allclose(slow, f(x))`."""
    names = set()
    for node in block.nodes:
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
        elif isinstance(node, ast.Call) and _COMPARES.search(called_name(node.func)):
            sides = node.args
        else:
            continue
        if any(isinstance(side, ast.Call) and called_name(side.func) in functions for side in sides):
            names |= {side.id for side in sides if isinstance(side, ast.Name)}
    return names


def _methods(definition: ast.ClassDef) -> set[str]:
    return {each.name for each in definition.body if isinstance(each, ast.FunctionDef) and each.name[0] != "_"}


def _parameters(block: Block) -> int:
    return next((len(node.args) for node in block.nodes if isinstance(node, ast.arguments)), -1)
