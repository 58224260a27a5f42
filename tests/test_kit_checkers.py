"""A checker in a kit."""

import pytest
from support import statuses

SPEC = """\
reference: f.py
function: pick
given: tools.py
files: [slack.txt]
inputs:
  xs: {type: list, of: {type: int, min: 0, max: 9}, length: {min: 1, max: 8}}
  sign: {type: choice, options: [1, -1], optional: true}
checker: is_best
generated: {count: 40}
cases: [{name: tie, args: {xs: [3, 1, 3]}}]
"""
SOLUTION = """\
def scored(xs, sign):
    return [x * sign for x in xs]

def pick(xs, sign=-1):
    scores = scored(xs, sign)
    return scores.index(max(scores))
"""
CHECKER = """
SLACK = int(open("slack.txt").read())

def is_best(got, expected, xs, sign):
    print("judging")
    assert got >= 0
    return gap(xs[got] * sign, xs[expected] * sign) <= SLACK
"""
STUDENTS = {
    "last": "def pick(xs, sign=-1):\n    return max(range(len(xs)), key=lambda i: (xs[i] * sign, i))",
    "first": "def pick(xs, sign=-1):\n    return 0",
    "negative": "def pick(xs, sign=-1):\n    return max(range(len(xs)), key=lambda i: xs[i] * sign) - len(xs)",
    "text": "def pick(xs, sign=-1):\n    return 'no'",
}


def problem(here, checker=CHECKER, spec=SPEC):
    here.write("course/slack.txt", "0")
    here.write("course/private.txt", "0")
    here.write("course/tools.py", "def gap(a, b):\n    return abs(a - b)\n")
    return here.problem(spec, SOLUTION + checker, "f")


def test_a_kit_judges_as_the_instructor_does(here):
    spec = problem(here)
    assert "Students can read the checker of f" in here.run("kit", spec, "--out", "kit").text
    own = here.submit_all(STUDENTS, spec=spec)
    (here.path / "course").rename(here.path / "gone")
    in_kit = here.submit_all(STUDENTS, spec="kit")
    assert statuses(in_kit) == statuses(own) == dict.fromkeys(STUDENTS, "failed") | {"last": "passed"}
    assert in_kit["first"]["counterexample"]["failure"] == "refused_by_checker"
    held = b"".join(path.read_bytes() for path in (here.path / "kit").rglob("*.*") if path.is_file())
    assert b"def is_best" in held and b"scored" not in held and b"scores.index" not in held


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return got == pick(xs, sign)", "f.yaml:8: the checker uses `scored`, which is part of the solution"),
        ("return [x * sign for x in xs][got] == xs[expected] * sign", "repeats the code of `scored`"),
        ("return got == expected + int(open('private.txt').read())", "the kit's checker raised FileNotFoundError"),
        ("return got == globals()['pi' + 'ck'](xs, sign)", "and the students' copy of it does not"),
    ],
)
def test_a_checker_that_needs_a_secret_is_refused(here, body, words):
    spec = problem(here, f"\ndef is_best(got, expected, xs, sign):\n    {body}\n")
    run = here.run("kit", spec, "--out", "kit")
    assert run.status == 2 and words in run.text and not (here.path / "kit").exists(), run.text


def test_a_checker_may_not_use_another_part(here):
    spec = """
        reference: f.py
        parts:
          - {id: size, variable: size}
          - {id: pick, function: first, checker: fits, inputs: {n: {type: int}}, cases: [{name: a, args: {n: 1}}]}
    """
    reference = "size = 42\ndef first(n):\n    return n + 1\ndef fits(got, expected, n):\n    return n < got < n + size"
    run = here.run("kit", here.problem(spec, reference, "f"), "--out", "kit")
    assert run.status == 2 and "the checker uses `size`, which is part of the solution" in run.text, run.text


@pytest.mark.parametrize(("trouble", "words"), [("raise OSError", "raised OSError"), ("while True: pass", "hangs")])
def test_a_kit_whose_checker_breaks_gives_no_grade(here, trouble, words):
    spec = problem(here, CHECKER.replace('print("judging")', f"if got == 'no':\n        {trouble}"))
    assert here.run("kit", spec, "--out", "kit").status == 0
    run = here.submit(STUDENTS["text"], spec="kit")
    assert run.status == 2 and f"the kit's checker {words}" in run.text, run.text
