"""`grade similar` finds disguised copies, and leaves independent, short, given and common code alone."""

import json
import shutil
import sys
from itertools import combinations

import pytest
import yaml
from disguises import disguised
from support import CORPUS, PROBLEMS, notebook
from test_running import OTHER_SYSTEM

LOSS, FUNCTION = PROBLEMS / "129.yaml", "compute_regularized_loss"
SPECS = {PROBLEMS / f"{name}.yaml": CORPUS / name for name in ("129", "128", "3")}
SPECS |= {path: path.parent for path in sorted(CORPUS.glob("wide/*/spec.yaml"))}
RIGHT = {path.stem: path.read_text() for path in sorted((CORPUS / "129/right").glob("*.py"))}
LONG, OTHER = RIGHT["decimal_half_up"], RIGHT["class_hierarchy"]


def copy_of(source, seed=0):
    return disguised(source, [FUNCTION], seed)


def compared(here, files, *arguments, spec=LOSS, **options):
    """The run, with the pairs as its results."""
    for name, source in files.items():
        here.write(f"class/{name}" if "." in name else f"class/{name}.py", source)
    run = here.run("similar", spec, "class", "--json", "pairs.json", *arguments, **options)
    assert run.status == 0, run.text
    report = json.loads((here.path / "pairs.json").read_text())
    assert report["format"] == 1
    run.results = report["pairs"]
    return run


def pairs(run):
    return sorted(tuple(sorted(pair["students"])) for pair in run.results)


def is_longer(source):
    """Whether its functions and classes have 100 expressions, whatever their layout."""
    import ast

    tree = ast.parse(source)
    definitions = [each for each in tree.body if isinstance(each, ast.FunctionDef | ast.ClassDef)]
    return sum(isinstance(node, ast.expr) for each in definitions for node in ast.walk(each)) >= 100


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: SPECS[spec].name)
def test_the_corpus_has_its_longer_programs_copies_found_and_no_other_pair(here, spec):
    function = yaml.safe_load(spec.read_text())["function"]
    originals = {path.stem: path.read_text() for path in (SPECS[spec] / "right").glob("*.py")}
    copies = {f"{name}-copy": disguised(source, [function]) for name, source in originals.items()}
    run = compared(here, originals | copies, spec=spec)
    assert all(second == f"{first}-copy" for first, second in pairs(run))
    assert {name for name, source in originals.items() if is_longer(source)} <= {first for first, _ in pairs(run)}
    assert all(pair["similarity"] == 1 and not pair["same_wrong_answers"] for pair in run.results)


@pytest.mark.parametrize("size", [2, 5])
def test_short_answers_are_no_pair_however_few_the_students(here, size):
    source = (CORPUS / "128/right/plain_numpy.py").read_text()
    run = compared(here, {f"s{number}": source for number in range(size)}, spec=PROBLEMS / "128.yaml")
    assert not run.results and f"{size} had too little code" in run.text
    assert len(json.loads((here.path / "pairs.json").read_text())["too_short"][0]["students"]) == size


@pytest.mark.parametrize(("size", "others"), [(2, 0), (5, 0), (3, 12), (5, 12)])
def test_a_ring_is_found(here, size, others):
    ring = {f"ring{number}": copy_of(LONG, number) for number in range(size)}
    rest = dict([each for each in RIGHT.items() if each[1] != LONG][:others])
    assert pairs(compared(here, ring | rest)) == list(combinations(ring, 2))


def test_what_many_wrote_is_named_as_a_group(here):
    many = {f"s{number}": copy_of(LONG, number) for number in range(9)}
    run = compared(here, many | {"ann": OTHER, "bo": copy_of(OTHER)}, "--html", "pages")
    assert pairs(run) == [("ann", "bo")] and "9 share long code" in run.text
    assert [each["students"] for each in json.loads((here.path / "pairs.json").read_text())["groups"]] == [list(many)]
    assert ", ".join(many) in (here.path / "pages/index.html").read_text()


