"""What to run of a submission's top level, first and on a second attempt."""

from grader.source.needs.certainty import is_beyond_reach, is_idle, may_interfere
from grader.source.needs.outside import drawing_steps, file_steps, gradient_steps, settings_steps
from grader.source.needs.selection import Selection
from grader.source.needs.steps import Step


class Plan:
    """`needed` and `whole` have the places of steps. If `is_certain`, the two are sure to give the same function."""

    def __init__(self, steps: list[Step], functions: list[str], *, is_notebook: bool, has_modules: bool) -> None:
        """`has_modules` says that an import may run more code of the student's or the course's."""
        self.steps = steps
        selection = self.selection = Selection(steps, functions)
        size = 0
        while size < len(selection.chosen):
            size = len(selection.chosen)
            for find in (settings_steps, file_steps, drawing_steps, gradient_steps):
                selection.add(find(selection))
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
            self.is_certain = not active or is_beyond_reach(selection, left_out)

    def _bears_on_function(self, step: Step) -> bool:
        return not self.selection.wanted.isdisjoint(step.usage.binds | self.selection.effects.changed_by(step.usage))
