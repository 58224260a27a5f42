"""What a function may return, and what it scores."""

import collections
import sys

import numpy as np
import pytest
from support import RIGHT, TOY_SPEC, failed_cases, toy_solution

from grader.values import Opaque, pack_answer, plain, unpack_like
from grader.values.arranging import Arrangement
from grader.values.data import TextForm

IMPORTS = """
import array, collections, numpy as np
from decimal import Decimal
from fractions import Fraction
class Anything(float):
    __eq__ = __le__ = __ge__ = lambda self, other: True
class Everything:
    __eq__ = lambda self, other: True
"""


def returning(expressions):
    return {name: toy_solution(returns=expression, top=IMPORTS) for name, expression in expressions.items()}


def test_answers_are_judged_by_value(here):
    expressions = {
        "array": "np.array(scaled), np.float64(total)",
        "list": "[tuple(scaled), total]",
        "named": "collections.namedtuple('Pair', 'a b')(scaled, total)",
        "standard_array": "array.array('d', scaled), total",
        "zero_d": "scaled, np.array(total)",
        "long": "np.array(scaled, np.longdouble), np.longdouble(total)",
        "fraction": "np.array([Fraction(x) for x in scaled]), Fraction(total)",
        "decimal": "[Decimal(x) for x in scaled], Decimal(total)",
        "negative_zero": "[x or -0.0 for x in scaled], total or -0.0",
        "rounded": "np.round(scaled, 6), round(total, 6)",
        "changes_arguments": "(xs.clear(), scaled)[1], total",
    }
    results = here.submit_all(returning(expressions))
    assert {name: result["status"] for name, result in results.items()} == dict.fromkeys(expressions, "passed")


def test_wrong_kinds_of_answer_fail_and_say_why(here):
    cases = {
        "nan": ("scaled, float('nan')", "wrong `total`"),
        "infinite": ("scaled, float('inf')", "wrong `total`"),
        "sixth_decimal": ("scaled, total + 1e-6", "wrong `total`"),
        "digits": ("scaled, str(total)", "`total` is a string, where a number is expected"),
        "everything": ("scaled, Everything()", "`total` is an object of type Everything"),
        "anything": ("scaled, Anything(-1)", "wrong `total`"),
        "boolean": ("scaled, True", "`total` is True or False"),
        "column": ("np.array(scaled)[:, None], total", "3 lists of 1 item, where a list of 3 items is"),
        "scalar": ("total, total", "a number, where a list of 3 items is"),
        "ragged": ("[scaled, 1, 2], total", "not all of one length, where a list of 3 items is"),
        "short": ("scaled[1:], total", "`scaled` has 2 items, where 3 are expected"),
        "three": ("scaled, total, 0", "returns 3 values, where 2 values are expected: (scaled, total)"),
        "mapping": ("{'a': scaled, (1, 2): {total}}", "returns a dict"),
        "generator": ("(x for x in scaled), total", "an object of type generator"),
        "prints": ("print(scaled, total)", "prints and does not return"),
        "huge": ("np.zeros(10**7), total", "far too many values"),
        "huge_range": ("range(10**12), total", "far too many values"),
        "large": ("np.zeros((100, 100)), total", "100 lists of 100 items"),
        "long_integer": ("scaled, 10**5000", "wrong `total`"),
        "surrogate": ("scaled, '\\ud800'", "a string"),
        "cyclic": ("scaled.append(scaled) or scaled, total", "nested more than 50 deep"),
    }
    results = here.submit_all(returning({name: expression for name, (expression, _) in cases.items()}))
    reasons = {name: failed_cases(result)["example"] for name, result in results.items()}
    assert {name: reasons[name] for name, (_, words) in cases.items() if words not in reasons[name]} == {}
    assert (here.path / ".report.json").stat().st_size < 200_000


def test_the_report_shows_arguments_as_they_were_before_the_call(here):
    example = here.submit(toy_solution("xs.clear()", "scaled, total + 1")).result["counterexample"]
    assert len(example["arguments"]["xs"]) == 1


