"""The large libraries that a fork server may import once, for all the workers that need exactly those.

The server is not confined and a submission chooses what it imports, so only these can be named. Each is known to do
no harm when imported, and to leave no thread behind that a fork would lose.
"""

from collections.abc import Iterable

# The modules that a server has imported beyond NumPy, sorted.
Libraries = tuple[str, ...]

# Each package, with the parts of it that are slow to import and that importing it does not load.
_PARTS = {
    "matplotlib": "pyplot",
    "networkx": "",
    "pandas": "",
    "scipy": "cluster fft integrate interpolate linalg ndimage optimize signal sparse spatial special stats",
    "seaborn": "",
    "sklearn": """cluster datasets decomposition ensemble feature_extraction impute linear_model metrics mixture
        model_selection naive_bayes neighbors neural_network pipeline preprocessing svm tree""",
    "sympy": "",
    "torch": "",
}


def preloadable(imports: Iterable[str]) -> Libraries:
    """What a server may load of these dotted names."""
    found = set()
    for package, part, *_ in (f"{dotted}.".split(".") for dotted in imports):
        if package in _PARTS:
            found.add(package)
            if part in _PARTS[package].split():
                found.add(f"{package}.{part}")
    return tuple(sorted(found))
