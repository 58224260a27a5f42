"""What a program that is not right earns."""

import msgspec
import pytest
from support import RIGHT, TOY_SPEC, toy_solution

from grader.judging.score import with_near_miss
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
    assert with_near_miss(results["wrong"], msgspec.structs.replace(suite, near_miss=0)) == results["wrong"]
    assert [with_near_miss(results[name], suite) for name in ("right", "broken")] == [
        results["right"],
        results["broken"],
    ]
