"""Steps that bear on the chosen ones other than by a name: a setting, a file, random numbers or gradients."""

import ast
from collections.abc import Callable, Iterable

from grader.source.needs import vocabulary
from grader.source.needs.selection import Selection
from grader.source.needs.steps import Step
from grader.source.needs.usage import Usage


def has_word(usages: Iterable[Usage], beginnings: tuple[str, ...]) -> bool:
    return any(word.startswith(beginnings) for usage in usages for word in usage.words())


def settings_steps(selection: Selection) -> list[int]:
    """Those that stand alone. One inside a loop would bring the loop with it, so it only raises a doubt."""
    packages, settings = selection.packages(), selection.effects.settings
    return [
        place
        for place, step in _unguarded(selection)
        if isinstance(step.statement, ast.Expr | ast.Assign) and settings.changed_by(step.usage) & packages
    ]


def file_steps(selection: Selection) -> list[int]:
    """Those that may write a file that the chosen steps read, going by its name or the variable that holds it."""
    usages = [usage for step in selection.chosen_steps() for usage in step.usage.now_and_later()]
    readers = [usage for usage in usages if has_word([usage], vocabulary.READS_FILES)]
    if not readers:
        return []
    texts = {text for usage in usages for text in usage.texts if len(text) > 2}
    variables = {
        name for usage in readers for name, function, _ in usage.passes if function.startswith(vocabulary.READS_FILES)
    }

    def writes(usage: Usage) -> bool:
        passed = {name for name, function, _ in usage.passes if function.startswith(vocabulary.WRITES_FILES)}
        return has_word([usage], vocabulary.WRITES_FILES) and bool(usage.texts & texts or passed & variables)

    functions = _functions_that(selection, writes)
    return [place for place, step in _unguarded(selection) if writes(step.usage) or step.usage.reads & functions]


def drawing_steps(selection: Selection) -> list[int]:
    """If the chosen set-up takes seeded random numbers: each seeding, and each draw that comes between."""
    steps, settings = _unguarded(selection), selection.effects.settings
    packages = selection.packages()
    seeds = [place for place, step in steps if settings.changed_by(step.usage, seeds=True) & packages]
    if not seeds:
        return []
    functions = _functions_that(selection, lambda usage: has_word([usage], vocabulary.DRAWS))
    draws = {
        place
        for place, step in steps
        if not step.usage.imports and (has_word([step.usage], vocabulary.DRAWS) or step.usage.reads & functions)
    }
    last = max(draws & selection.chosen, default=-1)
    earlier = [place for place in seeds if place <= last]
    if not earlier:
        return []
    first = min(draws & selection.chosen)
    start = max((place for place in earlier if place <= first), default=earlier[0])
    return [place for place in {*earlier, *draws} if start <= place <= last]


def gradient_steps(selection: Selection) -> list[int]:
    """An optimiser's step goes by the gradients that earlier steps have left."""
    last = max((place for place in selection.chosen if "step" in selection.steps[place].usage.attributes), default=0)
    return [place for place, step in _unguarded(selection) if place < last and "backward" in step.usage.attributes]


def _functions_that(selection: Selection, does: Callable[[Usage], bool]) -> set[str]:
    """Directly, or by calling another."""
    steps = (step for step in selection.steps if step.usage.later and does(step.usage.later))
    return selection.with_callers({name for step in steps for name in step.usage.binds})


def _unguarded(selection: Selection) -> list[tuple[int, Step]]:
    return [(place, step) for place, step in enumerate(selection.steps) if not step.is_guarded]
