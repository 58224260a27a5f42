"""`requires`, `files` and `given`: what a course hands to every solution."""

import zipfile

import pytest
from msgspec.structs import replace
from support import RIGHT, TOY_SPEC, notebook, statuses, toy_solution

from grader.course.loading import load
from grader.records.suite import dumps

KEYS = "requires: [pytest>=1]\nfiles: [data/one.txt, ../tables]\ngiven: helpers.py\n"
GIVEN = "from fractions import Fraction\nimport heapq as hq\ndef one():\n    return int(open('data/one.txt').read())\n"
# Neither imports `one`.
USES_ALL = toy_solution("total *= one() * int(open('tables/deep/two.txt').read()) / 2")


def course(here, keys=KEYS, given=GIVEN, reference=USES_ALL):
    here.write("course/data/one.txt", "1")
    here.write("tables/deep/two.txt", "2")
    here.write("course/helpers.py", given)
    return here.problem(TOY_SPEC + keys, reference)


def test_every_student_and_the_reference_get_the_files_and_the_given_code(here):
    students = {
        "script/hw.py": USES_ALL,
        "notebook/deep/hw.ipynb": notebook("x = 1", USES_ALL),
        "imports/hw.py": toy_solution("total *= helpers.one()", top="import helpers"),
        "overrides/hw.py": toy_solution("total *= Fraction + 1", top="Fraction = 0"),
        "own_data/hw.py": USES_ALL,
        "own_data/data/one.txt": "5",
        "own_helpers/hw.py": toy_solution("total *= mine() * one()", top="from helpers import mine"),
        "own_helpers/helpers.py": "def one(): return 5\ndef mine(): return 1",
        "spoils/hw.py": toy_solution("total *= one(); open('data/one.txt', 'w').write('3')"),
    }
    for name, text in students.items():
        here.write(f"class/{name}", text)
    spec = course(here)
    for mode in ([], ["--no-sandbox"]):
        results = statuses(here.grade(spec, "class", *mode).students)
        assert results == {name.partition("/")[0]: "passed" for name in students} | {"spoils": "failed"}
    assert (spec.parent / "data/one.txt").read_text() == "1"
    check = here.run("check", spec)
    assert check.status == 0, check.text
    shown = here.run("show", spec).text
    assert all(words in shown for words in ("pytest>=1", "tables/deep/two.txt", "def one():"))


def test_a_change_to_a_provided_file_is_noticed(here):
    spec, source = course(here, reference=RIGHT), toy_solution("import os; total *= one() * len(os.listdir('tables'))")
    sources = {"ann": source, "bob": RIGHT}
    assert here.submit_all(sources, spec=spec)["ann"]["status"] == "passed"
    here.write("tables/new.txt", "")
    assert here.submit_all(sources, spec=spec)["ann"]["status"] == "failed"
    here.write("course/helpers.py", "def one(): return 0.5")
    assert here.submit_all(sources, spec=spec)["ann"]["status"] == "passed"


def test_forbid_sees_the_given_imports_but_not_the_given_functions(here):
    spec = course(here, KEYS + "forbid: [heapq, open]\n")
    results = here.submit_all({"ann": toy_solution("one()"), "bob": toy_solution("hq.heapify([])")}, spec=spec)
    assert statuses(results) == {"ann": "passed", "bob": "failed"} and "heapq" in results["bob"]["message"]


@pytest.mark.parametrize("start", ["", "from helpers import one\n"])
def test_a_driver_may_use_the_given_code(here, start):
    reference = f"{start}{USES_ALL}def drive(f, xs, by):\n    return f(xs, by * one())"
    assert here.submit(RIGHT, spec=course(here, KEYS + "driver: drive\n", reference=reference)).status == 0


def test_given_code_that_fails_only_in_the_sandbox_is_not_the_students_fault(here):
    spec = course(here, given=GIVEN + "import socket\nLINE = socket.socket()\n")
    run = here.submit(toy_solution("LINE"), spec=spec)
    assert (run.status, run.result["score"]) == (2, None) and "helpers.py, line 6: PermissionError" in run.text
    assert here.submit(toy_solution("total += one()") + "print(1)", spec=spec).result["status"] == "failed"


