"""Specs as instructors type them."""

import json

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import PROBLEMS, RIGHT, ROOT, TOY_SPEC

from grader.errors import GradeError
from grader.spec.reader import read_spec

BOMB = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"a{i}: &a{i} [{f'*a{i - 1}, ' * 10}]\n" for i in range(1, 12)
)


def test_yaml_surprises_are_read_as_meant(here):
    spec = """
        id: 010
        title: no
        hints: no
        reference: f.py
        function: f
        inputs:
          x: {type: float, min: -1.0e6, max: 1e6}
          mode: {type: choice, options: [no, on, none]}
          code: {type: str}
        generated: {count: 2e1}
        cases:
          - {name: 1, args: {x: 1e-6, mode: no, code: 007}, answer: [1e-6, no, 007], hidden: off}
          - {name: 2, args: {x: -.5, mode: on, code: 1.10}, answer: [-.5, on, 1.10]}
    """
    right = "def f(x, mode, code):\n    return x, mode, code"
    path = here.problem(spec, right, "f")
    result = here.submit(right, spec=path).result
    assert (result["problem"], result["title"], result["status"]) == ("010", "no", "passed")
    assert "f(1e-06, 'no', '007')" in here.run("show", path).out


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("outputs:", "function: again\noutputs:", 11, "`function` is already given on line 2"),
        ("outputs:", "ouputs:", 11, "did you mean `outputs`?"),
        ("type: float", "type: flaot", 10, "did you mean `float`?"),
        ("min: -5", "min:-5", 10, "space after the colon"),
        ("shape: [N]", "shape: [M]", 9, "`M` is not under `dimensions`"),
        ("max: 5}", "max: len(x)}", 10, "did you mean `xs`?"),
        ("[1, 2, 3]", "[1 2 3]", 16, "write [1, 2, 3]"),
        ("[1, 2, 3]", "[[1, 2], [3]]", 16, "ragged"),
        ("[1, 2, 3]", "[[1, 2]]", 16, "has shape (1, 2), not (N)"),
        ("by: 2}", "by: 20}", 16, "outside the declared -5.0 to 5.0"),
        ("by: 2}", "bye: 2}", 16, "did you mean `by`?"),
        ("12]", "12.000002]", 17, "states the answer [[2, 4, 6], 12.000002], but the reference gives"),
        ("name: second", "name: example", 18, "already named"),
        ("  N:", "\tN:", 7, "not tabs"),
        ("outputs:", "forbid: [sort]\noutputs:", 11, "did you mean `.sort` or `numpy.sort`?"),
        ("outputs:", "forbid: [if]\noutputs:", 11, "cannot be forbidden"),
        ("outputs:", "raises: [ValueErorr]\noutputs:", 11, "did you mean `ValueError`?"),
        ("{type: float, min: -5, max: 5}", "float", 10, "such as {type: float}"),
        ("seconds: 0.5", "seconds: 0", 13, "above 0"),
        ("scale.py", "gone.py", 1, "there is no reference at"),
        ("function: scale", "function: scales", 2, "did you mean `scale`?"),
        ("[scaled, total]", "[a, b, c]", 11, "`outputs` names 3 values"),
        (TOY_SPEC[TOY_SPEC.index("cases:") :], "cases: []", 14, "`cases` is empty"),
        (TOY_SPEC[TOY_SPEC.index("cases:") :], "", 1, "needs `cases`"),
        ("reference:", BOMB + "reference:", 6, "more than 1,000,000 values"),
        ("[1, 2, 3]", "[" * 5000 + "]" * 5000, 16, "nested more than 40 deep"),
    ],
    ids=range(26),
)
def test_a_bad_spec_stops_everything_with_its_line(here, old, new, line, message):
    run = here.submit(RIGHT, spec=here.problem(TOY_SPEC.replace(old, new)))
    assert (run.status, run.out, run.results) == (2, "", [])
    assert f"scale.yaml:{line}: " in run.err
    assert message in run.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 / by", "scale.py:2: the reference raised ZeroDivisionError"),
        ("while by == 0: pass", "the reference hangs at"),
        ("import os; os._exit(0)", "the reference ended Python"),
        ("if if", "scale.py:2: importing the reference raised SyntaxError"),
        ("return object(), 1", "not plain data"),
    ],
)
def test_a_bad_reference_stops_everything(here, line, message):
    run = here.submit(RIGHT, spec=here.problem(reference=RIGHT.replace(":\n", f":\n    {line}\n")))
    assert (run.status, run.results) == (2, [])
    assert message in run.err


