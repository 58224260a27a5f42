"""A notebook as the reference."""

import json
import zipfile

import pytest
from support import RIGHT, TOY_SPEC, notebook, statuses, toy_solution

SPEC = TOY_SPEC.replace("scale.py", "scale.ipynb").replace("count: 60", "count: 30")
CELLS = [
    "# markdown Scaling",
    "%matplotlib inline\n!pip install nothing\nimport math, not_installed\nimport matplotlib.pyplot as plt",
    "from __future__ import annotations",
    "%%writefile ones.py\nONE = 1",
    "%run zeros",
    "def scale(xs, by):\n    return 'a draft'",
    "%%time\nfrom ones import ONE\nUNIT = []\nif __name__ == '__main__':\n    UNIT.append(ONE + ZERO)",
    "def scale(xs: Unknown, by):\n    if by > 99:\n        display(by)\n"
    "    return [x * by * UNIT[0] for x in xs], math.fsum(xs) * by",
    "plt.plot(scale([1], 2)[0])\nwhile True:\n    pass",
    "print(scale([1], 2)",
    "def negated(xs, by):\n    return scale(xs, -by)\n\ndef usable(xs, by):\n    return by != 4",
    "def drive(f, xs, by):\n    return f(xs, by)",
]
HOOKS = "driver: drive\nprecondition: usable\nmistakes: [{function: negated, hint: Mind the sign.}]\n"


def problem(here, cells, spec=SPEC):
    here.write("course/scale.ipynb", notebook(*cells))
    return here.write("course/scale.yaml", spec)


def test_only_what_the_solution_and_hooks_need_is_run(here):
    spec = problem(here, CELLS, SPEC + HOOKS)
    here.write("course/zeros.py", "ZERO = 0")
    here.write("course/ones.py", "ONE = 'from an older run'")
    wrong = toy_solution(returns="[-x for x in scaled], -total")
    results = here.submit_all({"right": RIGHT, "wrong": wrong}, spec=spec)
    assert statuses(results) == {"right": "passed", "wrong": "failed"}
    assert "Mind the sign." in results["wrong"]["hints"]

    check = here.run("check", spec)
    assert check.status == 0 and "all 1 known mistakes are caught" in check.text, check.text
    assert "other answers" not in check.text
    assert "never ran: cell 8, line 3" in check.text and "cell 8, line 2: `by > 99` is never True" in check.text
    assert "cell 8, line 2: `by > 99` as `by > 100`" in check.text

    assert here.run("kit", spec, "--for", "gradescope", "--out", "out").status == 0
    zipfile.ZipFile(here.path / "out/autograder.zip").extractall(here.path / "bundle")
    (name,) = json.loads((here.path / "bundle/course.json").read_text())["specs"]
    assert here.submit(RIGHT, spec=f"bundle/course/{name}").result["status"] == "passed"

    here.write("course/zeros.py", "ZERO = 1")
    assert here.submit(RIGHT, spec=spec).status == 2


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["# markdown", "x = 1\nK = 1 / 0", RIGHT.replace("* by\n", "* by * K\n")], "cell 2, line 2: importing"),
        ([RIGHT, "\ndef scale(xs, by)\n    return 1"], "cell 2, line 2: SyntaxError"),
        (["K = [1]", "K[0] = (2", RIGHT.replace("* by\n", "* by * K[0]\n")], "cell 2, line 1: SyntaxError"),
        (["x = 1", "%%time\ndef scale(xs, by):\n    return xs[99]"], "cell 2, line 3: the reference raised"),
        (["x = 1", "def scale(xs, by):\n    while True: pass"], "scale.ipynb, cell 2, line 2"),
        ([RIGHT.replace("scale", "scales")], "defines no `scale`"),
    ],
)
def test_an_error_names_its_cell_and_line(here, cells, words):
    run = here.submit(RIGHT, spec=problem(here, cells))
    assert run.status == 2 and words in run.text, run.text


def test_check_finds_set_up_that_reading_misses(here):
    cells = ["K = 2", RIGHT.replace("* by\n", "* by * K / 2\n"), "import sys\nsetattr(sys.modules[__name__], 'K', 3)"]
    assert "gives other answers when all of its cells are run" in here.run("check", problem(here, cells)).text


def test_a_damaged_notebook_is_named(here):
    spec = problem(here, [RIGHT])
    here.write("course/scale.ipynb", notebook(RIGHT)[:-9])
    assert "scale.ipynb is not a whole notebook" in here.submit(RIGHT, spec=spec).text