def test_a_large_class_needs_fewer_rare_steps_but_still_no_short_answer(here):
    """Both pairs have the same rare steps. Only the first has them in an answer that is long."""
    crowd = {f"s{number}": SHORT.format(0) for number in range(1000)}
    common = "".join(f"    assert abs(by * {k}) + len(xs) > {k}\n" for k in range(2, 8))
    crowd |= {f"t{number}": SHORT.format(0).replace("    return", common + "    return") for number in range(30)}
    rare = MIDDLING.format(0)
    long = rare.replace("    return", common + "    return")
    run = compared(here, crowd | {"ann": long, "bo": long, "cy": rare, "di": rare}, spec=here.toy)
    assert pairs(run) == [("ann", "bo")]


def test_a_script_matches_a_notebook_and_a_folder_of_modules(here):
    helpers, _, main = LONG.partition(f"def {FUNCTION}")
    files = {
        "ann": copy_of(LONG),
        "bo.ipynb": notebook("%matplotlib inline", f"def {FUNCTION}{main}", "# markdown", helpers, "print(D(2))"),
        "cy/hw.py": f"from tools import core\n\ndef {FUNCTION}(*given):\n    return core(*given)\n",
        "cy/tools.py": LONG.replace(FUNCTION, "core"),
    }
    assert pairs(compared(here, files)) == [("ann", "bo"), ("ann", "cy"), ("bo", "cy")]


SUMMARY = """\
def summary(xs):
    ordered = sorted(abs(x) for x in xs)
    middle = (ordered[len(xs) // 2] + ordered[(len(xs) - 1) // 2]) / 2
    spread = sum((x - middle) ** 2 for x in ordered) / max(len(xs) - 1, 1)
    steps = [b - a for a, b in zip(ordered, ordered[1:]) if b > a + 1]
    runs = 0
    while steps and steps[-1] < spread * 3:
        runs += int(steps.pop()) % 7
    return round(middle + min(spread, 9) - runs * len(set(ordered)), 3)
"""
USER = "def f(xs):\n    return summary(xs) + 1\n"
SPEC = "function: f\ninputs: {xs: {type: array, shape: [5], as: list, exact: true}}\ngenerated: {count: 5}\ncases: [{name: a, args: {xs: [1, 2, 3, 4, 5]}}]\n"
# Each line needs the gap, so filling that gives each a shape that the starter lacks.
SCAFFOLD = (
    "def f(xs):\n    n = ...\n"
    + "".join(f"    xs[{k % 5}] = abs(n * {k + 2} - xs[{k % 3}] / {k + 3})\n" for k in range(24))
    + "    return xs\n"
)


@pytest.mark.parametrize("how", ["not", "starter", "given", "notebook", "scaffold", "marked"])
def test_the_courses_own_code_is_left_out(here, how):
    """The reference is shorter than the students' code, unless it is where that code was given."""
    source, spec, reference = SUMMARY + USER, {"reference": "f.py"}, "def f(xs):\n    return 1\n"
    files = {"ann": disguised(source, ["f"], 1), "bo": disguised(source, ["f"], 2)}
    if how in ("scaffold", "marked"):
        files = dict.fromkeys(files, SCAFFOLD.replace("...", "len(xs)"))
    if how in ("starter", "scaffold"):
        spec["starter"] = SCAFFOLD if how == "scaffold" else f"{SUMMARY}def f(xs):\n    ...\n"
    elif how == "given":
        spec["given"] = here.write("course/tools.py", SUMMARY).name
    elif how != "not":
        cells = [SUMMARY, USER] if how == "notebook" else [SCAFFOLD.replace("...", "5  # SOLUTION")]
        spec["reference"] = here.write("course/f.ipynb", notebook(*cells)).name
    run = compared(here, files, spec=here.problem(SPEC + yaml.dump(spec), reference, "f"))
    assert pairs(run) == ([("ann", "bo")] if how == "not" else [])
    assert how == "not" or "2 had too little code" in run.text
    if how == "notebook":  # not even a long helper, which the reference's having it would only halve
        files = {
            name: SUMMARY
            + SCAFFOLD.replace("def f", "def g").replace("...", "2")
            + "def f(xs):\n    return summary(g(xs))\n"
            for name in files
        }
        here.write("course/f.ipynb", notebook(*files["ann"].replace("def f", "\0def f").split("\0")))
        assert not compared(here, files, spec="course/f.yaml").results


