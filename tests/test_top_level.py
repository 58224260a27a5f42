"""Only the top-level code that a function needs is run, and no one fails for the rest having been left out."""

import ast
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GRADE, RIGHT, TOY_SPEC, notebook, statuses, toy_after, toy_solution

from grader.source.needs.plan import Plan
from grader.source.needs.steps import steps_of

ENDLESS = "while True: pass\n"
# Each makes `factor` 1, which it would not be without the last lines.
SET_UPS = {
    "loop": ("T = {}\nfor i in range(3): T[i] = i", "T[1]"),
    "alias": ("T = [0]\nsame = T\nsame[0] = 1", "T[0]"),
    "rows": ("T = [[0]]\nfor row in T: row[0] += 1", "T[0][0]"),
    "held": ("T = [0]\nBOX = {'t': T}\nT[0] = 1", "BOX['t'][0]"),
    "function": ("T = []\ndef fill(): T.append(1)\ndef main(): fill()\nmain()", "sum(T)"),
    "argument": ("T = []\ndef fill(xs): xs.append(1); return 5\nn = fill(T)", "sum(T)"),
    "global": ("K = 0\ndef set_up():\n    global K\n    K = 1\nset_up()", "K"),
    "library": ("import heapq\nT = [2, 1]\nheapq.heapify(T)", "T[0]"),
    "comprehension": ("T = []\n[T.append(k) for k in (1,)]", "sum(T)"),
    "decorator": ("T = {}\ndef entered(f): T[f.__name__] = f\n@entered\ndef one(): return 1", "T['one']()"),
    "dispatch": ("import functools\n@functools.singledispatch\ndef g(x): return 0\n@g.register\ndef _(x: int): return 1", "g(0)"),
    "attribute": ("class C: k = 0\nC.k = 1", "C.k"),
    "method": ("class M:\n    k = 0\n    def fit(self): self.k = 1; return self\nm = M()\ndone = m.fit()", "m.k"),
    "precision": ("from decimal import Decimal, getcontext\ngetcontext().prec = 1", "int(Decimal(14) / 10 == 1)"),
    "errors": ("import numpy as np\nnp.seterr(all='raise')", "int(np.geterr()['divide'] == 'raise')"),
    "recursion": ("from sys import setrecursionlimit\nsetrecursionlimit(9000)\ndef deep(n): return deep(n - 1) if n else 1", "deep(1500)"),
    "seed": ("import random\nrandom.seed(5)\nK = random.random() / random.Random(5).random()", "K"),
    "star": ("from math import *", "cos(0)"),
    "exec": ("K = 0\nexec('K = 1')", "K"),
    "deleted": ("len = None\ndel len", "len('a')"),
    "holder": ("class Step:\n    def __init__(s, xs): s.xs = xs\n    def go(s): s.xs[0] += 1\nT = [0]\nstep = Step(T)\nn = step.go()", "T[0]"),
    "shallow_copy": ("import copy\nT = [[0]]\nU = copy.copy(T)\nU[0][0] = 1", "T[0][0]"),
    "gathered": ("T = {'k': 0}\nruns = []\nruns.append(T)\nfor run in runs: run.update(k=1)", "T['k']"),
    "through_a_call": ("T = [0]\ndef table(): return T\nmine = table()\nmine[0] = 1", "T[0]"),
    "handed_on": ("T = []\nlist(map(T.append, [1]))", "sum(T)"),
    "patched": ("class C: pass\ndef add_to(kind):\n    return lambda f: setattr(kind, f.__name__, f)\n@add_to(C)\ndef one(): return 1", "C.one()"),
    "shuffled": ("import random\nT = [0, 1]\nrng = random.Random(1)\nrng.shuffle(T)", "T[0]"),
    "used_up": ("pairs = zip('ab', 'cd')\nprint(list(pairs))\nT = dict(pairs)", "1 - len(T)"),
    "in_place": ("import numpy as np\nT = np.zeros(1)\nr = np.add(T, 1, out=T)", "T[0]"),
    "named_file": ("import json\nwith open('k.json', 'w') as out: json.dump(1, out)\nK = json.load(open('k.json'))", "K"),
    "draws": ("import random\nrandom.seed(5)\nprint(random.random())\nK = int(random.random() != random.Random(5).random())", "K"),
    "grows": ("from collections import defaultdict\nT = defaultdict(int)\nprint(T['a'])", "len(T)"),
    "class_of_it": ("class D:\n    def k(self): return 0\nd = D()\nD.k = lambda self: 1", "d.k()"),
    "long_sum": ("K = 0" + " + 0" * 700 + " + 1", "K"),
    "query": ("import pandas as pd\nLIMIT = 1", "len(pd.DataFrame({'a': [1, 2]}).query('a > @LIMIT'))"),
}  # fmt: skip
# These can only be found by running everything.
HIDDEN_SET_UPS = {
    "instance": ("T = []\nclass Filler:\n    def go(self): T.append(1)\nfillers = [Filler()]\nn = fillers[0].go()", "min(sum(T), 1)"),
    "bound_method": ("T = []\nadd = getattr(T, 'append')\nadd(1)", "sum(T)"),
    "file": ("with open('k', 'w') as out: out.write('1')", "int(open('k').read())"),
    "file_read_once": ("import numpy as np\nnp.savetxt('k', [1])\nK = float(np.loadtxt('k'))", "K"),
    "file_or_default": ("import os\nopen('k', 'w')", "int(os.path.exists('k'))"),
    "submodule": ("import xml\nfrom xml.dom import minidom", "int(bool(xml.dom.minidom))"),
    "by_name": ("def one(): return 1", "eval('one')()"),
    "subclasses": ("class Base: pass\nclass One(Base): pass", "len(Base.__subclasses__())"),
    "builtins": ("import builtins\nr = setattr(builtins, 'K', 1)", "K"),
    "setting_in_a_block": ("import numpy as np\nif True:\n    np.seterr(all='raise')", "int(np.geterr()['divide'] == 'raise')"),
    "failed_rebinding": ("K = 1\nK = int(open('absent').read())\nJ = K", "J"),
    "warmed_default": ("def memo(k, seen=[]):\n    return seen\nprint(memo(0).append(1))", "len(memo(0))"),
}  # fmt: skip
DEMOS = {
    "loop": ENDLESS,
    "same_counter": "T = {}\nfor i in range(3): T[i] = 1\nfor i in range(10**12): pass",
    "calls_it": "for n in range(10**12): scale([n], 2)",
    "trains": "def train(w):\n    np.random.seed(0)\n    while True: w -= scale([1], 1)[1]\nw = train(np.zeros(2))",
    "shuffles": "X = np.ones(3)\nwhile True: np.random.shuffle(X)",
    "tests": "np.testing.assert_equal(scale([1], 1)[1], sum(range(10**12)))",
    "plots": "import matplotlib.pyplot as plt\nplt.rcParams['font.size'] = sum(range(10**12))\nplt.plot(T)",
    "reads_the_table": "while True: print(T[0], len(T))",
    "attribute_of_the_same_name": "ones = sum(range(10**12))",
    "local_of_the_same_name": "total = xs = sum(range(10**12))",
    "starts_from_a_constant": "loss = ONE\nwhile True: loss += 1",
    "logs": "while True: T.count(1); n = T[0] * 2",
    "other_model": "import queue\nmodel = queue.Queue()\nwhile True: model.get(T)",
    "many": ENDLESS * 40,
}


