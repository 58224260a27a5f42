"""Words for a mismatch, and for the parts of an answer."""

from grader.judging.mismatch import Form, Mismatch
from grader.records.result import Failure
from grader.records.suite import Suite, Test
from grader.values import Opaque, unpack
from grader.values.compare import Place
from grader.values.literals import abridged, literal

# An answer with more values than this is told how many of them differ.
FEW_VALUES = 12
_TYPE_WORDS: dict[type, str] = {bool: "True or False", str: "a string", set: "a set", bytes: "bytes"}


def part_name(suite: Suite, place: Place) -> str:
    """Such as `weights[2]`."""
    name: str
    if output := suite.output_at(place):
        name, place = suite.outputs[output[0]], place[1:]
    else:
        name = suite.outputs[0] if len(suite.outputs) == 1 else "result"
    return name + "".join(f"[{literal(step, most=5)}]" for step in place)


def listed(words: list[str]) -> str:
    """Such as `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def worded(mismatch: Mismatch, suite: Suite, test: Test) -> Failure:
    if mismatch.kind == "did_not_raise":
        return Failure.of(mismatch.kind, f"returns a value, where it should raise {unpack(test.expected).kinds[0]}")
    if mismatch.kind == "refused_by_checker":
        return Failure.of(mismatch.kind, "returns an answer that is not a valid one")
    if mismatch.forms:
        return Failure(mismatch.kind, "wrong shape or type", _wrong_shape(suite, mismatch.places[0], *mismatch.forms))
    names = [f"`{part_name(suite, place)}`" for place in mismatch.places]
    summary = f"wrong {listed(names) if suite.outputs else 'answer'}"
    if mismatch.total > FEW_VALUES:
        verb = "differs" if mismatch.wrong == 1 else "differ"
        return Failure.of(mismatch.kind, summary, f" ({mismatch.wrong:,} of {mismatch.total:,} values {verb})")
    if mismatch.is_faint and suite.relative:
        return Failure.of(mismatch.kind, summary, f" (answers must be within a share of {suite.relative:g})")
    if mismatch.is_faint:
        return Failure.of(mismatch.kind, summary, f" (answers must agree to {suite.decimals} decimals)")
    return Failure.of(mismatch.kind, summary)


def _wrong_shape(suite: Suite, place: Place, got: Form, expected: Form) -> str:
    if suite.has_several_outputs and not place:
        count = f"{got.length} values" if got.type is list and got.length != 1 else _described(got, expected)
        return f"returns {count}, where {len(suite.outputs)} values are expected: ({', '.join(suite.outputs)})"
    subject = f"`{part_name(suite, place)}` is" if place or suite.outputs else "returns"
    return f"{subject} {_described(got, expected)}, where {_described(expected, got)} is expected"


def _described(form: Form, other: Form) -> str:
    """Says no more than is needed to tell it from the other."""
    if form.type is list:
        items = "1 item" if form.length == 1 else f"{form.length} items"
        if not form.is_numeric or (other.type is list and not other.is_numeric):
            return f"a list of {items}"
        if form.shape is None:
            return f"a ragged list of {items}"
        return f"a list of {items}, shape {form.shape}" if len(form.shape) == 1 else f"an array of shape {form.shape}"
    if form.type is dict:
        return f"a dict with the keys {abridged(form.keys)}"
    if form.is_numeric:
        return "a single number, shape ()" if other.type is list else "a number"
    return f"an object of type {form.class_name}" if form.type is Opaque else _TYPE_WORDS.get(form.type, "None")
