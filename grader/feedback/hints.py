"""At most three remarks about a submission's visible outcomes, each of which is a fact about them."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

from grader.feedback.boundaries import boundary_remark
from grader.feedback.conditions import failing_condition
from grader.feedback.counterexample import FailingInput
from grader.feedback.failures import was_run
from grader.feedback.patterns import EVIDENCE, FLOAT32, IMPRECISE, Pattern, Sample, find_pattern
from grader.feedback.wording import listed
from grader.judging.judge import Outcome
from grader.judging.score import is_constant
from grader.records.suite import Suite
from grader.values import Opaque, compare, leaves, unpack
from grader.values.printed import Printed

MOST = 3
# A mistake can be numerically unstable where the right answer is not, so a few inputs may disagree.
LIKENESS = 0.9
LAZY = ("generator", "map", "filter", "zip", "enumerate", "reversed", "list_reverseiterator")
STATEFUL = (
    "Your function depends on earlier calls: this same call passes when it is made first. "
    "Look for a global, a default argument or a random choice that changes between calls."
)
STATEFUL_PROGRAM = (
    "Your program passes this input when it is run first. "
    "Look for a random choice, or a file that one run leaves for the next."
)
SHARED = (
    "One object seems to affect another. Look for a class attribute, a global or a default argument such as `[]` "
    "that holds what each object should keep for itself, in `self`."
)


def hints(suite: Suite, outcomes: list[Outcome], found: FailingInput) -> list[str]:
    if not suite.hints:
        return []
    if found.needs_two_objects or (found.stateful and suite.instructions.interface):
        return [SHARED]
    if found.stateful:
        return [STATEFUL_PROGRAM if suite.instructions.program else STATEFUL]
    known = list(_known_mistakes(suite, outcomes))[:1]
    # A shrunk counterexample is on the screen, so nothing may be said that it contradicts.
    evidence = outcomes if found.traits is None else [*outcomes, found.outcome]
    if remark := _unreadable(found.outcome) or _constant(evidence):
        return [*known, remark]
    is_a_value = suite.instructions.subject not in ("program", "class")
    is_compared = found.outcome.returned and not suite.has_checker and is_a_value
    patterns, right_outputs = _by_output(suite, evidence) if is_compared else ({}, [])
    if "torch" in suite.instructions.libraries:  # then float32 is what the function was given
        patterns.pop(FLOAT32, None)
    conditions = []
    # Lost precision shows on larger values, which would be a true remark and a false trail.
    if not any(pattern.kind == "precision" for pattern in patterns) and all(map(was_run, outcomes)):
        failed = sum(1 << index for index, outcome in enumerate(outcomes) if not outcome.passed)
        # Where nearly everything fails, a pattern says more than the few inputs on which it has no effect.
        if not (patterns or known) or failed.bit_count() <= 0.6 * len(outcomes):
            condition = failing_condition(suite, failed, (1 << len(outcomes)) - 1, found.traits)
            conditions = [boundary_remark(suite, evidence) or condition]
    always_returns = all(each.passed or each.returned for each in evidence)
    remarks = [_worded(pattern, names, always_returns=always_returns) for pattern, names in patterns.items()]
    return [*known, *remarks[:1], *filter(None, conditions), *remarks[1:], *right_outputs][:MOST]


def _unreadable(shown: Outcome) -> str | None:
    kinds = [leaf.kind for leaf in leaves(shown.got) if isinstance(leaf, Opaque)]
    lazy = next((kind for kind in kinds if kind in LAZY), None)
    return lazy and f"A `{lazy}` object makes its items only when asked. Put them in a list, with `list(...)`."


def _constant(outcomes: list[Outcome]) -> str | None:
    """Objects that are not plain data all look alike from here, so nothing is said of them."""
    if not is_constant(outcomes) or any(isinstance(leaf, Opaque) for leaf in leaves(outcomes[0].got)):
        return None
    if isinstance(outcomes[0].got, Printed):
        return f"Your program prints {'the same' if outcomes[0].got else 'nothing'} on every input tried."
    return f"Your function returns {'None' if outcomes[0].got is None else 'the same answer'} on every input tried."


def _worded(pattern: Pattern, names: list[str], *, always_returns: bool) -> str:
    if not names:
        return pattern.words
    where = "" if always_returns else "your function returns and "
    return f"On every input tried where {where}{' or '.join(names)} is wrong, it {pattern.words}."


def _known_mistakes(suite: Suite, outcomes: list[Outcome]) -> Iterator[str]:
    for mistake in suite.mistakes:
        alike = [
            outcomes[index]
            for index, band in mistake.bands.items()
            if outcomes[index].returned and _is_within(suite, outcomes[index].got, unpack(band))
        ]
        if (
            len(alike) >= LIKENESS * len(mistake.bands)
            and sum(not outcome.passed for outcome in alike) > len(alike) / 2
        ):
            yield mistake.hint


def _is_within(suite: Suite, got: Any, band: list[Any]) -> bool:
    return compare.accepts(suite.arrangement.arranged(got, band), *band)


def _by_output(suite: Suite, outcomes: list[Outcome]) -> tuple[dict[Pattern, list[str]], list[str]]:
    """Each pattern with the outputs that show it, and a remark on the outputs that are always right."""
    returned = [outcome for outcome in outcomes if outcome.returned]
    failing = [(each, unpack(each.test.expected)) for each in returned if not each.passed]
    names = [f"`{name}`" for name in suite.outputs]
    answers = (part for each, right in failing for part in (each.got, right))
    if not suite.has_several_outputs or not all(isinstance(part, list) and len(part) == len(names) for part in answers):
        pattern = find_pattern([Sample(each.got, right, each.test.sizes) for each, right in failing], suite.decimals)
        return {pattern: names if len(names) == 1 else ["your result"]} if pattern else {}, []
    if swap := _swap(suite, returned):
        return {Pattern("form", swap): []}, []
    samples: dict[str, list[Sample]] = {name: [] for name in names}
    for outcome, expected in failing:
        for name, got, right, low, high in zip(names, outcome.got, expected, *unpack(outcome.test.band)):
            if not compare.accepts(got, low, high):
                samples[name].append(Sample(got, right, outcome.test.sizes))
    wrong = {name: each for name, each in samples.items() if each}
    patterns, right = _patterns(wrong, suite.decimals), [name for name in names if name not in wrong]
    if not right or len(failing) < EVIDENCE or not all(each.passed or each.returned for each in outcomes):
        return patterns, []
    verb = "is" if len(right) == 1 else "are"
    return patterns, [f"{listed(right)} {verb} right on every input tried; look at {listed(list(wrong))}."]


def _patterns(samples: dict[str, list[Sample]], decimals: int) -> dict[Pattern, list[str]]:
    patterns: dict[Pattern, list[str]] = {}
    for name, wrong in samples.items():
        if pattern := find_pattern(wrong, decimals):
            patterns.setdefault(pattern, []).append(name)
    # One output may be close only because the mistake matters less to it.
    if sum(map(len, patterns.values())) < len(samples):
        patterns.pop(IMPRECISE, None)
    return patterns


def _swap(suite: Suite, returned: list[Outcome]) -> str | None:
    names = suite.outputs
    if len(names) > 5 or sum(not outcome.passed for outcome in returned) < EVIDENCE:
        return None
    for order in list(permutations(range(len(names))))[1:]:
        if all(
            isinstance(each.got, list)
            and compare.accepts([each.got[order.index(place)] for place in range(len(names))], *unpack(each.test.band))
            for each in returned
        ):
            mine = ", ".join(names[place] for place in order)
            return f"The values are right but in another order: you return ({mine}), not ({', '.join(names)})."
    return None
