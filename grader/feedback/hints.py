"""At most three remarks about a submission's visible outcomes, each of which is a fact about them."""

from collections.abc import Iterator
from itertools import permutations

from grader.feedback.conditions import when
from grader.feedback.counterexample import FailingInput
from grader.feedback.patterns import EVIDENCE, FLOAT32, IMPRECISE, Sample, how
from grader.judging.judge import Outcome
from grader.judging.mismatch import listed
from grader.judging.score import is_constant
from grader.records.suite import Suite
from grader.sandbox.runner import NOT_RUN
from grader.values import compare, unpack

MOST = 3
# A mistake can be numerically unstable where the right answer is not, so a few inputs may disagree.
LIKENESS = 0.9
STATEFUL = (
    "Your function depends on earlier calls: this same call passes when it is made first. "
    "Look for a global, a default argument or a random choice that changes between calls."
)


def hints(suite: Suite, outcomes: list[Outcome], found: FailingInput) -> list[str]:
    if not suite.hints:
        return []
    if found.stateful:
        return [STATEFUL]
    known = list(_known_mistakes(suite, outcomes))[:1]
    if is_constant(outcomes):
        answer = "None" if outcomes[0].got is None else "the same answer"
        return [*known, f"Your function returns {answer} whatever the input."]
    # A shrunk counterexample is on the screen, so nothing may be said that it contradicts.
    evidence = outcomes + [found.outcome] * (found.traits is not None)
    patterns, right_outputs = ([], []) if suite.has_checker else _by_output(suite, evidence)
    condition = None
    # Lost precision shows on larger values, which would be a true remark and a false trail.
    imprecise = any(FLOAT32 in each or IMPRECISE in each for each in patterns)
    if not imprecise and not any(outcome.reply == NOT_RUN for outcome in outcomes):
        failed = sum(1 << index for index, outcome in enumerate(outcomes) if not outcome.passed)
        condition = when(suite, failed, (1 << len(outcomes)) - 1, found.traits)
        # Where nearly everything fails, a pattern says more than the few inputs on which it has no effect.
        if (patterns or known) and failed.bit_count() > 0.6 * len(outcomes):
            condition = None
    return [*known, *patterns[:1], *filter(None, [condition]), *patterns[1:], *right_outputs][:MOST]


def _known_mistakes(suite: Suite, outcomes: list[Outcome]) -> Iterator[str]:
    for mistake in suite.mistakes:
        alike = [
            outcomes[index]
            for index, band in mistake.bands.items()
            if outcomes[index].returned and compare.accepts(outcomes[index].got, *unpack(band))
        ]
        if (
            len(alike) >= LIKENESS * len(mistake.bands)
            and sum(not outcome.passed for outcome in alike) > len(alike) / 2
        ):
            yield mistake.hint


def _by_output(suite: Suite, outcomes: list[Outcome]) -> tuple[list[str], list[str]]:
    """How the wrong outputs are wrong, and which are always right."""
    returned = [outcome for outcome in outcomes if outcome.returned]
    failing = [(each, unpack(each.test.expected)) for each in returned if not each.passed]
    names = [f"`{name}`" for name in suite.outputs]
    if len(names) < 2 or any(
        not isinstance(part, list) or len(part) != len(names) for each, right in failing for part in (each.got, right)
    ):
        remark = how([Sample(each.got, right, each.test.sizes) for each, right in failing], suite.decimals)
        subject = names[0] if len(names) == 1 else "your result"
        return [f"Wherever {subject} is wrong, it {remark}."] if remark else [], []
    if swap := _swap(suite, returned):
        return [swap], []
    samples: dict[str, list[Sample]] = {name: [] for name in names}
    for outcome, expected in failing:
        for name, got, right, low, high in zip(names, outcome.got, expected, *unpack(outcome.test.band)):
            if not compare.accepts(got, low, high):
                samples[name].append(Sample(got, right, outcome.test.sizes))
    remarks: dict[str, list[str]] = {}
    for name, wrong in samples.items():
        if remark := how(wrong, suite.decimals):
            remarks.setdefault(remark, []).append(name)
    # One output may be close only because the mistake matters less to it.
    if any(wrong and not any(name in group for group in remarks.values()) for name, wrong in samples.items()):
        remarks.pop(IMPRECISE, None)
    patterns = [f"Wherever {' or '.join(group)} is wrong, it {remark}." for remark, group in remarks.items()]
    right = [name for name in names if not samples[name]]
    if not right or len(failing) < EVIDENCE or not all(each.passed or each.returned for each in outcomes):
        return patterns, []
    wrong_names = listed([name for name in names if samples[name]])
    return patterns, [
        f"{listed(right)} {'is' if len(right) == 1 else 'are'} right on every input; look at {wrong_names}."
    ]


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
