"""Kits and platform bundles, run by their own scripts. Those that install the grader need the package index."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from support import ALICE, CORPUS, PROBLEMS, RIGHT, ROOT, TOY_SPEC, Workspace, toy_solution

from grader.course.loading import load
from grader.values import unpack


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    here = Workspace(tmp_path_factory.mktemp("kit"))
    assert here.run("kit", PROBLEMS, "--out", "kit").status == 0
    return here.path / "kit"


@pytest.fixture
def shell(here):
    """Runs a script as a platform would: with a Python, but not with our environment."""
    tools = here.path / "bin"
    tools.mkdir()
    (tools / "python3").symlink_to(os.path.realpath(sys.executable))

    def run(script, cwd, **env):
        env = (
            os.environ | {"PATH": f"{tools}:/usr/bin:/bin", "PIP_NO_COMPILE": "0"} | {k: str(v) for k, v in env.items()}
        )
        return subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=cwd, env=env, capture_output=True, text=True
        )

    return run


def test_a_kit_is_small_and_gives_nothing_away(kit):
    files = [path for path in kit.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 2_000_000
    everything = b"".join(path.read_bytes() for path in files)
    for problem in ("3", "128", "129"):
        own, practice = load(PROBLEMS / f"{problem}.yaml", 0).suite, load(kit / f"checks/{problem}.suite", 0).suite
        shared = {test.arguments for test in practice.generated} & {test.arguments for test in own.generated}
        assert len(practice.generated) == 200 + len(shared) and practice.public == own.public
        assert own.generated[0].arguments in shared and len(shared) <= 20
        assert not [
            case.name for case in own.hidden if case.test.arguments in everything or case.name.encode() in everything
        ]
        lines = (ROOT / f"reference/{problem}.py").read_bytes().splitlines()
        assert not [line for line in lines if line.startswith(b"    ") and line.strip() in everything]


def test_a_kit_has_the_simplest_inputs_and_each_branch_though_the_instructor_has_them_all(here):
    spec = "reference: f.py\nfunction: f\ninputs: {n: {type: int, min: 0, max: 59}}\ngenerated: {count: 60}\n"
    spec += "cases: [{name: a, args: {n: 9}}, {name: secret, hidden: true, args: {n: 0}}]"
    right = "def f(n):\n    return -1 if n == 47 else n * n"
    spec = here.problem(spec, right, "f")
    assert here.run("kit", spec, "--out", "kit").status == 0
    (path,) = (here.path / "kit").rglob("*.suite")
    answers = {unpack(test.arguments)[0]: unpack(test.expected) for test in load(path, 0).suite.generated}
    own = {unpack(test.arguments)[0] for test in load(spec, 0).suite.generated}
    shared = own & answers.keys()
    assert {1, 2, 47} <= shared and len(shared) <= len(own) / 10 and 0 not in answers
    assert here.submit(f"def f(n): return {answers | {9: 81}}.get(n)", spec=spec).result["score"] < 0.15


def test_a_kit_passes_right_programs_and_catches_wrong_ones(here, kit):
    def statuses(label):
        runs = [here.grade(kit, CORPUS / problem / label, "--problem", problem) for problem in ("3", "128", "129")]
        return [result["status"] for run in runs for result in run.results]

    assert statuses("right") == ["passed"] * 48
    assert statuses("wrong").count("failed") >= 86
    report = here.run(kit, CORPUS / "128/wrong/soft_thresholding.py", "--problem", "128").text
    assert "Smallest failing input" in report and "soft-thresholding" in report and "public cases" in report


def test_a_kit_of_format_1_still_opens(here):
    kit = ROOT / "tests/formats/kit-1"
    assert here.submit(RIGHT, spec=kit).result["score"] == 5
    assert "opposite sign" in here.submit(toy_solution(returns="scaled, -total"), spec=kit).text


def test_a_damaged_or_newer_kit_is_exit_2(here):
    data = (ROOT / "tests/formats/kit-1/checks/scale.suite").read_bytes()
    for changed, message in ((data[:-1], "damaged"), (data.replace(b"suite\0\1", b"suite\0\2"), "newer version")):
        run = here.submit(RIGHT, spec=here.write("kit/checks/scale.suite", changed).parent.parent)
        assert run.status == 2 and message in run.err


def test_a_kit_is_updated_without_overwriting_work(here):
    here.write("kit/README.md", "the instructor's own")
    here.run("kit", here.problem(), here.problem(name="old"), "--out", "kit")
    here.write("kit/problem_scale.py", RIGHT)
    run = here.run("kit", here.problem(TOY_SPEC + "title: Better"), "--out", "kit")
    assert run.text.count("Kept") == 2
    assert (here.path / "kit/README.md").read_text() == "the instructor's own"
    assert "Better" in (here.path / "kit/problem_scale.md").read_text()
    assert here.grade("kit", "kit/problem_scale.py").result["status"] == "passed"


def test_stale_kit_files_are_removed_or_named(here):
    kit, spec = here.path / "kit", here.problem()
    assert "holds no reference" in here.run("kit", spec, here.problem(name="exam"), "--out", "kit").text
    assert "also holds a kit for students" in here.run("kit", spec, "--for", "gradescope", "--out", "kit").text
    shutil.copy(kit / "autograder.zip", kit / "spare.zip")
    here.write("kit/problem_exam.py", "# edited")
    here.write("kit/notes/answer.py", RIGHT)
    outside = here.write("outside.txt", "")
    manifest = json.loads((kit / ".grade-kit.json").read_text())
    empty = hashlib.sha256(b"").hexdigest()
    here.write("kit/.grade-kit.json", json.dumps(manifest | {"../outside.txt": empty, str(outside): empty}))
    text = here.run("kit", spec, "--out", "kit").text
    assert sorted(path.name for path in kit.rglob("*exam*")) == ["problem_exam.py"] and outside.exists()
    assert not (kit / "autograder.zip").exists() and "Kept kit/problem_exam.py" in text
    assert "no reference" not in text and "hidden cases: kit/spare.zip, kit/notes/answer.py" in text


def test_a_bundle_replaces_neither_an_input_nor_someone_elses_zip(here):
    data = here.write("course/data.zip", "mine")
    spec = here.problem(reference=f"open({str(data)!r}).read()\n{RIGHT}")
    other = here.write("other.zip", "mine")
    for path, words in ((data, "the kit is made from"), (other, "someone's own work")):
        run = here.run("kit", spec, "--for", "gradescope", "--out", path)
        assert (run.status, path.read_text()) == (2, "mine") and words in run.text


def test_a_kit_that_would_give_away_the_solution_is_refused(here):
    assert "students must not get" in here.run("kit", here.problem(), "--out", ".").err
    assert not (here.path / "check.py").exists()


def test_the_workflow_goes_from_red_to_green(here, shell):
    for name in ("problems/129.yaml", "reference/129.py"):
        here.write(f"course/{name}", (ROOT / name).read_bytes())
    here.run("kit", "course/problems", "--out", "template", env={"XDG_CACHE_HOME": str(here.path / "course/cache")})
    shutil.rmtree(here.path / "course")
    commit = (
        "git init -q; git add -A; git -c user.name=s -c user.email=s@example.edu commit -qm kit; git clone -q . ../repo"
    )
    assert shell(commit, here.path / "template").returncode == 0
    repository, summary = here.path / "repo", here.path / "summary.md"
    workflow = yaml.safe_load((repository / ".github/workflows/grade.yml").read_bytes())
    checkout, install, grade = workflow["jobs"]["grade"]["steps"]
    assert (workflow["permissions"], checkout["with"]) == ({"contents": "read"}, {"persist-credentials": False})
    env = {
        "GITHUB_ACTIONS": "true",
        "RUNNER_TEMP": here.path,
        "GITHUB_WORKSPACE": repository,
        "GITHUB_STEP_SUMMARY": summary,
    }
    assert shell(install["run"], repository, **env).returncode == 0

    starter = shell(grade["run"], repository, **env)
    assert starter.returncode == 1 and "still the starter" in starter.stdout
    shutil.copy(CORPUS / "129/wrong/l1_without_abs.py", repository / "problem_129.py")
    wrong = shell(grade["run"], repository, **env)
    assert wrong.returncode == 1 and "\n::error file=problem_129.py,line=" in wrong.stdout
    assert "reg_type = 'l1'" in summary.read_text()
    shutil.copy(ALICE, repository / "problem_129.py")
    assert shell(grade["run"], repository, **env).returncode == 0

    # The other two ways to run the check, in the environment that is already there.
    action = yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"][1]["run"]
    assert shell(action, repository, SPEC=".", SUBMISSION="problem_129.py", JUNIT="../a b.xml", **env).returncode == 0
    gitlab = yaml.safe_load((repository / ".gitlab-ci.yml").read_bytes())["grade"]["script"][1:]
    assert shell("\n".join(gitlab), repository, PATH=f"{here.path}/grade/bin:/usr/bin:/bin").returncode == 0
    assert (here.path / "a b.xml").exists() and (repository / "grade.xml").exists()


def test_a_student_checks_at_home_with_one_command(here, shell):
    here.run("kit", here.toy, "--out", "kit")
    here.write("kit/random.py", "raise SystemExit('shadowed')")
    assert "python check.py" in (here.path / "kit/README.md").read_text()
    assert shell("python3 check.py", here.path / "kit").returncode == 1
    here.write("kit/problem_scale.py", RIGHT)
    again = shell("python3 kit/check.py", here.path)
    assert again.returncode == 0 and "Installing" not in again.stdout


def test_gradescope(here, shell):
    here.run("kit", here.problem(), "--for", "gradescope", "--out", "out")
    root = here.path / "autograder"
    with zipfile.ZipFile(here.path / "out/autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    shutil.rmtree(here.path / "course")
    assert shell("bash source/setup.sh", root, AUTOGRADER_ROOT=root).returncode == 0

    def graded(source):
        here.write("autograder/submission/work.py", source)
        done = shell("bash source/run_autograder", root, AUTOGRADER_ROOT=root)
        return done.returncode, json.loads((root / "results/results.json").read_bytes())

    # By its hash, so that the search cannot find the hidden case.
    status, report = graded(
        toy_solution(returns=f"scaled, total + (hash((by, *xs)) == {hash((1.61803, 31.4159, 27.1828))})")
    )
    assert (status, report["score"], report["output_format"]) == (0, 5.5, "text")
    assert [(test["status"], test["visibility"]) for test in report["tests"]][1:3] == [
        ("passed", "visible"),
        ("failed", "after_published"),
    ]
    assert "secret" not in report["output"]
    status, report = graded(f"exec(open({str(root / 'source/course/scale.py')!r}).read())\nscale = scale")
    assert (status, report["score"]) == (0, 0)
    here.write("autograder/submission/other.py", toy_solution(returns="scaled, -total"))
    status, report = graded(RIGHT)
    assert status == 2 and "score" not in report and "could be in any of" in report["output"]


def test_classroom50(here, shell):
    here.run("kit", here.toy, "--for", "classroom50", "--out", "bundle")
    here.write("checkout/work.py", toy_solution(returns="scaled, total + (len(xs) not in (2, 3))"))
    env = {"CLASSROOM": "ml101", "ASSIGNMENT": "p1", "OWNER": "al", "SUBMISSION_TAG": "submit/1", "COMMIT_URL": "c"}
    done = shell("python3 ../bundle/autograder.py", here.path / "checkout", **env)
    assert done.returncode == 0, done.stderr
    report = json.loads(Path(here.path, "checkout/result.json").read_bytes())
    assert (report["schema"], report["review"], report["max-score"]) == ("classroom50/result/v1", "c", 5)
    assert report["score"] == sum(test["score"] for test in report["tests"]) == 3
    assert {type(test[key]) for test in report["tests"] for key in ("score", "max-score")} == {int}
