"""The contract that every input type keeps, and the choices that Hypothesis draws for them."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import strategies as st

from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.hypothesis_randomness import HypothesisRandomness
from grader.inputs.profiles import Profile
from grader.inputs.randomness import SearchRandomness
from grader.inputs.signature import Signature
from grader.inputs.types import all_types
from grader.search.cost import MAX_BYTES
from grader.search.variation import Variation
from grader.source.clues import Clues
from grader.spec.reader import read_spec
from grader.values import pack_arguments, plain
from grader.values.arrays import unpack_arguments
from grader.values.delivery import delivered

# For each type: declarations of it, each with a value that is in it and one that is not.
DECLARATIONS = {
    "int": [("{type: int, min: -5, max: 10000000000000000000000}", "3", -6)],
    "count": [("{type: count, max: 50}", "3", 51)],
    "float": [("{type: float, min: 0.5, max: 2}", "1", 0.4), ("{type: float, min: -1e-9, max: 1e-9}", "0", 1.0)],
    "bool": [("{type: bool}", "yes", 1)],
    "str": [("{type: str, length: N}", "no", 5), ("{type: str, alphabet: a-c, length: {max: 300}}", "''", "a" * 301)],
    "choice": [("{type: choice, options: [a, 2, null]}", "a", "b")],
    "array": [
        ("{type: array, shape: [N, 2]}", "[[1, 2.5]]", [1, 2]),
        ("{type: array, shape: [N], dtype: int, min: 0, max: N, as: list}", "[1]", [0.5]),
        ("{type: array, shape: [N], options: [-1, 1]}", "[1]", [0]),
        ("{type: array, shape: [2, N], structure: probabilities}", "[[1], [1]]", [[0.5], [1]]),
        ("{type: array, shape: [N, 3], structure: one_hot}", "[[0, 1, 0]]", [[1, 1, 0]]),
        ("{type: array, shape: [N, N], structure: symmetric}", "[[1.5]]", [[1, 2], [3, 1]]),
        ("{type: array, shape: [N, N], structure: positive_definite}", "[[1.5]]", [[1, 2], [2, 1]]),
        ("{type: array, shape: [N, N], structure: invertible, dtype: int}", "[[2]]", [[1, 2], [2, 4]]),
        ("{type: array, shape: [N], structure: sorted, as: list}", "[1, 1.5]", [2, 1]),
        ("{type: array, shape: [N], structure: distinct, dtype: int}", "[1, 2]", [2, 2]),
        ("{type: array, shape: [N], as: series}", "[1, 2.5]", [[1]]),
        ("{type: array, shape: [N], as: series, missing: true}", "[null, 2.5]", [[1]]),
        ("{type: array, shape: [N], as: series, missing: true, dtype: int, min: 3}", "[NaN, null]", [0.5]),
        ("{type: array, shape: [N], as: series, missing: true, dtype: bool}", "[yes, null]", [2]),
        ("{type: array, shape: [N, 2], dtype: bool}", "[[true, no]]", [[1, 2]]),
        ("{type: array, shape: [N, N], dtype: bool, structure: symmetric}", "[[1]]", [[True, True], [False, True]]),
        ("{type: array, shape: [N, 3], dtype: bool, structure: one_hot}", "[[0, 1, 0]]", [[True] * 3]),
        ("{type: array, shape: [N], dtype: bool, as: list}", "[1, 0]", [0.5]),
        ("{type: array, shape: [N], dtype: bool, as: torch}", "[true]", [0.5]),
        ("{type: array, shape: [N, 2], as: torch, dtype: float64}", "[[1, 2.5]]", [1]),
        ("{type: array, shape: [N], as: torch, dtype: int}", "[1, 2]", [0.5]),
    ],
    "table": [
        (
            "{type: table, rows: N, columns: {a: {type: float, missing: true}, b: {type: bool}}}",
            "{a: [1, null], b: [no, yes]}",
            {"a": [1.0], "b": [True]},
        ),
        (
            "{type: table, rows: {max: 50}, columns: {a: {type: str, missing: true}, b: {type: int}}}",
            "{b: [], a: []}",
            3,
        ),
    ],
    "list": [
        ("{type: list, of: {type: float}, sorted: true, distinct: true}", "[1, 2]", [2.0, 1.0]),
        ("{type: list, of: {type: tuple, items: [{type: int}, {type: str}]}, length: {max: 900}}", "[[1, a]]", [1]),
        ("{type: list, of: {type: tuple, items: [{type: int}, {type: int, max: 9}]}, as: tuple}", "[[1, 2]]", [(1, 2)]),
    ],
    "tuple": [("{type: tuple, items: [{type: float}, {type: str, length: N}]}", "[1, a]", (1.0,))],
    "record": [("{type: record, fields: {a: {type: float}, b: {type: bool}}}", "{a: 1, b: no}", {"a": 1.0})],
    "dict": [("{type: dict, keys: {type: str}, values: {type: float}}", "{1: 2}", {1: 2.0})],
    "any_of": [("{type: any_of, options: [{type: float}, {type: array, shape: [N]}, null]}", "[1.5]", "a")],
    "calls": [
        (
            "{type: calls, methods: {put: {k: {type: str}, v: {type: float, max: len(k)}}, size: {}}}",
            "[[put, a, 1], size]",
            [["get"]],
        )
    ],
    "custom": [("{type: custom, strategy: pairs}", "[1, 2.5]", None)],
}
HOOKS = {"pairs": lambda: st.tuples(st.integers(0, 99), st.integers(1, 99).map(lambda n: n / 7))}


def is_same(shown, given):
    """A table or Series must have the same dtypes and labels too."""
    return shown.equals(given) if hasattr(given, "equals") else plain(shown) == plain(given)


def test_every_type_is_in_the_contract():
    assert {each.__struct_config__.tag for each in all_types()} == DECLARATIONS.keys()


@pytest.mark.parametrize(
    ("declaration", "inside", "outside"),
    [row for rows in DECLARATIONS.values() for row in rows],
    ids=lambda v: str(v)[:30],
)
def test_a_type_declares_checks_draws_varies_nudges_simplifies_and_shows(here, declaration, inside, outside):
    text = f"reference: f.py\nfunction: f\ndimensions: {{N: {{max: 9}}}}\ninputs:\n  x: {declaration}\n"
    problem = read_spec(here.write("f.yaml", f"{text}cases: [{{name: a, args: {{x: {inside}}}}}]")).problem
    signature, randomness = Signature(problem.dimensions, problem.inputs, HOOKS), HypothesisRandomness("contract")
    declared = problem.inputs["x"]
    if outside is not None:
        with pytest.raises(Outside):
            signature.check([outside])

    def draw(profile):
        return signature.draw(Drawing(randomness, profile, Clues((7, 1.5), "xy"), HOOKS))

    drawn = [randomness.example(lambda p=profile: draw(p)) for profile in Profile for _ in range(6)]
    assert len(set(map(pack_arguments, drawn))) > 1
    searching = SearchRandomness("contract", lambda each: randomness.example(lambda: randomness.from_strategy(each)))
    variation = Variation(signature, Clues((7, 1.5), "xy", ("ab",)), searching, set())
    parents = [variation.candidate(packed) for packed in map(pack_arguments, drawn) if len(packed) < MAX_BYTES]
    children = [variation.varied(parent, parents[turn]) for parent in parents for turn in range(8)]
    assert sum(map(bool, children)) > len(children) / 4
    for child in filter(None, children):
        sizes = signature.check(unpack_arguments(child.packed))
        assert sizes | child.sizes == child.sizes | sizes
    assert all(pack_arguments(parent.values) == parent.packed for parent in parents)
    is_discrete = "options: [-1" in declaration or "one_hot" in declaration
    is_real = (declared.has_reals() and not is_discrete) or bool(declared.hook_names())
    moved = simplified = 0
    for values in [list(problem.cases[0].args.values()), *drawn]:
        sizes, packed = signature.check(values), pack_arguments(values)
        assert pack_arguments(unpack_arguments(packed)) == packed
        assert plain(signature.nudge(values, lambda reals: np.array(reals, float))) == plain(values)
        moved += plain(signature.nudge(values, lambda reals: np.array(reals, float) + 1)) != plain(values)
        weight = signature.weigh(values)
        simplified += any(signature.weigh(each) < weight for each, _ in signature.simpler(values, sizes))
        assert all(trait.words for trait in signature.traits(values, sizes))
        shown = declared.show(values[0])
        assert "..." in shown or "torch" in shown or is_same(eval(shown, {"np": np, "pd": pd}), delivered(values[0]))
        assert pack_arguments(values) == packed, "none of these may change its argument"
    assert bool(moved) == is_real
    assert simplified or yaml.safe_load(declaration)["type"] in ("bool", "choice", "custom")


def test_each_kind_comes_once_before_any_comes_again():
    randomness = HypothesisRandomness("turns")
    kinds = [randomness.example(lambda: randomness.in_turn("series", "abcde")) for _ in range(20)]
    assert {"".join(sorted(kinds[start : start + 5])) for start in range(0, 20, 5)} == {"abcde"}
    assert kinds[:10] != kinds[10:]


def test_numbers_are_evenly_spread_over_more_than_one_example_can_hold():
    randomness = HypothesisRandomness("spread")
    numbers = randomness.example(lambda: randomness.many(3000, lambda: randomness.integer(0, 10**6 - 1)))
    assert min(Counter(number // 10**5 for number in numbers).values()) > 230


def test_hypothesis_borrows_no_literal_from_a_local_module(tmp_path):
    """Otherwise the inputs would depend on how the grader is installed. The guard uses a private name."""
    (tmp_path / "literals.py").write_text("NUMBER = 987654321\n")
    code = (
        "import literals\nfrom hypothesis import strategies as st\n"
        "from grader.inputs.hypothesis_randomness import HypothesisRandomness\n"
        "r, large = HypothesisRandomness(''), st.integers(9 * 10**8, 10**9)\n"
        "print(literals.NUMBER in r.example(lambda: r.many(3000, lambda: r.from_strategy(large))))"
    )
    done = subprocess.run([sys.executable, "-B", "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "False\n", done.stderr


def test_a_custom_input_gets_every_kind_beside_it_and_keeps_what_it_depends_on(here):
    reference = """
        from hypothesis import strategies as st
        def f(n, picks, xs):
            return sum(picks) + float(xs.sum())
        def below(n):
            return st.lists(st.integers(0, n - 1), min_size=20, max_size=20)
    """
    spec = """
        reference: f.py
        function: f
        dimensions: {N: {max: 200}}
        inputs: {n: {type: int, min: 1, max: 99}, picks: {type: custom, strategy: below}, xs: {type: array, shape: [N]}}
        cases: [{name: a, args: {n: 1, picks: [0], xs: [1]}}]
    """
    wrong = {"long": "xs[:199].sum()", "picks": "xs.sum() + (max(picks) > 5)"}
    sources = {name: f"def f(n, picks, xs):\n    return sum(picks) + {rest}" for name, rest in wrong.items()}
    results = here.submit_all(sources, spec=here.problem(spec, reference, "f"))
    assert [result["status"] for result in results.values()] == ["failed", "failed"]
    arguments = results["picks"]["counterexample"]["arguments"]
    assert max(arguments["picks"]) < arguments["n"]
