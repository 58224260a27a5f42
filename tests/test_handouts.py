"""What `grade kit` gives students to work in, and what it keeps from them."""

import io
import json
import re
import zipfile

import nbformat
import pytest
from handout_course import FARE, SPREAD, SQUASH, code, ipynb, raw, text, write_course
from support import RIGHT, TOY_SPEC, Workspace

from grader.course.loading import load
from grader.errors import GradeError
from grader.kits.proof import refuse_hidden_tests
from grader.spec.reader import read_spec

STARTER = "this is still the starter; write your solution in it"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    here = Workspace(tmp_path_factory.mktemp("handout"))
    run = here.run("kit", write_course(here), "--out", "kit")
    assert run.status == 0, run.text
    return here.path / "kit", run


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def every_file(name, data):
    yield name, data
    if zipfile.is_zipfile(io.BytesIO(data)):
        archive = zipfile.ZipFile(io.BytesIO(data))
        for member in archive.namelist():
            yield from every_file(f"{name}/{member}", archive.read(member))


def test_no_file_of_the_kit_gives_anything_away(made):
    kit, _ = made
    files = dict(each for path in kit.rglob("*") if path.is_file() for each in every_file(str(path), path.read_bytes()))
    assert any(re.search(r"checks\.zip/.*\.whl/grader/api\.py", name) for name in files)
    secret = rf"leak_\w+|3\.14159265|{SPREAD}|def per_km|import otter".encode()
    assert {name: found for name, data in files.items() if (found := re.findall(secret, data))} == {}
    hidden = {case.test.arguments for case in load(kit.parent / "course/hw.yaml", 0).suite.hidden}
    practice = load(kit / "checks/hw_squash.suite", 0).suite
    assert len(hidden) == 2 and hidden.isdisjoint(test.arguments for test in practice.all_tests)
    assert not load(kit / "checks/hw_spread.suite", 0).suite.all_tests


def test_a_suite_with_a_hidden_case_is_refused(made):
    spec = made[0].parent / "course/hw.yaml"
    with pytest.raises(GradeError, match="the hidden case `odd` would be in the suite"):
        refuse_hidden_tests(read_spec(spec), load(spec, 0).suite)


def test_the_handout_has_what_students_need(made):
    kit, _ = made
    notebook = json.loads((kit / "hw.ipynb").read_bytes())
    nbformat.validate(notebook)
    assert not any(cell["metadata"] or cell.get("outputs") or cell.get("execution_count") for cell in notebook["cells"])
    assert {path.name for path in kit.glob("hw*")} == {"hw.ipynb", "hw.md"} and not list(kit.glob("problem*"))
    title, set_up, *cells = sources(kit / "hw.ipynb")
    assert title.startswith("# Rides") and "set_up_grade_checks()" in set_up
    assert cells == [
        "%load_ext autoreload\nimport math\nimport numpy as np\n\n"
        "# The day's rides\nrides = np.loadtxt('rides.csv')\nBASE = 2.5",
        "def cents(x):\n    # to the nearest\n    return round(x * 100)",
        "## 1. Squashing\n\nWrite `squash`.",
        '%%time\ndef squash(z):\n    """A number between 0 and 1."""\n    raise NotImplementedError\n\n'
        "print('at one:', squash(1))",
        "%check hw.squash",
        "print('at four:', squash(4))\nassert squash(0) == 0.5",
        "## 2. Fares\n\nFirst write a helper `per_km`, and then `fare`.",
        "### fare\n\nRound nothing.",
        "def fare(km, base=BASE):\n    raise NotImplementedError",
        "%check hw.fare",
        "d = 2",
        "print('fare:', fare(2))",
        "def unused_but_given(x):\n    return x",
        "## 3. Spread\n\nCompute `centred`, and from that `spread`.",
        "print(rides.shape)",
        "spread = ...\nprint('spread:', spread)",
        "%check hw.spread",
        "## 4. In words\n\nWhy do long rides cost less for each km? (2 points)\n\n*Write your answer here.*",
        "## The end\n\nHand in this notebook.",
    ]


def test_the_instructor_is_told_what_was_not_settled(made):
    _, run = made
    assert "cell 2, line 10, `leak_constant = 1.0`: used by a solution, and nothing says" in run.text
    assert "cell 27, line 5, `leak_answer`: taken for a model answer" in run.text and "# grade: given" in run.text
    assert "leak_tagged" not in run.text and "leak_mistake" not in run.text and "practice inputs" not in run.text


