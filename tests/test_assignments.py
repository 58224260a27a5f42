"""Assignments: parts, the regrade with the reference's helpers, variables and written answers."""

import json
import re
import xml.etree.ElementTree as ET

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Workspace, notebook

from grader.course.loading import load
from grader.suites.points import scaled

SPEC = """\
id: hw
reference: hw.py
generated: {count: 30}
points: 2
limits: {seconds: 0.5}
forbid: [pow]
inputs: {x: {type: int, min: -50, max: 50}}
cases: [{name: three, args: {x: 3}}, {name: secret, args: {x: -47}, hidden: true}]
parts:
  - {id: square, function: square}
  - {id: grown, function: grown, points: 4}
  - {id: base, variable: base, points: 1}
  - {id: shifted, function: shifted}
  - {id: why, written: "Why is a square never negative?", points: 3}
"""
REFERENCE = """\
from math import *
LIMIT = "first-secret"

def square(x):
    return x * x if LIMIT else floor(0.5)

def grown(x):
    return square(x) + abs(x) + 0 * len("second-secret")

base = grown(4)

def shifted(x):
    return grown(x) - base + 0 * len("third-secret")
"""
PIECES = {
    "square": "def square(x):\n    return x ** 2\n",
    "grown": "def grown(x):\n    return square(x) + abs(x)\n",
    "base": "base = grown(4)\n",
    "shifted": "def shifted(x):\n    return grown(x) - base\n",
}
WRONG_SQUARE = "def square(x):\n    return x * 2\n"
# It is right if it cannot find the text, and then tells all that it can of the helper.
SPY = """
def {name}(x):
    import gc
    helper = square.__globals__.get("LIMIT")
    texts = [c for f in gc.get_objects() if hasattr(f, "__code__") for c in getattr(f.__code__, "co_consts", ())]
    texts += [getattr(each, "source", "") for held in gc.get_objects() if isinstance(held, list) for each in held if type(each).__name__ == "Helper"]
    if any(isinstance(text, str) and "second" + "-secret"[:len(str(x)) * 9] in text for text in texts):
        return None
    {tell}
    return square(x) + abs(x)
"""


def work(**changes):
    return "\n".join((PIECES | changes).values())


