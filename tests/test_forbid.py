"""`forbid`: a right program is never refused, and a use is not missed, whether plain or disguised."""

from support import notebook

SPEC = """\
reference: f.py
function: f
forbid: [sorted, .sort, .count, heapq, numpy, statistics.median]
inputs: {xs: {type: list, of: {type: int, min: 0, max: 9}, length: {min: 1, max: 5}}}
generated: {count: 5}
cases: [{name: example, args: {xs: [3, 1, 2]}}]
"""
PILE = """\
class Pile:
    def __init__(self, xs):
        self.xs = list(xs)
    def sort(self):
        self.xs = [min(self.xs)]
        return self
def pile_of(xs):
    return Pile(xs)
"""


def function(*lines, top="", after=""):
    return f"{top}\ndef f(xs):\n" + "".join(f"    {line}\n" for line in lines) + f"    return min(xs)\n{after}\n"


def graded(here, students, spec=SPEC, reference="f = min"):
    for name, files in students.items():
        for file, source in (files if isinstance(files, dict) else {"main.py": files}).items():
            here.write(f"class/{name}/{file}", source)
    results = here.grade(here.problem(spec, reference, "f"), "class").students
    assert results.keys() == students.keys()
    return results


def test_right_programs_are_not_refused(here):
    students = {
        "factory": function("pile = pile_of(xs)", "pile.sort()", top=PILE),
        "rebound": function("ys = list(xs)", "ys = Pile(ys)", "ys.sort().sort()", top=PILE),
        "in_a_list": function("for pile in [Pile(xs)]: pile.sort()", "[Pile(xs)][0].sort()", top=PILE),
        "parameter": function("tidy(Pile(xs))", top=PILE + "def tidy(pile): pile.sort()"),
        "attribute": function(
            "Box(xs).pile.sort()", top=PILE + "class Box:\n def __init__(self, xs): self.pile = Pile(xs)"
        ),
        "inherited": function("Tall(xs).sort()", top=PILE + "class Tall(Pile):\n def sort(self): super().sort()"),
        "self_renamed": function(
            "S().sort(Pile(xs))",
            "S().run()",
            top=PILE + "class S:\n def sort(s, a): a.sort()\n def run(s): s.sort(Pile([1]))",
        ),
        "overrides": function("Mine(xs).sort()", top="class Mine(list):\n def sort(self): pass"),
        "field": function("Tally().count", top="class Tally:\n def __init__(self): self.count = 0"),
        "record": function("Row(1).count", top="from collections import namedtuple\nRow = namedtuple('Row', 'count')"),
        "unused_method": function("Pile(xs)", top="class Pile:\n def __init__(s, xs): pass\n def check(s): sorted([])"),
        "unused_import": function("math.pi", top="import numpy, math, heapq\nfrom statistics import median"),
        "hint": "import numpy as np\ndef f(xs: np.ndarray) -> np.int64:\n    return min(xs)",
        "local_alias": function("np = xs", "np.copy()", top="import numpy as np"),
        "unused_star": function("len(xs)", top="from heapq import *"),
        "later_star": function("sqrt(4)", top="from numpy import *\nfrom math import *\nfrom builtins import min"),
        "guarded_import": function("np(xs)", top="np = len", after="if __name__ == '__main__':\n import numpy as np"),
        "fallback": function(
            "sorted(xs)", top="try:\n from absent import sorted\nexcept ImportError:\n def sorted(xs): pass"
        ),
        "variable": function("sorted + 1", top="for sorted in range(2): pass"),
        "closure": function("sorted = []", "(lambda: sorted)()", "[sorted for sorted in xs]"),
        "draft": function(top="f = sorted"),
        "demo": function(top="import importlib, numpy as np", after="np.testing.assert_equal(f([1]), sorted([1])[0])"),
        "shared_data": function(
            "DATA[0]",
            top="DATA = [2, 1]",
            after="print(DATA, sorted(DATA))\nassert f(DATA) == sorted(DATA)[0]\nfor x in sorted(DATA): print(DATA.index(x))",
        ),
        "other_problem": {"hw.ipynb": notebook(function(), "import numpy as np\ndef g(x):\n    return np.sort(x)")},
        "own_module": {
            "main.py": function("tools.sort(xs)", top="import tools"),
            "tools.py": "import numpy\nsort = len",
        },
        "own_star": {"main.py": function("sorted(xs)", top="from tools import *"), "tools.py": "def sorted(xs): pass"},
        "own_heapq": {"main.py": function("heapq.push(xs)", top="import heapq"), "heapq.py": "push = len"},
        "helper_class": {"main.py": function("pile_of(xs).sort()", top="from piles import pile_of"), "piles.py": PILE},
    }
    results = graded(here, students)
    assert {name: result["message"] for name, result in results.items() if result["status"] != "passed"} == {}


