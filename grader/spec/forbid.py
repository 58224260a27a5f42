"""Reads a `forbid` entry as its author meant it. One that could never match would let wrong programs pass."""

import builtins
import keyword
import re
import sys

import numpy as np

from grader.errors import nearest
from grader.inputs.node import SpecError

_TYPES = {"list": list, "str": str, "dict": dict, "set": set, "tuple": tuple, "ndarray": np.ndarray}
_NICKNAMES = {"np": "numpy", "pd": "pandas", "scikit-learn": "sklearn"}


def rule(entry: str, line: int) -> str:
    first, dot, rest = entry.strip().removeprefix("import ").removesuffix("()").partition(".")
    if dot and first in _TYPES:
        first = ""
    elif first == "builtins" and rest:
        first, dot, rest = rest, "", ""
    name = _NICKNAMES.get(first, first) + dot + rest
    if keyword.iskeyword(name) or not re.fullmatch(r"\.\w+|\w+(\.\w+)*", name):
        raise SpecError(line, f"`{entry}` cannot be forbidden; give a module, a function or a .method")
    if not dot and not hasattr(builtins, name) and name not in sys.stdlib_module_names:
        meant = [f".{name}"] if any(hasattr(kind, name) for kind in _TYPES.values()) else []
        meant += [f"{home.__name__}.{name}" for home in (np, np.linalg) if hasattr(home, name)]
        near = nearest(name, [*dir(builtins), *sys.stdlib_module_names, "numpy"], likeness=0.85)
        if meant or (near and name != "numpy"):
            raise SpecError(line, f"`{name}` is no built-in or module; did you mean `{'` or `'.join(meant) or near}`?")
    return name