@pytest.mark.parametrize("columns", ["80", "60"])
def test_one_wrong_element_of_2000(here, columns):
    spec = "reference: ramp.py\nfunction: ramp\ninputs: {}\ncases: [{name: only, args: {}}]"
    right = "def ramp():\n    return [123456789 + i / 8 for i in range(2000)]"
    run = here.submit(
        right.replace("i / 8", "i / 8 + (i == 1234)"), spec=here.problem(spec, right, "ramp"), env={"COLUMNS": columns}
    )
    assert "1 of 2,000 values differs" in run.text
    assert "result[1234] 123456943.25 123456944.25" in run.text


def test_partial_credit(here):
    results = here.submit_all(
        {
            "starter": "def scale(xs, by):\n    return [0.0], 0.0\n",
            "constant": "def scale(xs, by):\n    return [2, 4, 6], 12\n",
            "example_only": "def scale(xs, by):\n    return ([2, 4, 6], 12) if xs == [1, 2, 3] else ([0] * len(xs), 0)\n",
            "one_slip": toy_solution(returns="scaled, total + (len(xs) == 40)"),
            "right": RIGHT,
        }
    )
    scores = {name: result["score"] for name, result in results.items()}
    assert 5 < scores.pop("one_slip") < 5.25
    assert scores == {"starter": 0, "constant": 0, "example_only": 0, "right": 6}


def test_a_failed_case_worth_nothing_still_costs_full_marks(here):
    spec = here.problem(TOY_SPEC.replace("name: second", "name: second\n    points: 0"))
    result = here.submit(toy_solution(returns="scaled, total + (xs == [7, 7])"), spec=spec).result
    assert (result["status"], result["score"], result["max_score"]) == ("failed", 3.99, 4)


def test_either_side_of_a_tie_passes_even_if_the_reference_rounds_whole_numbers(here):
    spec = "reference: f.py\nfunction: f\ninputs: {n: {type: int}}\ncases: [{name: tie, args: {n: 1}}]"
    path = here.problem(spec, "def f(n):\n    return round(n / 128, 6)", "f")
    sources = {
        name: f"def f(n):\n    return round(n / 128 + {push}, 6)"
        for name, push in (("up", 1e-9), ("down", -1e-9), ("off", 2e-6))
    }
    statuses = {name: result["status"] for name, result in here.submit_all(sources, spec=path).items()}
    assert statuses == {"up": "passed", "down": "passed", "off": "failed"}


def test_an_exam_has_no_hints(here):
    wrong = toy_solution(returns="scaled, -total")
    assert "opposite sign" in here.submit(wrong).result["hints"][0]
    result = here.submit(wrong, spec=here.problem(TOY_SPEC + "hints: false")).result
    assert result["hints"] == [] and result["counterexample"]


def test_shrinking_keeps_the_failure_and_avoids_hidden_cases(here):
    spec = """
        reference: f.py
        function: f
        inputs: {xs: {type: list, of: {type: int, min: 1, max: 1}, length: {min: 0, max: 900}}}
        cases: [{name: secret, hidden: true, args: {xs: [ONES]}}]
    """.replace("ONES", ", ".join("1" * 41))
    path = here.problem(spec, "def f(xs):\n    return len(xs)", "f")
    example = here.submit("def f(xs):\n    return min(len(xs), 40)", spec=path).result["counterexample"]
    assert (len(example["arguments"]["xs"]), example["expected"], example["got"]) == (42, 42, 40)