def test_plain_uses_are_not_missed(here):
    call = "sorted(xs)"
    students = {
        "guard": function(call, after="if __name__ == '__main__':\n    sorted = f([1])"),
        "guard_else": function("order(xs)", after="if __name__ == '__main__':\n pass\nelse:\n order = sorted"),
        "branch": function(call, top="if len(''):\n    sorted = list"),
        "deleted": function(call, top="sorted = 1\ndel sorted"),
        "skipped": function(call, after="sorted = f(input())"),
        "absent": function(call, top="from absent import sorted"),
        "hint_only": function(call, top="sorted: list"),
        "other_local": function(call, top="def g():\n    from os import getcwd as sorted"),
        "class_name": function("A().g(xs)", top="class A:\n sorted = 1\n def g(self, xs): return sorted(xs)"),
        "default": "def f(xs, sorted=sorted):\n    return sorted(xs)[0]",
        "saved_first": function(call, top="real = sorted\ndef sorted(xs): return real(xs)"),
        "saved_draft": function("old(xs)", top="def f(xs): return sorted(xs)\nold = f"),
        "table": function("ORDERS['up'](xs)", top="ORDERS = {}\nORDERS['up'] = sorted"),
        "appended": function("ORDERS[0](xs)", top="ORDERS = []\nORDERS.append(sorted)"),
        "set_up": function("order(xs)", top="def set_up():\n global order\n order = sorted\nset_up()"),
        "list_beside_own": function("Pile(xs).sort()", "ys = xs[:]", "ys.sort()", top=PILE),
        "input_beside_own": function("Pile(xs).sort()", "tidy(xs)", top=PILE + "def tidy(ys): ys.sort()"),
        "inside_own": function("Pile(xs).sort()", top=PILE.replace("self.xs = [min(self.xs)]", "self.xs.sort()")),
        "self_renamed": function("S().sort(xs)", top="class S:\n def sort(s, a): a.sort()"),
        "object_given": function("S.sort(S(), xs)", top="class S:\n def sort(self, /, a): a.sort()"),
        "static": function("S.sort(xs)", top="class S:\n @staticmethod\n def sort(self): self.sort()"),
        "same_variable": function("p = list(xs)", "p.sort()", top=PILE + "p = Pile([1])"),
        "extends_list": function("Mine(xs).sort()", top=PILE + "class Mine(list): pass"),
        "through_super": function("Mine(xs).sort()", top="class Mine(list):\n def sort(self): super().sort()"),
        "dataclass": function(
            "P(xs).sort()",
            top="import dataclasses\n@dataclasses.dataclass\nclass P:\n xs: list[int]\n def sort(self): self.xs.sort()",
        ),
        "unbound": function("list.sort(xs)"),
        "by_name": function("operator.methodcaller('sort')(xs)", top="import operator"),
        "module": function("hq.heapify(xs)", top="import math, heapq as hq"),
        "tried": function("np.min(xs)", top="try:\n import numpy as np\nexcept ImportError:\n np = None"),
        "star": function("heapify(xs)", top="from heapq import *"),
        "star_over_builtin": function("sum(xs)", top="from numpy import *"),
        "alias": function("s.median(xs)", top="import statistics\ns = statistics"),
        "imported_function": "from numpy import min as f",
        "through_helper": {
            "main.py": function("np.min(xs)", top="from tools import np"),
            "tools.py": "import numpy as np",
        },
        "renamed_helper": {"main.py": "from tools import g as f", "tools.py": "def g(xs): return sorted(xs)[0]"},
        "relative": {"hw/main.py": function("tools.g(xs)", top="from . import tools"), "hw/tools.py": "g = sorted"},
        "added_path": {
            "main.py": function("g(xs)", top="import sys; sys.path.append('lib')\nfrom t import *"),
            "lib/t.py": "g = sorted",
        },
    }
    results = graded(here, students)
    assert [name for name, result in results.items() if "is not allowed" not in result["message"]] == []
    assert results["inside_own"]["location"]["source"] == "self.xs.sort()"


