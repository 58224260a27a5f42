"""Which files `%run` means."""

import posixpath
import re

from msgspec import Struct

from grader.source.notebooks.arguments import split_options, words

# In a cell, a comment of Colab's or a call in Jupyter's export.
_RUN_LINE = r"""(?m)(?:%|^|magic\(u?')run(?:', u?'| +)([^\n=(]*)"""


class Run(Struct, frozen=True):
    # The file as it is typed, and as it is if `.py` was left off.
    paths: list[str]
    arguments: list[str]
    # Whether the file sees the notebook's names, and its functions go on doing so.
    shares_names: bool
    is_main: bool


def read_run(text: str) -> Run:
    """`text` is what follows `%run`."""
    options, rest = split_options("run", text)
    path, *arguments = words(rest) or [""]
    paths = [path] if path.endswith((".py", ".ipy", ".ipynb")) else [f"{path}.py", path]
    return Run(paths, arguments, "i" in options or path.endswith((".ipy", ".ipynb")), "n" not in options)


def files_run_by(code: str) -> set[str]:
    """The names, without folders, of the files that the code might run."""
    texts = re.findall(_RUN_LINE, code) if "run" in code else []
    runs = (read_run(re.sub(r"'\)\s*$", "", text)) for text in texts)
    return {posixpath.basename(path.replace("\\", "/")) for run in runs for path in run.paths}