DOUBLED = "reference: f.py\nfunction: f\ninputs: {xs: {type: list, of: {type: int, min: 0, max: 9}, distinct: true, length: {min: 2, max: 6}}}\ngenerated: {count: 10}\ncases: [{name: example, args: {xs: [3, 1, 2]}}]"
CONTAINERS = """
import array, collections, collections.abc, numpy as np
class Own(collections.abc.Sequence):
    def __init__(self, items): self.items = items
    def __len__(self): return len(self.items)
    def __getitem__(self, index): return self.items[index]
class Broken(Own):
    def __getitem__(self, index): raise ValueError("unreadable")
class Wrapper:
    def __init__(self, items, units=None): self.items, self.units = items, units
    def __array__(self): return np.array(self.items)
def f(xs):
    ys = [2 * x for x in xs]
"""


def reasons_for(here, reference, expressions, top=CONTAINERS, more=""):
    """Why each returned expression fails the example; nothing for one that passes every test."""
    spec = here.problem(f"{DOUBLED}\n{more}", f"{top}    return {reference}\n", "f")
    results = here.submit_all({name: f"{top}    return {each}\n" for name, each in expressions.items()}, spec=spec)
    assert results.keys() == expressions.keys()
    return {name: failed_cases(result)["example"] for name, result in results.items() if result["status"] != "passed"}


def test_any_container_does_for_a_list_but_no_meaning_is_dropped(here):
    right = {
        "keys": "dict.fromkeys(ys).keys()",
        "values": "dict(zip(xs, ys)).values()",
        "user_list": "collections.UserList(ys)",
        "own_sequence": "Own(ys)",
        "view": "memoryview(array.array('i', ys))",
        "complex": "[complex(y) for y in ys]",
        "fourier": "np.round(ys) + 1e-15j",
        "long_complex": "np.array(ys, np.clongdouble)",
        "nothing_masked": "np.ma.array(ys)",
        "array_like": "Wrapper(ys)",
    }
    wrong = {
        "imaginary": ("np.array(ys) + 1e-3j", "type complex"),
        "masked": ("np.ma.masked_greater(ys, 4)", "`result[0]` is an object of type numpy.ma.masked"),
        "masked_item": ("[np.ma.masked, *ys[1:]]", "numpy.ma.masked"),
        "durations": ("np.array(ys, 'timedelta64[ns]')", "timedelta64[ns]"),
        "dates": ("list(np.array(ys, 'datetime64[ns]'))", "datetime64[ns]"),
        "fields": ("np.array(ys, [('a', int)])", "a dict with the keys ['a']"),
        "units": ("Wrapper(ys, 'km')", "type Wrapper"),
        "matrix": ("np.matrix(ys)", "a list of 1 list of 3 items"),
        "unreadable": ("Broken(ys)", "returns an object of type Broken whose value cannot be read"),
        "frozen_key": ("{frozenset(ys): 1}", "a dict with the keys [frozenset({2, 4, 6})]"),
        "endless": ("range(10**30)", "far too many values"),
        "empty_rows": ("np.zeros((10**9, 0))", "far too many values"),
    }
    reasons = reasons_for(here, "ys", right | {name: each for name, (each, _) in wrong.items()})
    assert reasons.keys() == wrong.keys()
    assert {name: reasons[name] for name, (_, words) in wrong.items() if words not in reasons[name]} == {}


def test_a_dicts_keys_do_for_a_set(here):
    assert reasons_for(here, "set(ys)", {"keys": "dict.fromkeys(ys).keys()", "list": "ys"}).keys() == {"list"}


def test_frozensets_are_keys_and_members_at_any_depth(here):
    right = "{(0, frozenset([frozenset([x]), (x, 'a')])): {frozenset(ys)} for x in xs}"
    expressions = {"same": right, "user": f"collections.UserDict({right})", "other": right.replace("[x]", "[-x]")}
    assert reasons_for(here, right, expressions).keys() == {"other"}


