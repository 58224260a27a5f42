"""The plain Python that a magic stands for. Those that are not here change nothing that a function could see."""

import keyword
import re
from collections.abc import Callable

from grader.source.notebooks.arguments import split_options, words
from grader.source.notebooks.calls import Magic
from grader.source.notebooks.resets import forgetting

# The built-in name under which a worker has the shell. Only `%run`, which may define anything, says `get_ipython`.
SHELL = "_ipython_shell"
# The magics that run Python in the notebook's own namespace.
TIMERS = ("time", "prun")
WRAPPERS = (*TIMERS, "capture")
# The line magics that are more than a `pass`.
WITH_EFFECT = (*TIMERS, "aimport", "cd", "env", "pylab", "reset", "run", "set_env", "xdel")

_OS = "import os as _os\n"
_PYLAB = (
    "import numpy\nimport numpy as np\nimport matplotlib\nfrom matplotlib import pylab, mlab, pyplot\n"
    f"import matplotlib.pyplot as plt\nfigsize = {SHELL}.figsize\n"
)
_PYLAB_STARS = "from matplotlib.pylab import *\nfrom numpy import *"


def python_for(magic: Magic, is_defined: Callable[[str], bool]) -> str:
    """If the magic has a value, the code ends in an expression."""
    arguments = magic.arguments
    match magic.name:
        case "pylab":
            return _PYLAB if "--no-import-all" in arguments else _PYLAB + _PYLAB_STARS
        case "aimport":
            return "\n".join(f"import {name}" for name in re.split(r"[\s,]+", arguments) if _is_name(name))
        case "xdel":
            return "\n".join(forgetting(name) for name in words(arguments) if _is_name(name))
        case "run":
            return f"get_ipython().run({_with_values(arguments, is_defined)})"
        case "cd":
            folder = f"{SHELL}.destination({_with_values(arguments, is_defined)})"
            return f"{_OS}import sys as _sys\n_os.chdir({folder})\n_sys.path.append(_os.getcwd())"
        case "env" | "set_env":
            return _environment(magic, is_defined)
        case "timeit":
            return _timing(magic)
        case "capture":
            return "\n".join(f"{name} = {SHELL}.captured()" for name in words(arguments) if _is_name(name))
        case "pwd" if magic.is_assigned:
            return f"{_OS}_os.getcwd()"
        case "sx" | "system" if magic.is_assigned:
            return f"{SHELL}.getoutput()"
    return ""


def _environment(magic: Magic, is_defined: Callable[[str], bool]) -> str:
    name, separator, value = magic.arguments.strip().partition("=" if "=" in magic.arguments else " ")
    variable = f"_os.environ[{_with_values(name.strip(), is_defined)}]"
    if separator:
        return f"{_OS}{variable} = {_with_values(value.strip(), is_defined)}"
    if magic.is_assigned:
        return _OS + (variable if name else "_os.environ.copy()")
    return ""


def _timing(magic: Magic) -> str:
    """`%timeit` keeps its names to itself, so nothing is run. Only its result may have a name."""
    options, _ = split_options("timeit", magic.arguments)
    code = f"{options['v']} = {SHELL}.timing()\n" if _is_name(options.get("v", "")) else ""
    return f"{code}{SHELL}.timing()" if magic.is_assigned and "o" in options else code


def _is_name(dotted: str) -> bool:
    return all(part.isidentifier() and not keyword.iskeyword(part) for part in dotted.split("."))


def _with_values(text: str, is_defined: Callable[[str], bool]) -> str:
    """An expression for the text with the values of `$name` and `{name}` put in."""
    if "$" not in text and "{" not in text:
        return repr(text)
    parts = []
    for part in re.split(r"(\$\w+(?:\.\w+)*|\{[\w.]+\})", text):
        name = part.strip("${}")
        is_variable = name != part and _is_name(name) and is_defined(name.partition(".")[0])
        parts.append(f"f'{{{name}}}'" if is_variable else repr(part))
    return " ".join(parts)
