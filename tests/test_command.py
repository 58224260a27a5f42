"""The contract: exit statuses, JSON, the API, repeatable suites and the cache."""

import hashlib
import os
import subprocess
from pathlib import Path

import pytest
from support import ALICE, GRADE, PROBLEMS, RIGHT, ROOT, TOY_SPEC, toy_solution

import grader


def test_alice_passes_all_three_problems(here):
    run = here.grade(PROBLEMS, ALICE)
    assert run.status == 0
    assert [(r["problem"], r["status"], r["score"]) for r in run.results] == [
        (problem, "passed", 10) for problem in ("3", "128", "129")
    ]
    assert "Total 30/30" in run.out


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        ("129", "(0.0, 0.083333, 0.083333)"),
        ("128", "([0.750874, 1.153808], [1.904682, 4.963172, 8.021663])"),
        ("3", "([6.0, 8.0], 2.0)"),
    ],
)
def test_the_references_reproduce_the_worked_examples(here, problem, answer):
    assert answer in here.run("show", PROBLEMS / f"{problem}.yaml").out.partition("# worked example")[2]


def test_json_follows_the_contract(here):
    source = toy_solution(returns="scaled, total + 1")
    run = here.submit(source, "--seed", "7")
    result = run.result
    assert run.status == 1
    assert (result["problem"], result["student"], result["submission"]) == ("scale", "student", "student.py")
    assert (result["status"], result["score"], result["max_score"]) == ("failed", 3, 6)
    assert (result["seed"], result["version"]) == (7, grader.__version__)
    assert result["submission_hash"] == hashlib.sha256(source.encode()).hexdigest()
    example = result["counterexample"]
    assert list(example["arguments"]) == ["xs", "by"]
    assert example["got"][1] == pytest.approx(example["expected"][1] + 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.yaml", ALICE], "there is no spec at nowhere.yaml"),
        ([PROBLEMS, "nobody.py"], "there is no submission at nobody.py"),
        ([ALICE, PROBLEMS], "the spec comes first"),
        ([PROBLEMS, ALICE, "--seed", "-1"], "the seed is -1"),
        ([PROBLEMS, ALICE, "-j", "0"], "at least 1"),
        ([PROBLEMS, ALICE, "--problem", "1290"], "did you mean `129`?"),
        ([PROBLEMS, ALICE, "--json", "bob.py"], "not a place for a report"),
        ([PROBLEMS], "required: SUBMISSION"),
    ],
)
def test_usage_errors_are_exit_2(here, arguments, message):
    run = here.run(*arguments)
    assert run.status == 2
    assert message in run.text


def test_python_api():
    (result,) = grader.grade(PROBLEMS / "3.yaml", ROOT / "submissions/bob.py")
    assert isinstance(result, grader.Result)
    example = result.counterexample
    assert result.status == "failed"
    assert example.got[1] == pytest.approx(example.expected[1] * len(example.arguments["X"]))
    with pytest.raises(grader.GradeError, match="no spec"):
        grader.grade("nowhere.yaml", ALICE)


def test_the_suite_depends_on_spec_and_seed_alone(here):
    def suite(cache, *arguments, **env):
        run = here.submit(RIGHT, *arguments, spec=spec, env={"XDG_CACHE_HOME": str(here.path / cache), **env})
        return run.result["suite_hash"]

    spec = here.problem()
    first = suite("a")
    assert suite("b", CI="true", PYTHONHASHSEED="5") == first
    assert suite("b", "--seed", "1") != first


def test_a_warm_run_imports_neither_hypothesis_nor_numpy(here):
    here.submit(RIGHT)
    imports = here.submit(RIGHT, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "grader.api" in imports
    assert not {"hypothesis", "numpy", "yaml"} & set(imports.split())


@pytest.mark.parametrize("changed", ["scale.py", "helper.py", "factor.txt", "scale.yaml"])
def test_a_change_that_keeps_size_and_timestamp_is_seen(here, changed):
    reference = "from helper import K\nF = int(open('factor.txt').read())\n" + RIGHT.replace("by\n", "by * K * F * 1\n")
    spec = here.problem(TOY_SPEC.replace("    answer: [[2, 4, 6], 12]\n", "    points: 1\n"), reference)
    here.write("course/helper.py", "K = 1\n")
    here.write("course/factor.txt", "1\n")
    assert here.submit(RIGHT, spec=spec).result["score"] == 6
    path = spec.with_name(changed)
    before = path.stat()
    path.write_text(path.read_text().replace("1\n", "2\n"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    result = here.submit(RIGHT, spec=spec).result
    assert (result["status"], result["max_score"]) == (("passed", 8) if changed == "scale.yaml" else ("failed", 6))


def test_a_damaged_or_unwritable_cache_changes_nothing(here):
    env = {"XDG_CACHE_HOME": str(here.path / "cache")}
    expected = here.submit(RIGHT, env=env).result
    (entry,) = (here.path / "cache/grade/suites").iterdir()
    entry.write_bytes(entry.read_bytes()[:-50])
    entry.chmod(0o400)
    assert here.submit(RIGHT, env=env).result == expected
    assert here.submit(RIGHT, env={"XDG_CACHE_HOME": str(here.write("a-file", ""))}).result == expected


def test_two_first_runs_at_once(here):
    here.write("student.py", RIGHT)
    env = os.environ | {"XDG_CACHE_HOME": str(here.path / "cache")}
    runs = [subprocess.Popen([*GRADE, here.toy, "student.py"], cwd=here.path, env=env) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]


def test_grading_leaves_nothing_behind(here):
    spec = here.problem(reference="import helper\n" + RIGHT)
    here.write("course/helper.py", "")
    here.write("alice/utils.py", RIGHT)
    here.write("alice/main.py", "import utils\nscale = utils.scale")
    (here.path / "tmp").mkdir()
    before = set(here.path.rglob("*"))
    assert here.run(spec, "alice", "--one-student", env={"TMPDIR": str(here.path / "tmp")}).status == 0
    assert set(here.path.rglob("*")) == before


def test_the_package_knows_no_problem():
    source = "".join(path.read_text() for path in Path(grader.__file__).parent.rglob("*.py")).lower()
    assert "def grade(" in source
    assert not [word for word in ("lasso", "compute_gradients", "regularized", "y_pred") if word in source]


def test_a_file_that_the_reference_would_now_find_is_seen(here):
    spec = here.problem(reference="import glob\nassert not glob.glob('data/*')\n" + RIGHT)
    (spec.parent / "data").mkdir()
    assert here.submit(RIGHT, spec=spec).status == 0
    here.write("course/data/new.txt", "")
    assert here.submit(RIGHT, spec=spec).status == 2


def test_a_problem_is_chosen_by_id_not_by_file_name(here):
    here.problem(TOY_SPEC + "id: other")
    here.problem(TOY_SPEC + "id: scale", name="other")
    assert here.submit(RIGHT, "--problem", "scale", spec="course").result["problem"] == "scale"
