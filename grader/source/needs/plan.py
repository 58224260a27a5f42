"""What to run of a submission's top level, first and on a second attempt."""

import ast

from grader.source.needs.certainty import draws_at_random, is_beyond_reach, is_idle, may_interfere
from grader.source.needs.selection import Selection
from grader.source.needs.steps import Step


class Plan:
    """`needed` and `whole` have the places of steps. If `is_certain`, the two are sure to give the same function."""

    def __init__(self, steps: list[Step], functions: list[str], *, is_notebook: bool, has_modules: bool) -> None:
        """`has_modules` says that an import may run more code of the student's or the course's."""
        self.steps = steps
        selection = self.selection = Selection(steps, functions)
        is_random = has_modules or draws_at_random(selection)
        selection.add(self._settings(seeds=False))
        if is_random:
            selection.add(self._settings(seeds=True))
        self.needed = selection.chosen
        # A notebook is the main program, so there a guard hides nothing.
        runs_guards = is_notebook and any(self._bears_on_function(step) for step in steps if step.is_guarded)
        self.whole = {place for place, step in enumerate(steps) if runs_guards or not step.is_guarded}
        left_out = [steps[place] for place in self.whole - self.needed]
        if not left_out:
            self.is_certain = True
        elif runs_guards or has_modules or may_interfere(selection, left_out):
            self.is_certain = False
        else:
            active = [step for step in left_out if not is_idle(step.statement)]
            self.is_certain = not active or (not is_random and is_beyond_reach(selection, left_out))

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
