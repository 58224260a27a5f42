"""Finds where a name that the function uses was left behind, or was taken for something else."""

import ast
import builtins
import re
from collections.abc import Iterator

from grader.records.places import Misplaced, Spot
from grader.source.needs.selection import Selection
from grader.source.needs.steps import DEFINITIONS, IMPORTS, Step


def misplaced_names(selection: Selection, prose: list[tuple[Spot, str]]) -> Iterator[Misplaced]:
    """The graded functions come first. `prose` is the text cells, each with the place where it begins."""
    steps = selection.steps
    # For each name that a function looks up, the place of the last such function.
    users = {
        name: place
        for place in sorted(selection.chosen)
        if (body := steps[place].usage.later) and not steps[place].is_given
        for name in body.reads
    }
    for name in dict.fromkeys([*selection.functions, *sorted(selection.wanted)]):
        binders = selection.binders.get(name, [])
        if not binders:
            found = (
                None
                if hasattr(builtins, name) and name not in selection.functions
                else _left_behind(name, steps, prose)
            )
        elif name in selection.functions:
            found = _taken(name, [steps[place] for place in binders], is_late=True)
        elif name in users:
            found = _taken(name, [steps[place] for place in binders], is_late=binders[-1] > users[name] > binders[0])
        else:
            found = None
        if found:
            yield found
    yield from _changed_later(selection)


def _changed_later(selection: Selection) -> Iterator[Misplaced]:
    """The last step after the function's own that changes its data."""
    own = max(selection.binders.get(selection.functions[0]) or [len(selection.steps)])
    for place, name in sorted(selection.changed_at.items())[-1:]:
        binders = selection.binders.get(name, [place])
        if place > own > binders[0] and place not in binders:
            yield Misplaced("changed", name, selection.steps[place].spot)


def _left_behind(name: str, steps: list[Step], prose: list[tuple[Spot, str]]) -> Misplaced | None:
    for step in steps:
        if step.is_guarded and name in step.usage.binds:
            return Misplaced("guarded", name, step.spot)
    definition = rf"\b(def|class)\s+{name}\s*[(:]|^[ \t]*({name}\s*=(?!=)|(from \S+ )?import\b.*\b{name}\b)"
    for (file, first_line), text in prose:
        if match := re.search(definition, text, re.MULTILINE):
            return Misplaced("in_text", name, (file, first_line + text.count("\n", 0, match.start())))
    return None


def _taken(name: str, binders: list[Step], *, is_late: bool) -> Misplaced | None:
    """`is_late` says that the name had a meaning when the function was written, and is bound again afterwards."""
    last = binders[-1]
    if last.is_given:
        return None
    if isinstance(last.statement, ast.Delete):
        return None if hasattr(builtins, name) else Misplaced("deleted", name, last.spot)
    is_code = isinstance(last.statement, (*DEFINITIONS, *IMPORTS))
    if hasattr(builtins, name) and not any(isinstance(each.statement, (*DEFINITIONS, *IMPORTS)) for each in binders):
        return Misplaced("hides_builtin", name, binders[0].spot)
    if not is_late or len({ast.dump(each.statement) for each in binders if not each.is_given}) < 2:
        return None
    return Misplaced("redefined" if is_code else "reassigned", name, last.spot)