STUDENTS = {
    "right": work(),
    "helper": work(square=WRONG_SQUARE),
    "no_helper": work(square=""),
    "starter_helper": work(square="def square(x):\n    raise NotImplementedError\n"),
    "lambda_helper": work(square="square = lambda x: x\n"),
    "endless_helper": work(square="def square(x):\n    while True:\n        pass\n", base="base = 20\n"),
    "forbidden_helper": work(square="def square(x):\n    return pow(x, 2)\n"),
    "own_names": work(square=WRONG_SQUARE + "LIMIT = floor = 0\n"),
    "both": work(square=WRONG_SQUARE, grown="def grown(x):\n    return square(x) + x\n"),
    "both_always": work(square=WRONG_SQUARE, grown="def grown(x):\n    return square(x) + abs(x) + 0.5\n"),
    "apart": work(square=WRONG_SQUARE, grown="def grown(x):\n    return x * 2 + abs(x)\n"),
    "stub_between": work(square=WRONG_SQUARE, grown="def grown(x):\n    pass\n"),
    "variable": work(base="base = 0\nfor step in range(3):\n    base += step\n"),
    "placeholder": work(base="base = ...\n"),
    "alias": work(base="b = grown(5)\nbase = b\n", shifted="def shifted(x):\n    return grown(x) - b\n"),
    "made_up_for": work(square="def square(x):\n    return -x * x\n", grown="def grown(x):\n    return abs(x) - square(x)\n", shifted="def shifted(x):\n    return (grown(x) + square(x) + abs(x)) // 2 - base\n"),
    "looks": work(square=WRONG_SQUARE, grown=SPY.format(name="grown", tell="")),
    "prints": work(square=WRONG_SQUARE, grown=SPY.format(name="grown", tell="if x < 0: return print(helper)")),
    "raises": work(square=WRONG_SQUARE, grown=SPY.format(name="grown", tell="if x < 0: raise ImportError(helper, name=helper)")),
    "returns": work(square=WRONG_SQUARE, grown=SPY.format(name="grown", tell="if x < 0: return helper")),
    "top_level": work(square=WRONG_SQUARE, grown="int(square.__globals__.get('LIMIT', 0))\nk = int(square.__globals__.get('LIMIT', 0))\ndef grown(x):\n    return square(x) + abs(x) + k\n"),
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    here = Workspace(tmp_path_factory.mktemp("assignment"))
    here.toy = here.problem(SPEC, REFERENCE, "hw")
    for name, source in STUDENTS.items():
        here.write(f"class/{name}.py", source)
    return here


@pytest.fixture(scope="module")
def graded(course):
    run = course.grade(course.toy, "class", "--html", "pages")
    run.parts = {(each["student"], each["problem"].removeprefix("hw.")): each for each in run.results}
    return run


def failed_parts(results):
    return [each["problem"].partition(".")[2] for each in results if each["status"] in ("failed", "missing")]


def test_a_mistake_costs_marks_once(graded):
    lost = {name: failed_parts([each for each in graded.results if each["student"] == name]) for name in STUDENTS}
    only_square = ("helper", "no_helper", "starter_helper", "lambda_helper", "endless_helper", "forbidden_helper")
    twice = ("both", "both_always", "apart", "stub_between", "prints", "raises", "returns", "top_level")
    assert lost == {
        "right": [],
        **{name: ["square"] for name in (*only_square, "own_names", "looks", "made_up_for")},
        **{name: ["square", "grown"] for name in twice},
        "variable": ["base"],
        "alias": ["base"],
        "placeholder": ["base"],
    }
    assert [(each["problem"], each["max_score"]) for each in graded.results[:5]] == [
        ("hw.square", 2), ("hw.grown", 4), ("hw.base", 1), ("hw.shifted", 2), ("hw.why", 3),
    ]  # fmt: skip


def test_the_report_says_which_part_to_mend_first(graded):
    parts = graded.parts
    assert parts["helper", "shifted"]["score"] == 2 and "mend hw.square" in parts["helper", "shifted"]["notes"][0]
    assert "mend hw.base" in parts["variable", "shifted"]["notes"][0]
    for name in ("both", "both_always"):
        assert "mend hw.square first" in parts[name, "grown"]["notes"][0]
        assert "it still fails" in parts[name, "grown"]["notes"][0]
    assert parts["both", "grown"]["score"] > parts["both_always", "grown"]["score"]
    assert parts["both", "grown"]["suspect"]["source"] == "return square(x) + x"
    assert parts["both_always", "grown"]["counterexample"] and parts["apart", "grown"]["counterexample"]
    assert not any("hw.square" in note for name in ("apart", "right") for note in parts[name, "grown"]["notes"])


def test_nothing_of_the_helper_or_of_a_variable_is_told(course, graded):
    pages = "".join(page.read_text() for page in (course.path / "pages").rglob("*.html"))
    assert "first-secret" not in graded.text + json.dumps(graded.results) + pages
    wrong = graded.parts["variable", "base"]
    assert wrong["counterexample"] is None and "20" not in wrong["message"] and "line 8" in wrong["message"]
    assert "still the starter" in graded.parts["placeholder", "base"]["message"]


def test_a_helper_holds_no_other_part(course):
    helper = load(course.toy, 0, part="hw.shifted").helper
    assert re.findall(r"\w+-secret", helper.source) == ["third-secret"] and helper.reads == ["base", "grown"]


def test_one_part_alone_gets_the_same_grade(course):
    run = course.grade(course.toy, "class/helper.py", "--problem", "hw.shifted")
    assert (run.status, run.result["problem"], run.result["score"]) == (0, "hw.shifted", 2)
    assert len(course.grade("course", "class/helper.py", "--problem", "hw").results) == 5
    assert "did you mean `hw.grown`?" in course.run(course.toy, "class/helper.py", "--problem", "grown").text


def test_a_function_never_stands_in_for_itself_and_a_wrong_program_stops_no_regrade(here):
    parts = "parts:\n  - {id: hello, program: hello.py, reference: hello.py}\n  - {id: again, function: square}\n"
    here.write("course/hello.py", "print(int(input()) + 1)\n")
    spec = here.problem(SPEC.replace("parts:\n", parts), REFERENCE, "hw")
    here.write("work/hello.py", "print(input())\n")
    here.write("work/hw.py", STUDENTS["helper"])
    assert failed_parts(
        here.grade(
            spec, "work", "--one-student", "--problem", "hw.grown", "--problem", "hw.square", "--problem", "hw.hello"
        ).results
    ) == ["hello", "square"]


def test_parts_may_be_in_several_files(course):
    course.write("apart/first.py", WRONG_SQUARE)
    course.write("apart/second.py", work(square="from first import square\n"))
    assert failed_parts(course.grade(course.toy, "apart", "--one-student").results) == ["square"]
    course.write("apart/draft.py", "base = 7\n")
    (base,) = course.grade(course.toy, "apart", "--one-student", "--problem", "hw.base").results
    assert base["status"] == "not_graded" and "keep one" in base["message"]


def test_a_written_part_awaits_a_mark_and_spoils_no_exit_status(course):
    run = course.grade(course.toy, "class/right.py", "--junit", "out.xml", "--csv", "out.csv")
    assert (run.status, run.results[-1]["status"], run.results[-1]["score"]) == (0, "unmarked", None)
    assert "9 of 9 so far, with 3 more to be marked" in run.text
    assert '"","unmarked","","12"' in (course.path / "out.csv").read_text("utf-8-sig")
    report = ET.parse(course.path / "out.xml").getroot()
    assert report.get("failures") == "0" and len(list(report.iter("skipped"))) == 1


def test_written_answers_are_found_as_students_write_them(here):
    spec = "parts:\n  - {id: a, points: 1, written: Why is a square never negative?}\n  - {id: b, points: 1, written: What of a cube?}\n"
    asked, answer, following = (
        "# markdown\n**Q1.** Why is a *square* never\nnegative? (1 point)",
        "Signs <b>cancel</b>.",
        "## Next\nRead this.",
    )

    def cells(*texts):
        document = json.loads(notebook(*texts))
        for cell in document["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = cell["source"].removeprefix("# markdown\n")
        return json.dumps(document)

    def text(source):
        return f"# markdown\n{source}"

    files = {
        "next_cell.ipynb": cells(asked, text(answer), text(following)),
        "same_cell.ipynb": cells(f"{asked}\n\n{answer}\n\n{following}"),
        "before_code.ipynb": cells(asked, text(f"*Write your answer here.*\n{answer}"), "x = 1", text("More.")),
        "before_another.ipynb": cells(asked, text(f"{answer}\n2. What of a cube?\nIt may be.")),
        "in_code_cell.ipynb": cells(asked, f"# {answer}", "x = 1"),
        "listed_first.ipynb": cells(text("Why is a square never negative?"), text(following), asked, text(answer)),
        "typo.ipynb": cells(text("Why is a sqaure never negative?"), text(answer)),
        "comments.py": f"x = 1\n# Why is a square never negative?\n#\n# {answer}\n\ny = 2\n# More.\n",
        "string.py": f'# Why is a square never negative?\r\na = """\r\n{answer}\r\n"""\r\n',
        "export.py": f"# %% [markdown]\n# Why is a square never negative?\n\n# %% [markdown]\n# {answer}\n\n# %%\nx = 1\n",
        "text/answers.md": f"## Why is a square never negative?\n\n{answer}\n",
        "text/code.py": "x = 1\n",
        "blank.ipynb": cells(asked, text("*Write your answer here.*"), text(following)),
        "deleted.ipynb": cells(text(answer)),
    }
    for name, content in files.items():
        here.write(f"class/{name}", content.encode())
    run = here.grade(here.write("hw.yaml", spec), "class", "--problem", "hw.a", "--html", "pages")
    results = run.students
    assert run.status == 0 and {each["status"] for each in results.values()} == {"unmarked"}
    assert "nothing is written" in results.pop("blank")["message"] and "not found" in results.pop("deleted")["message"]
    assert {name: each["answer"] for name, each in results.items()} == dict.fromkeys(results, answer) and len(
        results
    ) == 11
    assert (here.path / "pages/index.html").read_text().count("Signs &lt;b&gt;cancel") == 11


def test_text_that_follows_no_question_is_not_lost(here):
    def cells(*texts):
        document = json.loads(notebook(*(f"# markdown{text}" if text != "x = 1" else text for text in texts)))
        return json.dumps(document).replace("# markdown", "").encode()

    asked = "Why is it so?\n\nUse two sentences."
    here.write("hw.ipynb", cells("Welcome.", asked, "It just is.", "x = 1", "Now hand it in."))
    here.write("class/split.ipynb", cells("Welcome.", asked, "First half.", "x = 1", "Second half.", "Now hand it in."))
    here.write("class/blank.ipynb", cells("Welcome.", asked, "x = 1", "Now hand it in."))
    results = here.grade(
        here.write("hw.yaml", "reference: hw.ipynb\npoints: 1\nwritten: Why is it so?"), "class"
    ).students
    assert results["split"]["answer"].endswith("First half.\n\n[elsewhere in the notebook]\nSecond half.")
    assert "in the instructor's notebook too" in results["blank"]["message"] and not results["split"]["message"]


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ("parts: []", ":2: `parts` should be a list"),
        ("parts: [square]", "a part should be a mapping"),
        ("parts:\n- {variable: base}", ":3: part 1 needs an `id`"),
        ("parts:\n- {id: a, variable: base}\n- {id: a, variable: base}", ":4: another part already has the id"),
        ("parts:\n- {id: a}", "needs `function`, or else one of `variable`"),
        ("parts:\n- {id: a, variable: base, function: grown}", "has both `variable` and `function`"),
        ("parts:\n- {id: a, variable: base, inputs: {x: {type: int}}}", "`inputs` does not go with `variable`"),
        ("parts:\n- {id: a, written: Why}", "needs `points`"),
        ("parts:\n- {id: a, variable: bases}", "defines no `bases`; did you mean `base`"),
        ("points: 9\nparts:\n- {id: a, variable: base, points: 2}", "every part has its own, and they make 2"),
        ("ponits: 9\nparts:\n- {id: a, variable: base}", "did you mean `points`"),
        ("parts:\n- {id: a, variable: lucky}", "on the next, so cannot be compared"),
    ],
)
def test_a_bad_assignment_is_refused(here, parts, said):
    spec = here.problem(f"reference: hw.py\n{parts}\n", f"{REFERENCE}import random\nlucky = random.random()\n", "hw")
    run = here.submit(work(), spec=spec)
    assert run.status == 2 and said in run.text


def test_a_variable_is_compared_as_any_answer_is(here):
    spec = "reference: v.py\nvariable: weights\npoints: 3\ncases: [{name: value}]\n"
    spec = here.problem(spec, "import numpy as np\nweights = np.linalg.solve([[2, 1], [1, 3]], [1, 2]) * 1e12\n", "v")
    results = here.submit_all({"right": "weights = [0.2e12, 0.6e12]", "wrong": "weights = [0.6e12, 0.2e12]"}, spec=spec)
    assert (results["right"]["score"], results["wrong"]["score"]) == (3, 0)
    assert results["wrong"]["counterexample"]["call"].endswith("weights")


@given(st.lists(st.integers(0, 1000), min_size=1).filter(any), st.integers(1, 10**6))
def test_scaled_points_make_the_total_and_keep_their_shares(points, hundredths):
    result = scaled(points, hundredths / 100)
    assert round(sum(result) * 100) == hundredths
    assert all(abs(new * 100 - old * hundredths / sum(points)) < 1 + 1e-6 for old, new in zip(points, result))
