"""Suites that exercise the reference, and the search aimed at each submission."""

import os

import pytest
from support import statuses


def spec(inputs, args, more=""):
    return f"reference: f.py\nfunction: f\ninputs: {{{inputs}}}\ncases: [{{name: a, args: {{{args}}}}}]\n{more}"


BRACKETS = """
def f(text):
    stack = []
    for char in text:
        if char in "([{":
            stack.append(char)
        elif not stack or stack.pop() != {")": "(", "]": "[", "}": "{"}[char]:
            return False
    return not stack
"""
BRACKETS_SPEC = spec("text: {type: str, alphabet: '()[]{}', length: {max: 40}}", "text: '()'", "search: false")
NUMBERS_SPEC = spec("n: {type: int, min: 0, max: 1000000}, xs: {type: list, of: {type: int}}", "n: 1, xs: [1]")
NUMBERS = "def f(n, xs):\n    return n + sum(xs)\n"


def numbers_with(line):
    return f"def f(n, xs):\n    {line}\n    return n + sum(xs)\n"


@pytest.mark.parametrize("through_a_kit", [False, True])
def test_the_suite_alone_has_deep_structures_and_each_pair_that_is_compared(here, through_a_kit):
    problem = here.problem(BRACKETS_SPEC, BRACKETS, "f")
    if through_a_kit:
        here.run("kit", problem, "--out", "kit")
    sources = {
        "right": BRACKETS,
        "shallow": BRACKETS.replace("stack.append(char)", "stack = stack[-5:] + [char]"),
        "confuses_two": BRACKETS.replace("stack.pop()", "stack.pop().replace('[', '{' if char == '}' else '[')"),
    }
    if through_a_kit:  # the one shortest input that shows this is in the instructor's suite, so a kit may not have it
        del sources["confuses_two"]
    results = here.submit_all(sources, spec="kit" if through_a_kit else problem)
    assert statuses(results) == dict.fromkeys(sources, "failed") | {"right": "passed"}


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_a_suite_is_the_same_on_one_core_as_on_all(here):
    problem, one = here.problem(BRACKETS_SPEC, BRACKETS, "f"), {min(os.sched_getaffinity(0))}
    hashes = [
        here.submit(BRACKETS, spec=problem, env={"XDG_CACHE_HOME": str(here.path / name)}, **options).result[
            "suite_hash"
        ]
        for name, options in (("all", {}), ("one", {"preexec_fn": lambda: os.sched_setaffinity(0, one)}))
    ]
    assert hashes[0] == hashes[1]


def test_valid_inputs_are_grown_under_a_precondition(here):
    reference = """
        import numpy as np
        def f(A):
            return np.linalg.slogdet(A)[1]
        def is_definite(A):
            return np.array_equal(A, A.T) and np.linalg.eigvalsh(A).min() > 1e-3
    """
    more = "dimensions: {N: {max: 5}}\nprecondition: is_definite"
    problem = here.problem(spec("A: {type: array, shape: [N, N]}", "A: [[2]]", more), reference, "f")
    result = here.submit(
        "import numpy as np\ndef f(A):\n    return np.linalg.slogdet(A[:2, :2])[1]", spec=problem
    ).result
    assert result["cases"][-1]["total"] == 200 and result["cases"][-1]["passed"] < 130


def test_a_singular_matrix_whose_determinant_is_not_quite_zero_turns_up(here):
    reference = "import numpy as np\ndef f(A):\n    return 'singular' if abs(np.linalg.det(A)) < 0.5 else len(A)"
    inputs = "A: {type: array, shape: [N, N], dtype: int, min: -9, max: 9}"
    problem = here.problem(spec(inputs, "A: [[2]]", "dimensions: {N: {max: 4}}\nsearch: false"), reference, "f")
    assert here.submit(reference.replace(") < 0.5", ") == 0"), spec=problem).result["status"] == "failed"


def test_the_search_does_not_lead_to_ill_conditioned_inputs(here):
    reference = """
        import numpy as np
        def f(X, y):
            centred = X - X.mean(axis=0)
            w = np.linalg.solve(centred.T @ centred + 0.01 * np.eye(X.shape[1]), centred.T @ (y - y.mean()))
            return y.mean() - X.mean(axis=0) @ w
    """
    textbook = """
        import numpy as np
        def f(X, y):
            A = np.hstack([np.ones((len(X), 1)), X])
            return (np.linalg.inv(A.T @ A + np.diag([0] + [0.01] * X.shape[1])) @ A.T @ y)[0]
    """
    inputs = "X: {type: array, shape: [N, d], min: -10, max: 10}, y: {type: array, shape: [N], min: -50, max: 50}"
    problem = here.problem(spec(inputs, "X: [[1]], y: [1]", "dimensions: {N: {max: 30}, d: {max: 5}}"), reference, "f")
    assert [here.submit(textbook, "--seed", seed, spec=problem).result["status"] for seed in (0, 1)] == ["passed"] * 2


NARROW = {
    "branch": numbers_with("if n * 3 + 1 == 370372: return 0"),
    "window": numbers_with("if 654300 < n + len(xs) < 654310: n += 1"),
    "table": numbers_with("n = {77777: 77777, 88888: 88880, 99999: 99999}.get(n, n)"),
    "two_at_once": numbers_with("if n == 424242 and len(xs) == 7: return 0"),
}


