"""Words for a mismatch, and for the parts of an answer."""

from typing import Any

from grader.judging.mismatch import Form, Mismatch
from grader.records.failure import Failure
from grader.records.suite import Suite, Test
from grader.suites.simplicity import lengths
from grader.values import ArrayData, Opaque, Table, unpack
from grader.values.arranging import Misordered
from grader.values.compare import Place
from grader.values.data import ArrayArgument, TableArgument, TextForm
from grader.values.literals import abridged, literal

# An answer with more values than this is told how many of them differ.
FEW_VALUES = 12
KEYS_NAMED = 4
_TYPE_WORDS: dict[type, str] = {bool: "True or False", str: "a string", set: "a set", bytes: "bytes"}
_TYPE_WORDS |= {Misordered: "a dict with the right items in another order", TextForm: "a date or an interval"}
_CELL_WORDS = {"text": "text", "number": "a number", "date": "a date", "duration": "a duration"}
_CELL_WORDS |= {"period": "a period", "interval": "an interval"}
_ONLY_WORDS = {
    "order": " (it is right but for its order)",
    "labels": " (the values are right, but not their row labels)",
}


def part_name(suite: Suite, place: Place) -> str:
    """Such as `weights[2]`."""
    name: str
    if output := suite.output_at(place):
        name, place = suite.outputs[output[0]], place[1:]
    else:
        name = suite.outputs[0] if len(suite.outputs) == 1 else "result"
    return name + "".join(f"[{literal(step, most=5)}]" for step in place)


def listed(words: list[str], last: str = "and") -> str:
    """Such as `a, b and c`."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """Such as `1 item` or `2,000 items`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def size_words(argument: Any) -> str:
    """Words that follow "has"; empty for a single value."""
    sizes = lengths(argument)
    if len(sizes) != 1:
        return f"shape {sizes}" if sizes else ""
    noun = "row" if isinstance(argument, TableArgument) else "character" if isinstance(argument, str) else "item"
    return counted(sizes[0], noun)


def worded(mismatch: Mismatch, suite: Suite, test: Test) -> Failure:
    if mismatch.kind == "did_not_raise":
        return Failure.of(mismatch.kind, f"returns a value, where it should raise {unpack(test.expected).kinds[0]}")
    if mismatch.kind == "refused_by_checker":
        return Failure.of(mismatch.kind, "returns an answer that is not a valid one")
    if mismatch.forms:
        return _misshapen(suite, test, mismatch.places[0], *mismatch.forms)
    names = [f"`{part_name(suite, place)}`" for place in mismatch.places]
    summary = f"wrong {listed(names) if suite.outputs else 'answer'}"
    # Labels that are numbers are most likely the default index, which says more than their kind does.
    is_unlabelled = mismatch.only == "labels" and mismatch.cell_kinds and mismatch.cell_kinds[0] == "number"
    if mismatch.cell_kinds and mismatch.only != "order" and not is_unlabelled:
        mine, right = (_CELL_WORDS.get(kind, "another kind of value") for kind in mismatch.cell_kinds)
        return Failure.of(mismatch.kind, summary, f" (it has {mine}, where {right} is expected)")
    if mismatch.only:
        return Failure.of(mismatch.kind, summary, _ONLY_WORDS[mismatch.only])
    if mismatch.total > FEW_VALUES:
        verb = "differs" if mismatch.wrong == 1 else "differ"
        return Failure.of(mismatch.kind, summary, f" ({mismatch.wrong:,} of {mismatch.total:,} values {verb})")
    if mismatch.is_faint and suite.relative:
        return Failure.of(mismatch.kind, summary, f" (answers must be within a share of {suite.relative:g})")
    if mismatch.is_faint:
        return Failure.of(mismatch.kind, summary, f" (answers must agree to {suite.decimals} decimals)")
    return Failure.of(mismatch.kind, summary)


