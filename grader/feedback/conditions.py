"""When a function is wrong: a condition that every failing input meets."""

import math
from itertools import combinations

from msgspec import Struct

from grader.records.suite import Suite
from grader.records.traits import TraitKind

MIN_FAILURES = 3
# Where some inputs that meet a condition pass, it is not the cause, and a few failures may meet it by luck.
MIN_FAILURES_IF_LOOSE = 6
MIN_PASSES_OUTSIDE = 8
# Of the inputs that meet a condition, so many must fail, or it explains too little; fewer for a rare one.
MIN_PRECISION, MIN_PRECISION_IF_RARE, RARE = 0.55, 0.25, 0.25
MIN_PRECISION_OF_ANSWER, MIN_PRECISION_IF_COMMON = 0.75, 0.75
# Two conditions that only partly explain the failures are likely to describe how the inputs were made.
MIN_PRECISION_OF_PAIR = 0.85
# A condition that nearly every input meets tells a student nothing.
MAX_SHARE = 0.82
# How likely it may be that some condition or other would fit by luck.
LUCK = 1e-3


def failing_condition(suite: Suite, failed: int, judged: int, also_failing: list[str] | None) -> str | None:
    """`failed` and `judged` are sets of visible tests, as bits; `also_failing` has a shrunk failure's traits."""
    failures, total, tries = failed.bit_count(), judged.bit_count(), len(suite.traits)
    members = {words: int.from_bytes(bits, "little") & judged for words, bits in suite.traits.items()}
    fitting = [
        _Condition(words, suite.trait_kinds.get(words, "input"), bits)
        for words, bits in members.items()
        if failed & ~bits == 0 and (also_failing is None or words in also_failing)
    ]
    if failures < MIN_FAILURES or not fitting:
        return None
    condition = _sharpest(fitting, failures, tries)
    if not _is_telling(condition, failures, total) or _luck(failures, condition.size, total) * tries > LUCK:
        return None
    # Counted over the generated inputs, whose number the student has just seen.
    failures, inside, total = ((each >> len(suite.public)).bit_count() for each in (failed, condition.bits, judged))
    share = f"all {inside}" if failures == inside else f"{failures} of the {inside}"
    others = f"the other {total - inside} pass"
    return (
        f"Of the inputs tried, it fails only when {condition.words}: {share} such generated inputs fail, and {others}."
    )


class _Condition(Struct, frozen=True):
    words: str
    kind: TraitKind
    # The visible tests that meet it.
    bits: int

    @property
    def size(self) -> int:
        return self.bits.bit_count()

    def __and__(self, other: "_Condition") -> "_Condition":
        kind: TraitKind = "branch" if "branch" in (self.kind, other.kind) else "input"
        return _Condition(f"{self.words} and {other.words}", kind, self.bits & other.bits)


def _sharpest(fitting: list[_Condition], failures: int, tries: int) -> _Condition:
    """The condition, or pair of them, that the fewest passing inputs meet."""
    # A condition on the input is more use than one on the answer, unless that one is much sharper.
    best = min(fitting, key=lambda each: each.size * (1.3 if each.kind == "answer" else 1))
    of_inputs = [each for each in fitting if each.kind != "answer"]
    if failures >= 0.8 * best.size or len(of_inputs) < 2:
        return best
    pair = min((first & second for first, second in combinations(of_inputs, 2)), key=lambda each: each.size)
    # The second condition has to earn its place against luck, as the first does.
    earns_its_place = (
        failures >= MIN_PRECISION_OF_PAIR * pair.size and _luck(failures, pair.size, best.size) * tries < LUCK
    )
    return pair if earns_its_place else best


def _is_telling(condition: _Condition, failures: int, total: int) -> bool:
    if condition.kind == "answer":
        precision = MIN_PRECISION_OF_ANSWER
    elif condition.kind == "input" and condition.size > total / 2:
        precision = MIN_PRECISION_IF_COMMON
    elif condition.kind == "branch" or condition.size < RARE * total:
        precision = MIN_PRECISION_IF_RARE
    else:
        precision = MIN_PRECISION
    leaves_out_enough = total - condition.size >= MIN_PASSES_OUTSIDE and condition.size <= MAX_SHARE * total
    has_evidence = failures == condition.size or failures >= MIN_FAILURES_IF_LOOSE
    return leaves_out_enough and has_evidence and failures >= precision * condition.size


def _luck(failures: int, inside: int, total: int) -> float:
    """The chance that failures scattered at random would all fall inside."""
    return math.prod((inside - index) / (total - index) for index in range(failures))
