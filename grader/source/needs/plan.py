"""What to run of a submission's top level, first and on a second attempt."""

import ast

from grader.source.needs.certainty import is_idle, is_self_contained, may_interfere
from grader.source.needs.selection import Selection
from grader.source.needs.steps import Step


class Plan:
    """`needed` and `whole` have the places of steps. If `is_certain`, the two are sure to give the same function."""

    def __init__(self, steps: list[Step], functions: list[str], *, is_notebook: bool, has_modules: bool) -> None:
        """`has_modules` says that an import may run more code of the student's or the course's."""
        self.steps = steps
        selection = self.selection = Selection(steps, functions)
        is_closed = is_self_contained(selection) and not has_modules
        selection.add(self._settings(seeds=False))
        if not is_closed:  # the set-up may draw random numbers
            selection.add(self._settings(seeds=True))
        self.needed = selection.chosen
        # A notebook is the main program, so there a guard hides nothing.
        runs_guards = is_notebook and any(self._bears_on_function(step) for step in steps if step.is_guarded)
        self.whole = {place for place, step in enumerate(steps) if runs_guards or not step.is_guarded}
        left_out = [steps[place] for place in self.whole - self.needed]
        if runs_guards or (has_modules and left_out):
            self.is_certain = False
        else:
            is_beyond_reach = is_closed or all(is_idle(step.statement) for step in left_out)
            self.is_certain = not left_out or (is_beyond_reach and not may_interfere(selection, left_out))

    def _settings(self, *, seeds: bool) -> list[int]:
        """Those that stand alone. One inside a loop would bring the loop with it, so it only raises a doubt."""
        packages, settings = self.selection.packages(), self.selection.settings
        return [
            place
            for place, step in enumerate(self.steps)
            if not step.is_guarded
            and _stands_alone(step.statement)
            and settings.changed_by(step.usage, seeds=seeds) & packages
        ]

    def _bears_on_function(self, step: Step) -> bool:
        return not self.selection.wanted.isdisjoint(step.usage.binds | self.selection.changed_by(step.usage))


def _stands_alone(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr | ast.Assign)