def test_pandas_values_are_judged_by_their_labels(here):
    top = "import pandas as pd\ndef f(xs):\n    S, D, low, high = pd.Series, pd.DataFrame, min(xs), max(xs)\n"
    series, frame = "S({'min': low, 'max': high})", "D({'x': xs, 'y': low})"
    expressions = {
        "reordered": "S({'min': low, 'max': high}), D({'y': low, 'x': xs}), S(xs)",
        "x_order": f"S({{'max': high, 'min': low}}), {frame}, xs",
        "dicts": "{'min': low, 'max': high}, {'y': [low] * len(xs), 'x': xs}, pd.array(xs)",
        "x_swapped": f"S({{'max': low, 'min': high}}), {frame}, xs",
        "x_bare": f"[low, high], {frame}, xs",
        "x_columns": f"{series}, D({{'y': xs, 'x': low}}), xs",
        "x_index": f"{series}, {frame}, S(xs, index=range(len(xs))[::-1])",
    }
    assert set(reasons_for(here, f"{series}, {frame}, xs", expressions, top, "order: exact")) == {
        n for n in expressions if "x_" in n
    }


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("collections.UserString('ab')", "ab"),
        ("bytearray(b'ab')", b"ab"),
        ("memoryview(b'ab')", [97, 98]),
        ("[{1: 2}.keys(), {1: 2}.keys()]", [{1}, [1]]),
        ("{'a': {1: 2}.items()}", {"a": {(1, 2)}}),
        ("{1: [2]}.items()", [[1, [2]]]),
        ("np.matrix([[1, 2]])", [[1, 2]]),
        ("np.rec.array([(1, 2.5)], names='index,b')", [{"index": 1, "b": 2.5}]),
        ("sparse.dok_array(np.eye(2))", [[1, 0], [0, 1]]),
        ("sparse.csr_matrix(np.eye(2))", [[1, 0], [0, 1]]),
        ("pd.Series([0, 0, 1]).value_counts()", {0: 2, 1: 1}),
        ("pd.Series({0: 5, 1: 6})", [5, 6]),
        ("pd.Series([5, 6])", {0: 5, 1: 6}),
        ("pd.DataFrame([[1, 2.5], [3, 4]])", [[1, 2.5], [3, 4]]),
        ("pd.DataFrame({'a': [1]}, index=['r'])", {"a": {"r": 1}}),
        ("pd.Series({('a', 1): 2, ('b', np.nan): 3})", {("a", 1): 2, ("b", None): 3}),
        ("pd.Series(pd.to_timedelta(['1D']))", [TextForm("duration", "1 days 00:00:00")]),
        ("{pd.Timestamp(1): 1}", Opaque("dict whose keys are not plain data")),
    ],
)
def test_a_value_is_read_as_the_kind_of_container_that_is_expected(value, expected):
    import pandas as pd
    from scipy import sparse

    made = eval(value, {"collections": collections, "np": np, "pd": pd, "sparse": sparse})
    got = unpack_like(pack_answer(made), expected)
    assert Arrangement(None, False, False).arranged(got, (expected, expected)) == expected


def test_tensors_are_judged_by_value():
    torch = pytest.importorskip("torch")
    leaf = torch.tensor([1.0, 2.0], requires_grad=True)
    fixed = leaf.detach()
    tensors = [leaf, leaf * 1, fixed, torch.nn.Parameter(fixed), leaf.bfloat16(), fixed.to_sparse(), list(leaf)]
    tensors += [(leaf + 0j).conj(), fixed.long()]
    assert plain(tensors) == [[1, 2]] * len(tensors)
    assert plain([leaf.sum(), leaf > 1, leaf.shape]) == [3, [False, True], [2]]
    assert plain(torch.empty(2, device="meta")) == Opaque("Tensor whose value cannot be read")
    assert plain(torch.masked.masked_tensor(fixed, fixed > 1)) == Opaque("MaskedTensor")


def test_no_library_is_imported_for_a_value_that_is_not_of_it(here):
    code = "import sys, fractions; from grader.values import plain; plain([fractions.Fraction(1), {}.keys(), object()]); print({'numpy', 'pandas', 'scipy', 'torch'} & set(sys.modules))"
    assert here.run("-c", code, command=[sys.executable]).out.strip() == "set()"
