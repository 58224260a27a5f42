"""The manual's commands run, its excerpts are real, and the architecture is as it says."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import fields
from support import ROOT

from grader.inputs.types import all_types
from grader.spec import model

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def clone(tmp_path):
    for name in ("grader", "problems", "reference", "submissions", "examples"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "export.csv").write_text("Student,ID,SIS Login ID,Section,Homework 1 (5)\nAl,1,alice,A,\n")
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_commands(clone, page):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    # The test command is the one that is running now.
    for command in (line for block in blocks(page, "sh") for line in block.splitlines() if "pytest" not in line):
        done = subprocess.run(command, shell=True, cwd=clone, env=env, capture_output=True, text=True)
        someone_fails = bool(re.search(r"submissions/(bob| )", command))
        assert done.returncode == someone_fails and "Traceback" not in done.stderr, (command, done.stderr)


def test_the_walk_through_an_assignment(here):
    """A block with a file's name is that file, or with a plus is added to it."""
    shutil.copytree(ROOT / "examples/term", here.path, dirs_exist_ok=True)
    steps = re.findall(r"^```(console|\w+ \S+)( \+)?\n(.*?)^```", (ROOT / "docs/class.md").read_text(), re.M | re.S)
    uploads = []
    for kind, is_added, text in steps:
        if kind != "console":
            with open(here.path / kind.split()[1], "a" if is_added else "w") as file:
                file.write(text)
            continue
        command, *shown = text.splitlines()
        run = here.run(*command.split()[2:])
        # A partial score moves with the generated inputs, and so with the version of Hypothesis.
        patterns = [re.escape(line).replace(r"5\.35", r"[\d.]+") for line in shown]
        assert run.status < 2 and [each for each in patterns if not re.search(each, run.text)] == [], run.out
        if "upload.csv" in command:
            uploads.append(list(csv.DictReader((here.path / "upload.csv").read_text("utf-8-sig").splitlines())))
    first, last = ([row["Grade"] for row in rows] for rows in uploads)
    assert (first[:2], last) == (["9", "8"], ["10", "10", "8.5"])
    assert "Regraded: it is explained." in uploads[1][0]["Feedback comments"]


def test_the_python_example(clone):
    (code,) = blocks(ROOT / "docs/reference.md", "python")
    assert subprocess.check_output([sys.executable, "-I", "-c", code], cwd=clone, text=True) == "passed 10.0\n"


def test_the_guides_excerpts_are_from_its_examples():
    guide = ROOT / "docs/problems.md"
    excerpts = re.findall(r"\]\((\.\./[^)]+)\)[^[]*?\n```\w+\n(.*?)```", guide.read_text(), re.DOTALL)
    assert len(excerpts) == len(blocks(guide, "yaml") + blocks(guide, "python"))
    assert [path for path, excerpt in excerpts if excerpt not in (guide.parent / path).read_text()] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, (page.name, anchor)


def test_the_reference_names_every_key():
    text = (ROOT / "docs/reference.md").read_text()
    parts = (model.Problem, model.NamedCase, model.StatedLimits, model.Generated, *all_types())
    assert [
        f.encode_name for part in parts for f in fields(part) if not re.search(rf"[`{{ ]{f.encode_name}[`:]", text)
    ] == []


def test_the_path_of_one_submission_stays_short_enough_to_read():
    section = (ROOT / "docs/architecture.md").read_text().partition("## The path of one submission")[2]
    names = re.findall(r"`([\w/]+\.py)`", section.partition("\n## ")[0])
    assert len(names) > 15 and sum((ROOT / "grader" / name).read_text().count("\n") for name in names) < 2600
