"""Loops and recursion that are forbidden or required."""

import textwrap

import pytest
from support import notebook

SPEC = """\
reference: f.py
function: f
inputs: {n: {type: int, min: 0, max: 9}}
generated: {count: 10}
limits: {seconds: 0.5}
cases: [{name: zero, args: {n: 0}}, {name: one, args: {n: 1}}, {name: two, args: {n: 2}}]
"""
FORMULA = "n * (n + 1) // 2"
RECURSIVE = "def f(n):\n    return n + f(n - 1) if n else 0\n"
FOR = "def f(n):\n    total = 0\n    for i in range(n + 1):\n        total += i\n    return total\n"
WHILE = "def f(n):\n    total = 0\n    while n:\n        total, n = total + n, n - 1\n    return total\n"
CHAIN = """\
class Link:
    def __init__(self, value, rest):
        self.value, self.rest = value, rest
{}
def f(n):
    link = None
    for value in range(n + 1):
        link = Link(value, link)
    return {}
"""


def function(*lines, top="", returns=FORMULA, after=""):
    return f"{top}\ndef f(n):\n" + "".join(f"    {line}\n" for line in lines) + f"    return {returns}\n{after}\n"


def chain(methods, returns):
    return CHAIN.format(textwrap.indent(methods, "    "), returns)


def graded(here, rules, students, reference=RECURSIVE):
    for name, files in students.items():
        for file, source in (files if isinstance(files, dict) else {"main.py": files}).items():
            here.write(f"class/{name}/{file}", source)
    results = here.grade(here.problem(SPEC + rules, reference, "f"), "class").students
    assert results.keys() == students.keys()
    return results


def assert_sorted_out(results, passing, message):
    """Those pass, and all the others earn nothing and are told this."""
    told = {name: each["message"] or each["status"] for name, each in results.items()}
    assert {name: told[name] for name in passing if results[name]["status"] != "passed"} == {}
    others = results.keys() - passing.keys()
    assert {name: told[name] for name in others if message not in told[name] or results[name]["score"]} == {}


