"""What a notebook's code expects of IPython while it runs. Magics that need nothing here are gone by now."""

import ast
import builtins
import math
import os
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType, SimpleNamespace
from typing import Any

from grader.source import parsing
from grader.source.notebooks.disk import cd_target, resolve
from grader.source.notebooks.magics import SHELL
from grader.source.notebooks.running import read_run
from grader.source.parsing import Program
from grader.source.statements import compiler_flags, run_statement


def install(module: ModuleType, program: Program) -> None:
    """Gives a notebook or its export IPython's names. Call it before importing libraries."""
    shell = Shell(vars(module), program.folder)
    vars(builtins).update({"display": display, SHELL: shell})
    # Not a built-in, or libraries would take it for a real shell.
    vars(module)["get_ipython"] = shell.get_ipython
    if program.imports_ipython:
        _stand_in_for_ipython(shell)


class Shell:
    """What `get_ipython()` returns. `start` is the notebook's folder, from the student's own."""

    def __init__(self, namespace: dict[str, Any], start: str) -> None:
        self.user_ns = namespace
        self.config: dict[str, Any] = {}
        self._home = os.path.dirname(namespace["__file__"]).removesuffix(start)
        self._start = self._previous = start

    def get_ipython(self) -> "Shell":
        return self

    def run_cell(self, source: str) -> None:
        """For a magic that is put together as the code runs."""
        program = parsing.parse_file("", b"", {"<cell>": source}, repairs=parsing.MAX_REPAIRS)
        for name, statement in program.statements:
            run_statement(statement, name, self.user_ns, compiler_flags(program))

    def run_line_magic(self, name: str, arguments: str) -> None:
        self.run_cell(f"%{name} {arguments}")

    def run_cell_magic(self, name: str, arguments: str, body: str) -> None:
        self.run_cell(f"%%{name} {arguments}\n{body}")

    def system(self, command: str) -> None:
        """Shell lines are never run."""

    def getoutput(self, command: str = "") -> "NoOutput":
        return NoOutput()

    def captured(self) -> SimpleNamespace:
        """For `%%capture out`. What top-level code prints is not kept."""
        return SimpleNamespace(stdout="", stderr="", outputs=[], show=_do_nothing)

    def timing(self) -> SimpleNamespace:
        """For `%timeit -o`, which measures nothing."""
        times = dict.fromkeys(("average", "stdev", "best", "worst", "compile_time"), math.nan)
        return SimpleNamespace(loops=1, repeat=1, timings=[math.nan], all_runs=[math.nan], **times)

    def figsize(self, width: float, height: float) -> None:
        """One of `%pylab`'s names. No figure is shown."""

    def destination(self, arguments: str) -> str:
        """Where `%cd` leads: nowhere, if the folder is not among the student's files."""
        target, here = cd_target(arguments), self._here()
        path = self._previous if target == "-" else resolve(here, target, self._start)
        if path is None or not os.path.isdir(os.path.join(self._home, path)):
            return os.curdir
        self._previous = here
        return os.path.join(self._home, path)

    def run(self, arguments: str) -> None:
        """`%run`: the file has a namespace of its own, whose names are then copied to the notebook's."""
        run = read_run(arguments)
        paths = (resolve(self._here(), path, self._start) for path in run.paths)
        files = (os.path.normpath(os.path.join(self._home, path)) for path in paths if path)
        file = next(filter(os.path.isfile, files), None)
        if file is None:
            raise FileNotFoundError(f"%run cannot find {run.paths[0]}")
        with open(file, "rb") as opened:
            statements = ast.parse(opened.read(), file).body
        own = {"__name__": "__main__" if run.is_main else os.path.basename(file).removesuffix(".py"), "__file__": file}
        namespace = self.user_ns if run.shares_names else dict(own)
        sys.path.append(os.path.dirname(file))
        argv, sys.argv = sys.argv, [file, *run.arguments]
        errors = _run_all(statements, file, namespace)
        sys.argv = argv
        self.user_ns.update({name: value for name, value in namespace.items() if name not in own})
        if errors:
            raise errors[0]

    def _here(self) -> str:
        return os.path.relpath(os.getcwd(), self._home).replace(os.sep, "/")


def _run_all(statements: list[ast.stmt], file: str, namespace: dict[str, Any]) -> list[Exception]:
    """As in the main file, a statement that fails costs only itself."""
    errors = []
    for statement in statements:
        try:
            with suppress(SystemExit):
                run_statement(statement, file, namespace, 0)
        except Exception as error:
            errors.append(error)
    return errors


class NoOutput(list[str]):
    """What `files = !ls` gives."""

    s = n = spstr = nlstr = ""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return []
        raise IndexError("shell lines are not run here, so they have no output")


def display(*objects: object, display_id: object = None, **options: object) -> "Shown | None":
    """Prints each object, as IPython does in a terminal."""
    for each in objects:
        print(repr(each))
    return Shown() if display_id else None


class Shown:
    """`HTML`, `Image` and the other classes of `IPython.display`."""

    def __init__(self, data: object = None, *arguments: object, **options: object) -> None:
        self.data = data

    def __repr__(self) -> str:
        return f"<IPython.core.display.{type(self).__name__} object>"

    def update(self, *arguments: object, **options: object) -> None:
        """There is no earlier output to change."""

    display = update


def _do_nothing(*arguments: object, **options: object) -> None:
    pass


_DISPLAY_CLASSES = (
    "Audio Code DisplayHandle DisplayObject FileLink FileLinks GeoJSON HTML IFrame Image JSON Javascript Latex "
    "Markdown Math Pretty ProgressBar SVG TextDisplayObject Video VimeoVideo YouTubeVideo"
)
_DISPLAY_FUNCTIONS = (
    "clear_output display_html display_javascript display_jpeg display_json display_latex display_markdown display_pdf "
    "display_png display_pretty display_svg publish_display_data set_matplotlib_formats update_display"
)


def _stand_in_for_ipython(shell: Shell) -> None:
    """The real one may be absent, and is slow to import. Its other parts are found if it is there."""
    shown = _module("IPython.display", display=display, **dict.fromkeys(_DISPLAY_FUNCTIONS.split(), _do_nothing))
    vars(shown).update({name: type(name, (Shown,), {}) for name in _DISPLAY_CLASSES.split()})
    sys.modules["IPython.core.display"] = shown

    def get_ipython() -> Shell | None:
        """Libraries ask too, and must not be told of a shell."""
        return shell if sys._getframe(1).f_globals is shell.user_ns else None

    real = PathFinder.find_spec("IPython")
    folders = list(real.submodule_search_locations or []) if real else []
    # Matplotlib reads the version.
    _module("IPython", __path__=folders, display=shown, get_ipython=get_ipython, version_info=(9, 0, 0, ""))


def _module(name: str, **members: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __spec__=ModuleSpec(name, None))
    return module
