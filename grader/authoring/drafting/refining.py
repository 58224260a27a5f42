"""Changes a draft's inputs until the solution answers them all, in all of its ways, and not all alike."""

from grader.authoring.drafting import changes
from grader.authoring.drafting.draft import Change, Draft, Place
from grader.authoring.drafting.parameters import parameters_of
from grader.authoring.drafting.relating import relations
from grader.authoring.drafting.running import Arguments
from grader.authoring.drafting.trying import Trial, Trier

QUICK, THOROUGH = 50, 300
MOST_TRIALS, MOST_CHANGES = 160, 7
# A suite leaves out answers that are not finite, and a few refusals test the solution's own checks.
_NOT_FINITE, _REFUSED, _ALIKE = 0.15, 0.35, 0.85


def trouble(trial: Trial | None) -> float:
    """0 for a draft that is fit to use."""
    if trial is None:
        return float("inf")
    excess = max(0, trial.share("not_finite") - _NOT_FINITE) + max(0, trial.share("refused") - _REFUSED)
    return trial.share("failed", "slow") + excess


class Refiner:
    def __init__(self, trier: Trier, examples: dict[Place, list[Arguments]]) -> None:
        self.trier, self.examples = trier, examples
        self.trials_left = MOST_TRIALS

    def refined(self, draft: Draft) -> Draft:
        draft = self._narrowed(self._related(draft), QUICK)
        self.trials_left = max(self.trials_left, 60)
        draft = self._narrowed(draft, THOROUGH)
        self.trials_left = max(self.trials_left, 30)
        return self._concentrated(self._widened(self._with_answers(draft)))

    def _with_answers(self, draft: Draft) -> Draft:
        """Leaves out an empty input if that alone gives None, and the solution never says to return it."""
        solution = self.trier.runner.solution
        trial = (
            None if solution.is_class or solution.has(r"\breturn( None|\n)|else None") else self._trial(draft, QUICK)
        )
        if trial and None in trial.answers:
            for change in changes.longer(draft.spec["dimensions"], changes.parts_of(draft, self.examples), 1):
                if (after := self._trial(draft.changed([change]), QUICK)) and None not in after.answers:
                    return draft.changed([change])
        return draft

    def _trial(self, draft: Draft, count: int) -> Trial | None:
        if self.trials_left <= 0:
            return None
        trial = self.trier.trial(draft, count)
        if trial:
            self.trials_left -= 1 if count == QUICK else 3
        return trial

    def _related(self, draft: Draft) -> Draft:
        runner = self.trier.runner
        defaults = {each.name: each.default for each in parameters_of(runner.exercise) if each.is_optional}
        for change in list(relations(runner.solution, draft, defaults)):
            if self.trier.trial(related := draft.changed([change]), QUICK):
                draft = related
        return draft

    def _narrowed(self, draft: Draft, count: int) -> Draft:
        kept: list[Change] = []
        left = trouble(self._trial(draft, count))
        while 0 < left < float("inf") and len(kept) < MOST_CHANGES:
            change, after = self._best_narrowing(draft.changed(kept), left, count)
            if change is None:
                break
            kept, left = [*kept, change], after
        for change in kept[:-1]:  # a later one may have made it needless
            others = [each for each in kept if each is not change]
            if trouble(self.trier.trial(draft.changed(others), count)) <= left:
                kept = others
        return draft.changed(kept)

    def _best_narrowing(self, draft: Draft, left: float, count: int) -> tuple[Change | None, float]:
        """The mildest change that removes much of the trouble, or else the one that removes most."""
        best, least = None, left * 0.85
        for change in changes.narrowings(draft, changes.parts_of(draft, self.examples)):
            after = trouble(self._trial(draft.changed([change]), count))
            if after < least:
                best, least = change, after
            if after <= left * 0.4:
                break
        return best, least

    def _widened(self, draft: Draft) -> Draft:
        trial, wanted = self._trial(draft, THOROUGH), self.trier.runner.solution.answering_lines
        for change in list(changes.widenings(draft, changes.parts_of(draft, self.examples))):
            if trial is None or wanted <= trial.lines:
                break
            wider = draft.changed([change])
            quick = self._trial(wider, QUICK)
            if quick and not trouble(quick) and wanted & quick.lines - trial.lines and quick.sameness < _ALIKE:
                thorough = self._trial(wider, THOROUGH)
                if not trouble(thorough):
                    draft, trial = wider, thorough
        return draft

    def _concentrated(self, draft: Draft) -> Draft:
        trial = self.trier.trial(draft, QUICK)
        if trial is None or trial.sameness < _ALIKE + 0.05 or self.trier.runner.solution.is_class:
            return draft
        best, least = draft, trial.sameness - 0.05
        for change in changes.concentrations(changes.parts_of(draft, self.examples)):
            trial = self._trial(draft.changed([change]), QUICK)
            if trial and not trouble(trial) and trial.sameness < least:
                best, least = draft.changed([change]), trial.sameness
            if least < _ALIKE - 0.1:
                break
        return best
