"""Looks for one or two edits that make a wrong submission right. What it finds is checked in a fresh worker."""

import ast
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.records.edits import Edit, EditKind
from grader.records.places import Spot
from grader.sandbox.messages import Edited, Job, Mend, Rejected
from grader.sandbox.worker.loader import Loader
from grader.sandbox.worker.script import Script
from grader.sandbox.worker.trying import TOO_LONG, Judge, Trials
from grader.source.edits.catalogue import Catalogue
from grader.source.edits.harmless import only_computes
from grader.source.edits.sites import SWITCH, Site
from grader.source.needs.steps import DEFINITIONS
from grader.source.program import Program
from grader.values import Raises, unpack

# An input on which the submission itself takes more lines than this is left to the final check.
MAX_STEPS = 20_000
# How many wrong and right inputs show how much an edit helps, and how many first edits are followed up.
WRONG_TRIED, RIGHT_TRIED, FIRST_EDITS = 6, 3, 2
# Before an edit is proposed, it is tried on about so many more inputs of each sort.
SAMPLED = 32
# What compiling a site and each of its variants costs, in the units of a budget.
SITE_COST, VARIANT_COST = 200, 20


def mend(request: Mend, loader: Loader, make_function: Callable[[], Callable[..., Any]], judge: Judge) -> list[Edit]:
    """The edits, or none."""
    steps = loader.script.needed_steps()
    if not request.is_confined and not only_computes(steps.values()):
        return []
    trials = Trials(loader, steps, make_function, request.inputs, judge)
    return _Search(request, Catalogue(steps, request.reference), trials).run()


def edited_script(job: Job, edited: Edited, program: Program, given: list[tuple[str, ast.stmt]]) -> Script | Rejected:
    """Makes the edits in the program. The worker that named them may have made them up."""
    catalogue = Catalogue(Script(job, program, given).needed_steps(), edited.reference)
    try:
        made = [catalogue.make(edit) for edit in edited.edits]
    except IndexError:
        return Rejected("there is no such edit")
    script = Script(job, program, given)
    script.edits_made = made
    return script.rejection() or script