def filled(kit, *more, without="(?!)"):
    """The handout with its answers and some more cells. Those that match `without` are emptied."""
    answers = {"def squash": SQUASH, "def fare": FARE, "spread = ...": "spread = rides.std()"}
    cells = nbformat.read(kit / "hw.ipynb", 4).cells
    for cell in cells:
        answer = next((new for old, new in answers.items() if old in cell.source), cell.source)
        cell.source = "" if re.search(without, answer) else answer
    return ipynb([*cells, *map(code, more)])


def test_the_handout_grades_as_the_starter_and_its_own_cells_make_no_noise(made, here):
    kit, _ = made
    for spec in (kit, kit.parent / "course/hw.yaml"):
        untouched = here.grade(spec, kit, "--one-student").results
        assert [each["message"] for each in untouched] == [*[STARTER] * 3, "nothing is written after the question"]
    # Only a run of the whole top level finds `real`.
    indirect = ["import sys\nsetattr(sys.modules[__name__], 'real', squash)", FARE.replace("squash", "real")]
    for name, more in (("plain", []), ("whole", indirect)):
        here.write(f"class/{name}.ipynb", filled(kit, *more))
        here.write(f"class/{name}_bare.ipynb", filled(kit, *more, without="%check|set_up_grade_checks"))
    told = {}
    for each in here.grade(spec, "class").results:
        told.setdefault(each["student"], []).append((each["status"], each["message"], each["notes"]))
    assert told["plain"] == told["plain_bare"] and told["whole"] == told["whole_bare"]
    assert [each[0] for each in told["whole"]] == ["passed", "passed", "passed", "unmarked"]


SMALL = """\
id: hw
reference: hw.ipynb
generated: {count: 20}
parts:
  - {id: norm, function: norm, inputs: {x: {type: int}}, cases: [{name: one, args: {x: 1}}]}
  - {id: total, variable: total}
  - {id: why, written: Why is it never negative?, points: 1}
"""
NORM = "def norm(x):\n    '''Its size.'''\n    square = np.square(x)\n"


def test_markers_of_otter_and_nbgrader_are_honoured(here):
    cells = [
        raw("# ASSIGNMENT CONFIG\nname: leak_config"),
        code("# leak_otter\nimport otter\nimport numpy as np\nOFFSET = 0\nleak_seed = 1 # SEED"),
        raw("# BEGIN QUESTION\nname: leak_question"),
        code(NORM + "    ### BEGIN SOLUTION\n    return np.sqrt(square) + OFFSET # leak_a\n    ### END SOLUTION"),
        code("assert norm(3) == 3\n### BEGIN HIDDEN TESTS\nassert norm(-7), 'leak_b'\n### END HIDDEN TESTS"),
        raw("# BEGIN TESTS"),
        code("norm(5), 'leak_c'"),
        raw("# END TESTS"),
        raw("# END QUESTION"),
        code("leak_for_hook = np.random.rand()\n\ndef usable(x):\n    return x != leak_for_hook"),
        code("# HIDDEN\nnorm(6), 'leak_d'"),
        code("step = len('leak_e') # SOLUTION\nleak_f = 1 # SOLUTION NO PROMPT\ntotal = step + leak_f # SOLUTION"),
        code("assert total > 0\nassert total == 7"),
        code("ungraded = 'leak_g'", nbgrader={"solution": True}),
        code("print(1)\n# BEGIN SOLUTION\nprint('leak_unended')"),
        text(
            "Why is it never negative?\n\nThink of the root.\n=== BEGIN MARK SCHEME ===\nleak_h\n=== END MARK SCHEME ==="
        ),
        raw("# BEGIN SOLUTION"),
        text("leak_i"),
        raw("# END SOLUTION"),
    ]
    spec = write_course(here, cells, SMALL.replace("function: norm,", "function: norm, precondition: usable,"))
    run = here.run("kit", spec, "--out", "kit")
    assert run.status == 0 and re.findall(r"cell (\d+), line", run.text) == ["2", "10", "13", "13"], run.text
    assert sources(here.path / "kit/hw.ipynb")[1:] == [
        "import numpy as np\nOFFSET = 0",
        NORM + "    raise NotImplementedError",
        "%check hw.norm",
        "assert norm(3) == 3",
        "step = ...\ntotal = ...",
        "%check hw.total",
        "# Write your code here.",
        "print(1)\n# Write your code here.",
        "Why is it never negative?\n\nThink of the root.",
        "*Write your answer here.*",
    ]
    assert [each["message"] for each in here.grade(spec, "kit/hw.ipynb").results][:2] == [STARTER] * 2