RECURSES = {
    "plain": RECURSIVE,
    "mutual": "def g(n): return f(n - 1)\ndef f(n): return n + g(n) if n else 0",
    "nested": function("def go(k): return k + go(k - 1) if k else 0", returns="go(n)"),
    "lambda": "f = lambda n: n + f(n - 1) if n else 0",
    "local_lambda": function("go = lambda k: k + go(k - 1) if k else 0", returns="go(n)"),
    "alias": function(returns="n + again(n - 1) if n else 0", after="again = f"),
    "cached": "from functools import lru_cache\n@lru_cache(None)\n" + RECURSIVE,
    "warmed": "from functools import cache\n@cache\ndef g(n): return n + g(n - 1) if n else 0\n"
    + function("for i in range(n): g(i)", returns="g(n)"),
    "wrapped": "from functools import cache\n" + RECURSIVE + "f = cache(f)",
    "memo_filled_by_a_test": "def f(n, memo={0: 0}):\n if n not in memo: memo[n] = n + f(n - 1)\n return memo[n]\nf(9)",
    "map": function(returns="n + sum(map(f, range(n)[-1:]))"),
    "comprehension": function(returns="n + sum(f(k) for k in range(n)[-1:])"),
    "own_map": function(top="def each(g, xs): return [g(x) for x in xs]", returns="n + sum(each(f, range(n)[-1:]))"),
    "generator": function(top="def down(k):\n if k:\n  yield k\n  yield from down(k - 1)", returns="sum(down(n))"),
    "for_effect": function("xs = []", "fill(xs, n)", returns="sum(xs)")
    + "def fill(xs, k):\n if k:\n  xs.append(k)\n  fill(xs, k - 1)",
    "trampoline": function("x = go(n, 0)", "while callable(x): x = x()", returns="x")
    + "def go(k, t): return (lambda: go(k - 1, t + k)) if k else t",
    "self": function(top="class S:\n def go(s, k): return k + s.go(k - 1) if k else 0", returns="S().go(n)"),
    "static": function(top="class S:\n @staticmethod\n def go(k): return k and k + S.go(k - 1)", returns="S.go(n)"),
    "child": chain("def total(self):\n    return self.value + (self.rest.total() if self.rest else 0)", "link.total()"),
    "property": chain("@property\ndef t(self): return self.value + (self.rest.t if self.rest else 0)", "link.t"),
    "special": chain("def __int__(self): return self.value + int(self.rest or 0)", "int(link)"),
    "constructor": function(top="class T:\n def __init__(s, k): s.t = k and k + T(k - 1).t", returns="T(n).t"),
    "table": function(top="STEPS = {True: lambda k: k + f(k - 1), False: abs}", returns="STEPS[n > 0](n)"),
    "given_itself": function(returns="(lambda g: g(g, n))(lambda g, k: k + g(g, k - 1) if k else 0)"),
    "by_name": function(returns="n + globals()['f'](n - 1) if n else 0"),
    "visitor": function(
        top="class V:\n def visit(s, k): return getattr(s, f'on_{k > 0}')(k)\n def on_False(s, k): return 0\n"
        " def on_True(s, k): return k + s.visit(k - 1)",
        returns="V().visit(n)",
    ),
    "module": {
        "main.py": function(top="import tools", returns="tools.g(n)"),
        "tools.py": RECURSIVE.replace("f(", "g("),
    },
    "notebook": {"hw.ipynb": notebook("%%time\n" + RECURSIVE, "f(3)")},
}
DOES_NOT_RECURSE = {
    "formula": function(),
    "loop": FOR,
    "tested_with_it": FOR + RECURSIVE.replace("f(", "g(") + "assert f(3) == g(3)",
    "draft": RECURSIVE + FOR,
    "saved_draft": FOR + "old = f\ndef f(n): return old(n)",
    "unused_helper": function("def go(k): return go(k - 1)"),
    "counts_calls": function("f.calls += 1", "hasattr(f, 'memo')", after="f.calls = 0"),
    "shadowed": function("f = abs", "f(n)"),
    "super": function(
        "B()", top="class A:\n def __init__(s): pass\nclass B(A):\n def __init__(s): super().__init__(); A.__init__(s)"
    ),
    "same_method": function(
        "S().pop()", top="class S:\n def __init__(s): s.items = [1]\n def pop(s): return s.items.pop()"
    ),
    "same_function": function("sqrt(4)", top="import math\ndef sqrt(x): return math.sqrt(x)"),
    "delegates": function(
        "A().size()", top="class A:\n def size(s): return B().size()\nclass B:\n def size(s): return 0"
    ),
    "makes_another": function("V() + V()", top="class V:\n def __init__(s): pass\n def __add__(s, other): return V()"),
    "decorated": "def logged(g):\n def wrapper(*a): return g(*a)\n return wrapper\n@logged\n@logged\ndef h(n): pass\n@logged"
    + function("h(n)"),
    "all_decorated": "def counted(g):\n def wrapper(n):\n  wrapper.calls = getattr(wrapper, 'calls', 0) + 1\n  return g(n)\n"
    + " return wrapper\nh0 = abs\n"
    + "".join(f"@counted\ndef h{i + 1}(n): h{i}(n)\n" for i in range(6))
    + function("h6(n)"),
    "nested_maps": function("each(lambda row: each(abs, row), [[n]])", top="def each(g, xs): return list(map(g, xs))"),
    "library": function("copy.deepcopy([[[[[[[n]]]]]]])", top="import copy"),
}


def test_recursion_forbidden(here):
    results = graded(here, "forbid: [recursion]", RECURSES | DOES_NOT_RECURSE, FOR)
    assert_sorted_out(results, DOES_NOT_RECURSE, "recursion is not allowed in this problem")
    assert results["plain"]["location"]["line"] == 2
    assert "self.rest.total()" in results["child"]["location"]["source"]
    assert results["module"]["location"]["file"] == "tools.py"


def test_recursion_required(here):
    token = "def token(k):\n return k and token(k - 1)"
    tokens = {
        "dead": function("if False: return f(n)"),
        "never_true": function("if n < 0: return f(-n)"),
        "after_return": function() + "    f(n)",
        "thrown_away": FOR.replace("    total = 0", "    if n: f(0)\n    total = 0"),
        "token_helper": function("token(3)", top=token),
        "token_variable": function("unused = token(n)", top=token),
        "wrong_formula": function(returns=FORMULA.replace("+", "-")),
        "slip": "def f(n):\n    if n == 0: return 0\n    n = m\n    return n + f(n - 1)",
    }
    wrong = {"no_return": RECURSIVE.replace("return n + f(n - 1) if n else 0", "if n == 0: return 0\n    f(n - 1)")}
    results = graded(here, "require: [recursion]", RECURSES | DOES_NOT_RECURSE | tokens | wrong)
    assert results.pop("no_return")["message"] == ""
    assert_sorted_out(results, RECURSES, "recursion is required in this problem")
    assert results["loop"]["location"]["line"] == 1
    assert results["wrong_formula"]["changed_lines"] == []
    assert "NameError" in results["slip"]["counterexample"]["reason"]


