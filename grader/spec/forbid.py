"""Reads `forbid` and `require` as their author meant them. An entry that never matched would pass wrong programs."""

import builtins
import keyword
import re
import sys

import numpy as np
from msgspec.structs import replace

from grader.errors import nearest
from grader.inputs.node import Node, SpecError
from grader.records.constructs import CONSTRUCTS
from grader.spec.model import Problem

_TYPES = {"list": list, "str": str, "dict": dict, "set": set, "tuple": tuple, "ndarray": np.ndarray}
_NICKNAMES = {"np": "numpy", "pd": "pandas", "scikit-learn": "sklearn"}
_CHOICES = ", ".join(f"`{name}`" for name in CONSTRUCTS)
# Other ways to say a construct, such as `for loops`, `list comprehension` and `recursive`.
_OTHER_WORDS = re.compile(r"(?i)(for|while)(?:[ _-]?loops?)?|(?:list[ _-]?)?(comprehension)s?|(recurs)(?:ion|ive)")


def with_rules(problem: Problem, root: Node) -> Problem:
    """With each entry in its one spelling."""
    forbid = [_rule(entry, root.child("forbid", index).line) for index, entry in enumerate(problem.forbid)]
    require = []
    for index, entry in enumerate(problem.require):
        line, construct = root.child("require", index).line, _construct(entry)
        if not construct:
            advice = "; for a library that must be installed, write `requires`"
            raise SpecError(line, f"`{entry}` cannot be required; give one of {_CHOICES}{advice}")
        if construct in forbid:
            raise SpecError(line, f"`{construct}` is both forbidden and required")
        require.append(construct)
    for index, entry in enumerate(problem.requires):
        if _construct(entry):
            raise SpecError(
                root.child("requires", index).line, f"`requires` is for libraries; put `{entry}` under `require`"
            )
    return replace(problem, forbid=forbid, require=list(dict.fromkeys(require)))


def _construct(entry: str) -> str | None:
    if match := _OTHER_WORDS.fullmatch(entry.strip()):
        return next(name for name in CONSTRUCTS if name.startswith(match[match.lastindex or 0].lower()))
    return None


def _rule(entry: str, line: int) -> str:
    if construct := _construct(entry):
        return construct
    if re.fullmatch(r"(?i)loops?|iteration|generators?", entry.strip()):
        raise SpecError(line, f"`{entry}` does not say which; list any of {_CHOICES}")
    first, dot, rest = entry.strip().removeprefix("import ").removesuffix("()").partition(".")
    if dot and first in _TYPES:
        first = ""
    elif first == "builtins" and rest:
        first, dot, rest = rest, "", ""
    name = _NICKNAMES.get(first, first) + dot + rest
    if keyword.iskeyword(name) or not re.fullmatch(r"\.\w+|\w+(\.\w+)*", name):
        raise SpecError(
            line, f"`{entry}` cannot be forbidden; give a module, a function, a .method or one of {_CHOICES}"
        )
    if not dot and not hasattr(builtins, name) and name not in sys.stdlib_module_names:
        meant = [f".{name}"] if any(hasattr(kind, name) for kind in _TYPES.values()) else []
        meant += [f"{home.__name__}.{name}" for home in (np, np.linalg) if hasattr(home, name)]
        near = nearest(name, [*dir(builtins), *sys.stdlib_module_names, *CONSTRUCTS, "numpy"], likeness=0.85)
        if meant or (near and name != "numpy"):
            raise SpecError(line, f"`{name}` is no built-in or module; did you mean `{'` or `'.join(meant) or near}`?")
    return name
