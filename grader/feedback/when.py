"""When a function is wrong: a condition that every failing input meets."""

import math
from itertools import combinations

from grader.suite import Suite

MIN_FAILURES = 3
MIN_PASSES_OUTSIDE = 8
# Of the inputs that meet a condition, so many must fail, or it explains too little; fewer for a rare one.
MIN_PRECISION, MIN_PRECISION_IF_RARE, RARE = 0.55, 0.25, 0.25
# A condition that nearly every input meets tells a student nothing.
MAX_SHARE = 0.87
# How likely it may be that some condition or other would fit by luck.
LUCK = 1e-3


def when(suite: Suite, failed: int, judged: int, also_failing: list[str] | None) -> str | None:
    """`failed` and `judged` are sets of visible tests, as bits; `also_failing` has a shrunk failure's traits."""
    failures, total = failed.bit_count(), judged.bit_count()
    if failures < MIN_FAILURES:
        return None
    members = {trait: int.from_bytes(bits, "little") & judged for trait, bits in suite.traits.items()}
    fitting = {
        trait: bits
        for trait, bits in members.items()
        if failed & ~bits == 0 and (also_failing is None or trait in also_failing)
    }
    if not fitting:
        return None
    # A condition on the input is more use than one on the answer, unless that one is much sharper.
    trait = min(fitting, key=lambda each: fitting[each].bit_count() * (1.3 if "the right" in each else 1))
    words, bits, tries = trait, fitting[trait], len(members)
    of_inputs = [each for each in fitting if "the right" not in each]
    if failures < 0.8 * bits.bit_count() and len(of_inputs) > 1:
        pair = min(combinations(of_inputs, 2), key=lambda two: (fitting[two[0]] & fitting[two[1]]).bit_count())
        both = fitting[pair[0]] & fitting[pair[1]]
        # The second condition has to earn its place against luck, as the first does.
        if (
            failures >= MIN_PRECISION * both.bit_count()
            and _luck(failures, both.bit_count(), bits.bit_count()) * tries < LUCK
        ):
            words, bits = " and ".join(pair), both
    inside = bits.bit_count()
    # A choice or a dtype picks out a branch of the code, whatever else the mistake needs.
    narrow = inside < RARE * total or " is '" in words or words.endswith("all integers")
    precision = 0.75 if "the right" in words else MIN_PRECISION_IF_RARE if narrow else MIN_PRECISION
    if total - inside < MIN_PASSES_OUTSIDE or inside > MAX_SHARE * total or failures < precision * inside:
        return None
    if _luck(failures, inside, total) * tries > LUCK:
        return None
    # Counted over the generated inputs, whose number the student has just seen.
    failures, inside, total = ((each >> len(suite.public)).bit_count() for each in (failed, bits, judged))
    share = f"all {inside}" if failures == inside else f"{failures} of the {inside}"
    return f"It fails only when {words}: {share} such generated inputs fail, and the other {total - inside} pass."


def _luck(failures: int, inside: int, total: int) -> float:
    """The chance that failures scattered at random would all fall inside."""
    return math.prod((inside - index) / (total - index) for index in range(failures))