def test_loops_forbidden(here):
    here.write("course/helpers.py", given := FOR.replace("def f", "def added"))
    starter = WHILE.replace("def f", "def counted")
    passing = {
        "recursive": RECURSIVE,
        "comprehension": function(returns="sum(i for i in range(n + 1))"),
        "tests": RECURSIVE + "for i in range(3): print(f(i))\ndef main():\n while True: f(1)",
        "test_clears_memo": function(
            "memo[n] = 1", top="memo = {}", after="for i in [1]:\n memo.clear(); memo = {}; f(i)"
        ),
        "given": function(returns="added(n)"),
        "given_imported": function(top="from helpers import *", returns="added(n)"),
        "given_pasted": function(top=given, returns="added(n)"),
        "given_copied": {"main.py": function(top="import helpers", returns="helpers.added(n)"), "helpers.py": given},
        "from_the_starter": function(top=starter, returns="counted(n)"),
        "eval": function("eval('1')"),
    }
    failing = {
        "for": FOR,
        "while": WHILE,
        "helper": function(top=FOR.replace("def f", "def g"), returns="g(n)"),
        "nested": function("def g():", " while False: pass", "g()"),
        "method": function("A().go()", top="class A:\n def go(self):\n  for x in []: pass"),
        "table": function(top="T = [0]\nfor i in range(1, 10): T.append(T[-1] + i)", returns="T[n]"),
        "given_changed": function(top=given.replace("total", "t"), returns="added(n)"),
        "module": {"main.py": function(top="from t import g", returns="g(n)"), "t.py": FOR.replace("def f", "def g")},
        "by_name": function(top=FOR.replace("def f", "def g"), returns="globals()['G'.lower()](n)"),
        "exec": function("exec('for i in []: pass')"),
    }
    rules = "forbid: [for, while loops]\ngiven: helpers.py\nstarter: |\n" + textwrap.indent(
        starter + "def f(n): pass", "  "
    )
    results = graded(here, rules, passing | failing)
    assert_sorted_out(results, passing, "is not allowed")
    assert results["for"]["message"] == "a `for` loop is not allowed in this problem"
    assert [results[name]["location"]["line"] for name in ("for", "while", "by_name")] == [3, 3, 3]


COMPREHENSIONS = {
    "list": function(returns="sum([i for i in range(n + 1)])"),
    "set": function(returns="sum({i for i in range(n + 1)})"),
    "dict": function(returns="sum({i: 0 for i in range(n + 1)})"),
    "generator": function(returns="sum(i for i in range(n + 1))"),
}


def test_comprehensions_forbidden(here):
    passing = {"for": FOR, "tests": FOR + "print([f(i) for i in range(3)])"}
    results = graded(here, "forbid: [comprehension]", passing | COMPREHENSIONS, FOR)
    assert_sorted_out(results, passing, "a comprehension is not allowed")


@pytest.mark.parametrize(
    ("construct", "passing", "failing"),
    [
        (
            "for",
            {
                "plain": FOR,
                "last_item": function("for n in range(n + 1): pass"),
                "only_checks": function("try:", " for x in ['', n]: len(x)", "except TypeError: pass"),
                "recurses": "def f(n):\n for k in [n - 1, 0][: 2 * (n > 0)]: n += f(k)\n return n",
                "table": function(top="T = [0]\nfor i in range(1, 10): T.append(T[-1] + i)", returns="T[n]"),
                "module": {"main.py": "from t import g as f", "t.py": FOR.replace("def f", "def g")},
            },
            {
                "while": WHILE,
                "comprehension": COMPREHENSIONS["list"],
                "empty": function("for i in []: n += 1"),
                "idle": function("for i in range(n): pass"),
                "one_turn": function(f"for i in [0, 1]: return {FORMULA}"),
                "in_a_test": function("getattr(n, str(n), 0)", after="def t():\n for i in [1]: print(f(i))\nt()"),
            },
        ),
        (
            "while",
            {"plain": WHILE, "in_the_test": function("xs = [0, 1]", "while xs.pop(): pass")},
            {
                "for": FOR,
                "never": function("while n < 0: n += 1"),
                "idle": function("while True: break"),
                "one_turn": function(f"while True: return {FORMULA}"),
            },
        ),
        (
            "comprehension",
            COMPREHENSIONS,
            {
                "for": FOR,
                "unused": function("xs = [i for i in range(n)]"),
                "empty": function("n += sum(i for i in [])"),
            },
        ),
    ],
    ids=["for", "while", "comprehension"],
)
def test_a_loop_required(here, construct, passing, failing):
    reference = next(iter(passing.values()))
    results = graded(here, f"require: [{construct}]", passing | failing, reference)
    assert_sorted_out(results, passing, "is required in this problem, but none of yours")
    assert construct != "for" or "generator expression does not count" in results["comprehension"]["message"]


