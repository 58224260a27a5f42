"""The two example assignments, by each route to a student."""

import json
import shutil
import sys
import zipfile

import pytest
from support import ROOT

# The spec, how many parts it has, and each student's wrong ones.
EXAMPLES = {
    "homework": ("hw1.yaml", 6, {"right": [], "sign_error": ["sigmoid"], "two_slips": ["loss", "size"]}),
    "first_course": ("lab1.yaml", 3, {"right": [], "off_by_one": ["change", "account"], "with_a_loop": ["digits"]}),
}


@pytest.fixture(params=EXAMPLES)
def example(request):
    folder, (spec, parts, wrong) = ROOT / "examples" / request.param, EXAMPLES[request.param]
    return folder / spec, folder / "class", parts, wrong


def failed(results):
    return [each["problem"].partition(".")[2] for each in results if each["status"] not in ("passed", "unmarked")]


def hand_in(classroom, student, folder, name):
    """`name` is what a lone notebook is saved as."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in classroom.glob(f"{student}/*"):
        shutil.copy(file, folder)
    for file in classroom.glob(f"{student}.ipynb"):
        shutil.copy(file, folder / f"{name}.ipynb")


def test_a_class_run(here, example):
    spec, classroom, parts, wrong = example
    results = here.grade(spec, classroom).results
    assert {name: failed([each for each in results if each["student"] == name]) for name in wrong} == wrong
    assert f"{parts} of {parts} ready" in here.run("check", spec).text


def test_a_kit(here, example):
    spec, classroom, parts, wrong = example
    here.run("kit", spec, "--out", "kit")
    assert not any(each["score"] for each in here.grade("kit", "kit", "--one-student").results)
    # A kit has neither the reference's helpers nor a variable's value.
    in_a_kit = wrong | {"sign_error": ["sigmoid", "predict", "loss", "gradient"], "two_slips": ["loss"]}
    for student in wrong:
        hand_in(classroom, student, here.path / "kit", spec.stem)
        run = here.grade("kit", "kit", "--one-student")
        assert (len(run.results), failed(run.results), run.status) == (parts, in_a_kit[student], student != "right")
        assert ("mend hw1.sigmoid first" in run.text) == (student == "sign_error")


def test_a_gradescope_bundle(here, example):
    spec, classroom, _, wrong = example
    here.run("kit", spec, "--for", "gradescope", "--out", "out")
    with zipfile.ZipFile(here.path / "out/autograder.zip") as archive:
        archive.extractall(here.path / "root/source")
    own = here.grade(spec, classroom).results
    for student in wrong:
        hand_in(classroom, student, here.path / "root/submission", spec.stem)
        assert here.run("root", command=[sys.executable, "-m", "grader.kits.gradescope"]).status == 0
        report = json.loads((here.path / "root/results/results.json").read_bytes())
        assert report["score"] == round(sum(each["score"] or 0 for each in own if each["student"] == student), 2)


def test_a_classroom50_bundle(here, example):
    spec, classroom, _, wrong = example
    here.run("kit", spec, "--for", "classroom50", "--out", "bundle")
    for student in wrong:
        hand_in(classroom, student, here.path / student, spec.stem)
        checkout = type(here)(here.path / student)
        assert checkout.run(here.path / "bundle", command=[sys.executable, "-m", "grader.kits.classroom50"]).status == 0
        report = json.loads((checkout.path / "result.json").read_bytes())
        assert (report["score"] == report["max-score"] > 0) == (student == "right")
