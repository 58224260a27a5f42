"""The keys that save an instructor from writing Python: defaults, derived sizes, `seeded` and `relative`."""

from support import ROOT, statuses

MIXTURE = ROOT / "examples/mixture.yaml"


def test_defaults_alternatives_derived_sizes_and_structures_are_all_tested(here):
    outline = "import numpy as np\ndef moments(w, v, {}):\n    return {}"
    sources = {
        "right": outline.format("p=1", "(w * v ** p).sum(1)"),
        "relies_on_the_structure": outline.format("p=1", "(w * v ** p).sum(1) / w.sum(1) + (w.shape[1] < 2)"),
        "wrong_default": outline.format("p=2", "(w * v ** p).sum(1)"),
        "no_default": outline.format("p", "(w * v ** p).sum(1)"),
        "arrays_only": outline.format("p=1", "w @ v ** p"),
    }
    results = here.submit_all(sources, spec=MIXTURE)
    assert [name for name, status in statuses(results).items() if status == "passed"] == sorted(sources)[2:4]
    assert all(result["cases"][-1]["passed"] < 180 for result in results.values() if result["status"] == "failed")
    assert "power" not in results["wrong_default"]["counterexample"]["call"]


def test_an_argument_after_one_that_is_left_out_is_passed_by_name(here):
    spec = """
        reference: f.py
        function: f
        inputs: {a: {type: int, optional: true}, b: {type: int, optional: true}}
        cases: [{name: a, args: {b: 1}, answer: 4}]
    """
    problem = here.problem(spec, "def f(a=5, b=7):\n    return a - b", "f")
    sources = {"renamed": "def f(x=5, y=7):\n    return x - y", "wrong": "def f(a=6, b=7):\n    return a - b"}
    sources["by_keyword"] = "def f(*, b=7, a=5):\n    return a - b"
    sources["any_keywords"] = "def f(a=5, **more):\n    return a - more.get('b', 7)"
    assert statuses(here.submit_all(sources, spec=problem)) == dict.fromkeys(sources, "passed") | {"wrong": "failed"}
    assert here.run("check", here.problem(spec, sources["by_keyword"], "f")).status == 0
    assert "f(b=1)" in here.run("show", problem).text


def test_the_global_generators_are_seeded_before_each_call(here):
    spec = (
        "reference: f.py\nfunction: f\nseeded: true\ninputs: {n: {type: int, min: 1}}\ncases: [{name: a, args: {n: 2}}]"
    )
    reference = "import random, numpy as np\ndef f(n):\n    return np.random.rand(n).sum() + random.random()"
    sources = {"right": reference, "other_draws": reference.replace("rand(n)", "rand(n + 1)[1:]")}
    results = here.submit_all(sources, spec=here.problem(spec, reference, "f"))
    assert statuses(results) == {"right": "passed", "other_draws": "failed"}
    assert "numpy.random.seed(0)" in results["other_draws"]["counterexample"]["call"]


def test_an_invertible_matrix_passes_the_usual_guard(here):
    spec = """
        reference: f.py
        function: f
        dimensions: {N: {max: 5}}
        inputs: {A: {type: array, shape: [N, N], structure: invertible}}
        cases: [{name: a, args: {A: [[2]]}}]
    """
    guarded = "import numpy as np\ndef f(A):\n    assert abs(np.linalg.det(A)) > 1e-9\n    return np.trace(A)"
    problem = here.problem(spec, "def f(A):\n    return A.trace()", "f")
    assert here.submit(guarded, spec=problem).result["status"] == "passed"


def test_a_relative_tolerance(here):
    spec = "reference: f.py\nfunction: f\nrelative: 1e-4\ninputs: {x: {type: float}}\ncases: [{name: a, args: {x: 2}}]"
    sources = {f"times_{n}": f"def f(x):\n    return x * {n}" for n in (10000, 10000.9, 10002)}
    results = here.submit_all(sources, spec=here.problem(spec, sources["times_10000"], "f"))
    assert sorted(statuses(results).values()) == ["failed", "passed", "passed"]
    assert results["times_10002"]["status"] == "failed"
