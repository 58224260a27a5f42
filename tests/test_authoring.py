"""grade new, show and check, and each kind of problem in the authoring guide."""

import pytest
from support import RIGHT, ROOT, TOY_SPEC

EXAMPLES = ROOT / "examples"


def test_our_problems_and_examples_are_ready(here):
    run = here.run("check", ROOT / "problems", EXAMPLES)
    assert (run.status, run.out.count(" READY "), run.out.count("?")) == (0, 14, 0)


@pytest.mark.parametrize(
    ("spec", "reference", "message"),
    [
        (TOY_SPEC.replace("[0.0], 0.0", "xs and [x * 2 for x in xs], 12"), RIGHT, "the starter's code scores 0.5"),
        (TOY_SPEC + "mistakes: [{function: scale, hint: x}]", RIGHT, "known mistakes that pass every test: scale"),
        (TOY_SPEC + "solutions: [other.py]", RIGHT, "the solution other.py fails: wrong `total`"),
        (
            "reference: scale.py\nfunction: f\ninputs: {s: {type: str}}\ncases: [{name: a, args: {s: abc}}]",
            "def f(s):\n    return list(set(s))",
            "not deterministic",
        ),
    ],
)
def test_a_problem_that_is_not_ready(here, spec, reference, message):
    here.write("course/other.py", RIGHT.replace("sum(xs)", "max(xs)"))
    run = here.run("check", here.problem(spec, reference))
    assert run.status == 1
    assert "NOT READY" in run.out and message in run.text


def test_weak_tests_are_a_prompt_and_not_a_failure(here):
    reference = RIGHT.replace(":\n", ":\n    if len(xs) > 99:\n        return [], 0\n")
    run = here.run("check", here.problem(reference=reference))
    assert run.status == 0
    assert "lines of scale.py that never ran: 3" in run.text
    assert "line 2: `len(xs) > 99` as `len(xs) >= 99`" in run.text


def test_one_bad_spec_does_not_hide_the_others(here):
    here.problem()
    here.write("course/bad.yaml", "title: [")
    run = here.run("check", "course")
    assert run.status == 2 and "1 of 2 ready" in run.out


def test_new_and_show_overwrite_nothing(here):
    assert here.run("new", "mine").status == here.run("check", "mine.yaml").status == 0
    assert "moving_average([1.0, 2.0, 6.0, 4.0], 2)" in here.run("show", "mine.yaml", "--starter", "s.py").out
    assert "still the starter" in here.run("mine.yaml", "s.py").out
    here.write("s.py", "my work")
    assert here.run("show", "mine.yaml", "--starter", "s.py").status == here.run("new", "mine").status == 2
    assert (here.path / "s.py").read_text() == "my work"


def test_show_leaves_out_hidden_cases(here):
    out = here.run("show", here.toy).out
    assert "second" in out and "31.4" not in out


@pytest.mark.parametrize(
    ("solution", "declared"),
    [
        ("def f(xs: list[int], loud: bool, name: str):\n    return name * loud + str(max(xs))", "loud: {type: bool}"),
        ("def f(text):\n    return text.split()", "text: {type: str"),
        ("import numpy as np\ndef f(X, w, kind):\n    return np.abs(X @ w) if kind == 'abs' else X @ w", "shape: [M]"),
        ("import math\ndef f(x):\n    return math.log(x)", "min: 0.1"),
        ("def f(rows):\n    return [r['a'] for r in rows]\nprint(f([{'a': 1, 'b': 'x'}]))", "type: record"),
        ((ROOT / "tests/corpus/129/right/prints_and_top_level_example.py").read_text(), "as: list"),
    ],
    ids=range(6),
)
def test_new_makes_a_working_spec_from_a_solution(here, solution, declared):
    here.write("reference/f.py", solution)
    assert here.run("new", "problems/f.yaml", "--from", "reference/f.py").status == 0
    assert declared in (here.path / "problems/f.yaml").read_text()
    assert here.run("problems/f.yaml", "reference/f.py").status == 0


@pytest.mark.parametrize(
    ("name", "old", "right", "wrong"),
    [
        ("standardize", "X.std(axis=0)", "((X - X.mean(0)) ** 2).mean(0) ** 0.5", "X.std()"),
        (
            "spending",
            "sum(cents) / len(cents) / 100",
            "round(sum(cents) / (100 * len(cents)), 6)",
            "sum(cents) // len(cents) / 100",
        ),
        ("direction", "np.linalg.svd(X)[2][0]", "-np.linalg.eigh(X.T @ X)[1][:, -1]", "abs(np.linalg.svd(X)[2][0])"),
        (
            "pairs",
            "for a in xs for b in xs if a < b",
            "for b in xs for a in set(xs) if a < b",
            "for a in xs for b in xs if a <= b",
        ),
        (
            "bootstrap",
            "rng.integers(len(xs), size",
            "rng.integers(0, len(xs), size",
            "np.random.default_rng(seed).integers(len(xs), size",
        ),
        ("recent", " if other != item", " if item != other", ""),
        ("calculus", "/ (2 * h)", "/ 2 / h", "/ 2 * h"),
        ("reachable", "while more := {b", "while more := {+b", "if more := {b"),
    ],
)
def test_each_example_tells_right_from_wrong(here, name, old, right, wrong):
    source = (EXAMPLES / f"{name}.py").read_text()
    assert old in source
    results = here.submit_all(
        {"right": source.replace(old, right), "wrong": source.replace(old, wrong)}, spec=EXAMPLES / f"{name}.yaml"
    )
    assert (results["right"]["status"], results["wrong"]["status"]) == ("passed", "failed")
    assert results["wrong"]["counterexample"]["complete"]