class _Search:
    def __init__(self, request: Mend, catalogue: Catalogue, trials: Trials) -> None:
        self.request, self.catalogue, self.trials = request, catalogue, trials
        self.wrong, self.right = list(range(request.wrong)), list(range(request.wrong, len(request.inputs)))
        # The inputs that have lately refused an edit, which are tried first on the next.
        self.refusers: list[int] = []
        # Edits that mend some inputs and spoil none, by how many they mend.
        self.helpful: dict[Edit, float] = {}

    def run(self) -> list[Edit]:
        budget, kinds = self.request.budget, self.request.kinds
        if found := self._one_edit(kinds, budget * 4 // 5):
            return [found]
        wrong = self.wrong
        for first in sorted(self.helpful, key=lambda edit: -self.helpful[edit])[:FIRST_EDITS]:
            sites = self.catalogue.sites
            site, self.wrong = sites[first.site], wrong
            self.catalogue.make(first)
            self.trials.keep(site.step)
            if second := self._one_edit(kinds[:2], self.trials.spent + budget // 5, after=first):
                return [first, second]
            site.put(None)
            self.catalogue.sites = sites
            self.trials.keep(site.step)
        return []

    def _one_edit(self, kinds: list[EditKind], budget: int, *, after: Edit | None = None) -> Edit | None:
        if not self._choose_target():
            return None
        sites = self._sites_by_suspicion()
        for kind in kinds:
            for index, site in sites:
                if self.trials.spent > budget:
                    return None
                for variant in self._mending_variants(kind, site):
                    edit = Edit(kind, index, variant)
                    if [*filter(None, [after]), edit] not in self.request.refuted and self._mends_all(edit, after):
                        return edit
                site.put(None)
        return None

    def _choose_target(self) -> bool:
        """The first input that is wrong here too, on which every edit is tried."""
        trials = self.trials
        for test in self.wrong[: 5 * WRONG_TRIED]:
            trials.lines = set()
            answer = trials.run(test, MAX_STEPS // 10 if self.request.is_endless else MAX_STEPS, records_lines=True)
            if (answer != TOO_LONG or self.request.is_endless) and trials.are_right([(test, answer)]) == [False]:
                self.target, self.wrong = test, self.wrong[self.wrong.index(test) :]
                self.has_no_answer = answer != TOO_LONG and _is_no_answer(answer)
                self.limit = len(trials.inputs[test]) + (100 if answer == TOO_LONG else 300 + 4 * trials.steps_taken)
                self.later_limit = max(6000, 20 * self.limit)
                if answer != TOO_LONG:
                    trials.measure_libraries(test)
                return True
        return False

    def _sites_by_suspicion(self) -> list[tuple[int, Site]]:
        """Only what the target runs; first, what right inputs do not."""
        trials, reached, by_right = self.trials, self.trials.lines, Counter[Spot]()
        for test in _spread(self.right, RIGHT_TRIED):
            trials.lines = set()
            trials.run(test, MAX_STEPS // 10, records_lines=True)
            by_right.update(trials.lines)
        ranked = []
        for index, site in enumerate(self.catalogue.sites):
            step = self.catalogue.steps[site.step]
            last = site.statement.lineno if hasattr(site.statement, "body") else site.statement.end_lineno or 0
            lines = [(step.file, line) for line in range(site.statement.lineno, max(last, site.node.lineno) + 1)]
            if not isinstance(step.statement, DEFINITIONS):
                ranked.append((RIGHT_TRIED, index, site))
            elif not reached.isdisjoint(lines):
                ranked.append((max(by_right[line] for line in lines), index, site))
        return [(index, site) for _, index, site in sorted(ranked)]

    def _mending_variants(self, kind: EditKind, site: Site) -> list[int]:
        """Puts all of the site's variants in place, and gives those that are right on the target."""
        trials, variants = self.trials, self.catalogue.variants(kind, site)
        if not variants:
            return []
        trials.spent += SITE_COST + VARIANT_COST * len(variants)
        site.put(site.switch([replacement for replacement, _ in variants]))
        try:
            trials.use(site.step)
        except (SyntaxError, ValueError, RecursionError):
            return []
        answers = []
        for variant in range(len(variants)):
            trials.namespace[SWITCH] = variant
            answers.append((self.target, trials.run(self.target, self.limit)))
        if self.has_no_answer and kind is EditKind.SLIP and site.is_statement:
            self._note_first_answer(site, variants, answers)
        return [variant for variant, is_right in enumerate(trials.are_right(answers)) if is_right]

    def _note_first_answer(self, site: Site, variants: list[Any], answers: list[tuple[int, bytes]]) -> None:
        """An added `return` is a step forward even if its answer is wrong, since there was none before."""
        for variant, ((statements, _), (_, answer)) in enumerate(zip(variants, answers)):
            is_new_return = isinstance(site.node, ast.Expr) and statements and isinstance(statements[0], ast.Return)
            if is_new_return and answer != TOO_LONG and not _is_no_answer(answer):
                self.helpful.setdefault(Edit(EditKind.SLIP, self.catalogue.sites.index(site), variant), 0.5)

    def _mends_all(self, edit: Edit, after: Edit | None) -> bool:
        self.trials.namespace[SWITCH] = edit.variant
        if not all(self._passed([test]) for test in self.refusers[:2] if test in self.right):
            return False
        right, wrong = _spread(self.right, RIGHT_TRIED), _spread(self.wrong[1:], WRONG_TRIED)
        if len(self._passed(right)) < len(right):
            return False
        mended = self._passed(wrong)
        if len(mended) == len(wrong) and self._passes_the_rest():
            return True
        if not after and (len(mended) < len(wrong) or self.refusers[0] in self.wrong):
            self.helpful[edit] = 1 + len(mended) - edit.kind / 10
        return False

    def _passes_the_rest(self) -> bool:
        rest = [*self.refusers, *_some(self.wrong[1:]), *_some(self.right)]
        start, size = 0, max(1, len(self.refusers))
        while tests := rest[start : start + size]:
            if failed := set(tests).difference(self._passed(tests)):
                first = next(test for test in tests if test in failed)
                self.refusers = [first, *(test for test in self.refusers if test != first)][:8]
                return False
            start, size = start + size, min(4 * size, 48)
        return True

    def _passed(self, tests: list[int]) -> list[int]:
        """An input that takes too long is passed over if it does so without the edit too."""
        trials, answers, skipped = self.trials, [], []
        for test in tests:
            answer = trials.run(test, self.later_limit)
            if answer == TOO_LONG and not self.request.is_endless and trials.is_long_unedited(test, self.later_limit):
                skipped.append(test)
            else:
                answers.append((test, answer))
        return [*skipped, *(test for (test, _), is_right in zip(answers, trials.are_right(answers)) if is_right)]


def _is_no_answer(answer: bytes) -> bool:
    with suppress(Exception):
        return isinstance(unpack(answer), Raises | None)
    return False


def _some(tests: list[int]) -> list[int]:
    """The first few, and others from all over. The fresh worker runs every one, and does so faster."""
    return tests[:8] + tests[8 :: 1 + len(tests) // SAMPLED]


def _spread(tests: list[int], count: int) -> list[int]:
    """So many from the simpler half."""
    return tests[:: max(1, len(tests) // (2 * count))][:count]
