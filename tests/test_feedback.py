"""What a student and staff are told of a wrong answer: the input, the words, the hints, the line and the groups."""

import json

import msgspec
import pytest
from support import notebook

from grader.kits.gradescope import as_gradescope
from grader.records.failure import Excerpt, Location
from grader.records.result import CaseResult, Result
from grader.reports import github, html, junit, terminal
from grader.reports.change import change_sentence
from grader.reports.groups import groups_of

INTS = "xs: {type: list, of: {type: int}}"


def graded(here, inputs, example, right, wrong, *options, more=""):
    """Each body as one student's, for a function `f` of the inputs."""
    head = f"def f({', '.join(example)}):\n    "
    spec = f"reference: f.py\nfunction: f\ninputs: {{{inputs}}}\ncases: [{{name: a, args: {json.dumps(example)}}}]\n"
    path = here.problem(spec + more, head + right, name="f")
    return here.submit_all({name: head + body for name, body in wrong.items()}, *options, spec=path)


def failed(**fields):
    usual = {
        "problem": "p",
        "title": "P",
        "student": "al",
        "submission": "work/a.py",
        "status": "failed",
        "score": 0,
        "max_score": 1,
    }
    usual |= {"public_only": False, "confined": True, "seed": 0, "version": "", "suite_hash": ""}
    return Result(**usual | {"cases": [CaseResult("a", "public", 0, 1, 0, 1, "wrong")]} | fields)


def line(number, file="a.py", cell=None):
    return Location(file, number, cell, "return a <b")


def test_groups_go_by_the_answers(here):
    wrong = {
        "keys": "return dict.fromkeys(xs)",
        "forty": "return [len(xs)] * 40",
        "text": "return str(xs)",
        "same": "return xs",
        "copy": "return [x + 0.0 for x in xs]",
        "low": "return list(dict.fromkeys(xs))[:2]",
        "lower": "return list(dict.fromkeys(xs))[:1]",
    }
    results = graded(here, INTS, {"xs": [8, 4, 8]}, "return list(dict.fromkeys(xs))", wrong, "--html", "pages")
    assert results["same"]["behaviour"] == results["copy"]["behaviour"]
    assert len({result["behaviour"] for result in results.values()}) == len(wrong) - 1
    assert "    return str(xs)" in (here.path / "pages/index.html").read_text()


def test_an_excerpt_is_bounded_and_found_in_a_notebook(here):
    source = "def scale(xs, by):\n" + f"    by += 0  # {'long ' * 99}\n" * 99 + "    return xs, by"
    excerpt = here.submit(notebook("x = 1", "y = 2\n" + source), name="a.ipynb").result["excerpt"]
    assert (excerpt["cell"], excerpt["first_line"], len(excerpt["lines"])) == (2, 2, 40)
    assert max(map(len, excerpt["lines"])) <= 160


def test_groups_join_by_the_change():
    keys = [("x", ""), ("y", "1"), ("z", "2"), ("x", "1"), ("w", ""), ("v", "2"), ("v", "2")]
    results = [failed(student=str(n), behaviour=b, change_key=key) for n, (b, key) in enumerate(keys)]
    results.append(failed(student="7", problem="q", behaviour="x", change_key="1"))
    assert ["".join(each.student for each in group) for group in groups_of(results)] == ["013", "256", "4", "7"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([line(7)], "One change on line 7"),
        ([line(7, "a.ipynb", 3)], "One change in cell 3, line 7"),
        ([line(7, "util.py")], "One change in util.py, line 7"),
        ([line(7), line(3)], "Two changes, on lines 3 and 7,"),
        ([line(3), line(7, "util.py")], "Two changes, in a.py, line 3 and in util.py, line 7,"),
    ],
)
def test_the_place_of_a_change(lines, words):
    assert change_sentence(failed(changed_lines=lines)) == f"{words} would make every test pass"
    hidden = [CaseResult("b", "hidden", 1, 1, 1, 1, "")]
    assert change_sentence(failed(changed_lines=lines, cases=hidden)).endswith("every visible test pass")


def test_every_report_shows_the_changed_line(tmp_path, capsys):
    (tmp_path / "a.py").touch()
    excerpt = Excerpt("a.py", None, 6, ["def f(a, b):", "    return a <b"])
    result = failed(changed_lines=[line(7)], suspect=line(7), location=line(6), excerpt=excerpt)
    result = msgspec.structs.replace(result, submission=str(tmp_path / "a.py"))
    terminal.show([result], [])
    html._write_pages([result], None, tmp_path)
    plain = [capsys.readouterr().out, github.summary([result]), as_gradescope([result])["output"]]
    marked_up = [junit._as_junit([result]).decode(), (tmp_path / "students/al.html").read_text()]
    assert all(text.count("One change on line 7 would make every test pass") == 1 for text in plain + marked_up)
    assert all("7 | return a <b" in text for text in plain)
    assert all("7 | return a &lt;b" in text for text in marked_up)
    assert '<mark class="failed">    return a &lt;b</mark>' in (tmp_path / "index.html").read_text()
    assert ",line=7," in github._annotation(result)


