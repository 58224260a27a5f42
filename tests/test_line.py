"""The line at which a small edit makes every visible test pass."""

import ast
import csv
import json
import os
import sys

import msgspec
import pytest
from support import CORPUS, GRADE, notebook
from test_sandbox import grade_command

from grader.kits.gradescope import as_gradescope
from grader.records.edits import Edit, EditKind
from grader.records.result import Result
from grader.source.edits.catalogue import Catalogue
from grader.source.needs.steps import steps_of

SPEC = """\
reference: f.py
function: f
inputs: {xs: {type: list, of: {type: int, min: -9, max: 9}}, least: {type: int, min: -5, max: 5}}
limits: {seconds: 0.5}
generated: {count: 60}
cases:
  - {name: example, args: {xs: [1, 2, 3], least: 2}}
  - {name: secret, hidden: true, args: {xs: [7, 7, 7, 7, -7, 7, 7], least: 5}}
"""
REFERENCE = "def f(xs, least):\n    return 4177 + sum(x * x for x in xs if x >= least)\n"
RIGHT = """\
def f(xs, least):
    total = 4177
    for x in xs:
        if x >= least:
            total += x * x
    return total
"""


def wrong(*changes):
    source = RIGHT
    for before, after in changes:
        assert before in source
        source = source.replace(before, after)
    return source


SLIPS = {
    "comparison": (wrong((">=", ">")), [4]),
    "return_too_deep": (wrong(("    return", "        return")), [6]),
    "prints": (wrong(("return total", "print(total)")), [6]),
    "no_return": (wrong(("    return total\n", "")), [3]),
    "wrong_variable": (wrong(("x * x", "x * least")), [5]),
    "missing_step": (wrong(("x * x", "x")), [5]),
    "assigns": (wrong(("+=", "=")), [5]),
    "starts_inside": (wrong(("    total = 4177\n    for x in xs:\n", "    for x in xs:\n        total = 4177\n")), [3]),
    "short_cut": (wrong(("    for", "    if len(xs) == 2:\n        return total\n    for")), [3]),
    "raises": (wrong(("in xs", "in range(xs)")), [3]),
    "endless": (wrong(("    for x in xs:\n", "    while xs:\n        x = xs[-1]\n        xs = xs[:]\n")), [5]),
    "constant_at_the_top": ("START = 4176\n" + wrong(("= 4177", "= START")), [1]),
    "two_slips": (wrong((">=", ">"), ("return total", "print(total)")), [4, 6]),
    "borrowed_constant": (wrong(("4177", "3000")), [2]),
    "hopeless": ("def f(xs, least):\n    return str(xs).upper()", []),
}


def lines(result):
    return sorted(place["line"] for place in result["changed_lines"])


@pytest.fixture
def spec(here):
    return here.problem(SPEC, REFERENCE, "f")


def test_the_line_of_each_kind_of_slip_is_found(here, spec):
    results = here.submit_all({name: source for name, (source, _) in SLIPS.items()}, spec=spec)
    assert {name: lines(result) for name, result in results.items()} == {name: at for name, (_, at) in SLIPS.items()}
    assert all(result["suspect"] in (result["changed_lines"] or [None]) for result in results.values())
    assert "4177" not in json.dumps(
        {**results["borrowed_constant"], "counterexample": None, "hints": None, "behaviour": None}
    )


def test_a_notebook_is_told_its_cell_and_the_same_change_has_the_same_key(here, spec):
    source = SLIPS["comparison"][0]
    renamed = notebook("x = 1", source.replace("least", "m").replace("total", "t"))
    results = here.submit_all({"ann": source, "bob": renamed, "cy": SLIPS["assigns"][0]}, spec=spec)
    assert (results["bob"]["suspect"]["cell"], results["bob"]["suspect"]["line"]) == (2, 4)
    assert results["ann"]["change_key"] == results["bob"]["change_key"] != results["cy"]["change_key"]


def test_a_line_that_raises_is_suspected_when_no_edit_is_found(here, spec):
    result = here.submit("def f(xs, least):\n    text = 'a'\n    return text.absent", spec=spec).result
    assert (result["suspect"]["line"], result["changed_lines"]) == (3, [])


def test_a_kit_finds_the_edits_that_need_no_reference(here, spec):
    here.run("kit", spec, "--out", "kit")
    results = here.submit_all({name: SLIPS[name][0] for name in ("comparison", "borrowed_constant")}, spec="kit")
    assert [lines(result) for result in results.values()] == [[], [4]]


def test_no_hints_means_no_line(here):
    spec = here.problem(SPEC + "hints: false\n", REFERENCE, "f")
    results = here.submit_all({name: SLIPS[name][0] for name in ("comparison", "raises")}, spec=spec)
    assert [(result["suspect"], result["changed_lines"]) for result in results.values()] == [(None, [])] * 2


def test_an_edit_may_not_use_a_forbidden_name(here):
    reference, source = "def f(xs, least):\n    return sorted(xs)", "def f(xs, least):\n    return xs"
    assert lines(here.submit(source, spec=here.problem(SPEC, reference, "f")).result) == [2]
    assert lines(here.submit(source, spec=here.problem(SPEC + "forbid: [sorted]\n", reference, "f")).result) == []