def test_the_aimed_search_reaches_what_the_suite_did_not(here):
    short_cut = numbers_with("if n == 424242: return 424242 + sum(xs)")
    results = here.submit_all(NARROW | {"short_cut": short_cut}, spec=here.problem(NUMBERS_SPEC, NUMBERS, "f"))
    assert statuses(results) == dict.fromkeys(NARROW, "failed") | {"short_cut": "passed"}
    assert {(results[name]["cases"][-1]["passed"], results[name]["cases"][-1]["total"]) for name in NARROW} == {
        (200, 201)
    }
    assert results["branch"]["counterexample"]["arguments"]["n"] == 123457
    assert results["table"]["counterexample"]["arguments"]["n"] == 88888


def test_the_aimed_search_can_be_turned_off(here):
    results = here.submit_all(NARROW, spec=here.problem(NUMBERS_SPEC + "search: false", NUMBERS, "f"))
    assert set(statuses(results).values()) == {"passed"}


def test_the_aimed_search_keeps_to_valid_inputs_and_off_hidden_ones(here):
    text = (
        NUMBERS_SPEC.replace("]\n", ", {name: b, hidden: true, args: {n: 515151, xs: []}}]\n") + "precondition: is_fine"
    )
    problem = here.problem(text, NUMBERS + "def is_fine(n, xs):\n    return n != 424242\n", "f")
    sources = {
        "refused": numbers_with("if n == 424242: return 0"),
        "out_of_bounds": numbers_with("if n == 1000001: return 0"),
        "hidden": numbers_with("if n == 515151 and not xs: return 0"),
    }
    results = here.submit_all(sources, spec=problem)
    assert statuses(results) == {"refused": "passed", "out_of_bounds": "passed", "hidden": "failed"}
    assert "515151" not in str(results["hidden"] | {"excerpt": None})  # the student wrote it there


def test_what_the_search_does_to_a_program_is_not_held_against_it(here):
    """A decision that is made the other way may spoil a cache, loop for ever or end the process."""
    cache = "seen = {}\ndef f(n, xs):\n    if n not in seen:\n        seen[n] = n if n >= 0 else 0\n    return seen[n] + sum(xs)"
    sources = {
        "cache": cache,
        "loop": numbers_with("while n == 1000001: pass"),
        "exit": "import os\n" + numbers_with("if n >= 0: pass\n    else: os._exit(1)"),
        "sleep": "import time\n" + numbers_with("if n >= 0: pass\n    else: time.sleep(99)"),
    }
    text = NUMBERS_SPEC.replace("]\n", ", {name: b, hidden: true, args: {n: 1, xs: [5]}}]\n")
    assert statuses(here.submit_all(sources, spec=here.problem(text, NUMBERS, "f"))) == dict.fromkeys(sources, "passed")


def test_a_forged_proposal_is_not_believed(here):
    forger = """
        import sys
        from grader.values import pack_answer, pack_arguments
        def f(n, xs):
            frame = sys._getframe()
            while frame and "propose" not in frame.f_locals:
                frame = frame.f_back
            if frame and "request" in frame.f_locals and hasattr(frame.f_locals["request"], "space"):
                propose, origin = frame.f_locals["propose"], frame.f_locals["request"].inputs[0]
                for forged in (b"\\xc1", pack_arguments([-1, []]), pack_arguments(["a", []]), pack_arguments([1])):
                    propose(forged, origin, pack_answer(0))
                propose(pack_arguments([31337, []]), origin, pack_answer(0))
            return n + sum(xs) if n >= 0 else None
    """
    result = here.submit(forger, spec=here.problem(NUMBERS_SPEC, NUMBERS, "f")).result
    assert (result["status"], result["cases"][-1]["total"]) == ("passed", 200)


def test_check_shows_what_the_inputs_are_like(here):
    reference = "def f(n, xs):\n    if n > 2000000:\n        return -1\n    return min(len(xs), 3)\n"
    run = here.run("check", here.problem(NUMBERS_SPEC, reference, "f"))
    assert run.status == 0
    for words in ("sizes: len(xs) 0 to 30, median", "commonest answers: 3 (", "line 2: `n > 2000000` is never True"):
        assert words in run.text


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        (NUMBERS + "def is_fine(n, xs):\n    return len(xs) < 2", "generated inputs have no size above 2"),
        (
            "def f(n, xs):\n    return n == 1\ndef is_fine(n, xs):\n    return n > 1 or xs == [1]",
            "have the answer False",
        ),
    ],
)
def test_a_suite_that_is_mostly_trivial_is_not_ready(here, reference, words):
    run = here.run("check", here.problem(NUMBERS_SPEC + "precondition: is_fine", reference, "f"))
    assert run.status == 1 and "NOT READY" in run.text and words in run.text


def test_check_names_a_found_input_on_which_the_reference_raises(here):
    reference = "def f(n, xs):\n    if 3 * n == 370371:\n        return 1 // 0\n    return n + sum(xs)\n"
    run = here.run("check", here.problem(NUMBERS_SPEC, reference, "f"))
    assert "the reference raises on a valid input" in run.text and "123457" in run.text
