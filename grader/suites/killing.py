"""Finds inputs that tell the reference from its mutants, where the usual ones do not."""

import ast
from collections.abc import Callable
from typing import Any

from grader.search.recorder import EQUAL, EVENTS, site_of
from grader.source.mutants import Mutant, mutants
from grader.source.rewriting import RUNTIME, Endless, Rewriter
from grader.suites.exploring import variation_for
from grader.suites.forking import forked_map
from grader.suites.observing import Observation, Observer
from grader.suites.time_limit import time_limit
from grader.values import unpack
from grader.values.arrays import unpack_arguments

# For all the mutants together, and for any one; see search/cost.py.
BUDGET, MOST_FOR_ONE = 2_500_000, 60_000
# A mutant that this many of the first inputs tell apart needs no more.
KILLS, FIRST = 2, 100


def find_killers(
    observer: Observer, usual: list[Observation], others: list[Observation], label: str
) -> list[Observation]:
    """Each has a feature for the mutant that it tells apart. `usual` are inputs that the suite will mostly keep."""
    reference = observer.reference
    if reference.source.workspace.is_in_use():  # a mutant might spoil a file that the reference goes on to read
        return []
    made = mutants(reference.tree, reference.instructions.functions)
    share = min(reference.problem.generated.count / 200, 1)
    budget = share * min(MOST_FOR_ONE, BUDGET / max(len(made), 1))

    def hunt(index: int) -> list[Observation]:
        try:
            return _Hunt(observer, made[index], f"{label} {index}", budget).run(usual, others)
        except (Endless, Exception):  # a mutant that hangs or cannot be loaded is like no student's program
            return []

    killers = []
    for index, found in enumerate(forked_map(reference, hunt, range(len(made)), chunk=4)):
        for seen in found:
            seen.features |= {("kill", index)}
            killers.append(seen)
    return killers


class _Hunt:
    def __init__(self, observer: Observer, mutant: Mutant, label: str, budget: float) -> None:
        self.observer, self.mutant, self.label, self.budget = observer, mutant, label, budget
        self.guard = Rewriter()
        self.solution = self._loaded()

    def _loaded(self) -> Callable[..., Any]:
        """In a copy of the probed module's names, since a mutant must share no state with the reference itself."""
        reference, namespace = self.observer.reference, vars(self.observer.module) | {RUNTIME: self.guard}
        statements = ast.parse(self.mutant.solution).body
        kept = [each for each in statements if isinstance(each, ast.FunctionDef | ast.ClassDef) or _is_plain(each)]
        module = ast.fix_missing_locations(self.guard.visit(ast.Module(kept, [])))
        with time_limit(0.1):
            exec(compile(module, "<mutant>", "exec"), namespace)
        return reference.way.callable([namespace[name] for name in reference.instructions.functions], namespace)

    def _spend(self, cost: int) -> None:
        self.budget -= cost

    def _differs(self, seen: Observation) -> bool:
        reference, seconds = self.observer.reference, 0.05 + seen.cost * 1e-5
        self._spend(seen.cost // 3)
        self.observer.probes.recorder.begin(float("inf"))  # a driver still has its probes
        self.guard.allow(seconds)
        with time_limit(seconds):
            got = reference.run(self.solution, unpack_arguments(seen.candidate.packed))
        return not reference.agrees(got, unpack(seen.answer), reference.problem.decimals - 1)

    def run(self, usual: list[Observation], others: list[Observation]) -> list[Observation]:
        killers: list[Observation] = []
        reserve, nearby = self.budget / 3, self._at_its_line(others)
        for index, seen in enumerate([*usual[:FIRST], *nearby, *others]):
            if len(killers) == KILLS or self.budget < reserve:
                break
            if self._differs(seen) and seen not in killers:
                killers.append(seen)
            if len(killers) == KILLS and index < FIRST:
                return []
        return killers or self._search(nearby or others or usual)

    def _at_its_line(self, pool: list[Observation]) -> list[Observation]:
        """Those that meet a boundary on the mutant's line."""
        sites = self.observer.probes.sites

        def is_there(feature: Any) -> bool:
            return (
                feature[0] == "event"
                and feature[1] % EVENTS == EQUAL
                and sites[site_of(feature[1])].line == self.mutant.line
            )

        return [seen for seen in pool if any(map(is_there, seen.features))]

    def _search(self, parents: list[Observation]) -> list[Observation]:
        variation = variation_for(self.observer, self.label, self._spend)
        while self.budget > 0:
            self._spend(25)
            first, second = (parents[variation.randomness.integer(0, len(parents) - 1)] for _ in range(2))
            if child := variation.varied(first.candidate, second.candidate):
                seen = self.observer.observe(child)
                self._spend(seen.cost)
                if seen.answer and self._differs(seen):
                    return [seen]
        return []


def _is_plain(statement: ast.stmt) -> bool:
    """An assignment that is cheap to make again."""
    return isinstance(statement, ast.Assign) and not any(isinstance(node, ast.Call) for node in ast.walk(statement))