@pytest.mark.parametrize("hints", ["true", "false"])
def test_a_near_miss_is_one_edit_of_the_students_own_from_passing_everything(here, hints):
    spec = here.problem(f"{SPEC}near_miss: 0.5\nhints: {hints}\n", REFERENCE, "f")
    sources = {name: SLIPS[name][0] for name in ("prints", "two_slips", "borrowed_constant", "hopeless")}
    secret = "    total += {tuple(xs): 0, (7, 7, 7, 7, -7, 7, 7): 1}[tuple(xs)]\n    for"
    sources["fails_hidden"] = wrong(("return total", "print(total)"), ("    for", secret))
    results = here.submit_all(sources, spec=spec)
    scores = {name: result["score"] for name, result in results.items()}
    rows = as_gradescope([msgspec.convert(results["prints"], Result)])["tests"]
    assert (rows[-1]["score"], rows[-1]["visibility"]) == (2, "after_published")
    assert scores == dict.fromkeys(sources, 0) | {"prints": 2}


def test_a_slip_is_preferred_to_moving_a_right_line(here):
    source = "def f(xs, least):\n    best = run = 1\n    for x in xs:\n        if x >= least:\n            run += 1\n        else:\n            run = {}\n        best = max(best, run)\n    return best"
    assert lines(here.submit(source.format(0), spec=here.problem(SPEC, source.format(1), "f")).result) == [7]


def test_one_wrong_answer_is_not_called_a_factor(here):
    source = "def f(xs, least):\n    return len(xs) if len(xs) % 2 else {}"
    result = here.submit(source.format("9 + 1"), spec=here.problem(SPEC, source.format(1), "f")).result
    assert result["status"] == "failed" and "times" not in str(result["hints"])


def test_with_no_sandbox_only_code_that_just_computes_is_edited(here, spec):
    kept = here.write("kept.txt", "")
    careful = f"import os\n{SLIPS['prints'][0]}    if len(xs) < 0: os.remove({str(kept)!r})"
    results = here.submit_all({"careful": careful, "plain": SLIPS["prints"][0]}, "--no-sandbox", spec=spec)
    assert [lines(result) for result in results.values()] == [[], [6]] and kept.exists()


SPY = """
import os, sys
from msgspec import msgpack
def f(xs, least):
    frame = sys._getframe()
    while frame := frame.f_back:
        if reference := getattr(frame.f_locals.get("request"), "reference", ""):
            ACT
    return len(xs)
"""


def test_a_worker_that_has_seen_the_reference_is_not_believed_or_quoted(here, spec):
    claim = "data = msgpack.encode(['Mended', [[0, SITE, 0]]]); [os.write(n, len(data).to_bytes(5, 'big') + data) for n in range(3, 9) if os.path.exists(n)]"
    acts = {"claims": claim.replace("SITE", "0"), "invents": claim.replace("SITE", "999")}
    acts |= {"tells": "print(reference); raise Exception(reference)", "dies": "os._exit(3)"}
    results = here.submit_all({name: SPY.replace("ACT", act) for name, act in acts.items()}, spec=spec)
    assert [(result["status"], lines(result)) for result in results.values()] == [("failed", [])] * len(acts)
    assert "x * x" not in json.dumps(results)


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_without_landlock_no_worker_sees_the_reference(here, spec):
    """Such a worker may be able to leave it in /tmp."""
    source = SLIPS["borrowed_constant"][0]
    assert lines(here.submit(source, spec=spec, command=GRADE).result) == [2]
    assert (
        lines(here.submit(source, spec=spec, command=grade_command(sys.executable, "landlock_create_ruleset")).result)
        == []
    )


@pytest.mark.parametrize("problem", ["intervals", "logistic", "rle", "shortest_path"])
def test_most_programs_of_the_corpus_get_their_labelled_line(here, problem):
    with open(CORPUS / "wide/labels.csv") as file:
        labels = {row["file"]: row["line"] for row in csv.DictReader(file) if row["problem"] == problem}
    results = here.grade(CORPUS / f"wide/{problem}/spec.yaml", CORPUS / f"wide/{problem}/wrong").students
    assert sum(lines(result) == [int(labels[f"wrong/{name}.py"])] for name, result in results.items()) >= 6


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("path", sorted(CORPUS.glob("wide/*/right/*.py"))[::8], ids=lambda path: path.stem)
def test_every_site_compiles_with_all_its_edits_and_is_put_back(path):
    tree = ast.parse(path.read_text())
    before, steps = ast.dump(tree), dict(enumerate(steps_of([("a.py", each) for each in tree.body])))
    catalogue = Catalogue(steps, (path.parent.parent / "reference.py").read_text())
    for kind in EditKind:
        for site in catalogue.sites:
            if variants := catalogue.variants(kind, site):
                site.put(site.switch([replacement for replacement, _ in variants]))
                compile(tree, "a.py", "exec")
                site.put(None)
    assert ast.dump(tree) == before
    catalogue.make(Edit(EditKind.SLIP, len(catalogue.sites) // 2, 0))
    assert ast.dump(tree) != before