@pytest.mark.parametrize(
    "arguments",
    [
        "X: [[1], [1], [1]], y: [-3, 1, 2], lambda_param: 1, iterations: 2, learning_rate: 0.1",
        "X: [[1], [1], [1]], y: [0.1, 0.2, -0.3], lambda_param: 1, iterations: 2, learning_rate: 0.1",
        "X: [[1]], y: [1], lambda_param: 1.9, iterations: 3, learning_rate: 0.1",
        # In these the reference's jump all but cancels by the last step.
        "X: [[-2e-5, 7e-5], [6e-5, 0], [0, 0]], y: [9e-5, 3e-5, 0], lambda_param: 1e-5, iterations: 3, learning_rate: 0.9",
        "X: [[0, -8e-5], [0, -8e-5], [0, -6e-5], [0, -7e-5], [0, -2e-5], [-3e-5, -5e-5]], "
        "y: [100, 100, -100, -100, 100, -100], lambda_param: 1, iterations: 3, learning_rate: 1",
    ],
)
@pytest.mark.parametrize("returns", ["w, X @ w", "np.round(w, 6), np.round(X @ w, 6)"])
def test_an_input_that_right_programs_disagree_on_judges_nobody(here, arguments, returns):
    spec = (PROBLEMS / "128.yaml").read_text().replace("../reference/", "")
    spec = spec.replace("cases:\n", f"cases:\n  - {{name: knife edge, args: {{{arguments}}}}}\n")
    reference = (ROOT / "reference/128.py").read_text().replace("return w, X @ w", f"return {returns}")
    run = here.submit(RIGHT, spec=here.problem(spec, reference, "128"))
    assert run.status == 2
    assert "case `knife edge` is numerically unstable" in run.err


@pytest.mark.parametrize(
    "encode", [lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text.encode("utf-16")]
)
def test_a_spec_saved_on_windows_is_the_same_spec(here, encode):
    expected = here.submit(RIGHT).result["suite_hash"]
    assert here.submit(RIGHT, spec=here.problem(encode(TOY_SPEC))).result["suite_hash"] == expected


def test_inputs_in_another_order_than_the_references_are_refused(here):
    run = here.submit(RIGHT, spec=here.problem(reference=RIGHT.replace("xs, by", "by, xs")))
    assert run.status == 2 and "`inputs` has (xs, by), but `scale` takes (by, xs)" in run.err


def test_the_schema_accepts_our_specs_and_refuses_a_misspelt_key(here):
    schema = json.loads(here.run("schema").out)
    specs = [yaml.safe_load(path.read_bytes()) for path in [*PROBLEMS.glob("*.yaml"), *ROOT.glob("examples/*.yaml")]]
    assert len(specs) > 10
    for spec in specs:
        jsonschema.validate(spec, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(specs[0] | {"ouputs": []}, schema)


PIECES = [
    *"[]{}:,-?&*!|>'\"#\n\t ",
    "\n  ",
    "&a ",
    "*a",
    "<<: ",
    "null",
    "1e999",
    ".nan",
    "-1",
    "9" * 400,
    "N",
    "type: list",
]
SOURCES = [TOY_SPEC, *(path.read_text() for path in sorted(ROOT.glob("examples/*.yaml")))]


@given(
    st.sampled_from(SOURCES),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES)), max_size=3),
)
def test_a_mangled_spec_is_read_or_refused_with_its_line(tmp_path_factory, text, edits):
    for where, length, piece in edits:
        start = int(where * len(text))
        text = text[:start] + piece + text[start + length :]
    path = tmp_path_factory.getbasetemp() / "mangled.yaml"
    path.write_text(text)
    try:
        assert read_spec(path).problem.cases
    except GradeError as error:
        assert str(error).startswith((f"{path}:", "the bound"))


@given(st.binary(max_size=60))
def test_no_bytes_make_a_spec_by_accident(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "bytes.yaml"
    path.write_bytes(data)
    with pytest.raises(GradeError):
        read_spec(path)
