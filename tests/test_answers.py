"""What a function may return, and what it scores."""

import pytest
from support import RIGHT, TOY_SPEC, failed_cases, toy_solution

IMPORTS = """
import array, collections, numpy as np
from decimal import Decimal
from fractions import Fraction
class Anything(float):
    __eq__ = __le__ = __ge__ = lambda self, other: True
class Everything:
    __eq__ = lambda self, other: True
"""


def returning(expressions):
    return {name: toy_solution(returns=expression, top=IMPORTS) for name, expression in expressions.items()}


def test_answers_are_judged_by_value(here):
    expressions = {
        "array": "np.array(scaled), np.float64(total)",
        "list": "[tuple(scaled), total]",
        "named": "collections.namedtuple('Pair', 'a b')(scaled, total)",
        "standard_array": "array.array('d', scaled), total",
        "zero_d": "scaled, np.array(total)",
        "long": "np.array(scaled, np.longdouble), np.longdouble(total)",
        "fraction": "np.array([Fraction(x) for x in scaled]), Fraction(total)",
        "decimal": "[Decimal(x) for x in scaled], Decimal(total)",
        "negative_zero": "[x or -0.0 for x in scaled], total or -0.0",
        "rounded": "np.round(scaled, 6), round(total, 6)",
        "changes_arguments": "(xs.clear(), scaled)[1], total",
    }
    results = here.submit_all(returning(expressions))
    assert {name: result["status"] for name, result in results.items()} == dict.fromkeys(expressions, "passed")


def test_wrong_kinds_of_answer_fail_and_say_why(here):
    cases = {
        "nan": ("scaled, float('nan')", "wrong `total`"),
        "infinite": ("scaled, float('inf')", "wrong `total`"),
        "sixth_decimal": ("scaled, total + 1e-6", "wrong `total`"),
        "digits": ("scaled, str(total)", "`total` is a string, where a number is expected"),
        "everything": ("scaled, Everything()", "`total` is an object of type Everything"),
        "anything": ("scaled, Anything(-1)", "wrong `total`"),
        "boolean": ("scaled, True", "`total` is True or False"),
        "column": ("np.array(scaled)[:, None], total", "shape (3, 1), where a list of 3 items, shape (3,)"),
        "scalar": ("total, total", "a single number, shape (), where a list of 3 items, shape (3,)"),
        "ragged": ("[scaled, 1, 2], total", "a ragged list of 3 items, where a list of 3 items, shape (3,)"),
        "short": ("scaled[1:], total", "shape (2,), where a list of 3 items, shape (3,)"),
        "three": ("scaled, total, 0", "returns 3 values, where 2 values are expected: (scaled, total)"),
        "mapping": ("{'a': scaled, (1, 2): {total}}", "returns a dict"),
        "generator": ("(x for x in scaled), total", "an object of type generator"),
        "prints": ("print(scaled, total)", "prints and does not return"),
        "huge": ("np.zeros(10**7), total", "far too many values"),
        "huge_range": ("range(10**12), total", "far too many values"),
        "large": ("np.zeros((100, 100)), total", "shape (100, 100)"),
        "long_integer": ("scaled, 10**5000", "wrong `total`"),
        "surrogate": ("scaled, '\\ud800'", "a string"),
        "cyclic": ("scaled.append(scaled) or scaled, total", "nested more than 50 deep"),
    }
    results = here.submit_all(returning({name: expression for name, (expression, _) in cases.items()}))
    reasons = {name: failed_cases(result)["example"] for name, result in results.items()}
    assert {name: reasons[name] for name, (_, words) in cases.items() if words not in reasons[name]} == {}
    assert (here.path / ".report.json").stat().st_size < 200_000


def test_the_report_shows_arguments_as_they_were_before_the_call(here):
    example = here.submit(toy_solution("xs.clear()", "scaled, total + 1")).result["counterexample"]
    assert len(example["arguments"]["xs"]) == 1


@pytest.mark.parametrize("columns", ["80", "60"])
def test_one_wrong_element_of_2000(here, columns):
    spec = "reference: ramp.py\nfunction: ramp\ninputs: {}\ncases: [{name: only, args: {}}]"
    right = "def ramp():\n    return [123456789 + i / 8 for i in range(2000)]"
    run = here.submit(
        right.replace("i / 8", "i / 8 + (i == 1234)"), spec=here.problem(spec, right, "ramp"), env={"COLUMNS": columns}
    )
    assert "1 of 2,000 values differs" in run.text
    assert "result[1234] 123456943.25 123456944.25" in run.text


def test_partial_credit(here):
    results = here.submit_all(
        {
            "starter": "def scale(xs, by):\n    return [0.0], 0.0\n",
            "constant": "def scale(xs, by):\n    return [2, 4, 6], 12\n",
            "example_only": "def scale(xs, by):\n    return ([2, 4, 6], 12) if xs == [1, 2, 3] else ([0] * len(xs), 0)\n",
            "one_slip": toy_solution(returns="scaled, total + (len(xs) == 40)"),
            "right": RIGHT,
        }
    )
    scores = {name: result["score"] for name, result in results.items()}
    assert 4.25 < scores.pop("one_slip") < 4.5
    assert scores == {"starter": 0, "constant": 0, "example_only": 1, "right": 6}


def test_a_failed_case_worth_nothing_still_costs_full_marks(here):
    spec = here.problem(TOY_SPEC.replace("name: second", "name: second\n    points: 0"))
    result = here.submit(toy_solution(returns="scaled, total + (xs == [7, 7])"), spec=spec).result
    assert (result["status"], result["score"], result["max_score"]) == ("failed", 3.99, 4)


def test_either_side_of_a_tie_passes_even_if_the_reference_rounds_whole_numbers(here):
    spec = "reference: f.py\nfunction: f\ninputs: {n: {type: int}}\ncases: [{name: tie, args: {n: 1}}]"
    path = here.problem(spec, "def f(n):\n    return round(n / 128, 6)", "f")
    sources = {
        name: f"def f(n):\n    return round(n / 128 + {push}, 6)"
        for name, push in (("up", 1e-9), ("down", -1e-9), ("off", 2e-6))
    }
    statuses = {name: result["status"] for name, result in here.submit_all(sources, spec=path).items()}
    assert statuses == {"up": "passed", "down": "passed", "off": "failed"}


def test_an_exam_has_no_hints(here):
    wrong = toy_solution(returns="scaled, -total")
    assert "opposite sign" in here.submit(wrong).result["hints"][0]
    result = here.submit(wrong, spec=here.problem(TOY_SPEC + "hints: false")).result
    assert result["hints"] == [] and result["counterexample"]


def test_shrinking_keeps_the_failure_and_avoids_hidden_cases(here):
    spec = """
        reference: f.py
        function: f
        inputs: {xs: {type: list, of: {type: int, min: 1, max: 1}, length: {min: 0, max: 900}}}
        cases: [{name: secret, hidden: true, args: {xs: [ONES]}}]
    """.replace("ONES", ", ".join("1" * 41))
    path = here.problem(spec, "def f(xs):\n    return len(xs)", "f")
    example = here.submit("def f(xs):\n    return min(len(xs), 40)", spec=path).result["counterexample"]
    assert (len(example["arguments"]["xs"]), example["expected"], example["got"]) == (42, 42, 40)
