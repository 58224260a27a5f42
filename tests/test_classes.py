"""Classes graded by sequences of calls."""

import re
import textwrap

import pytest
from class_problems import ACCOUNT, CACHE, INVENTORY, PROBLEMS, STACK, STATISTICS, ClassProblem
from support import Workspace, failed_cases, notebook, statuses

from grader.course.loading import load

IDLE_STACK = """
class Stack:
    def push(self, item): pass
    def pop(self): raise IndexError
    def peek(self): pass
    def __len__(self): return 0
    def __iter__(self): return iter([])
    def __contains__(self, item): return False
"""
IDLE_ACCOUNT = """
class Account:
    def __init__(self, opening): self.balance = opening
    def deposit(self, amount): pass
    def withdraw(self, amount): pass
    def history(self): return []
"""
MORE = {
    "stack": {
        "idle": IDLE_STACK,
        "only_push_and_len": STACK.changed(
            "def pop", "def a", "def peek", "def b", "__iter__", "c", "__contains__", "d"
        ),
        "crashes": STACK.changed("self.items[-1] if", "self.items[-1].real.imaginary if"),
        "hidden_method": STACK.changed("self.items = []", "self.items, self.peek = [], None"),
        "endless_iterator": STACK.changed("yield from reversed(self.items)", "while True: yield 0"),
        "twenty_items": STACK.changed("reversed(self.items)", "reversed(self.items[-20:])"),
        "prints": STACK.changed("return self.items.pop()", "print(self.items.pop())"),
    },
    "account": {
        "idle": IDLE_ACCOUNT,
        "returns_balance": ACCOUNT.changed("append(amount)", "append(amount)\n        return self.balance"),
        "takes_negatives": ACCOUNT.changed("opening < 0", "False"),
        "fails_the_secret": ACCOUNT.changed(
            "return self._log", "return 1 / 0 if self._log == [61, -47] else self._log"
        ),
    },
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Each problem's class run, made when it is first wanted."""
    runs = {}

    def results(name):
        if name not in runs:
            here, problem = Workspace(tmp_path_factory.mktemp(name)), PROBLEMS[name]
            runs[name] = here.submit_all(problem.right | problem.wrong | MORE.get(name, {}), spec=problem.write(here))
        return runs[name]

    return results


def pasted(source, example):
    """What the last line gives, once the others have run to their end."""
    *before, last = example["call"].split("\n")
    names = {}
    exec(textwrap.dedent(source) + "\n" + "\n".join(before), names)
    try:
        return eval(last.removeprefix("account = "), names)
    except Exception as error:
        return type(error).__name__


class TestFiveClasses:
    @pytest.mark.parametrize("name", PROBLEMS)
    def test_right_ones_pass_and_wrong_ones_are_shown_code_that_goes_wrong(self, graded, name):
        problem, results = PROBLEMS[name], graded(name)
        assert {student for student, status in statuses(results).items() if status == "passed"} == set(problem.right)
        for student, source in problem.wrong.items():
            example = results[student]["counterexample"]
            assert "  # <-- " in example["call"].split("\n")[-1]
            assert repr(pasted(source, example)) != repr(pasted(problem.reference, example)), example["call"]

    @pytest.mark.parametrize(
        ("name", "shortest"),
        [
            ("account", {"exact_balance": 1, "changes_first": 2, "refuses_zero": 0, "takes_negatives": 0}),
            ("stack", {"queue": 3, "fixed_room": 34, "default_list": 3}),
            ("cache", {"evicts_on_update": 4, "get_keeps_age": 5, "put_keeps_age": 5, "ten_at_most": 12}),
        ],
    )
    def test_the_calls_are_the_fewest_that_go_wrong(self, graded, name, shortest):
        results = graded(name)
        assert {each: len(results[each]["counterexample"]["arguments"]["calls"]) for each in shortest} == shortest

    def test_the_code_marks_the_call_and_goes_on_after_a_refusal(self, graded):
        assert graded("account")["changes_first"]["counterexample"]["call"] == (
            "account = Account(0)\ntry:\n    account.withdraw(1)\nexcept Overdrawn:\n    pass  # as it should\n\n"
            "account.balance  # <-- should give 0"
        )
        assert "for _ in range(33):\n    stack.push(0)\n" in graded("stack")["fixed_room"]["counterexample"]["call"]
        assert graded("stack")["queue"]["suspect"]["source"].strip() == "return self.items.pop(0)"

    @pytest.mark.parametrize(
        ("name", "student", "words"),
        [
            ("stack", "no_peek", "`Stack` has no method `peek`; the nearest name is `peak`"),
            ("stack", "hidden_method", "the method `peek` is hidden by an attribute"),
            ("stack", "crashes", "`stack.peek()` raises AttributeError"),
            ("stack", "endless_iterator", "returns an iterator of over 100,000 items"),
            ("stack", "twenty_items", "(it has 20 items, not 21)"),
            ("stack", "prints", "`stack.pop()` prints and does not return"),
            ("account", "takes_negatives", "does not raise ValueError"),
            ("account", "other_exception", "raises RuntimeError: 1, where it should raise Overdrawn"),
            ("account", "exact_balance", "raises Overdrawn, where it should not"),
            ("statistics", "mean_is_a_method", "`mean` is a method, but should be an attribute or a property"),
            ("statistics", "no_chaining", "gives None, where it should give the object itself"),
            ("inventory", "loses_room", "`str(returned)` gives '0 of 10'"),
        ],
    )
    def test_the_reason_names_the_call(self, graded, name, student, words):
        assert words in graded(name)[student]["counterexample"]["reason"]

    def test_an_exception_that_is_no_answer_has_its_traceback(self, graded):
        assert "imaginary" in graded("stack")["crashes"]["counterexample"]["traceback"][-1]["source"]

    def test_shared_state_is_shown_with_two_objects(self, graded):
        shared = [graded("account")["shared_log"], graded("account")["reset_log"], graded("stack")["default_list"]]
        for result in shared:
            assert "other = " in result["counterexample"]["call"] and "affect another" in result["hints"][0]
        assert not any("affect another" in hint for hint in graded("stack")["queue"]["hints"])

    def test_credit_grows_with_the_methods_that_work(self, graded):
        stack, account = ({name: each["score"] for name, each in graded(key).items()} for key in ("stack", "account"))
        assert stack["idle"] == account["idle"] == 0
        assert 0 < stack["only_push_and_len"] < stack["queue"] < stack["no_peek"] < 4
        assert account["returns_balance"] > 4

    def test_a_hidden_case_shows_nothing(self, graded):
        result = graded("account")["fails_the_secret"]
        assert failed_cases(result)["secret"] == "raises an exception"


FRACTION = ClassProblem(
    """
    class: Ratio
    inputs: {top: {type: int, min: -9, max: 9}, bottom: {type: int, min: 0, max: 9, optional: true}}
    methods:
      __add__: {other: Ratio}
      __eq__: {other: Ratio}
      __str__: {}
      reduced: {}
      scaled: {by: {type: int, min: 1, max: 5}, plus: {type: int, min: 0, max: by, optional: true}}
      top: {value: {type: int, optional: true}}
    precondition: has_a_bottom
    generated: {count: 80}
    mistakes: [{function: Unreduced, hint: Compare the values.}]
    cases:
      - {name: sum, args: {top: 1, bottom: 2}, calls: [[__add__, [1, 3]], [__eq__, [2, 4]]], answer: true}
      - {name: two, args: {top: 1}, calls: [[top, 5], other object, top], answer: [null, null, 1]}
    """,
    """
    from dataclasses import dataclass
    from math import gcd

    @dataclass
    class Ratio:
        top: int
        bottom: int = 1

        def __add__(self, other):
            return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

        def __eq__(self, other):
            return self.top * other.bottom == other.top * self.bottom

        def __str__(self):
            return f"{self.top}/{self.bottom}"

        def reduced(self):
            common = gcd(self.top, self.bottom)
            return Ratio(self.top // common, self.bottom // common)

        def scaled(self, by, *, plus=0):
            return self.top * by / self.bottom + plus

    class Unreduced(Ratio):
        def __eq__(self, other):
            return (self.top, self.bottom) == (other.top, other.bottom)

    def has_a_bottom(top, bottom, calls):
        return bottom > 0
    """,
    {},
    {
        "parts": ("self.top * other.bottom == other.top * self.bottom", "str(self) == str(other)"),
        "adds_tops": ("self.top * other.bottom + other.top * self.bottom", "self.top + other.top"),
        "ignores_plus": (" + plus", ""),
    },
)


def test_objects_as_arguments_and_answers_with_a_precondition_and_a_known_mistake(here):
    itself = FRACTION.changed(
        "        return Ratio(self.top //", "        return self if common == 1 else Ratio(self.top //"
    )
    results = here.submit_all(FRACTION.wrong | {"itself": itself}, spec=FRACTION.write(here))
    assert statuses(results) == dict.fromkeys(FRACTION.wrong, "failed") | {"itself": "passed"}
    assert "Compare the values." in results["parts"]["hints"]
    assert "returned = ratio + Ratio(" in results["adds_tops"]["counterexample"]["call"]
    assert "ratio.scaled(1, plus=1)" in results["ignores_plus"]["counterexample"]["call"]
    check = here.run("check", "course/c.yaml")
    assert check.status == 0 and "all 1 known mistakes are caught" in check.text, check.text


BOX = """\
class Box:
    def __init__(self, side):
        if side == 0: raise ValueError
        self.side, self.turns = side, 0
    def turn(self): self.turns += 1
    def area(self): return self.side**2 + self.turns
    def grown(self, by): return Box(self.side + by)
def even(side, calls): return side % 2 == 0
"""


def test_an_object_shares_nothing_with_another_or_with_the_one_it_makes(here):
    spec = "reference: c.py\nclass: Box\ninputs: {side: {type: int, min: 0, max: 9}}\ngenerated: {count: 40}\n"
    spec += "methods: {turn: {}, area: {}, grown: {by: {type: int, min: 0, max: 2}}}\nraises: [ValueError]\n"
    spec += "precondition: even\ncases: [{name: a, hidden: true, args: {side: 2}, calls: [[another object, 0], area], answer: [ValueError, 4]}]"
    # Only an object that is made from outside, so that `grown` does not give it away.
    shared = BOX.replace("Box(self.side + by)", "Box(self.side + by, True)").replace(
        "self, side)", "self, side, own=False)"
    )
    shared = shared.replace(
        "self.side, self.turns = side, 0", "self.turns = 0; setattr(self if own else Box, 'side', side)"
    )
    students = {
        "right": BOX.replace(
            "side == 0: raise ValueError", "side == 0 or side % 2: raise (KeyError if side else ValueError)"
        ).replace("Box(self.side + by)", "Grown(self.side + by)")
        + "class Grown(Box):\n def __init__(self, side): self.side, self.turns = side, 0",
        "shared": shared,
        "itself": BOX.replace("return Box(", "return self if by == self.turns == 0 else Box("),
    }
    results = here.submit_all(students, spec=here.problem(spec, BOX, "c"))
    assert statuses(results) == {"right": "passed", "shared": "failed", "itself": "failed"}
    assert "\nanother = Box(" in results["shared"]["counterexample"]["call"]
    assert "affect another" in results["shared"]["hints"][0]
    assert (
        "gives the object itself, where it should give another `Box`" in results["itself"]["counterexample"]["reason"]
    )


@pytest.mark.parametrize(
    "declared", ["{type: custom, strategy: sides}", "{type: array, shape: [2], as: series, min: 1, max: 9}"]
)
def test_a_constructor_may_take_what_a_library_or_a_strategy_makes(here, declared):
    source = "class C:\n    def __init__(self, xs): self.xs = xs.copy()\n    def total(self): return sum(self.xs)\n"
    sides = "def sides():\n    from hypothesis import strategies as st\n    return st.lists(st.integers(1, 9))"
    spec = (
        f"reference: c.py\nclass: C\ninputs: {{xs: {declared}}}\nmethods: {{total: {{}}}}\ngenerated: {{count: 20}}\n"
    )
    spec = here.problem(spec + "cases: [{name: a, args: {xs: [1, 2]}, calls: [total]}]", source + sides, "c")
    assert here.submit(source, spec=spec).result["status"] == "passed"
    assert any(b"another object" in test.arguments for test in load(spec, 0).suite.generated) != ("custom" in declared)


def test_a_precondition_that_few_long_lists_meet_still_gives_long_ones(here):
    rule = """
        def never_empty(calls):
            size = 0
            for name, *_ in calls:
                size += {"push": 1, "pop": -1}.get(name, 0)
                if size < 0:
                    return False
            return True
    """
    spec = "reference: c.py\nclass: Stack\nmethods: {push: {item: {type: int}}, pop: {}}\nprecondition: never_empty\n"
    spec += "generated: {count: 60}\ncases: [{name: a, calls: [[push, 1], pop]}]"
    spec = here.problem(spec, textwrap.dedent(STACK.reference) + textwrap.dedent(rule), "c")
    lenient = STACK.changed("self.items.pop()", "self.items.pop() if self.items else None")
    results = here.submit_all(
        {"lenient": lenient, "deep": STACK.changed("pop()", "pop(-1 if len(self.items) < 9 else 0)")}, spec=spec
    )
    assert statuses(results) == {"lenient": "passed", "deep": "failed"}
    # Without leaving out single calls, about half of the lists are refused.
    assert int(re.search(r"(\d+) refused by the precondition", here.run("check", spec).text)[1]) < 15


def test_check_show_and_a_kit(here):
    spec = ACCOUNT.write(here, "  - {name: blind, args: {opening: 1}, calls: [[deposit, 1]]}\ngenerated: {count: 60}\n")
    check = here.run("check", spec)
    assert check.status == 0 and "the starter scores nothing" in check.text, check.text
    assert "case `blind` ends with `deposit`, and no later call looks" in check.text and "`spend`" not in check.text
    shown = here.run("show", spec, "--starter", "starter.py").text
    assert ">>> account = Account(5) >>> account.withdraw(9) raises Overdrawn >>> account.balance 5" in shown
    starter = (here.path / "starter.py").read_text()
    assert "class Overdrawn(Exception)" in starter and "properties: balance" in starter and "_log" not in starter

    assert here.run("kit", spec, "--out", "kit").status == 0
    here.write("class/book.ipynb", notebook("# markdown Mine", textwrap.dedent(ACCOUNT.right["dataclass"])))
    results = here.submit_all(ACCOUNT.wrong | {"starter": starter}, spec="kit")
    assert {name for name, status in statuses(results).items() if status == "passed"} == {"book"}
    assert "still the starter" in results["starter"]["message"]
    for name, source in ACCOUNT.wrong.items():
        example = results[name]["counterexample"]
        assert pasted(source, example) != pasted(ACCOUNT.reference, example), example["call"]


def test_order_any_is_about_each_answer_and_not_about_the_calls(here):
    spec = "reference: c.py\nclass: C\nmethods: {a: {}, b: {}}\norder: any\ngenerated: {count: 0}\n"
    source = "class C:\n    def a(self): return [1, 2]\n    def b(self): return [3]"
    spec = here.problem(spec + "cases: [{name: x, calls: [a, b]}]", source, "c")
    swapped = source.replace("def a", "def c").replace("def b", "def a").replace("def c", "def b")
    results = here.submit_all({"turned": source.replace("1, 2", "2, 1"), "swapped": swapped}, spec=spec)
    assert statuses(results) == {"turned": "passed", "swapped": "failed"}


@pytest.mark.parametrize(
    ("problem", "old", "new", "words"),
    [
        (ACCOUNT, "[withdraw, 3]", "[withdrew, 3]", "c.yaml:12: `withdrew` is not under `methods`; did you mean `withdraw`?"),
        (ACCOUNT, "[withdraw, 3]", "[withdraw]", ":12: this call of `withdraw` has 0 arguments; write it as [withdraw, amount]"),
        (ACCOUNT, "[[withdraw, 3], [balance]]", "[withdraw(3)]", ":12: each call is a list of a method's name"),
        (ACCOUNT, "[withdraw, 3]", "[withdraw, 300]", ":12: case `spend` calls `withdraw` with `amount` that holds 300"),
        (ACCOUNT, ", calls: [[withdraw, 3], [balance]]", "", ":12: case `spend` needs `calls`"),
        (ACCOUNT, "[null, 2]", "[null, 3]", ":12: case `spend` states the answer [None, 3]"),
        (ACCOUNT, "[Overdrawn, 5]", "[ValueError, 5]", ":13: case `refused` states the answer [raises ValueError, 5]"),
        (ACCOUNT, "  history: {}", "  history: {}\n  histroy: {}", ":10: `Account` has no `histroy`; did you mean `history`?"),
        (ACCOUNT, "  history: {}", "  history: {}\n  __init__: {}", ":10: the constructor is not one of the `methods`"),
        (ACCOUNT, "deposit: {amount: {type: int, min: 1, max: 100}}", "deposit: {amount: int}", ":6: a parameter should be"),
        (ACCOUNT, "raises: [", "checker: f\nraises: [", ":10: `checker` does not go with `class`"),
        (STACK, "[[pop]], raises: IndexError", "[[peek]], raises: IndexError", "but the reference returns None"),
        (STACK, "[[pop]], raises: IndexError", "[[pop]], raises: KeyError", ":14: a call may raise only what"),
        (STACK, "__len__: {}", "__len__: {n: {type: int}}", ":8: `__len__` is used as `len(x)`, so it has 0 parameters"),
        (STACK, "peek: {}", "peek: {n: {type: int}}", ":7: `peek` has (n), but `peek` takes ()"),
        (STACK, "push: {item: {type: int}}", "push: {item: {type: int, optional: true}}", ":5: `item` is optional, but"),
        (STACK, "peek: {}", "__str__: {}", ":7: `Stack` has no `__str__`"),
        (CACHE, "{capacity: {", "{size: {type: int, optional: true}, capacity: {", ":4: `inputs` has (size, capacity), but `LRUCache` takes"),
        (INVENTORY, "max: room}}", "max: rooms}}", ":7: `rooms` is unknown"),
        (STATISTICS, "mean: {}", "mean: {a: {type: int, optional: true}, b: {type: int, optional: true}}", ":8: `mean` is an attribute"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "",
)  # fmt: skip
def test_a_bad_spec_is_refused_with_its_line(here, problem, old, new, words):
    spec = problem.write(here)
    assert old in spec.read_text()
    spec.write_text(spec.read_text().replace(old, new))
    run = here.run("show", spec)
    assert run.status == 2 and words in run.text, run.text


def test_a_spec_in_which_nothing_shows_is_refused(here):
    spec = "reference: c.py\nclass: Window\nmethods: {add: {x: {type: int}}, reset: {}}\ngenerated: {count: 20}\n"
    run = here.run("show", here.problem(spec + "cases: [{name: a, calls: [reset]}]", STATISTICS.reference, "c"))
    assert run.status == 2 and "c.yaml:3: no call ever returns a value or raises" in run.text, run.text