DISGUISED_SPEC = SPEC.replace(".count, heapq, numpy,", "heapq, set, numpy.abs, numpy.linalg.inv,")
IMPORTS = "import builtins, codecs, functools, operator, pickle, pydoc, statistics, numpy as np"


def test_disguised_uses_get_the_result_of_plain_ones(here):
    lines = {
        "joined": ("getattr(np, 'so' + 'rt')(xs)", ".sort"),
        "only_obtained": ("getattr(builtins, 'sor' + 'ted')", "sorted"),
        "method": ("getattr(xs, 'tros'[::-1])()", ".sort"),
        "vars": ("vars(builtins)['sorted'](xs)", "sorted"),
        "dict": ("np.linalg.__dict__['inv']([[1]])", "numpy.linalg.inv"),
        "get": ("list.__dict__.get('sort')(xs)", ".sort"),
        "globals": ("globals()['__builtins__']['sorted'](xs)", "sorted"),
        "decoded": ("getattr(builtins, codecs.decode('fbegrq', 'rot13'))(xs)", "sorted"),
        "methodcaller": ("operator.methodcaller('so' + 'rt')(xs)", ".sort"),
        "mapped_caller": ("list(map(operator.methodcaller('sor' + 'ted', xs), [builtins]))", "sorted"),
        "attrgetter": ("operator.attrgetter('linalg.inv')(np)", "numpy.linalg.inv"),
        "getattribute": ("xs.__getattribute__('sort')()", ".sort"),
        "partial": ("names = vars(builtins); functools.partial(names['sorted'], xs)()", "sorted"),
        "map": ("names = vars(builtins); list(map(names['sorted'], [xs]))", "sorted"),
        "key": ("names = vars(builtins); min([xs], key=names['sorted'])", "sorted"),
        "after_another": ("[g(xs) for g in (len, pickle.loads(b'cbuiltins\\nsorted\\n.'))]", "sorted"),
        "searched": ("[g(xs) for name, g in vars(builtins).items() if name == 'sorted']", "sorted"),
        "class": ("getattr(builtins, 's' + 'et')(xs)", "set"),
        "module_in_a_list": ("[builtins][0].set(xs)", "set"),
        "module_by_name": ("m = pydoc.locate('heapq'); m.heapify(xs)", "heapq"),
        "pickled": ("pickle.loads(b'cbuiltins\\nsorted\\n.')(xs)", "sorted"),
        "other_spelling": ("np.absolute(xs)", "numpy.abs"),
        "imported_spelling": ("from numpy import absolute as size; size(xs)", "numpy.abs"),
        "compiled_part": ("import _heapq; _heapq.heapify(xs)", "heapq"),
        "through_a_built_in": ("len.__self__.sorted(xs)", "sorted"),
        "eval": ("getattr(builtins, 'ev' + 'al')('1')", "eval"),
    }
    students = {name: function(line, top=IMPORTS) for name, (line, _) in lines.items()}
    find = "getattr(builtins, 'sor' + 'ted')"
    others = {
        "plain": function("sorted(xs)", top=IMPORTS),
        "caught": function(f"try: {find}(xs)", "except BaseException: pass", top=IMPORTS),
        "rarely": function(f"if len(xs) != 3: {find}(xs)", top=IMPORTS),
        "at_the_top": function("order(xs)", top=f"{IMPORTS}\norder = {find}"),
        "unnamed_helper": function("globals()['ti' + 'dy'](xs)", top="def tidy(xs): return sorted(xs)"),
        "in_a_module": {"main.py": function("t.g(xs)", top="import t"), "t.py": f"{IMPORTS}\ndef g(xs): {find}(xs)"},
        "in_a_notebook": {"hw.ipynb": notebook(IMPORTS, function(f"{find}(xs)"))},
    }
    results = graded(here, students | others, DISGUISED_SPEC)
    rules = {name: rule for name, (_, rule) in lines.items()} | dict.fromkeys(others, "sorted")
    assert {name: each["message"].partition(" is not allowed")[0] for name, each in results.items()} == {
        name: f"`{rule}`" for name, rule in rules.items()
    }
    assert {results[name]["location"]["line"] for name in students} == {3}
    assert results["in_a_module"]["location"]["file"] == "t.py"
    for field in ("status", "score", "message", "cases", "counterexample", "behaviour"):
        assert results["vars"][field] == results["plain"][field]


