"""Properties of the comparison rule, the wire and the score."""

import math
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from msgspec import msgpack
from support import ROOT

from grader.course.loading import load
from grader.feedback.rows import rows
from grader.feedback.wording import worded
from grader.judging.credit import progress
from grader.judging.judge import judge
from grader.judging.mismatch import find_mismatch
from grader.sandbox import channel, messages
from grader.values import bands, leaves, pack_answer, pack_arguments, plain, unpack
from grader.values.arrays import unpack_arguments
from grader.values.literals import as_json, literal

keys = st.recursive(
    st.integers() | st.text(), lambda inner: st.tuples(inner, inner) | st.frozensets(inner), max_leaves=4
)
data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.sets(keys),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
    max_leaves=12,
)
moderate = st.floats(-1e5, 1e5)


@given(data)
def test_arguments_arrive_as_they_were_and_can_be_pasted(value):
    (arrived,) = unpack_arguments(pack_arguments([value]))
    assert (arrived, type(arrived)) == (value, type(value))
    assert eval(literal(arrived)) == value


@given(arrays(st.sampled_from(["int64", "float64", "bool"]), array_shapes(min_side=0, max_side=3)))
def test_arrays_keep_dtype_and_shape(array):
    np.testing.assert_array_equal(unpack_arguments(pack_arguments([array]))[0], array, strict=True)


@given(data, data)
def test_an_answer_agrees_with_itself_and_not_with_another_kind(value, other):
    assert bands.agrees(plain(value), plain(value), 6)
    assert not bands.agrees(plain([value, other]), plain([value]), 6)
    assert not bands.agrees(plain(str(value) + "!"), plain(value), 6)


@given(moderate, st.sampled_from([ROUND_HALF_UP, ROUND_HALF_DOWN]))
def test_any_honest_rounding_passes(value, mode):
    assert bands.agrees(float(Decimal(value).quantize(Decimal("1e-6"), mode)), value, 6)


@given(st.integers(-(10**10), 10**10), st.sampled_from([-1, 1]))
def test_a_wrong_sixth_decimal_fails_and_either_side_of_a_tie_passes(units, side):
    assert not bands.agrees((units + side) / 1e6, units / 1e6, 6)
    assert bands.agrees(units / 1e6, (units + side / 2) / 1e6, 6)


@given(st.floats(1e9, 1e300))
def test_large_values_allow_for_float64(value):
    assert bands.agrees(value + 10 * math.ulp(value), value, 6)
    assert not bands.agrees(value * (1 + 1e-9), value, 6)


@given(st.integers(1, 5000), st.data())
def test_more_passes_never_score_less_and_only_all_score_full(total, draws):
    passed, by_stub = draws.draw(st.integers(0, total - 1)), draws.draw(st.integers(0, total))
    assert 0 <= progress(passed, total, by_stub) <= progress(passed + 1, total, by_stub) <= 1
    assert progress(passed, total, by_stub) < progress(total, total, by_stub) == 1


extensions = st.builds(msgpack.Ext, st.integers(-2, 7), st.binary(max_size=12) | data.map(pack_answer))
forged = st.recursive(
    extensions | st.floats() | st.integers(-9, 9), lambda inner: st.lists(inner, max_size=3), max_leaves=8
)


@pytest.fixture(scope="module")
def suite(toy):
    return load(toy, 0).suite


@given(st.binary(max_size=40) | forged.map(msgpack.encode) | data.map(pack_answer) | st.just(b"\x91" * 5000))
def test_any_reply_is_judged_and_explained(suite, value):
    test = suite.public[0].test
    (outcome,) = judge(suite, None, [test], [messages.Returned(value, "")])
    assert not outcome.passed
    if outcome.returned:
        assert worded(find_mismatch(suite, test, outcome.got), suite, test).reason and rows(suite, test, outcome.got)
        assert len(leaves(as_json(outcome.got))) <= len(value)


@given(st.data())
def test_a_damaged_message_is_a_reply_or_nothing(draws):
    message = bytearray(msgpack.encode(messages.Raised(("KeyError",), "'a'", [("a.py", 3)], "printed", ("a.py", 1))))
    for place, byte in draws.draw(st.lists(st.tuples(st.integers(0, len(message) - 1), st.integers(0, 255)))):
        message[place] = byte
    assert isinstance(channel.decode(message[: draws.draw(st.integers(0, 60))]), messages.WorkerMessage | None)


def test_every_kind_of_array_turns_up():
    suite = load(ROOT / "problems/3.yaml", 0).suite
    wanted = ["N == 1", "d == 1", "N == d", "d > N", "N > 256", "`X` is all integers", "`X` has two equal rows"]
    wanted += ["`X` has an all-zero column", "`X` has a column of ones", "`y_pred` and `y_true` are nearly equal"]
    assert [trait for trait in wanted if int.from_bytes(suite.traits[trait], "little").bit_count() < 2] == []
    assert len({test.arguments for test in suite.generated}) == 200
    assert max(len(leaves(unpack(test.arguments))) for test in suite.generated) == 300 * 32