def test_a_group_and_a_second_upload_are_no_pair(here):
    def people(*names):
        return {":submitters": [{":name": name, ":sid": f"9{name}", ":email": ""} for name in names]}

    group = [f"g{number}" for number in range(6)]
    owners = {
        "submission_1": people(*group),
        "submission_2": people("g0"),
        "submission_3": people("ann"),
        "submission_4": people("ann"),
        "submission_5": people("bo"),
    }
    sources = [LONG, copy_of(LONG), OTHER, OTHER, copy_of(LONG, 1)]
    files = {f"{folder}/hw.py": source for folder, source in zip(owners, sources)}
    run = compared(here, files | {"submission_metadata.yml": yaml.dump(owners)})
    assert set(pairs(run)) == {("bo", member) for member in group}
    shutil.rmtree(here.path / "class")
    assert not compared(here, {"ann": LONG, "Ann/hw.py": LONG, "bo": OTHER}).results


PARTS = """\
reference: hw.py
parts:
  - {id: summary, function: summary, inputs: &xs {xs: {type: array, shape: [5], as: list}}, cases: &a [{name: a, args: {xs: [1, 2, 3, 4, 5]}}]}
  - {id: f, function: f, inputs: *xs, cases: *a}
  - {id: tally, class: Tally, inputs: {}, methods: {add: {x: {type: int}}}, cases: [{name: a, args: {}, calls: [[add, 1]]}]}
  - {id: run, program: run.py, reference: run.py, inputs: {n: {type: int}}, cases: [{name: a, args: {n: 1}}]}
  - {id: why, written: "Why?", points: 1}
generated: {count: 5}
"""
TALLY = "class Tally:\n    def __init__(self):\n        self.seen = []\n    def add(self, x):\n        self.seen.append(x)\n        return self.measure(self.seen)\n"
TALLY += "".join(f"    {line}\n" for line in SUMMARY.replace("summary(", "measure(self, ").splitlines())
PROGRAM = "xs = [int(input()), 4]\n" + "".join(
    f"{line[4:]}\n" for line in SUMMARY.replace("return ", "print(").replace(", 3)", ", 3))").splitlines()[1:]
)


def test_each_part_is_compared_apart_be_it_a_function_a_class_or_a_program(here):
    short = (
        "def summary(xs):\n    return xs[0]\n",
        "class Tally:\n    def add(self, x):\n        return x\n",
        "print(int(input()))\n",
    )
    here.write("course/run.py", short[2])
    spec = here.problem(PARTS, short[0] + USER + short[1], "hw")
    renamed = TALLY.replace("seen", "kept").replace("measure", "_work")
    work = {
        "ann": (SUMMARY, TALLY, PROGRAM),
        "bo": (disguised(SUMMARY, ["summary"]), *short[1:]),
        "cy": (short[0], disguised(renamed, ["Tally", "add"]), short[2]),
        "di": (
            *short[:2],
            "def main():\n"
            + "".join(f"    {line}\n" for line in disguised(PROGRAM, []).splitlines())
            + "if __name__ == '__main__':\n    main()\n",
        ),
    }
    files = {f"{name}/hw.py": each[0] + USER + each[1] for name, each in work.items()}
    run = compared(here, files | {f"{name}/run.py": each[2] for name, each in work.items()}, spec=spec)
    found = [(pair["problem"], *pair["students"]) for pair in run.results]
    assert found[:3] == [("hw.summary", "ann", "bo"), ("hw.tally", "ann", "cy"), ("hw.run", "ann", "di")]
    assert {each[0] for each in found[3:]} == {"hw"}  # the others have the same code, each in another part
    assert pairs(compared(here, {}, "--problem", "hw.tally", spec=spec)) == [("ann", "cy")]