def test_a_built_in_type_is_forbidden_where_it_is_used_and_not_where_it_is_tested(here):
    passing = {"tests": function("x: str = isinstance(n, str | slice) or type(n) in (str, bytes)", "[n][0]")}
    uses = ["[n][::-1]", "type('')(n)", "''.__class__(n)", "isinstance(str(n), int)", "str in [str]"]
    failing = {f"uses_{index}": function(each) for index, each in enumerate(uses)}
    assert_sorted_out(graded(here, "forbid: [str, slice]", passing | failing), passing, "is not allowed")


def test_a_loop_that_never_ends_has_been_used(here):
    spec = here.problem(SPEC + "require: [while]", WHILE, "f")
    result = here.submit(WHILE.replace("n - 1", "n"), spec=spec).result
    assert result["message"] == "" and "out of time" in result["counterexample"]["reason"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [("forbid: [for]", "line 3: a `for` loop is not allowed"), ("require: [recursion]", "recursion is required")],
)
def test_the_reference_must_keep_to_the_rules(here, rules, message):
    run = here.run("check", here.problem(SPEC + rules, FOR, "f"))
    assert run.status == 1 and message in run.text


def test_the_rules_are_shown_and_go_into_a_kit(here):
    spec = here.problem(SPEC + "forbid: [for, sum]\nrequire: [recursion]", RECURSIVE, "f")
    check = here.run("check", spec)
    assert check.status == 0 and "a comprehension is still allowed" in check.text
    shown = here.run("show", spec).text
    assert "Not allowed: a for loop, sum." in shown and "Required: recursion." in shown
    assert "A comprehension or generator expression does not count as a for loop" in shown
    assert here.run("kit", spec, "--out", "kit").status == 0
    assert any("Required: recursion." in page.read_text() for page in (here.path / "kit").rglob("*.md"))
    (suite,) = (here.path / "kit").rglob("*.suite")
    assert "recursion is required" in here.submit(function(), spec=suite).text