def test_a_handout_that_would_give_something_away_is_refused(here):
    solution = "def norm(x):\n    doubled_square = 2 * x * x + 0 * x + 0 * x\n    return (doubled_square / 2) ** 0.5"
    base = [code(solution), code("total = 123456 / 7"), text("Why is it never negative?")]
    for cell, words in (
        (text("# Hint\n\n    doubled_square = 2*x*x + 0*x + 0*x"), "a line of `norm`"),
        (text("# Hint\n\nYou should get 17636.6."), "the value of `total`"),
        (code(solution.replace("norm", "copied"), tags=["given"]), "the code of `norm`"),
        (code("x = 1\n# END SOLUTION"), "cell 4, line 2: this ends a region"),
        (code("x = 1  # grade: privat"), "cell 4, line 1: write `# grade: given`"),
    ):
        run = here.run("kit", write_course(here, [*base, cell], SMALL), "--out", "kit")
        assert run.status == 2 and words in run.text and not (here.path / "kit").exists(), run.text
    reworded = [*base[:2], text("Could it be negative, or never?\n\nleak_answer")]
    assert "in other words" in here.run("kit", write_course(here, reworded, SMALL), "--out", "kit").text
    meant = text("# Hint\n\nYou should get 17636.6. <!-- grade: given -->")
    listed = [text("Questions: Why is it never negative?"), *base, text("leak_answer"), meant]
    assert here.run("kit", write_course(here, listed, SMALL), "--out", "kit").status == 0
    assert sources(here.path / "kit/hw.ipynb")[-2:] == [
        "Why is it never negative?\n\n*Write your answer here.*",
        "# Hint\n\nYou should get 17636.6.",
    ]


def test_prepared_data_goes_out_and_working_does_not(here):
    cells = [
        text("# Data"),
        code("import numpy as np\nall_rides = np.loadtxt('rides.csv')"),
        code("# the first two\ntrain = all_rides[:2] * 1\nLEAK = [i * i for i in range(3)]"),
        code("def draw(rides):\n    plt.plot(rides)\n\ndraw(train)"),
        code("# Do not edit\ndef one():\n    return 1"),
        text("## 1"),
        code("def norm(x):\n    'Gives the answer as a number.'\n    return abs(x) * one() + LEAK[0]"),
        code("leak_x = 918273645\nprint(norm(leak_x))"),
        text("Try it on each ride."),
        code("sizes = []\nfor leak in train:\n    sizes.append(norm(leak))\nplt.plot(sizes)"),
        text("## 2\n\nWhy is it never negative?"),
        code("leak_slow = [max(x, -x) for x in train]\nassert np.allclose(leak_slow, norm(train))"),
        code("total = int(sum(sizes)) + 10"),
        code("print(total, 'should be', 13)\nprint(total)"),
    ]
    spec = SMALL.replace("args: {x: 1}}]", "args: {x: 1}}, {name: big, hidden: true, args: {x: 918273645}}]")
    spec = spec.replace("{type: int}", "{type: int, max: 999999999}") + "files: [rides.csv]"
    run = here.run("kit", write_course(here, cells, spec), "--out", "kit")
    assert run.status == 0, run.text
    assert [cell for cell in sources(here.path / "kit/hw.ipynb")[2:] if not cell.startswith(("##", "%", "Try"))] == [
        "import numpy as np\nall_rides = np.loadtxt('rides.csv')",
        "# the first two\ntrain = all_rides[:2] * 1",
        "def draw(rides):\n    plt.plot(rides)\n\ndraw(train)",
        "# Do not edit\ndef one():\n    return 1",
        'def norm(x):\n    """Gives the answer as a number."""\n    raise NotImplementedError',
        "total = ...",
        "print(total)",
    ]