MIDDLING = """\
def scale(xs, by):
    out, total, at = [], 0, len(xs) - 1
    while at >= 0:
        value = float(xs[at]) * by
        out.insert(0, value)
        total += value
        at -= 1
    assert len(out) == len(list(xs)) and isinstance(total, (int, float))
    return out, total + {}
"""
SHORT = "def scale(xs, by):\n    return [x * by for x in xs], sum(xs) * by + {}\n"


@pytest.mark.parametrize(
    ("code", "error", "others_error", "is_listed"),
    [
        (MIDDLING, 7, 0, True),
        (MIDDLING, 0, 0, False),
        (MIDDLING, 7, 7, False),
        (MIDDLING, None, 0, False),
        (SHORT, 7, 0, False),
    ],
    ids=["rare", "right", "common", "raises", "short"],
)
def test_the_same_rare_wrong_answers_add_to_shared_code(here, code, error, others_error, is_listed):
    files = {"ann": code.format(error), "bo": disguised(code.format(error), ["scale"])}
    run = compared(
        here,
        files | dict.fromkeys(["cy", "di", "ed"], SHORT.format(others_error) + "\n" * 2) if code != SHORT else files,
        spec=here.toy,
    )
    assert [(pair["students"], pair["same_wrong_answers"]) for pair in run.results] == (
        [(["ann", "bo"], True)] if is_listed else []
    )


def test_what_cannot_be_compared_is_named_and_nothing_runs_outside_the_sandbox(here):
    trap = f"open({str(here.path / 'ran')!r}, 'w')\n"
    files = {
        "ann": trap + LONG,
        "bo": trap + copy_of(LONG),
        "broken": f"def {FUNCTION}(:\n",
        "huge": LONG + "x = 1" + " + 1" * 30_000,
        "deep": f"def {FUNCTION}(x):\n    return x" + " + x" * 900,
        "wide": LONG
        + "if x: pass\n"
        + "elif x: pass\n" * 100
        + "else:\n"
        + "".join(f" v{n} = x\n" for n in range(900)),
        "cell.ipynb": notebook(OTHER, "def ("),
        "two/a.py": LONG,
        "two/b.py": OTHER,
    }
    run = compared(here, files)
    assert pairs(run) == [("ann", "bo")] and not (here.path / "ran").exists()
    reasons = {
        each["student"]: each["reason"] for each in json.loads((here.path / "pairs.json").read_text())["not_compared"]
    }
    expected = {
        "broken": "SyntaxError",
        "huge": "too large",
        "wide": "nested blocks",
        "deep": "too deeply",
        "cell": "a cell",
        "two": "any of",
    }
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[name] and f"class/{name}" in run.text for name, words in expected.items())


def test_pairs_are_on_the_staff_pages_and_nowhere_else(here):
    files = {
        "ann": LONG.replace("n = len(X)", "n = len(X)  # <script>ann</script>\n        spare = 3 * n"),
        "bo": copy_of(LONG),
        "cy": OTHER,
    }
    compared(here, files, "--html", "class/pages")
    index = here.path / "class/pages/index.html"
    alone, plain = index.read_text(), here.grade(LOSS, "class")
    assert plain.students.keys() == files.keys()
    paged = here.grade(LOSS, "class", "--html", "class/pages")
    assert (paged.results, paged.out) == (plain.results, plain.out)
    for page in alone, index.read_text():
        assert "<b>ann</b> and <b>bo</b>: 100% alike" in page and "<script>ann" not in page
        assert (
            '<mark data-line="11">        n = len(X)  # &lt;script' in page
            and '<span data-line="12">        spare' in page
        )
    for page in index.parent.glob("students/*"):
        assert "alike" not in page.read_text() and "imilar" not in page.read_text()
    compared(here, {}, "--html", "class/pages")
    assert "Class results" in index.read_text() and index.with_name("similar.html").exists()