def test_an_earlier_part_neither_breaks_nor_meets_a_later_ones_rules(here):
    spec = """\
        reference: f.py
        inputs: {n: {type: int, min: 0, max: 9}}
        generated: {count: 10}
        cases: [{name: two, args: {n: 2}}]
        parts: [{id: f, function: f}, {id: g, function: g, forbid: [for, sum], require: [recursion]}]
        """
    later = "def g(n): return f(n) + g(n - 1) if n else 0\n"
    helped = FOR.replace("def f", "def helper") + "def f(n): return sum([helper(n)])\n"
    students = {
        "loops": (helped + later, "passed"),
        "wrong_loop": (FOR.replace("+=", "-=") + later, "passed"),
        "reflects": (helped + later.replace("f(n)", "globals()['f'](n)"), "passed"),
        "mutual": (
            f"def f(n, back=0): return g(n) if back else {FORMULA}\n" + later.replace("g(n - 1)", "f(n - 1, 1)"),
            "passed",
        ),
        "same_helper": (helped + later.replace("f(n)", "helper(n)"), "a `for` loop is not allowed"),
        "own_use": (helped + later.replace("f(n)", "sum([f(n)])"), "`sum` is not allowed"),
        "only_there": (RECURSIVE + "def g(n): return f(n) * (n + 2) // 3", "recursion is required"),
    }
    for name, (source, _) in students.items():
        here.write(f"class/{name}.py", source)
    results = here.grade(here.problem(spec, FOR + later, "f"), "class").results
    told = {each["student"]: each["message"] or each["status"] for each in results if each["problem"] == "f.g"}
    assert {name: told[name] for name, (_, words) in students.items() if words not in told[name]} == {}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("forbid: [for]\nrequire: [for]", "both forbidden and required"),
        ("require: [numpy]", "write `requires`"),
        ("requires: [recursion]", "under `require`"),
        ("forbid: [loops]", "does not say which"),
        ("forbid: [recursoin]", "did you mean `recursion`?"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(here, rules, message):
    run = here.run("show", here.problem(SPEC + rules, FOR, "f"))
    assert run.status == 2 and message in run.text


def test_the_rules_hold_for_all_of_a_program(here):
    spec = SPEC.replace("function: f", "program: f.py") + "forbid: [for, sum, heapq]\nrequire: [while]"
    right = "n = int(input())\ntotal = 0\nwhile n:\n    total, n = total + n, n - 1\nprint(total)\n"
    students = {
        "right": (right, ""),
        "own_sum": ("def sum(x): return x\ndef unused():\n for x in []: pass\n" + right + "sum(1)", ""),
        "in_main": (WHILE + "def main(): print(f(int(input())))\nif __name__ == '__main__': main()", ""),
        "guarded": (right + "if __name__ == '__main__':\n for x in []: pass", "a `for` loop is not allowed"),
        "unused_star": ("from heapq import *\n" + right, ""),
        "star": ("from heapq import *\n" + right + "heapify([])", "`heapq` is not allowed"),
        "disguised": (right + "getattr(len.__self__, 'su' + 'm')([])", "`sum` is not allowed"),
        "formula": (f"n = int(input())\nprint({FORMULA})", "a `while` loop is required"),
    }
    results = here.submit_all({name: each for name, (each, _) in students.items()}, spec=here.problem(spec, right, "f"))
    for name, (_, message) in students.items():
        assert message in results[name]["message"] and (results[name]["status"] == "passed") == (not message), name


def test_every_listed_method_of_a_class_counts(here):
    spec = """\
        reference: f.py
        class: Adder
        methods: {add: {n: {type: int, min: 0, max: 9}}}
        generated: {count: 10}
        cases: [{name: two, calls: [[add, 2]]}]
        forbid: [for, sum]
        require: [recursion]
        """

    def adder(source):
        return "class Adder:\n" + textwrap.indent(source.replace("def f(", "def add(self, "), "    ")

    right = adder(RECURSIVE).replace(" f(", " self.add(")
    students = {
        "right": right + "    def test(self):\n        for i in []: pass",
        "for": adder(FOR),
        "while": adder(WHILE),
        "disguised": right.replace("return", "getattr(len.__self__, 'su' + 'm'); return"),
    }
    ready = "    def __repr__(self):\n        for i in []: pass\n"
    spec = textwrap.dedent(spec) + "starter: |\n" + textwrap.indent(adder("def f(n): pass\n") + ready, "  ")
    students["right"] = students["right"] + "\n" + ready
    results = here.submit_all(students, spec=here.problem(spec, right, "f"))
    assert results["right"]["status"] == "passed"
    told = [results[name]["message"].partition(" in this problem")[0] for name in ("for", "while", "disguised")]
    assert told == ["a `for` loop is not allowed", "recursion is required", "`sum` is not allowed"]


def test_a_notebooks_given_cells_break_no_rule_and_its_helpers_may_be_written_again(here):
    given, helper = "def ordered(xs):\n    for x in xs: pass\n    return sorted(xs)", RECURSIVE.replace("f(", "go(")
    solution = "def f(n):\n    return go(ordered([n])[0])"
    here.write("course/hw.ipynb", notebook(given, helper, solution))
    rules = "forbid: [for, sorted]\nrequire: [recursion]"
    spec = here.write("course/hw.yaml", SPEC.replace("f.py", "hw.ipynb") + rules)
    here.write("class/same.ipynb", notebook(f"# Run this.\n{given}", helper, solution))
    here.write("class/changed.ipynb", notebook(given.replace("for x", "for y"), helper, solution))
    results = here.grade(spec, "class").students
    assert results["same"]["status"] == "passed" and "is not allowed" in results["changed"]["message"]
    check = here.run("check", spec)
    assert check.status == 0 and "only if the handout gives students that code" in check.text
