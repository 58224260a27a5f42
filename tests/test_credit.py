"""What a program that is not right earns."""

import re

import msgspec
import pytest
from support import RIGHT, ROOT, TOY_SPEC, toy_solution

from grader.judging.score import with_near_miss
from grader.kits.classroom50 import as_classroom50
from grader.records import suite as suites
from grader.records.result import Result


def test_a_near_miss_is_raised_to_its_share_in_a_row_of_its_own(here):
    spec = here.problem(TOY_SPEC + "near_miss: 0.5\n")
    here.run("kit", spec, "--out", "kit")
    (path,) = (here.path / "kit").rglob("*.suite")
    suite, _ = suites.loads(path.read_bytes(), name="kit")
    sources = {"wrong": toy_solution(returns="[], total + 1"), "right": RIGHT, "broken": "def scale(:"}
    results = msgspec.convert(here.submit_all(sources, spec=spec), dict[str, Result])
    for share, expected in ((suite.near_miss, 3), (1, 5.99)):
        raised = with_near_miss(results["wrong"], msgspec.structs.replace(suite, near_miss=share))
        assert (raised.status, raised.score, raised.cases[-1].kind) == ("failed", expected, "near_miss")
        assert sum(case.score for case in raised.cases) == pytest.approx(expected)
        assert sum(case.max_score for case in raised.cases) == 6
        assert with_near_miss(raised, suite) == raised
        report = as_classroom50([raised], {})
        assert (report["score"], report["max-score"]) == (int(expected), 6)
        assert all(row["score"] <= row["max-score"] for row in report["tests"])
    assert with_near_miss(results["wrong"], msgspec.structs.replace(suite, near_miss=0)) == results["wrong"]
    assert [with_near_miss(results[name], suite) for name in ("right", "broken")] == [
        results["right"],
        results["broken"],
    ]


NUMBERS = """\
reference: scale.py
function: f
inputs:
  xs: {type: list, of: {type: int, min: -50, max: 50}, length: {min: 1, max: 12}}
generated: {count: 100, points: 6}
cases:
  - {name: a, args: {xs: [3, 9, 4]}, points: 3}
  - {name: b, args: {xs: [8, 2, 7]}, points: 3, hidden: true}
"""


def scores(here, keys, right, top="", **returns):
    """Out of 12, for functions that each return one expression."""
    spec = here.problem(NUMBERS + keys, f"def f(xs):\n    return {right}\n{top}")
    sources = {name: f"import zlib\ndef f(xs):\n    return {value}\n" for name, value in returns.items()}
    return {name: result["score"] for name, result in here.submit_all(sources, spec=spec).items()}


def test_the_manuals_ten_programs_score_as_it_says(here):
    section = (ROOT / "docs/scoring.md").read_text().partition("### Ten programs")[2].partition("\n#")[0]
    stated = {name: float(score) for name, score in re.findall(r"^\| `(\w+)` \|.*\| ([\d.]+) \|$", section, re.M)}
    folder = ROOT / "examples/credit"
    results = here.grade(folder / "summary.yaml", folder / "programs").students
    # Another release of Hypothesis draws other inputs.
    assert {name: result["score"] for name, result in results.items()} == pytest.approx(stated, abs=0.2)
    assert [results[name]["score"] for name in stated] == sorted(result["score"] for result in results.values())
    assert len(stated) == 10 and list(stated.values()) == sorted(stated.values())
    for result in results.values():
        assert sum(case["score"] for case in result["cases"]) == pytest.approx(result["score"])


def test_each_output_earns_its_weight(here):
    assert scores(
        here,
        "outputs: {low: 1, total: 3}",
        "min(xs), sum(xs)",
        light="min(xs), 0",
        heavy="None, sum(xs)",
        huge="list(range(9000)), sum(xs)",
        constant_from_a_case="min(xs), 16",
        too_short="(min(xs),)",
    ) == {"light": 3, "heavy": 9, "huge": 9, "constant_from_a_case": 3, "too_short": 0}


@pytest.mark.parametrize(("keys", "low"), [("", 6), ("outputs: [total, low]", 6), ("outputs: {total: 3, low: 1}", 3)])
def test_the_keys_of_a_dict_are_outputs(here, keys, low):
    assert scores(
        here,
        keys,
        "dict(low=min(xs), total=sum(xs))",
        whole="dict(total=sum(xs), low=min(xs))",
        missing="dict(low=min(xs))",
        extra="dict(low=min(xs), total=sum(xs), n=1)",
    ) == {"whole": 12, "missing": low, "extra": 12 - low}