def test_no_file_is_lost_to_a_report(here):
    compared(here, {"ann": LONG, "bo": OTHER})
    here.write("grades.json", '{"format":1,"results":[]}')
    here.write("site/index.html", "mine")
    here.write("site/similar.html", "mine")
    for option, path in (
        ("--json", "class/ann.py"),
        ("--json", "grades.json"),
        ("--html", "site"),
        ("--html", "grades.json"),
    ):
        run = here.run("similar", LOSS, "class", option, path)
        assert run.status == 2 and path in run.text
    assert "only one student" in here.run("similar", LOSS, "class/ann.py").text


def test_a_run_without_pages_does_not_load_it(here):
    here.submit_all({"ann": SHORT.format(0), "bo": SHORT.format(1)})
    imports = here.run(here.toy, "class", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "grader.api" in imports and "similar" not in imports and "comparison" not in imports


def test_without_a_sandbox_code_is_compared_and_none_is_run(here):
    trap = f"open({str(here.path / 'ran')!r}, 'w')\n"
    command = [sys.executable, "-c", OTHER_SYSTEM]
    run = compared(here, {"ann": trap + LONG, "bo": trap + copy_of(LONG)}, command=command)
    assert pairs(run) == [("ann", "bo")] and not (here.path / "ran").exists()
    assert "Wrong answers were not compared" in run.text


def test_the_same_text_counts_where_the_steps_are_too_few(here):
    lines = "".join(f"    total += {k}\n    kept = total\n" for k in range(13))
    source = f"def scale(xs, by):\n    total = by\n{lines}    return xs, kept\n".replace("+=", "-=")
    run = compared(here, {"ann": source, "bo": source, "cy": source.replace("total", "t")}, spec=here.toy)
    assert pairs(run) == [("ann", "bo")] and run.results[0]["same_lines"] >= 12


def test_new_keys_hide_no_copy(here):
    source = "def scale(xs, by):\n    s = {}\n    s['k0'] = by\n"
    source += "".join(f"    s['k{k + 1}'] = s['k{k}'] * {k + 2}\n" for k in range(12)) + "    return s\n"
    assert pairs(compared(here, {"ann": source, "bo": source.replace("'k", "'q")}, spec=here.toy)) == [("ann", "bo")]


def test_short_parts_add_up(here):
    start = "class Account:\n    def __init__(self, n):\n        self.c = n\n    def deposit(self, n):\n        self.c += n\n"
    start += "    def balance(self):\n        return self.c\n    def withdraw(self, n):\n        if n > self.c:\n"
    start += "            raise ValueError\n        self.c -= n\n"
    lab = PROBLEMS.parent / "examples/first_course"
    files = {
        f"{name}/{path.name}": path.read_text() for name in ("ann", "bo") for path in lab.glob("class/with_a_loop/*.py")
    }
    for name in ("cy", "di"):  # the obvious steps, each in their own words
        files[f"{name}/lab1.py"] = start.replace(".c", f".{name}") + (
            f"def digit_sum({name}):\n    if {name} < 10:\n        return {name}\n    return {name} % 10 + digit_sum({name} // 10)\n"
        )
        files[f"{name}/change.py"] = files["ann/change.py"].replace("left", name)
    run = compared(here, files, spec=lab / "lab1.yaml")
    assert [(pair["problem"], *pair["students"]) for pair in run.results] == [("lab1", "ann", "bo")]