def _misshapen(suite: Suite, test: Test, place: Place, got: Form, expected: Form) -> Failure:
    """Arrays and shapes are spoken of only to a student who was given an array."""
    has_arrays = any(isinstance(value, ArrayData | ArrayArgument) for value in unpack(test.arguments))
    described = _described if has_arrays else _described_plainly
    mine, right = described(got, expected), described(expected, got)
    name = f"`{part_name(suite, place)}`" if place or suite.outputs else ""
    subject, owner = (f"{name} is", f"{name} has") if name else ("returns", "returns")
    summary = "wrong shape or type" if has_arrays or Table in (got.type, expected.type) else "wrong type"
    if suite.has_several_outputs and not place:
        count = f"{got.length} values" if got.type is list and got.length != 1 else mine
        reason = f"returns {count}, where {len(suite.outputs)} values are expected: ({', '.join(suite.outputs)})"
        summary = "wrong number of values"
    elif got.type is Misordered:
        summary, reason = "wrong order", f"{subject} {mine}"
    elif got.type is expected.type is dict:
        summary, reason = "wrong keys", f"{subject} a dict that {_key_faults(got, expected)}"
    elif got.type is expected.type is list and not has_arrays and _differs_only_in_length(got, expected):
        wanted = "1 is" if expected.length == 1 else f"{expected.length:,} are"
        summary, reason = "wrong number of items", f"{owner} {counted(got.length, 'item')}, where {wanted} expected"
    else:
        reason = f"{subject} {mine}, where {right} is expected{_advice(got, expected)}"
    return Failure("wrong_shape", summary, reason)


def _differs_only_in_length(got: Form, expected: Form) -> bool:
    if got.length and expected.length and got.shape and expected.shape and len(got.shape) != len(expected.shape):
        return False
    return got.length != expected.length


def _key_faults(got: Form, expected: Form) -> str:
    def keys(own: list[Any], adjective: str) -> str:
        named = [literal(key, most=5) for key in own[:KEYS_NAMED]] + (["more"] if len(own) > KEYS_NAMED else [])
        return f"the {adjective}{'key' if len(own) == 1 else 'keys'} {listed(named)}"

    faults = [f"lacks {keys(expected.own_keys, '')}"] if expected.own_keys else []
    if got.own_keys:
        faults.append(f"has {keys(got.own_keys, 'extra ')}")
    return ", and ".join(faults)


def _described_plainly(form: Form, other: Form) -> str:
    if form.type is not list:
        return "a number" if form.is_numeric else _described(form, other)
    if form.is_numeric and form.shape is None:
        return f"a list of {counted(form.length, 'item')} that are not all of one length"
    *outer, last = form.shape or (form.length,)
    return "a list of " + " of ".join([*(counted(length, "list") for length in outer), counted(last, "item")])


def _advice(got: Form, expected: Form) -> str:
    """For a table that has the same data as the right one, on the other side of the line between index and columns."""
    for name in filter(None, expected.levels):
        if name in got.keys and name not in expected.keys:
            return f"; `{name}` should be the index, not a column"
    for name in filter(None, got.levels):
        if name in expected.keys and name not in got.keys:
            return f"; `{name}` should be a column, not the index"
    return ""


def _described_table(form: Form, other: Form) -> str:
    kind = f"a {form.class_name}"
    is_alike = other.type is Table and (form.class_name, form.keys) == (other.class_name, other.keys)
    if is_alike and len(form.levels) == len(other.levels):
        return f"{kind} of {form.length} {'row' if form.length == 1 else 'rows'}"
    if is_alike:
        return f"{kind} whose index has {len(form.levels)} {'level' if len(form.levels) == 1 else 'levels'}"
    if form.class_name == "DataFrame":
        return f"{kind} with the columns {abridged(form.keys)}" if form.keys else f"{kind} with no columns"
    names = [f"`{name}`" for name in form.levels if name]
    return f"{kind} labelled by {listed(names)}" if names else f"{kind} with row labels" if form.levels else kind


def _described(form: Form, other: Form) -> str:
    """Says no more than is needed to tell it from the other."""
    if form.type is list:
        items = "1 item" if form.length == 1 else f"{form.length} items"
        if not form.is_numeric or (other.type is list and not other.is_numeric):
            return f"a list of {items}"
        if form.shape is None:
            return f"a ragged list of {items}"
        return f"a list of {items}, shape {form.shape}" if len(form.shape) == 1 else f"an array of shape {form.shape}"
    if form.type is Table:
        return _described_table(form, other)
    if form.type is dict:
        return f"a dict with the keys {abridged(form.keys)}" if form.keys else "an empty dict"
    if form.is_numeric:
        return "a single number, shape ()" if other.type is list else "a number"
    return f"an object of type {form.class_name}" if form.type is Opaque else _TYPE_WORDS.get(form.type, "None")