def with_factor(top, factor, after=""):
    return toy_solution(f"total *= {factor}", top=top) + after


def test_set_up_is_followed_however_it_gets_there(here):
    """With a demonstration that would cost a note if everything had to be run."""
    results = here.submit_all({name: with_factor(*each, ENDLESS) for name, each in SET_UPS.items()})
    assert statuses(results) == dict.fromkeys(SET_UPS, "passed")
    assert [name for name, result in results.items() if "ran out" in str(result["notes"])] == []


def test_set_up_that_spoils_the_function_counts_too(here):
    results = here.submit_all(
        {name: with_factor(top, f"1 + {factor}") for name, (top, factor) in SET_UPS.items() if name != "query"}
    )
    assert set(statuses(results).values()) == {"failed"}


def test_no_one_fails_on_a_shortened_run_alone(here):
    sources = {name: with_factor(*each) for name, each in HIDDEN_SET_UPS.items()}
    slow = "import time\nT = [0]\n" + ENDLESS * 9 + "r = getattr(T, 'insert')(0, time.sleep(0.25) or 1)"
    sources["after_slow_lines"] = with_factor(slow, "T[0]")
    assert statuses(here.submit_all(sources)) == dict.fromkeys(sources, "passed")


def test_a_helper_module_may_be_set_up_by_any_line(here):
    here.write("ann/tools.py", "K = 0\ndef switch_on():\n    global K\n    K = 1")
    here.write("ann/main.py", with_factor("import tools\ntools.switch_on()", "tools.K"))
    assert here.grade(here.toy, "ann", "--one-student").result["status"] == "passed"