def test_lists_are_described_plainly_and_dicts_key_by_key(here):
    inputs, right = "xs: {type: list, of: {type: int}, length: {min: 1, max: 9}}", "return {'n': len(xs), 'all': xs}"
    wrong = {
        "renamed": "return {'size': len(xs), 'all': xs}",
        "longer": "return {'n': len(xs), 'all': xs + xs}",
        "wrapped": "return {'n': [len(xs)], 'all': xs}",
    }
    results = graded(here, inputs, {"xs": [1]}, right, wrong)
    examples = {name: result["counterexample"] for name, result in results.items()}
    assert {name: example["reason"] for name, example in examples.items()} == {
        "renamed": "returns a dict that lacks the key 'n', and has the extra key 'size'",
        "longer": "`result['all']` has 2 items, where 1 is expected",
        "wrapped": "`result['n']` is a list of 1 item, where a number is expected",
    }
    assert [(row["name"], row["expected"][0][0], row["got"][0][0]) for row in examples["renamed"]["rows"]] == [
        ("result['n']", "1", "(no such key)"),
        ("result['all']", "[0]", "[0]"),
        ("result['size']", "(no such key)", "1"),
    ]


def hints_of(results):
    return {name: " ".join(result["hints"]) for name, result in results.items()}


def test_hints_for_lists(here):
    cases = {
        "last": ("return xs[:-1]", "lacks its last item"),
        "extra": ("return xs + [0]", "one extra item at the end"),
        "sorted": ("return sorted(xs)", "the right items in another order"),
        "distinct": ("return list(dict.fromkeys(xs))", "only when `xs` has a repeated value"),
        "positive": ("return [x for x in xs if x >= 0]", "lacks one or more items, and the rest are right"),
        "lazy": ("return (x for x in xs)", "Put them in a list"),
        "crashes_too": ("xs[0]\n    return xs[1:]", "where your function returns and your result is wrong, it lacks"),
    }
    wrong = {name: body for name, (body, _) in cases.items()}
    wrong |= {"object": "return iter(xs)", "mostly_crashes": "return xs[1:] if len(xs) < 3 else max()"}
    said = hints_of(graded(here, INTS, {"xs": [3, 1, 3]}, "return xs", wrong))
    assert {name: said[name] for name, (_, words) in cases.items() if words not in said[name]} == {}
    assert said["object"] == "" and "lacks" not in said["mostly_crashes"]
    assert not any(") > 1:" in words for words in said.values())


def test_hints_for_numbers_and_text(here):
    right = "return 'pass' if score >= 60 else 'fail'"
    wrong = {"strict": right.replace(">=", ">"), "top": right.replace("score >= 60", "60 <= score < 100")}
    said = hints_of(graded(here, "score: {type: int, min: 0, max: 100}", {"score": 5}, right, wrong))
    assert "only when `score` is exactly 60;" in said["strict"] and "exactly" not in said["top"]
    wrong = {"space": "return s + ' '", "first": "return s[1:]"}
    said = hints_of(graded(here, "s: {type: str}", {"s": "ab"}, "return s", wrong))
    assert "only in spaces" in said["space"] and "lacks its first character" in said["first"]


def shown(results):
    return {name: list(result["counterexample"]["arguments"].values()) for name, result in results.items()}


def test_the_failing_list_is_the_simplest_that_shows_the_main_mistake(here):
    wrong = {
        "crashes_when_empty": "xs[0]\n    return sum(xs) - 1",
        "only_when_empty": "return sum(xs) if xs else None",
        "repeats": "return sum(set(xs))",
        "negative": "return sum(map(abs, xs))",
        "long": "return sum(xs[:5])",
        "large": "return sum(x for x in xs if x < 37)",
        "mostly_crashes": "return sum(xs) + (xs == [0]) if len(xs) < 4 else max()",
        "endless": "while xs: pass\n    return 0",
    }
    results = graded(here, INTS, {"xs": [8, 4, 8, 6, 7]}, "return sum(xs)", wrong, more="limits: {seconds: 0.5}")
    assert shown(results) == {
        "crashes_when_empty": [[0]],
        "only_when_empty": [[]],
        "repeats": [[1, 1]],
        "negative": [[-1]],
        "long": [[0, 0, 0, 0, 0, 1]],
        "large": [[37]],
        "mostly_crashes": [[0, 0, 0, 0]],
        "endless": [[0]],
    }
    assert "were not run" in results["endless"]["cases"][-1]["reason"]
    assert results["mostly_crashes"]["cases"][0]["summary"] == "raises TypeError"


def test_the_failing_number_and_text_are_the_simplest(here):
    inputs = "n: {type: int, min: 1, max: 500}, s: {type: str, length: {min: 1, max: 20}}"
    wrong = {"square": "return n * n, s", "cap": "return min(n, 76), s", "cut": "return n, s[:6]"}
    results = graded(here, inputs, {"n": 20, "s": "xyz"}, "return n, s", wrong)
    assert shown(results) == {"square": [2, "a"], "cap": [77, "a"], "cut": [1, "aaaaaaa"]}


def test_a_time_out_gives_the_size(here):
    inputs = "xs: {type: list, of: {type: int}, length: {min: 0, max: 3000}}"
    wrong = {"slow": "while len(xs) > 2000: pass\n    return len(xs)"}
    more = "limits: {seconds: 0.3}\ngenerated: {count: 30}"
    example = graded(here, inputs, {"xs": [1]}, "return len(xs)", wrong, more=more)["slow"]["counterexample"]
    size = f"{len(example['arguments']['xs']):,} items"
    assert f"...]  # {size}" in example["call"] and f"when `xs` has {size}" in example["reason"]
