"""What a suite's generated inputs are like, and whether they are too trivial to grade by."""

import statistics
from collections import Counter
from textwrap import shorten

from msgspec import Struct

from grader.inputs.signature import Signature
from grader.records.suite import Test
from grader.spec.model import Problem
from grader.suites.sizes import TRIVIAL_SIZE, answer_class, can_be_large, lengths_of
from grader.values import unpack
from grader.values.arrays import unpack_arguments
from grader.values.literals import abridged

# The shares of a suite that may be of a trivial size, and that may have one answer.
MOST_TRIVIAL, MOST_ALIKE = 0.6, 0.9
# Fewer inputs than this are taken for all that there are, or all that the instructor wants.
LEAST_JUDGED = 30
_ADVICE = (
    "Declare the inputs so that more of them are valid, as with `structure`, or draw them with a `custom` strategy"
)


class Variety(Struct, frozen=True):
    description: str
    # Why the suite is not fit for use, if it is not.
    fault: str


def variety_of(problem: Problem, tests: list[Test]) -> Variety:
    signature, count = Signature(problem.dimensions, problem.inputs, {}), len(tests)
    lengths = [lengths_of(signature, unpack_arguments(test.arguments), test.sizes) for test in tests]
    answers = [unpack(test.expected) for test in tests]
    classes = list(map(answer_class, answers))
    commonest = [
        (shorten(abridged(answers[classes.index(each)]), 40, placeholder=" ..."), times)
        for each, times in Counter(classes).most_common(3)
    ]
    repeated = ", ".join(f"{answer} ({times / count:.0%})" for answer, times in commonest if times > 1)
    lines = [*_sizes(lengths), f"commonest answers: {repeated or 'no two are alike'}"]

    trivial = sum(max(each.values(), default=0) <= TRIVIAL_SIZE for each in lengths) if can_be_large(signature) else 0
    fault = ""
    if count >= LEAST_JUDGED and trivial > MOST_TRIVIAL * count:
        fault = f"{trivial} of the {count} generated inputs have no size above {TRIVIAL_SIZE}. {_ADVICE}"
    elif count >= LEAST_JUDGED and commonest[0][1] > MOST_ALIKE * count:
        fault = f"{commonest[0][1]} of the {count} generated inputs have the answer {commonest[0][0]}. {_ADVICE}"
    return Variety("\n".join(lines), fault)


def _sizes(lengths: list[dict[str, int]]) -> list[str]:
    names = dict.fromkeys(name for each in lengths for name in each)
    seen = {name: [each[name] for each in lengths if name in each] for name in names}
    parts = [f"{name} {min(all_)} to {max(all_)}, median {statistics.median_low(all_)}" for name, all_ in seen.items()]
    return ["sizes: " + "; ".join(parts)] if parts else []