def test_demonstrations_are_not_run(here):
    sources = {
        name: with_factor("import numpy as np\nT = [1]\nONE = 1", "T[0] * np.ones(1)[0] * ONE", demo)
        for name, demo in DEMOS.items()
    }
    for name, result in here.submit_all(sources).items():
        assert (result["status"], len(result["notes"])) == ("passed", 1), name
        assert "does not need" in result["notes"][0], name


def test_a_call_of_the_function_is_set_up_only_if_we_could_not_make_it(here):
    memo = toy_solution("seen[by] = total", top="seen = {}") + DEMOS["calls_it"]
    grows = toy_solution("T.extend(more); total *= len(T)", top="T = [1]").replace("by):", "by, more=()):")
    results = here.submit_all({"memo": memo, "spoilt": grows + "scale([1], 2, more=[1])"})
    assert statuses(results) == {"memo": "passed", "spoilt": "failed"} and "ran out" not in str(results["memo"])


def test_an_earlier_use_of_the_same_name_is_not_run(here):
    earlier = "T = []\nwhile True: T[:] = [0]\nT = []\nfor i in range(2): T.append(i)"
    result = here.submit(with_factor(earlier, "T[1]")).result
    assert result["status"] == "passed" and "ran out" not in str(result["notes"])


def test_a_wrong_function_that_stands_alone_is_not_run_again(here):
    wrong = with_factor("import numpy as np\nK = 2\ndef twice(x=1): return K * x", "twice() * np.pi")
    sources = {name: f"{wrong}T = [1]\n{demo}" for name, demo in DEMOS.items()}
    sources["table"] = with_factor("RATES = {1: [2]}", "RATES[1][0]", DEMOS["calls_it"])
    sources["config"] = with_factor("C = {'k': 2}", "C['k']", "while True: w = C['k'] * 2")
    sources["typo"] = with_factor("", "absent", ENDLESS)
    for name, result in here.submit_all(sources).items():
        assert result["status"] == "failed", name
    for name, source in sources.items():
        steps = steps_of([("", statement) for statement in ast.parse(source).body])
        assert Plan(steps, ["scale"], is_notebook=False, has_modules=False).is_certain, name


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (notebook(RIGHT, "x = 1", "# next\nsum = 0"), "cell 3, line 2: this takes the name of Python's own `sum`"),
        (notebook("K = 1", with_factor("", "K"), "K = 5"), "cell 3, line 1: this gives `K` a new value"),
        (notebook(RIGHT, toy_solution(returns="0")), "cell 2, line 2: `scale` is defined again here"),
        (notebook("T = [1]", with_factor("", "T[0]"), "T[0] = 2"), "cell 3, line 1: this later line may change `T`"),
        (notebook("import math", with_factor("", "math.cos(0)"), "del math"), "cell 3, line 1: this deletes `math`"),
        ("# def scale(xs, by): pass\n", "line 1: `scale` is only in a comment"),
        (notebook(RIGHT, "scale = 2"), "cell 2, line 1: `scale` is not a function"),
        (notebook("x = 1", "# markdown\n" + RIGHT), "cell 2, line 2: `scale` is defined only in a text cell"),
        (notebook("# markdown\n" + RIGHT), "cell 1, line 2: `scale` is defined only in a text cell"),
        (notebook("# markdown\ndef one(): return 1", with_factor("", "one()")), "cell 1, line 2: `one` is defined only in a text"),
        (with_factor("", "K", "if __name__ == '__main__':\n    K = 1"), "line 7: `K` is defined only under `if __name__"),
        ("if __name__ == '__main__':\n    def scale(xs, by): pass", "line 2: `scale` is defined only under `if __name__"),
    ],
    ids=range(12),
)  # fmt: skip
def test_the_place_that_took_or_hid_a_name_is_shown(here, source, words):
    run = here.submit(source)
    assert run.status == 1 and run.text.count(words) == 1, run.text


def test_a_notebook_is_the_main_program_if_its_function_needs_that(here):
    guard = "if __name__ == '__main__':\n    K = 1\n    scale([1], 2)"
    sources = {"needs": notebook(with_factor("", "K"), guard), "spoils": notebook(RIGHT, guard + "\n    sum = 0")}
    assert statuses(here.submit_all(sources)) == dict.fromkeys(sources, "passed")


