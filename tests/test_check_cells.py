"""A handout's `%check` cells, in a real Jupyter kernel."""

import json
import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import nbformat
import pytest
from handout_course import FARE, SQUASH, write_course
from nbclient import NotebookClient
from support import Workspace


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    here = Workspace(tmp_path_factory.mktemp("checks"))
    assert here.run("kit", write_course(here), "--out", "kit").status == 0
    shutil.rmtree(here.path / "course")
    return here.path / "kit"


def printed(cells, folder):
    """By label, what each labelled cell shows, with no colours or line breaks."""
    cells = [each if isinstance(each, tuple) else ("", each) for each in cells]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for _, source in cells])
    NotebookClient(notebook, timeout=150, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    texts = ("".join(each.get("text") or each.get("evalue", "") for each in cell.outputs) for cell in notebook.cells)
    return {label: " ".join(re.sub(r"\x1b\[[\d;]*m", "", text).split()) for (label, _), text in zip(cells, texts)}


def handout_cells(kit):
    return [cell.source for cell in nbformat.read(kit / "hw.ipynb", 4).cells if cell.cell_type == "code"]


def test_a_check_grades_what_is_in_the_kernel(kit, tmp_path):
    folder = shutil.copytree(kit, tmp_path / "kit")
    (folder / "mine.py").write_text("ONE = float(open('data/one.txt').read())")
    (folder / "data").mkdir()
    (folder / "data/one.txt").write_text("1")
    set_up, *cells = handout_cells(kit)
    squash, fare, spread = checks = [cell for cell in cells if cell.startswith("%check")]
    shown = printed(
        [
            ("set-up", set_up),
            ("early", squash),
            *((cell, cell) if cell in checks else cell for cell in cells),
            SQUASH,
            ("right", squash),
            "\n# again\n" + SQUASH.replace("-z", "z"),
            ("wrong", squash),
            "def squash(z):\n    return 0.5 + math.tanh(z / 2) / 2",
            ("forbidden", squash),
            "def squash(z):\n    while True:\n        pass",
            ("endless", squash),
            ("again", set_up),
            "import mine\ncalls = []\n"
            + SQUASH.replace("return 1", "calls.append(z)\n    return mine.ONE")
            + "\n1 / 0",
            "\n\nx = 1\n1 / 0\ndef squash(z):\n    return 'never defined'",
            "%%time\nx = 1\n1 / 0\ndef squash(z):\n    return 'never defined'",
            "%%capture\n1 / 0\ndef squash(z):\n    return 'never defined'",
            "def squash(z):\n    return (",
            f"%%time\n{FARE}\nfare()",
            ("redefined", fare),
            "spread = 4",
            ("variable", spread),
            ("unknown", "%check hw.sqash"),
            (
                "state",
                "import sys\nprint(calls, [name for name in sys.modules if name.startswith(('grader', 'msgspec'))])",
            ),
        ],
        folder,
    )
    assert shown["set-up"] == shown["again"] == "The checks are ready."
    assert "run the cell that defines `squash`" in shown["early"]
    assert all("still the starter" in shown[check] for check in checks), shown
    assert shown["right"].startswith("PASSED") and "Note" not in shown["right"] and "sandbox" not in shown["right"]
    assert shown["wrong"].startswith("FAILED") and "Mind the sign." in shown["wrong"] and "Note" not in shown["wrong"]
    assert "Smallest failing input" in shown["wrong"] and re.search(r"cell \d+, line 4", shown["wrong"])
    assert "`math.tanh` is not allowed" in shown["forbidden"] and "0.5 s" in shown["endless"]
    assert shown["redefined"].startswith("PASSED") and "Note" not in shown["redefined"], shown["redefined"]
    assert "UNMARKED" in shown["variable"] and "did you mean `hw.squash`" in shown["unknown"]
    assert shown["state"] == "[] []"


def test_the_notebook_and_one_zip_are_enough(kit, tmp_path, monkeypatch):
    """As in Colab, the kernel has NumPy and not the grader or all of its libraries. This needs the package index."""
    libraries = tmp_path / "libraries"
    libraries.mkdir()
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.search(r"(?i)msgspec|grade|yaml|hypothesis|jinja|\.pth$", path.name):
            (libraries / path.name).symlink_to(path)
    python = tmp_path / "env/bin/python"
    assert os.spawnl(os.P_WAIT, sys.executable, sys.executable, "-m", "venv", "--without-pip", tmp_path / "env") == 0
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    packages.rmdir()
    libraries.rename(packages)
    kernel = tmp_path / "jupyter/kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(f'{{"argv": ["{python}", "-m", "ipykernel_launcher", "-f", "{{connection_file}}"]}}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    (folder := tmp_path / "content").mkdir()
    before = sorted(packages.iterdir())
    set_up, imports, *_ = handout_cells(kit)
    colab = (
        "import shutil, sys, types\n"
        f"files = types.SimpleNamespace(upload=lambda: shutil.copy({str(kit / 'checks.zip')!r}, 'checks (1).zip'))\n"
        "sys.modules['google.colab'] = types.SimpleNamespace(files=files)\nsys.modules['google'] = sys"
    )
    cells = [("alone", set_up), colab, ("set-up", set_up), ("data", imports), SQUASH, ("right", "%check hw.squash")]
    shown = printed(cells, folder)
    assert "put checks.zip in" in shown["alone"] and shown["data"] == ""
    assert shown["set-up"].endswith("This happens once. The checks are ready."), shown
    assert shown["right"].startswith("PASSED"), shown
    installed = {path.name.partition("-")[0].lower() for path in folder.glob(".grade-env/*/*.dist-info")}
    assert installed == {"grade_exercises", "msgspec", "pyyaml"} and sorted(packages.iterdir()) == before


def test_a_check_needs_no_sandbox_and_grades_a_program_from_its_file(here):
    here.write("course/twice.py", "print(2 * int(input()))")
    spec = "reference: twice.py\nprogram: twice.py\ninputs: {n: {type: int}}\ncases: [{name: one, args: {n: 1}}]\n"
    here.run("kit", here.write("course/twice.yaml", spec + "generated: {count: 5}"), "--out", "kit")
    folder = str(here.write("kit/twice.py", "n = int(input())\nprint(n + n)").parent)
    request = {"kit": folder, "part": "twice", "folder": folder, "modules": [], "cells": [], "failures": {}}
    start = """if True:
        from grader.kits.jupyter.checking import main
        from grader.sandbox import host, hosts
        def refuse(*_):
            raise host.unavailable("there is no Landlock")
        hosts.host_kind(sandbox=True).spawn = refuse
        main()"""
    run = here.run(command=[sys.executable, "-c", start], input=json.dumps(request).encode())
    assert run.text.startswith("PASSED") and "without a sandbox" in run.text, run.text
