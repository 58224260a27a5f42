"""Whether leaving out the other steps surely changes nothing. If not, a failure is tried again with all of them."""

import ast

from grader.source.needs.outside import has_word
from grader.source.needs.selection import DEFINE_ANYTHING, Selection
from grader.source.needs.steps import DEFINITIONS, IMPORTS, Step
from grader.source.needs.vocabulary import READS_FILES, WRITES_FILES

# With these, code reaches the module's names or a library's without spelling them.
_INDIRECT = {
    *DEFINE_ANYTHING,
    "eval",
    "__import__",
    "__subclasses__",
    "setattr",
    "vars",
    "locals",
    "modules",
    "__dict__",
    "__builtins__",
    "__main__",
}
_KEEP_NO_STATE = {"staticmethod", "classmethod", "property", "dataclass", "no_grad"}
_CONSTANT_PARTS = (
    ast.Constant,
    ast.Name,
    ast.Attribute,
    ast.Tuple,
    ast.BinOp,
    ast.UnaryOp,
    ast.operator,
    ast.unaryop,
    ast.expr_context,
)


def is_inert(statement: ast.stmt) -> bool:
    """Whether it only gives a name to a library, a function or a value that cannot change."""
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            defaults = [*statement.args.defaults, *filter(None, statement.args.kw_defaults)]
            return _keep_no_state(statement.decorator_list) and all(map(_is_constant, defaults))
        case ast.ClassDef():
            return (
                _keep_no_state(statement.decorator_list)
                and not statement.keywords
                and all(map(is_inert, statement.body))
            )
        case ast.Assign(targets=targets, value=value):
            return all(isinstance(each, ast.Name | ast.Tuple) for each in targets) and _is_constant(value)
        case ast.AnnAssign(target=ast.Name(), value=annotated):
            return annotated is None or _is_constant(annotated)
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return True
    return isinstance(statement, IMPORTS)


def is_idle(statement: ast.stmt) -> bool:
    """Whether it does nothing for code that does not name it. A base class may keep a list of its subclasses."""
    return is_inert(statement) and not getattr(statement, "bases", None)


def _is_constant(value: ast.expr) -> bool:
    if isinstance(value, ast.Lambda):
        return all(map(_is_constant, value.args.defaults))
    return all(isinstance(node, _CONSTANT_PARTS) for node in ast.walk(value))


def _keep_no_state(decorators: list[ast.expr]) -> bool:
    functions = (getattr(each, "func", each) for each in decorators)
    return all((getattr(each, "id", None) or getattr(each, "attr", "")) in _KEEP_NO_STATE for each in functions)


def is_beyond_reach(selection: Selection, left_out: list[Step]) -> bool:
    """Whether those steps get hold of nothing that the function uses and that can change."""
    chosen = [usage for step in selection.chosen_steps() for usage in step.usage.now_and_later()]
    others = [usage for step in left_out for usage in step.usage.now_and_later()]
    if has_word(chosen, READS_FILES) and has_word(others, WRITES_FILES):
        return False
    exposed = _exposed(selection)
    return all(exposed.isdisjoint(usage.handles) for usage in others)


def _exposed(selection: Selection) -> set[str]:
    """The names of what can change, and of the functions that lead to it."""
    data, stateful = set[str](), set[str]()
    for step in selection.chosen_steps():
        body = step.usage.later
        if body and (body.binds or selection.effects.changed_by(body) & selection.binders.keys()):
            stateful |= step.usage.binds
        if not is_inert(step.statement):
            (stateful if isinstance(step.statement, DEFINITIONS) else data).update(step.usage.binds)
    # A graded function that only reads its data gives an answer, not a way to fill that data.
    return selection.with_users(stateful) | selection.with_users(data, apart_from=selection.functions)


def may_interfere(selection: Selection, left_out: list[Step]) -> bool:
    """Whether those steps may change a setting, or a name that they do not spell."""
    packages = selection.packages()
    bodies = [step.usage.later for step in selection.steps if step.usage.later]
    return any(
        selection.effects.settings.changed_by(usage) & packages or not _INDIRECT.isdisjoint(usage.words())
        for usage in [*bodies, *(step.usage for step in left_out)]
    )