def test_a_worker_has_only_the_libraries_that_its_own_code_needs(here):
    """Whatever classmates import, and with the memory that a large library takes not counted."""
    loaded = (
        "import sys\nassert [name for name in ('pandas', 'scipy.stats', 'matplotlib') if name in sys.modules] == {}"
    )
    sources = {}
    for turn in "ab":
        sources[f"{turn}_pandas"] = toy_solution(loaded.format(["pandas"]) + "\nimport pandas")
        sources[f"{turn}_stats"] = toy_solution(
            loaded.format(["scipy.stats"]) + "\nstats", top="from scipy import stats"
        )
        sources[f"{turn}_with_idle"] = toy_solution(loaded.format([]), top="import pandas, matplotlib.pyplot as plt")
    spec = here.problem(TOY_SPEC.replace("memory_mb: 200", "memory_mb: 32"))
    sources = {name: f"# {name}\n{source}" for name, source in sources.items()}
    assert statuses(here.submit_all(sources, spec=spec)) == dict.fromkeys(sources, "passed")


def test_a_library_is_imported_at_most_once_for_each_core(here):
    source = toy_solution(
        "import os, pandas\nraise ValueError(os.getppid(), 'pandas' in frozen)",
        top="import sys\nfrozen = list(sys.modules)",
    )
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    results = here.submit_all({f"s{n}": f"# {n}\n{source}" for n in range(6)}, "-j", "3", command=[*one_core, *GRADE])
    (reason,) = {result["counterexample"]["reason"] for result in results.values()}
    assert "True" in reason


def test_a_library_can_draw_in_the_sandbox(here):
    source = toy_after(
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.title('a'); plt.savefig('a.png'); plt.show()"
    )
    result = here.submit(source, spec=here.problem(TOY_SPEC.replace("seconds: 0.5", "seconds: 20"))).result
    assert (result["status"], result["notes"]) == ("passed", [])


NAMES = st.sampled_from("abc")
FORMS = [
    "{0} = 1", "{0} = [2]", "{0} = {1}", "{0} = [{1}]", "{0} += [3]", "{0} = {1} + {2}", "{0}.append(4)", "{0}[0] = 5",
    "del {0}", "for {0} in {1}: {2} = {0}", "for {0} in {1}: {0}.append(6)", "if {0}: {1} = 7", "{0} = {1}()", "{0}()",
    "{0}({1})", "def {0}(): return {1}", "def {0}(x=[]): x.append(8); return x", "def {0}():\n global {1}\n {1} = 9",
    "def {0}(): {1}.append(10)", "{0} = lambda: {1}", "class {0}: k = {1}", "{0}.k = {1}", "{0} = {{1: {1}}}", "{0}[1].k = 13", "{0}().append(14)", "{0} = list([{1}])", "{0}[0].append(15)",
    "import math as {0}",
    "{0} = [{1} for {1} in {2}]", "try: {0} = {1}\nexcept NameError: {2} = 11", "globals()['{0}'] = 12", "f()",
    "with open('/dev/null') as {0}: pass", "def f(): return {0}", "def f(): return {0}()", "def f(): return {0}.k, {1}",
]  # fmt: skip
LINES = st.builds(str.format, st.sampled_from(FORMS), NAMES, NAMES, NAMES)


def outcome(steps, places):
    """What `f` gives, and whether any statement failed."""
    names, failed = {}, False
    for place in sorted(places):
        try:
            exec(compile(ast.Module([steps[place].statement], []), "", "exec"), names)
        except Exception:
            failed = True
    try:
        return re.sub("0x\\w+", "", repr(names["f"]())), failed
    except Exception as error:
        return type(error), failed


@settings(max_examples=1000)
@given(st.lists(LINES, max_size=6), st.sampled_from(FORMS[-3:]), st.lists(LINES, max_size=4))
def test_a_plan_that_is_certain_gives_what_the_whole_program_does(before, function, after):
    source = "\n".join(["a = b = 1", *before, function.format("a", "b"), *after])
    steps = steps_of([("", statement) for statement in ast.parse(source).body])
    plan = Plan(steps, ["f"], is_notebook=False, has_modules=False)
    short, failed = outcome(steps, plan.needed)
    if plan.is_certain and not failed:
        assert short == outcome(steps, plan.whole)[0], source
