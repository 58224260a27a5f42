"""What a trial's answers and exceptions show about the rest of the spec."""

import ast

from grader.authoring.drafting.draft import Draft
from grader.authoring.drafting.solution import Solution
from grader.authoring.drafting.trying import Trial
from grader.values import leaves
from grader.values.tables import tables_in

_RANDOM = r"\brandom\.(?!seed|default_rng|RandomState|Random\b)|torch\.rand"


def add_answers(draft: Draft, solution: Solution, trial: Trial) -> None:
    spec = draft.spec
    if not solution.is_class:
        spec["outputs"] = _outputs(solution)
    spec["raises"], failed = trial.errors("refused"), " or ".join(trial.errors("failed"))
    if failed and solution.is_class:  # as `pop` does on an empty list, which no declaration can keep out
        spec["raises"] = sorted({*spec["raises"], *trial.errors("failed")})
        doubt = f"some calls give {failed} with no `raise`, and students must do the same; if not, add a `precondition`"
        draft.doubt(("raises",), doubt)
    elif failed:
        draft.doubt(("inputs",), f"some of these give {failed}; leave them out with a `precondition`, or add `raises`")
    if trial.share("slow"):
        draft.doubt(("inputs",), "the solution is slow on some of these, or never ends; narrow them")
    if decimals := _decimals(solution, trial):
        spec["decimals"] = decimals
    if any(map(tables_in, trial.answers)):
        is_ordered = solution.has(r"sort_|nlargest|nsmallest") or solution.says(r"\b(sorted|ordered)\b")
        spec["order"] = "exact" if is_ordered else "any"
        draft.doubt(("order",), "`exact` if the statement gives the order of the rows, and otherwise `any`")
    elif solution.has(r"return list\((set\(|\{(?![^}]*:))") or solution.says(r"\bany order"):
        spec["order"] = "any"
    if solution.has(_RANDOM) and not solution.has(r"\bseed\("):
        spec["seeded"] = True
        draft.doubt(("seeded",), "the statement must say exactly which random draws to make")
    if not solution.is_class and trial.answers and all(answer is None for answer in trial.answers):
        draft.doubt(("function",), "it returns nothing; to grade what it prints or changes, add a `driver`")


def _decimals(solution: Solution, trial: Trial) -> int | None:
    """How many the solution rounds all of its answers to, if that is fewer than are compared by default."""
    reals = [leaf for answer in trial.answers for leaf in leaves(answer) if isinstance(leaf, float)]
    if not reals or not solution.has(r"\ba?round\("):
        return None
    places = next((count for count in range(6) if all(_has_places(each, count) for each in reals)), None)
    # The call must name that many: where an input says how many, the rounding is what is being tested.
    return places if solution.has(rf"\ba?round\(.*\b({places}|[A-Z_]{{2,}})\)") else None


def _has_places(number: float, count: int) -> bool:
    return abs(round(number, count) - number) <= 1e-9 * abs(number)


def _outputs(solution: Solution) -> list[str]:
    returns = [node.value for node in ast.walk(solution.definition) if isinstance(node, ast.Return) and node.value]
    match list({ast.unparse(each): each for each in returns}.values()):
        case [ast.Tuple(elts=parts)] if all(isinstance(part, ast.Name) for part in parts):
            names = list(map(ast.unparse, parts))
            return names if len(set(names)) == len(names) > 1 else []
    return []