@pytest.mark.parametrize(
    ("keys", "given", "words"),
    [
        ("requires: [no-such-library>=2]", "", "scale.yaml:23: this problem needs no-such-library>=2, which is not installed"),
        ("requires: [numpy>=999]", "", "needs numpy>=999, but"),
        ("requires: [sklearn]", "", "installed as `scikit-learn`"),
        ("requires: ['a b']", "", "is not a library as pip spells it"),
        ("files: [absent.csv]", "", "there is no file at"),
        ("files: [.]", "", "is the spec or a solution"),
        ("given: scale.py", "", "is the spec or a solution"),
        ("given: data/one.txt", "", "one .py file"),
        ("given: helpers.py", "x = (", "helpers.py:1: Python cannot read this"),
        ("given: helpers.py", "x = 1\n1 / 0", "helpers.py:2: importing the reference raised ZeroDivisionError"),
        ("given: helpers.py", GIVEN, "helpers.py names data/one.txt, which students would not have"),
        ("given: helpers.py", RIGHT, "defines `scale`, which is for students to write"),
    ],
)  # fmt: skip
def test_a_bad_key_is_exit_2_with_its_cause(here, keys, given, words):
    run = here.submit(RIGHT, spec=course(here, keys, given, RIGHT))
    assert run.status == 2 and words in run.text, run.text


def test_check_names_what_the_reference_uses_and_students_lack(here):
    text = here.run("check", course(here, "", reference=f"import helpers\nhelpers.one()\n{RIGHT}")).text
    assert "the reference reads data/one.txt, which students do not get" in text
    assert "as a submission, given helpers.py, data/one.txt, which" in text
    assert "NOT READY" not in text
    run = here.run("check", course(here, "", reference=toy_solution("total *= int(open('data/one.txt').read())")))
    assert run.status == 1 and "NOT READY" in run.text and "without that it fails as a submission" in run.text


def test_a_module_that_holds_the_solution_is_not_handed_out(here):
    spec = course(here, "files: [helpers.py]", RIGHT, "from helpers import scale")
    assert "helpers.py holds the solution" in here.run("kit", spec, "--out", "kit").text
    assert not (here.path / "kit").exists()


def requirements_of(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return archive.read(next(name for name in archive.namelist() if name.endswith("METADATA"))).decode()


def test_kits_and_bundles_carry_all_three(here):
    spec = course(here)
    assert "It holds no reference" in here.run("kit", spec, "--out", "kit").text
    here.run("kit", spec, "--for", "classroom50", "--out", "bundle")
    here.run("kit", spec, "--for", "gradescope", "--out", "out")
    with zipfile.ZipFile(here.path / "out/autograder.zip") as archive:
        archive.extractall(here.path / "source")
    for name in ("course", "tables"):
        (here.path / name).rename(here.path / f"gone_{name}")
    assert [(here.path / "kit" / name).read_text() for name in ("helpers.py", "data/one.txt")] == [GIVEN, "1"]
    here.write("kit/problem_scale.py", USES_ALL)
    assert here.grade("kit", "kit", "--one-student").result["status"] == "passed"
    for carried in ("bundle", "source/course/course/scale.yaml"):
        assert here.submit(USES_ALL, spec=carried).result["status"] == "passed"
    wheels = [next((here.path / name).rglob("*.whl")) for name in ("kit", "bundle", "source")]
    assert all("Requires-Dist: pytest>=1\n" in requirements_of(wheel) for wheel in wheels)


def test_a_kit_whose_library_is_missing_is_exit_2(here):
    (here.path / "kit/checks").mkdir(parents=True)
    suite = load(here.toy, 0).suite
    needy = replace(suite, instructions=replace(suite.instructions, requires=["no-such-library"]))
    here.write("kit/checks/scale.suite", dumps(needy))
    run = here.submit(RIGHT, spec="kit")
    assert (run.status, run.results) == (2, []) and "scale needs no-such-library" in run.text