def test_guesses_at_yes_or_no_earn_next_to_nothing(here):
    coins = {f"coin{n}": f"zlib.adler32(repr((xs, {n})).encode()) % {n} % 2 == 0" for n in (101, 103, 107, 109)}
    attempt = "sum(xs) % 2 == 0 and len(xs) < 10"
    earned = scores(here, "", "sum(xs) % 2 == 0", attempt=attempt, nearly_constant="xs != [8, 2, 7]", **coins)
    assert earned.pop("attempt") > 8 and max(earned.values()) < 1


def test_the_argument_unchanged_earns_nothing_on_a_case_that_it_passes(here):
    assert scores(here, "", "[abs(x) for x in xs]", same="xs", nearly="xs if xs[0] != -1 else []") == {
        "same": 0,
        "nearly": 0,
    }


def test_an_output_that_takes_no_work_counts_only_beside_one_that_does(here):
    earned = scores(
        here, "outputs: [total, kept]", "sum(xs), xs", stub="0, xs", changed="sum(xs), []", slip="sum(xs[:9]), xs"
    )
    assert (earned["stub"], earned["changed"]) == (0, 6) and earned["slip"] > 9


def test_each_output_may_come_in_any_order(here):
    keys = "outputs: [doubled, squared]\norder: any"
    assert scores(here, keys, "[2 * x for x in xs], [x * x for x in xs]", one="[2 * x for x in xs[::-1]], []") == {
        "one": 6
    }


def test_a_checker_judges_the_whole_answer(here):
    checker = "def close(got, expected, xs):\n    return got == expected\n"
    assert scores(here, "outputs: [a, b]\nchecker: close", "min(xs), sum(xs)", checker, one="min(xs), None") == {
        "one": 0
    }


def test_being_searched_costs_no_more_than_a_failure_that_needs_no_search(here):
    total = "sum(xs) + (sum(xs) == 137)"
    earned = scores(
        here,
        "outputs: {low: 1, total: 3}",
        "min(xs), sum(xs)",
        found=f"min(xs), {total}",
        worse=f"min(xs[:3]), {total}",
    )
    assert earned["worse"] < earned["found"] == 11.25


def test_a_driver_over_several_functions(here):
    done = "def low(xs):\n    return min(xs)\ndef high(xs):\n    return max(xs)\n"
    reference = f"{done}def total(xs):\n    return sum(xs)\ndef each(f, g, h, xs):\n    return f(xs), g(xs), h(xs)\n"
    keys = "function: [low, high, total]\ndriver: each\noutputs: [low, high, total]"
    spec = here.problem(NUMBERS.replace("function: f", keys), reference)
    sources = {
        "blank": f"{done}def total(xs):\n    pass\n",
        "raises": f"{done}def total(xs):\n    1 / 0\n",
        "missing": done,
    }
    results = here.submit_all(sources, spec=spec)
    assert {name: result["score"] for name, result in results.items()} == {"blank": 8, "raises": 0, "missing": 0}
    assert "total" in results["missing"]["message"]
    shown = here.run("show", spec).text
    assert "def total(xs): pass" in shown


@pytest.mark.parametrize(
    ("keys", "right", "message"),
    [
        ("outputs: {a: 0, b: 1}", "1, 2", "`a` is 0; it must be above 0"),
        ("near_miss: 50", "1", "`near_miss` is 50; it must be from 0 up to 1"),
        ("outputs: {a: 1, b: 2}\nchecker: f", "1, 2", "`outputs` cannot have weights"),
        ("outputs: [a, b]", "dict(a=1, c=2)", "`outputs` names the keys a, b"),
        ("outputs: [a, b]", "dict(a=1, b=2) if len(xs) > 2 else (1, 2)", "now as a dict and now as a tuple"),
    ],
)
def test_outputs_that_cannot_be_scored_are_refused(here, keys, right, message):
    run = here.submit("", spec=here.problem(NUMBERS + keys, f"def f(xs):\n    return {right}\n"))
    assert run.status == 2 and message in run.text


def test_stubs_are_known_without_generated_inputs(here):
    cases = "  - {name: c, args: {xs: [-1, 5]}, points: 3}\noutputs: [sizes, total]"
    spec = here.problem(
        NUMBERS.replace("count: 100", "count: 0") + cases, "def f(xs):\n    return list(map(abs, xs)), sum(xs)\n"
    )
    returns = {"stubs": "xs, 16", "attempt": "[abs(xs[0]), *xs[1:]], None"}
    results = here.submit_all({name: f"def f(xs):\n    return {value}\n" for name, value in returns.items()}, spec=spec)
    assert (results["stubs"]["score"], results["attempt"]["score"]) == (0, 4.5)
