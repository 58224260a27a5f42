"""The leanest peer: a Hypothesis script that imports the submission and tries the example and 100 inputs.

python bare.py PROBLEM SUBMISSION. The other peers run these same checks.
"""

import importlib.util
import sys
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

REFERENCES = Path(__file__).resolve().parent.parent / "reference"
FUNCTIONS = {"129": "compute_regularized_loss", "128": "lasso_regression", "3": "compute_gradients"}
EXAMPLES = {
    "129": ([[1, 2], [3, 4], [5, 6]], [5, 11, 17], [1.0, 2.0], "l2", 0.1),
    "128": ([[1, 1], [2, 3], [3, 5]], [2, 5, 8], 0.1, 1000, 0.01),
    "3": (np.array([[1, 2], [3, 4], [5, 6]]), np.array([5, 11, 17]), np.array([6.0, 12.0, 18.0])),
}


def load(path, problem):
    spec = importlib.util.spec_from_file_location(f"loaded_{Path(path).stem}", path)
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return getattr(module, FUNCTIONS[problem])


@st.composite
def inputs(draw, problem):
    def array(*shape):
        return draw(arrays(float, shape, elements=st.floats(-10, 10)))

    n, d = draw(st.integers(1, 8)), draw(st.integers(1, 5))
    if problem == "3":
        return array(n, d), array(n), array(n)
    X, y, strength = array(n, d).tolist(), array(n).tolist(), draw(st.floats(0, 2))
    if problem == "129":
        return X, y, array(d).tolist(), draw(st.sampled_from(["l1", "l2"])), strength
    return X, y, strength, draw(st.integers(0, 50)), draw(st.floats(1e-4, 2e-3))


def check(problem, student):
    reference = load(REFERENCES / f"{problem}.py", problem)

    @settings(max_examples=100, deadline=None, database=None, derandomize=True, suppress_health_check=list(HealthCheck))
    @example(EXAMPLES[problem])
    @given(inputs(problem))
    def agrees(arguments):
        for got, expected in zip(student(*arguments), reference(*arguments), strict=True):
            assert np.shape(got) == np.shape(expected)
            assert np.all(np.abs(np.asarray(got, float) - expected) <= 1.5e-6)

    agrees()


if __name__ == "__main__":
    check(sys.argv[1], load(sys.argv[2], sys.argv[1]))