def test_a_class_and_a_program_have_their_starters_and_checks(here):
    counter = "class Full(Exception):\n    pass\n\nclass Tally:\n    'Counts.'\n    def __init__(self, n):\n        self.n = n\n"
    counter += "    def add(self, k):\n        'Adds.'\n        self.n += self._leak(k)\n        return self.n\n"
    counter += "    def _leak(self, k):\n        if k == 9:\n            raise Full\n        return k"
    marked = "class Box:\n    def __init__(self, n):\n        self.n = n\n    def get(self):\n        "
    here.write("course/twice.py", "print(2 * int(input()))")
    spec = """\
        reference: hw.ipynb
        generated: {count: 10}
        inputs: {n: {type: int}}
        parts:
          - id: tally
            class: Tally
            raises: [Full]
            methods: {add: {k: {type: int}}}
            cases:
              - {name: one, args: {n: 1}, calls: [[add, 2]]}
              - {name: two, hidden: true, args: {n: 1}, calls: [[add, 2], [add, 3], [add, 1]]}
          - {id: box, class: Box, methods: {get: {}}, cases: [{name: one, args: {n: 1}, calls: [[get]]}]}
          - {id: twice, program: twice.py, reference: twice.py, cases: [{name: one, args: {n: 1}}]}
        """
    cells = [code(counter), code(marked + "return self.n # SOLUTION")]
    run = here.run("kit", write_course(here, cells, spec), "--out", "kit")
    assert run.status == 0, run.text
    _, outline, check, box, _, program, other_check = sources(here.path / "kit/hw.ipynb")
    assert outline.startswith("class Full(Exception):\n    pass\n\n\nclass Tally:") and box == marked + "..."
    assert re.findall(r'def (\w+)|"""(.*)"""', outline) == [
        ("", "Counts."),
        ("__init__", ""),
        ("add", ""),
        ("", "Adds."),
    ]
    assert (check, other_check) == ("%check hw.tally", "%check hw.twice") and "`twice.py`" in program
    tally, box, twice = here.grade("kit", "kit", "--one-student").results
    assert (tally["message"], box["score"], twice["message"]) == (STARTER, 0, STARTER)


def zipped_solution():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("old/answer.py", "# " + RIGHT.replace("\n", "\n# "))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("files: [data.zip]", "`scale` would be in data.zip/old/answer.py"),
        ("statement: Try [31.4159, 27.1828] and 1.61803.", "the hidden case `secret` would be in"),
        ("mistakes: [{function: scale, hint: 'return [x*by for x in xs], sum(xs)*by'}]", "`scale` would be in checks/"),
        (f"starter: {json.dumps(RIGHT)}", "the starter is the solution itself"),
    ],
)
def test_any_kit_that_would_give_something_away_is_refused(here, more, words):
    here.write("course/data.zip", zipped_solution())
    spec = re.sub(r"starter: \|\n.*\n.*\n", "", TOY_SPEC).replace("count: 60", "count: 5") + more
    run = here.run("kit", here.problem(spec), "--out", "kit")
    assert run.status == 2 and words in run.text and not (here.path / "kit").exists(), run.text


def test_specs_that_share_a_notebook_do_not_leak_each_other(here):
    cells = [
        text("Write `norm`, then use `twice`."),
        code("def norm(x):\n    return abs(x)\n\ndef twice(x):\n    return 'leak'"),
    ]
    here.write("course/hw.ipynb", ipynb(cells))
    here.write("course/tools.py", "ONE = 1")
    for name in ("norm", "twice"):
        spec = f"reference: hw.ipynb\nfunction: {name}\ngiven: tools.py\ngenerated: {{count: 5}}\n"
        here.write(f"course/{name}.yaml", spec + "inputs: {x: {type: int}}\ncases: [{name: one, args: {x: 1}}]")
    assert here.run("kit", "course", "--out", "kit").status == 0
    given, _, *rest = sources(here.path / "kit/problem_norm.ipynb")[1:]
    assert [given, *rest] == ["from tools import *", "def norm(x):\n    raise NotImplementedError", "%check norm"]


def test_an_assignment_in_a_script_has_one_starter_and_one_statement(here):
    here.write("course/hw.py", "def norm(x):\n    return abs(x)\n\ntotal = 7\n")
    here.write("course/twice.py", "print(2 * int(input()))")
    program = "  - {id: twice, program: twice.py, reference: twice.py, inputs: {x: {type: int}}, cases: [{name: one, args: {x: 1}}]}"
    spec = here.write("course/hw.yaml", SMALL.replace(".ipynb", ".py") + program)
    assert here.run("kit", spec, "--out", "kit").status == 0
    names = {path.name for path in (here.path / "kit").iterdir() if not path.name.startswith(".")}
    assert names == {"README.md", "check.py", "checks", "hw.md", "hw.py", "twice.py"}
    headings = re.findall(r"(?m)^## (hw\.\w+)", (here.path / "kit/hw.md").read_text())
    assert headings == ["hw.norm", "hw.total", "hw.why", "hw.twice"]
    statement = (here.path / "kit/hw.md").read_text()
    assert statement.count("# Limits") == statement.count("Memory:") == 1 and " 0 calls" not in statement
    assert "s in all. Sleeping counts. (For `hw.total`.)" in statement
    messages = [each["message"] for each in here.grade("kit", "kit", "--one-student").results]
    assert messages == [STARTER, STARTER, "nothing is written after the question", STARTER]