def test_expected_exceptions_and_forbidden_names(here):
    right = (EXAMPLES / "kth_smallest_by_counting.py").read_text()

    def using(line, top=""):
        return right.replace("    if k <", f"    {line}\n    if k <") + top

    allowed = {
        "subclass": right.replace("ValueError", "UnicodeError"),
        "tests_with_sorted": right + "assert kth_smallest([2, 1], 1) == sorted([2, 1])[0]",
        "own_variable": using("sorted = []"),
        "own_function": using("sorted(xs)", "def sorted(xs): pass"),
        "in_words": using("'sorted(xs)'  # xs.sort()"),
    }
    refused = {
        "call": (using("sorted(xs)"), 2),
        "method": (using("xs.sort()"), 2),
        "renamed": (using("order(xs)", "order = sorted"), 6),
        "helper": (using("helper(xs)", "def helper(xs):\n    return sorted(xs)"), 7),
        "builtins": (using("import builtins as b; b.sorted(xs)"), 2),
        "by_name": (using("getattr(xs, 'sort')()"), 2),
        "module": (using("from numpy.linalg import inv"), 2),
        "disguised": (using("eval('sor' + 'ted')"), 2),
    }
    wrong = {
        "other": right.replace("ValueError", "KeyError"),
        "silent": right.replace("raise ValueError(k)", "return None"),
    }
    sources = allowed | wrong | {name: source for name, (source, _) in refused.items()}
    results = here.submit_all(sources, spec=EXAMPLES / "kth_smallest.yaml")
    assert {name for name, result in results.items() if result["status"] == "passed"} == set(allowed)
    for name, (_, line) in refused.items():
        assert "not allowed" in results[name]["message"], name
        assert results[name]["location"]["line"] in (line, 2), name
    for name in wrong:
        assert "where it should raise ValueError" in results[name]["counterexample"]["reason"]


def test_a_driver_that_uses_the_solution_is_refused(here):
    reference = RIGHT + "def drive(f, xs, by):\n    return f(xs, by) if f(xs, by) == scale(xs, by) else None"
    run = here.submit(RIGHT, spec=here.problem(TOY_SPEC + "driver: drive", reference))
    assert run.status == 2 and "the driver uses `scale`" in run.err


def test_ties_between_equal_floats_are_tested(here):
    spec = "reference: f.py\nfunction: f\ninputs: {xs: {type: array, shape: [4], as: list}}\ncases: [{name: a, args: {xs: [1, 2, 3, 4]}}]"
    path = here.problem(spec, "def f(xs):\n    return xs.index(max(xs))", "f")
    assert here.submit("def f(xs):\n    return 3 - xs[::-1].index(max(xs))", spec=path).status == 1


def test_float_thresholds_are_tested_at_and_beside_their_values(here):
    spec = (
        "reference: f.py\nfunction: f\ninputs: {x: {type: float, min: 0, max: 100}}\ncases: [{name: a, args: {x: 90}}]"
    )
    right = "def f(x):\n    return next((letter for low, letter in [(90, 'A'), (59.5, 'B')] if x >= low), 'F')"
    edits = {
        "right": ("x >= low", "not x < low"),
        "strict": (">=", ">"),
        "near": ("59.5", "59.6"),
        "rounds": ("x >=", "round(x, 1) >="),
    }
    results = here.submit_all(
        {name: right.replace(*edit) for name, edit in edits.items()}, spec=here.problem(spec, right, "f")
    )
    assert [name for name, result in results.items() if result["cases"][-1]["reason"] == ""] == ["right"]


def test_strings_use_the_solutions_own_characters(here):
    spec = "reference: f.py\nfunction: f\ninputs: {s: {type: str}}\ncases: [{name: a, args: {s: a}}]"
    right = "def f(s):\n    return s.strip('();')"
    assert here.submit(right.replace(";", ""), spec=here.problem(spec, right, "f")).status == 1


def test_a_cache_that_overlooks_an_argument_is_caught_with_both_calls(here):
    source = (
        "seen = {}\ndef scale(xs, by):\n    return seen.setdefault(tuple(xs), ([x * by for x in xs], sum(xs) * by))"
    )
    assert "# an earlier call" in here.submit(source).result["counterexample"]["call"]