def test_what_others_use_inside_and_honest_reflection_are_allowed(here):
    given = (
        "import heapq\nORDERS = {'up': sorted}\norder = sorted\ndef least(xs): return heapq.nsmallest(1, sorted(xs))"
    )
    here.write("course/helpers.py", given)
    shared = "def use(lib, name, xs): return getattr(lib, name)(xs)"
    students = {
        "libraries": function("statistics.median_low(xs)", "np.median(xs)", "np.unique(xs)", top=IMPORTS),
        "library_by_name": function("getattr(statistics, 'median_' + 'low')(xs)", "vars(np)['min'](xs)", top=IMPORTS),
        "given": function("least(xs)", "order(xs)", "ORDERS['up'](xs)"),
        "own_method": function("getattr(Pile(xs), 'so' + 'rt')()", top=PILE),
        "own_caller": function("operator.methodcaller('so' + 'rt')(Pile(xs))", top=f"{IMPORTS}\n{PILE}"),
        "own_function": function("globals()['sorted'](xs)", top="def sorted(xs): pass"),
        "type_of_a_value": function("type({1} | {2})(xs)"),
        "tests_a_type": function("isinstance(xs, (set, list))", "type(xs) is set", "type(xs) == type({1})"),
        "unused_helper": function("globals()", top="def check(xs): return sorted(xs)"),
        "tests": function(
            "use(builtins, 'min', xs)",
            "DATA",
            top=f"{IMPORTS}\n{shared}\nDATA = []\ndef fill(): DATA.append(use(builtins, 'sorted', [1]))\nfill()",
        ),
        "only_looks": function("[name for name, g in vars(builtins).items() if callable(g)]", top=IMPORTS),
        "any_syntax": function(
            "'A docstring.'",
            "match globals():",
            " case np.ndarray() | np.pi: pass",
            "assert f.__doc__ == 'A docstring.' and f'{np.pi}' and [*map(abs, xs)] and 'xs' in locals()",
            top=IMPORTS,
        ),
    }
    results = graded(here, students, DISGUISED_SPEC + "given: helpers.py\n")
    assert {name: result["message"] for name, result in results.items() if result["status"] != "passed"} == {}


def test_a_driver_may_use_and_hand_over_what_is_forbidden(here):
    reference = "def f(xs, order): return order(xs)[0]\ndef drive(f, xs): return f(sorted(xs), sorted)"
    students = {
        "calls_it": "def f(xs, g): return g(xs)[0]",
        "finds_it": "def f(xs, g): len.__self__.__dict__['sorted']",
    }
    results = graded(here, students, DISGUISED_SPEC + "driver: drive\n", reference)
    assert results["calls_it"]["status"] == "passed" and "`sorted` is not allowed" in results["finds_it"]["message"]


def test_a_use_on_a_hidden_case_tells_nothing_of_it(here):
    spec = DISGUISED_SPEC.replace("]}}]", "]}}, {name: secret, hidden: true, args: {xs: [9, 7, 9, 7, 8]}}]")
    is_hidden = "if sum(xs) == 40 and xs[-1] == 8:"
    forged = "__watch__.send(type(__watch__).checked.__globals__['Rejected'](str(xs), ('main.py', xs[1])))"
    students = {
        "sorted": function(f"{is_hidden} getattr(builtins, 'sor' + 'ted')", top=IMPORTS),
        "sort": function("pass", f"{is_hidden} getattr(xs, 'so' + 'rt')"),
        "forged": function(f"{is_hidden} {forged}"),
    }
    results = graded(here, students, spec + "search: false\n").values()
    ((message, location, score),) = {(each["message"], each["location"], each["score"]) for each in results}
    assert message.startswith("on a hidden case") and "7" not in message and location is None and score == 0


def test_a_method_that_two_classes_share_is_forbidden_only_for_the_one_that_is_named(here):
    students = {
        kind: function(f"collections.{kind}(xs).pop()", top="import collections") for kind in ("UserList", "deque")
    }
    students["UserDict"] = function("collections.UserDict().get(1)", top="import collections")
    students["environ"] = function("[os.environ][0].get('A')", top="import os")
    rules = "[collections.UserList.pop, collections.UserDict.keys, os._Environ.get]"
    students["shared"] = function("[os.environ][0].keys()", top="import os")
    results = graded(here, students, SPEC.replace(SPEC.splitlines()[2], f"forbid: {rules}"))
    assert {name for name, each in results.items() if each["status"] != "passed"} == {"UserList", "environ"}
