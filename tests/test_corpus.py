"""Right programs pass and wrong ones fail, with feedback. benchmarks/ runs ten seeds."""

import math
from pathlib import Path

import numpy as np
import pytest
from support import CORPUS, PROBLEMS, Workspace

from grader.values import leaves

NAMES = ("129", "128", "3")
# Wrong on so few inputs that it depends on the seed whether a search finds one.
SELDOM_CAUGHT = ("infinity_999", "needs_gain")


@pytest.mark.parametrize("seed", [0, 15])
@pytest.mark.parametrize("problem", NAMES)
def test_right_programs_pass(here, problem, seed):
    run = here.grade(PROBLEMS / f"{problem}.yaml", CORPUS / problem / "right", "--seed", seed)
    assert [result["status"] for result in run.results] == ["passed"] * 16
    assert run.status == 0


@pytest.mark.parametrize(
    "folder", sorted(path.parent for path in CORPUS.glob("wide/*/spec.yaml")), ids=lambda path: path.name
)
def test_sixteen_other_problems(here, folder):
    results = here.grade(folder / "spec.yaml", folder / "right", folder / "wrong").results
    passed = {Path(result["submission"]) for result in results if result["status"] == "passed"}
    assert len(results) == 12
    assert {path for path in passed if path.stem not in SELDOM_CAUGHT} == set(folder.glob("right/*.py"))


def test_borderline_programs_follow_the_stated_rule(here):
    results = [r for p in NAMES for r in here.grade(PROBLEMS / f"{p}.yaml", CORPUS / p / "either").results]
    failed = {result["student"] for result in results if result["status"] != "passed"}
    assert failed == {"truncates_sixth_decimal", "total_from_rounded_parts"}
    for result in results:
        assert result["status"] == "passed" or "only in the last decimal" in result["hints"][0]


@pytest.fixture(scope="module")
def wrong(tmp_path_factory):
    here = Workspace(tmp_path_factory.mktemp("wrong"))
    runs = [here.grade(PROBLEMS / f"{problem}.yaml", CORPUS / problem / "wrong") for problem in NAMES]
    return {f"{result['problem']}/{result['student']}": result for run in runs for result in run.results}


def test_wrong_programs_fail_with_small_counterexamples(wrong):
    assert [result["status"] for result in wrong.values()] == ["failed"] * 88
    assert all(result["score"] < result["max_score"] for result in wrong.values())
    numbers = [[n for n in leaves(r["counterexample"]["arguments"]) if not isinstance(n, str)] for r in wrong.values()]
    assert sum(len(each) <= 12 for each in numbers) >= 0.9 * 88
    assert sum(bool(result["hints"]) for result in wrong.values()) >= 0.8 * 88
    assert max(len(result["hints"]) for result in wrong.values()) == 3


def test_each_counterexample_can_be_pasted_and_gives_what_was_reported(wrong):
    for name, result in wrong.items():
        example, namespace = result["counterexample"], {"np": np, "__name__": "pasted"}
        if not example["complete"]:
            continue
        exec((CORPUS / f"{name.replace('/', '/wrong/')}.py").read_text(), namespace)
        setup, _, call = example["call"].rpartition("\n")
        with np.errstate(all="ignore"):
            exec(setup, namespace)
            if example["got"] is None:
                with pytest.raises((ArithmeticError, TypeError, ValueError)) as raised:
                    eval(call, namespace)
                assert raised.typename in example["reason"]
                continue
            got = [float(n) for part in eval(call, namespace) for n in np.ravel(part)]
        reported = list(map(float, leaves(example["got"])))
        assert all(
            math.isclose(a, b, rel_tol=1e-6, abs_tol=2e-6) or a != a for a, b in zip(got, reported, strict=True)
        ), name


HINTS = {
    "3/sign_flipped": "opposite sign",
    "3/missing_one_over_n": "it is N times the right value",
    "3/n_minus_one": "N/(N−1) times",
    "3/db_without_two": "where `db` is wrong, it is 1/2 times",
    "3/db_first": "you return (db, dw)",
    "3/dw_as_column": "column (n, 1)",
    "3/four_decimals": "rounded to 4 decimals",
    "3/single_precision": "float32",
    "3/gradient_clipped": "cut off at ±1000",
    "3/zeros_like_int_row": "`X` is all integers",
    "3/constant_printed_output": "misprint",
    "3/special_cases_printed_example": "misprint",
    "3/global_accumulator": "passes when it is made first",
    "128/soft_thresholding": "soft-thresholding",
    "128/stale_predictions": "before the last step",
    "128/transpose_when_square": "N == d",
    "128/constant_example_output": "the same answer on every input tried",
    "129/l1_also_halved": "`reg_type` is 'l1'",
    "129/l1_without_abs": "`weights` has a negative entry",
    "129/base_without_half": "`penalty` is right on every input",
}
# A known mistake's hint goes to these programs and to no other.
OWNERS = {
    "soft-thresholding": {"128/soft_thresholding"},
    "before the last step": {"128/stale_predictions"},
    "already rounded": {"128/predictions_from_rounded_weights"},
    "Count the steps": {"128/one_step_short"},
    "misprint": {"3/constant_printed_output", "3/special_cases_printed_example"},
    "Where did it go": {"3/missing_factor_two"},
    "the loss is a mean": {"3/missing_one_over_n"},
    "point downhill": {"3/sign_flipped"},
    "as Ridge does": {"128/ridge_gradient"},
    "does not weaken": {"128/penalty_missing_n"},
    "does not shrink": {"129/penalty_missing_n"},
    "plain mean squared error": {"129/base_without_half"},
    "which penalty goes": {"129/swapped_l1_l2"},
    "different denominators": {"129/l1_also_halved"},
    "cancels a positive": {"129/l1_without_abs"},
    "cut off": {"3/gradient_clipped"},
}


def test_hints_name_the_mistake(wrong):
    said = {name: " ".join(result["hints"]) for name, result in wrong.items()}
    assert {name: said[name] for name, words in HINTS.items() if words not in said[name]} == {}
    # It fails on too few inputs for a hint about them, so its line must tell.
    assert wrong["128/iteration_cap"]["suspect"]["source"] == "MAX_ITER = 1000"
    assert "precision" not in said["129/tiny_weights_zeroed"]
    assert {words: {name for name in said if words in said[name]} for words in OWNERS} == OWNERS


def test_a_failing_report_fits_one_screen(here):
    lines = here.run(PROBLEMS / "129.yaml", CORPUS / "129/wrong/l1_without_abs.py").out.splitlines()
    assert 15 < len(lines) <= 40
    assert max(len(line) for line in lines[1:]) <= 80
