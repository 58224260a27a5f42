"""`forbid`: a right program is never refused, and a plain use is never missed."""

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


def graded(here, students):
    for name, files in students.items():
        for file, source in (files if isinstance(files, dict) else {"main.py": files}).items():
            here.write(f"class/{name}/{file}", source)
    results = here.grade(here.problem(SPEC, "f = min", "f"), "class").students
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