def list_problem(here, reference, declared="{type: list, of: {type: int}, length: {min: 1, max: 9}}", more=""):
    spec = (
        f"reference: f.py\nfunction: f\ninputs: {{xs: {declared}}}\ncases:\n- {{name: a, args: {{xs: [2, 1]}}}}\n{more}"
    )
    return here.problem(spec, reference, "f")


def test_a_whole_answer_among_real_ones_is_real(here):
    spec = list_problem(here, "import statistics\ndef f(xs):\n    return statistics.mean(xs)")
    assert here.submit("def f(xs):\n    return sum(x / len(xs) for x in xs) + 1e-12", spec=spec).status == 0
    assert here.submit("def f(xs):\n    return sum(xs) + 1e-12", spec=list_problem(here, "f = sum")).status == 1


def test_an_overflow_in_the_reference_judges_nobody(here):
    declared = "{type: array, shape: [N], dtype: int}"
    spec = list_problem(here, "def f(xs):\n    return xs.prod()", declared, "dimensions: {N: {max: 30}}")
    assert here.submit("import math\ndef f(xs):\n    return math.prod(xs.tolist())", spec=spec).status == 0


def test_a_length_with_only_a_max_includes_the_empty_list(here):
    spec = list_problem(here, "f = len", "{type: list, of: {type: int}, length: {max: 9}}")
    assert here.submit("def f(xs):\n    return len(xs) or 1", spec=spec).result["counterexample"]["arguments"] == {
        "xs": []
    }


def test_a_checker_is_not_fooled_by_nan_and_does_not_quote_a_hidden_case(here):
    reference = """
        f = sum
        def near(got, expected, xs):
            if got == "crash":
                raise RuntimeError(xs)
            return not abs(got - expected) > 0.5
    """
    spec = list_problem(here, reference, more="- {name: b, hidden: true, args: {xs: [83, 47, 59]}}\nchecker: near")
    sources = {"near": "sum(xs) + 0.1", "nan": "float('nan')", "crash": "'crash' if xs == [83, 47, 59] else sum(xs)"}
    results = here.submit_all({name: f"def f(xs):\n    return {value}" for name, value in sources.items()}, spec=spec)
    assert [results[name]["status"] for name in sources] == ["passed", "failed", "not_graded"]
    assert results["crash"]["message"].endswith("f.py:5: the checker raised RuntimeError")


def test_a_hidden_case_is_not_shown_in_another_dtype(here):
    more = "- {name: b, hidden: true, args: {xs: [0, 0]}}"
    spec = list_problem(here, "f = sum", "{type: array, shape: [2], as: list}", more)
    result = here.submit("def f(xs):\n    return sum(xs) + (xs == [0, 0])", spec=spec).result
    assert (result["status"], result["counterexample"]) == ("failed", None)


@pytest.mark.parametrize(
    ("reference", "more", "message"),
    [
        (
            "from helper import tidy\nf = sum\ndef drive(f, xs):\n    return tidy(f(xs))",
            "driver: drive",
            "your module `helper`",
        ),
        ("def f(xs):\n    return sum(range(10**7))", "limits: {seconds: 0.02}", "over half of what students get"),
        ("def f(xs):\n    return sum(range(10**5))", "limits: {total_seconds: 0.02}", "in all, over half"),
    ],
)
def test_a_problem_that_would_fail_right_students_is_refused(here, reference, more, message):
    here.write("course/helper.py", "tidy = abs")
    run = here.submit("f = sum", spec=list_problem(here, reference, more=more))
    assert run.status == 2 and message in run.err


def test_forbid_looks_only_at_code_that_the_function_uses(here):
    spec = list_problem(here, "f = sorted", more="forbid: [sorted(), list.sort]")
    own = "def order(xs):\n    return [xs.pop(xs.index(min(xs))) for _ in list(xs)]\n"
    files = {
        "tests/main.py": "# see test\nfrom tools import order\ndef f(xs):\n    return order(xs)",
        "tests/tools.py": own + "def unused(xs):\n    return sorted(xs)",
        "tests/test.py": "print(sorted([]))",
        "draft.py": f"def f(xs):\n    return sorted(xs)\n{own}def f(xs):\n    return order(xs)",
        "own_method.py": f"{own}class S:\n    def sort(self, xs): return order(xs)\ndef f(xs):\n    return S().sort(xs)",
        "x_named_sort.py": "def sort(xs):\n    xs.sort()\n    return xs\nf = sort",
        "x_helper/main.py": "import tools\ndef f(xs):\n    return tools.order(xs)",
        "x_helper/tools.py": "def order(xs):\n    return sorted(xs)",
    }
    for name, source in files.items():
        here.write(f"class/{name}", source)
    failed = {
        name: r["location"]["file"] for name, r in here.grade(spec, "class").students.items() if r["status"] != "passed"
    }
    assert failed == {"x_named_sort": "x_named_sort.py", "x_helper": "tools.py"}
