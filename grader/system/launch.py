"""Starts a module of ours in a fresh interpreter that has none of the user's environment."""

import os
import site
import sys
from functools import cache
from importlib.machinery import PathFinder
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subprocess import Popen

PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))

# What an interpreter or its linear algebra may need in order to start at all.
_KEPT: tuple[str, ...] = ("LD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
if os.name == "nt":  # Matplotlib needs these to find its settings and fonts
    _KEPT += ("USERPROFILE", "WINDIR")
_FIXED = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "KMP_AFFINITY": "disabled",  # MKL's OpenMP aborts if the sandbox will not let it pin a thread to a core
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
# Our package's parent is on the path for one import only: in an editable install it is the course folder.
# Imports make little garbage, and collecting it meanwhile only slows the start.
_BOOT = """import gc, sys; gc.disable()
_, module, home, *libraries = sys.argv
sys.path[:] = [home]; import grader; sys.path[:] = libraries; del sys.argv[1:]
import site; site.setquit(); site.sethelper()
main = __import__(module, fromlist=["main"]).main; gc.freeze(); gc.enable(); main()"""


@cache
def libraries() -> list[str]:
    """The folders of the standard library and installed packages; never one that a .pth file added."""
    standard = os.path.dirname(os.__file__)
    homes = {standard, *site.getsitepackages(), site.getusersitepackages()}
    for package in ("numpy", "msgspec", "yaml", "hypothesis"):
        if (found := PathFinder.find_spec(package)) and found.origin:
            homes.add(os.path.dirname(os.path.dirname(found.origin)))
    extensions = ("lib-dynload", "DLLs")
    chosen = [entry for entry in sys.path if entry in homes or os.path.basename(entry) in extensions]
    return list(dict.fromkeys(os.path.realpath(entry) for entry in chosen if os.path.isdir(entry)))


def command_for(module: str) -> list[str]:
    flags = "-SsB" if sys.dont_write_bytecode else "-Ss"
    # On Windows, a virtual environment's python.exe only starts this one, which is the one to meter and to end.
    python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
    return [python, flags, "-c", _BOOT, module, os.path.dirname(PACKAGE), *libraries()]


def environment_with(variables: dict[str, str]) -> dict[str, str]:
    return {name: os.environ[name] for name in _KEPT if name in os.environ} | _FIXED | variables


def launch(module: str, *, environment: dict[str, str] | None = None, **streams: Any) -> "Popen[bytes]":
    """In a session of its own: Ctrl-C is for us alone, and we then stop our helpers in good order."""
    import subprocess  # slow to import, and the fork server is started without it

    variables, on_windows = environment_with(environment or {}), getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    command = command_for(module)
    return subprocess.Popen(command, env=variables, start_new_session=True, creationflags=on_windows, **streams)
