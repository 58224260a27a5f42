"""What the instructor's code may do, and what of it is never demanded of a student or shown to one."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support import GRADE, RIGHT, TOY_SPEC, eventually, processes_under, toy_solution

LIST = "{xs: {type: list, of: {type: int, min: -9, max: 9}, length: {min: 1, max: 9}}}"
VECTOR = "{x: {type: array, shape: [N]}}\ndimensions: {N: {max: 20}}"
NUMPY = "import math\nimport numpy as np\n"


def problem(here, reference, inputs=LIST, case="{xs: [2, 1]}", more="", name="f"):
    spec = f"reference: {name}.py\nfunction: f\ninputs: {inputs}\ncases: [{{name: a, args: {case}}}]\n{more}"
    return here.problem(spec, reference, name)


def statuses(here, spec, **sources):
    return {name: result["status"] for name, result in here.submit_all(sources, spec=spec).items()}


def real(low, high):
    return f"{{x: {{type: float, min: {low}, max: {high}}}}}"


@pytest.mark.parametrize(
    ("inputs", "case", "rough", "exact"),
    [
        (real(-35, 35), "{x: 0}", "-math.log(1 - 1 / (1 + math.exp(-x)))", "np.logaddexp(0, x)"),
        (real(1e-9, 1), "{x: 1}", "(1 - math.cos(x)) / x**2", "2 * (math.sin(x / 2) / x) ** 2"),
        (real(1e-18, 1), "{x: 1}", "math.log(1 + x) / x", "math.log1p(x) / x"),
        (real(1, 1e17), "{x: 1}", "(np.sqrt(x + 1) - np.sqrt(x)) * x**0.5", "1 / (1 + (1 + 1 / x) ** 0.5)"),
        (VECTOR, "{x: [1, 2]}", "x.astype(np.float32).sum()", "x.sum()"),
        (VECTOR, "{x: [1, 2]}", "np.cumsum(np.array(x, 'float32') ** 2)", "np.cumsum(x**2)"),
        (VECTOR, "{x: [1, 2]}", "np.mean((x + 3e4) ** 2) - np.mean(x + 3e4) ** 2", "np.var(x)"),
        ("{x: {type: int, min: 999, max: 1001}}", "{x: 999}", "int(math.log(x, 10))", "len(str(x)) - 1"),
    ],
    ids=range(8),
)
def test_the_references_own_rounding_error_is_not_demanded(here, inputs, case, rough, exact):
    def returning(expression):
        return f"{NUMPY}def f(x):\n    return {expression}\n"

    spec = problem(here, returning(rough), inputs, case, "decimals: 4\ngenerated: {count: 100}")
    found = statuses(here, spec, exact=returning(exact), rough=returning(rough), off=returning(f"{exact} + 0.001"))
    assert found == {"exact": "passed", "rough": "passed", "off": "failed"}


def test_rounding_error_is_seen_in_a_helper_module_and_in_place(here):
    here.write("course/tools.py", NUMPY + "def rest(x):\n    p = np.exp([-x])\n    p += 1\n    return 1 - 1 / p[0]")
    spec = problem(here, NUMPY + "import tools\ndef f(x):\n    return -np.log(tools.rest(x))", real(30, 35), "{x: 30}")
    assert "lost in the reference's rounding error" in here.submit("", spec=spec).err


def test_boundaries_that_are_exact_on_paper_are_still_tested(here):
    inputs = "{k: {type: int, min: 0, max: 10}, n: {type: choice, options: [10, 20]}}"
    right = "def f(k, n):\n    return k / n >= 0.3"
    spec = problem(here, right, inputs, "{k: 3, n: 10}")
    assert statuses(here, spec, right=right, strict=right.replace(">=", ">")) == {"right": "passed", "strict": "failed"}


@pytest.mark.parametrize("rounded", ["np.round(w, 6)", "w.round(6)", "w.round(decimals=6)", "round(w[0], 6)"])
def test_a_jump_is_seen_behind_any_rounding(here, rounded):
    reference = f"{NUMPY}def f(x):\n    w = 1e-7 * np.sign(x[:1] + x[1:2] - x[2:])\n    return {rounded}"
    spec = problem(here, reference, "{x: {type: array, shape: [3]}}", "{x: [0.1, 0.2, 0.3]}")
    assert "numerically unstable" in here.submit("", spec=spec).err


def test_a_listed_solution_may_be_less_accurate_than_the_reference(here):
    def distances(expression):
        return f"{NUMPY}def f(X):\n    s = (X**2).sum(1)\n    return {expression}\nprint(f(input()))\n"

    usual = distances("np.sqrt(np.maximum(s[:, None] + s - 2 * X @ X.T, 0))")
    reordered = distances("np.sqrt(abs(s - 2 * np.einsum('ik,jk', X, X) + s[:, None]))")
    reference = NUMPY + "def f(X):\n    return np.linalg.norm(X[:, None] - X, axis=2)"
    inputs = "{X: {type: array, shape: [N, d]}}\ndimensions: {N: {max: 9}, d: {max: 5}}"
    unlisted = here.submit(usual, spec=problem(here, reference, inputs, "{X: [[0, 0], [3, 4]]}")).result
    assert unlisted["status"] == "failed" and "rounding error" in unlisted["hints"][0]
    here.write("course/usual.py", usual)
    spec = problem(here, reference, inputs, "{X: [[0, 0], [3, 4]]}", "solutions: [usual.py]")
    found = statuses(here, spec, usual=usual, reordered=reordered, padded=usual.replace(", 0))", ", 1e-10))"))
    assert found == {"usual": "passed", "reordered": "passed", "padded": "failed"}
    checked = here.run("check", spec)
    assert checked.status == 0 and "a matter of rounding error in usual.py" in checked.text


def test_a_listed_solution_that_is_wrong_excuses_nobody(here):
    wrong = here.write("course/other.py", "def f(x):\n    return min(x.sum(), 150.5)").read_text()
    spec = problem(here, "def f(x):\n    return x.sum()", VECTOR, "{x: [1, 2]}", "solutions: [other.py]")
    assert here.submit(wrong, spec=spec).status == here.run("check", spec).status == 1


@pytest.mark.parametrize(
    ("body", "tie"),
    [
        ("return 1 * (x > 0)", "line 4: `x > 0` is false where its two sides are exactly equal"),
        ("return np.sign(x)", "`np.sign(x)` is 0 at exactly 0"),
        ("return x.argmax()", "`x.argmax()` takes the first of equal values"),
        ("return sorted(range(len(x)), key=x.item)", "keeps equal values in their order"),
        ("return list(x).index(max(x))", "takes the first of equal values"),
        ("import pandas; return pandas.Series(x).idxmax()", "takes the first of equal values"),
        ("return round(len(x) / 8, 2)", None),
        ("return np.where(x > 0, x, 0)[: 2 if len(x) < 5 else 3]", None),
    ],
)
def test_check_points_out_each_kink_or_tie_that_is_graded(here, body, tie):
    run = here.run("check", problem(here, f"{NUMPY}def f(x):\n    {body}", VECTOR, "{x: [1, 2]}"))
    assert run.status == 0
    assert ("The statement must settle" in run.text) == bool(tie)
    assert not tie or tie in run.text


def test_a_reference_may_use_pandas_and_scikit_learn(here):
    reference = (
        "import pandas as pd\nfrom sklearn.metrics import mean_absolute_error\n"
        "def f(xs):\n    pd.Timestamp(0, tz='Europe/Oslo')\n    return mean_absolute_error(pd.Series(xs), [0] * len(xs))"
    )
    spec = problem(here, reference, more="generated: {count: 10}")
    assert here.submit("def f(xs):\n    return sum(map(abs, xs)) / len(xs)", spec=spec).status == 0


def test_references_write_in_folders_of_their_own(here):
    reference = """
        import os, pathlib
        pathlib.Path(__file__).with_name("log.txt").write_text("mine")
        os.remove("old.txt")
        def f(path):
            return sum(map(int, open(path)))
        def on_file(f, xs):
            pathlib.Path("numbers.txt").write_text("".join(f"{x}\\n" for x in xs))
            return f("numbers.txt")
    """
    for name in ("numbers.txt", "log.txt", "old.txt"):
        here.write(f"course/{name}", "the instructor's")
    for name in ("one", "two"):
        problem(here, reference, more="driver: on_file", name=name)
    before = {path: path.read_bytes() for path in (here.path / "course").iterdir()}
    run = here.submit("def f(path):\n    return sum(int(line) for line in open(path))", "-j2", spec="course")
    assert run.status == 0
    assert {path: path.read_bytes() for path in (here.path / "course").iterdir()} == before


def test_a_reference_cannot_write_to_the_course_by_its_full_path(here):
    data = here.write("course/data.txt", "kept")
    run = here.submit("f = sum", spec=problem(here, f"open({str(data)!r}, 'w')\nf = sum"))
    assert (run.status, data.read_text()) == (2, "kept")
    assert "outside the reference's scratch folder" in run.text


def database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("pragma user_version = 1")


C_OPEN = "import ctypes\nK = int(ctypes.CDLL(None).open(%s.encode(), 0) >= 0)"


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("import os\nK = int(os.path.exists('k' + '1'))", "course/k1"),
        ("import pathlib\nK = int((pathlib.Path(__file__).parent.parent / 'k').is_file())", "k"),
        ("import sqlite3\nK = sqlite3.connect('k' + 'db').execute('pragma user_version').fetchone()[0]", "course/kdb"),
        (C_OPEN % "'../data/k.h5'", "data/k.h5"),
        ("try:\n    from k import K\nexcept ImportError:\n    K = 0", "course/k.py"),
    ],
    ids=range(5),
)
def test_the_cache_notices_a_file_that_was_looked_for(here, code, name):
    spec = problem(here, f"{code}\ndef f(xs):\n    return sum(xs) + K", more="generated: {count: 0}")
    assert here.submit("f = sum", spec=spec).status == 0
    if name.endswith("db"):
        database(here.path / name)
    else:
        here.write(name, "K = 1")
    assert here.submit("f = sum", spec=spec).status == 1


def test_a_reference_finds_modules_and_data_from_its_own_place(here):
    here.write("lib/tools/__init__.py", "import os\nK = int(open(os.path.dirname(__file__) + '/k').read())")
    here.write("lib/tools/k", "0")
    reference = "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/../lib')\nfrom tools import K\n"
    spec = problem(here, reference + "def f(xs):\n    return sum(xs) + K")
    assert here.submit("f = sum", spec=spec).status == 0
    here.write("lib/tools/k", "1")
    assert here.submit("f = sum", spec=spec).status == 1


LINE = "def f(xs):\n    return lambda x: xs[0] * x\ndef drive(f, xs):\n    return [f(xs)(x) for x in POINTS]\n"


@pytest.mark.parametrize(
    "set_up",
    [
        "POINTS = [0]\nfor i in range(3):\n    POINTS.append(i)",
        "POINTS = [0]\ndef fill():\n    POINTS.extend([1, 2])\nfill()",
        "import random\nrandom.seed(1)\nPOINTS = [random.random()]",
        "from math import *\nPOINTS = [0, pi]",
    ],
    ids=range(4),
)
def test_the_driver_goes_to_students_with_its_set_up(here, set_up):
    spec = problem(here, f"{set_up}\n{LINE}print(drive(f, [1]), POINTS)", more="driver: drive")
    results = here.submit_all({"right": LINE, "flat": LINE.replace("xs[0] * x", "0")}, spec=spec)
    assert (results["right"]["status"], results["flat"]["status"]) == ("passed", "failed")
    assert "xs[0] * x" not in results["flat"]["counterexample"]["call"]


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("POINTS = [0]\nalias = POINTS\nalias += [1]\n" + LINE, "the copy of the driver that students get gives"),
        (
            "core = lambda xs: sum(xs)\nf = lambda xs: core(xs)\ndef drive(f, xs):\n    return f(xs) - core(xs)",
            "`core`",
        ),
        ("core = sum\ndef f(xs):\n    return core(xs)\ndef drive(f, xs):\n    return f(xs) - core(xs)", "`core`"),
        ("def f(xs):\n    return sum(xs) * 2\ndef drive(f, xs):\n    return f(xs) == sum(xs) * 2", "repeats the code"),
    ],
    ids=range(4),
)
def test_a_driver_that_cannot_be_sent_is_refused(here, reference, message):
    run = here.submit("f = sum", spec=problem(here, reference, more="driver: drive"))
    assert run.status == 2 and message in run.text


def test_a_driver_takes_only_its_import_from_a_block_that_holds_the_solution(here):
    reference = "try:\n    import math\n    def f(xs):\n        return math.fsum(xs)\nexcept ImportError:\n    pass\n"
    spec = problem(here, reference + "def drive(f, xs):\n    return math.fabs(f(xs))", more="driver: drive")
    call = here.submit("f = len", spec=spec).result["counterexample"]["call"]
    assert "import math" in call and "fsum" not in call


@pytest.mark.parametrize(("act", "message"), [("while True: pass", "hangs"), ("import os; os.abort()", "ended Python")])
def test_the_input_that_stops_a_reference_is_named(here, act, message):
    spec = problem(here, f"def f(n):\n    if n == 0:\n        {act}\n    return n", "{n: {type: int}}", "{n: 8}")
    run = here.run("check", spec)
    assert run.status == 2 and message in run.text and "n = 0" in run.text


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_reference_outlives_the_run(here, ending):
    for name in ("one", "two"):
        problem(here, "import time\ndef f(xs):\n    open('started', 'w')\n    time.sleep(0.5)\n    return 0", name=name)
    temporary = here.write("tmp/made", "").parent
    command = [*GRADE, "course", here.write("student.py", "f = sum"), "-j2"]
    with subprocess.Popen(command, cwd=here.path, env=os.environ | {"TMPDIR": str(temporary)}) as run:
        assert eventually(lambda: sum("started" in names for _, _, names in os.walk(temporary)) == 2)
        run.send_signal(ending)
    assert eventually(lambda: not processes_under(temporary), seconds=5)
    assert os.listdir(temporary) == ["made"]


def test_a_list_of_counts_may_be_sorted(here):
    spec = problem(here, "f = sum", "{xs: {type: list, of: {type: count}, sorted: true}}", "{xs: [1, 2]}")
    assert here.submit("def f(xs):\n    return sum(xs) * (xs == sorted(xs))", spec=spec).status == 0


def test_a_failing_input_can_be_pasted_whatever_its_name(here):
    wrong = "def f(a, b):\n    return a - b\n"
    spec = problem(here, wrong.replace("-", "+"), "{lambda: {type: int}, f: {type: int}}", "{lambda: 1, f: 2}")
    example = here.submit(wrong, spec=spec).result["counterexample"]
    set_up, _, call = example["call"].rpartition("\n")
    exec(wrong + set_up, namespace := {})
    assert (list(example["arguments"]), eval(call, namespace)) == (["lambda", "f"], example["got"])


@pytest.mark.parametrize(
    ("rough", "exact"),
    [
        ("int(c / 100 // 0.05)", "c // 5"),
        ("c / 100 % 0.05 < 1e-9", "c % 5 == 0"),
        ("round(c * 1.11 / 4, 2)", "round((c + c * 11 / 100) / 4, 2)"),
        ("f'{c / 1000:.2f}'", "'%.2f' % (c * 0.001)"),
        ("'{:.2f}'.format(c / 1000)", "'%.2f' % (c * 0.001)"),
        ("round(c / 8, 2)", "round(c / 8 + 1e-12, 2)"),
        ("f'{c / 8:.{2}f}'", "format(c / 8 - 1e-12, '.2f')"),
        ("'%s: %d, %.2f' % (c / 4, c * 1.0, c / 8)", "f'{c / 4}: {c}, {c / 8 + 1e-12:.2f}'"),
        ("'{} {x:.2f}'.format(c / 4, x=c / 8)", "f'{c / 4} {c / 8 + 1e-12:.2f}'"),
    ],
)
def test_cents_that_floats_cannot_hold_judge_nobody(here, rough, exact):
    spec = problem(here, f"def f(c):\n    return {rough}", "{c: {type: int, min: 1, max: 400}}", "{c: 4}")
    sources = {"exact": f"def f(c):\n    return {exact}", "off": f"def f(c):\n    c += 11\n    return {rough}"}
    assert statuses(here, spec, **sources) == {"exact": "passed", "off": "failed"}


@pytest.mark.parametrize(
    ("top", "step"),
    [
        ("calls = []", "calls.append(1); total += len(calls) - 1"),
        ("seen = {}", "total = seen.setdefault(len(xs), total)"),
        ("largest = [0]", "largest[0] = max(largest[0], len(xs)); total += largest[0] > 30 > len(xs)"),
        ("import random", "total += random.random() * (len(xs) > 3)"),
    ],
)
def test_a_reference_that_remembers_or_gambles_grades_no_one(here, top, step):
    spec = here.problem(TOY_SPEC, toy_solution(step, top=top))
    for run in (here.submit(RIGHT, spec=spec), here.run("check", spec)):
        assert run.status == 2 and "not deterministic" in run.text and "rounding" not in run.text, run.text
