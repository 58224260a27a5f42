"""Runs in a student's kernel: notes which cells have run, and has another process grade them.

It is read straight from the kit's wheel and imports nothing of ours, so the kernel's libraries stay as they are.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import traceback
import zipfile
from email import message_from_bytes
from importlib import metadata
from pathlib import Path
from typing import Any

# What grading from a kit imports. The rest of the wheel's libraries are for building suites and pages.
_NEEDED = ("msgspec", "numpy", "packaging", "platformdirs", "psutil", "pyyaml", "rich")
_START = "import sys; sys.path.insert(0, sys.argv[1]); from grader.kits.jupyter.checking import main; main()"


def set_up(shell: Any, wheel: str) -> None:
    """Gives the shell `%check`. It may be called again."""
    earlier = getattr(shell, "_grade_checks", None)
    checks = shell._grade_checks = Checks(shell, Path(wheel), earlier.failures if earlier else {})
    if earlier:
        shell.events.unregister("post_run_cell", earlier.note_failure)
    shell.events.register("post_run_cell", checks.note_failure)
    shell.register_magic_function(checks.check, "line", "check")
    if checks.install():
        print("The checks are ready.")


class Checks:
    def __init__(self, shell: Any, wheel: Path, failures: dict[int, int]) -> None:
        """`failures` has the line at which each cell stopped, by its execution count."""
        self.shell, self.wheel, self.failures, self.kit = shell, wheel, failures, wheel.parent.parent
        version = hashlib.sha256(wheel.read_bytes() + sys.prefix.encode() + sys.version.encode()).hexdigest()[:16]
        self.home = self.kit / ".grade-env" / f"kernel-{version}"
        self._last_shown: BaseException | None = getattr(sys, "last_value", None)

    def install(self) -> bool:
        """Puts the grader, and any library that the kernel lacks, in a folder that only the checks look in."""
        if sys.version_info < (3, 10):  # noqa: UP036
            print("The checks need Python 3.10 or newer.", file=sys.stderr)
            return False
        if (self.home / "ready").exists():
            return True
        shutil.rmtree(self.home, ignore_errors=True)
        with zipfile.ZipFile(self.wheel) as wheel:
            wheel.extractall(self.home)
        (about,) = self.home.glob("*.dist-info/METADATA")
        if lacking := _lacking(message_from_bytes(about.read_bytes()).get_all("Requires-Dist", [])):
            print("Installing the grader. This happens once.", flush=True)
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-user"]
            done = _run([*pip, "--target", str(self.home), *lacking], self.home)
            if done.returncode:
                advice = f"Are you online? Or install them yourself, and run this cell again: {' '.join(lacking)}"
                print(f"{done.stdout}\nThe grader's libraries could not be installed. {advice}", file=sys.stderr)
                return False
        (self.home / "ready").touch()
        return True

    def note_failure(self, result: Any) -> None:
        if result is None or not result.info.store_history or not result.execution_count:
            return
        cell, error = result.info.raw_cell, result.error_in_exec or result.error_before_exec
        is_magic = cell.lstrip().startswith("%%")
        # `%%capture`, and an older `%%time`, show an error without passing it on.
        earlier, self._last_shown = self._last_shown, getattr(sys, "last_value", None)
        if is_magic and self._last_shown is not earlier:
            error = error or self._last_shown
        if error:
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_locals is self.shell.user_ns]
            line = (lines[-1] + 1 if is_magic else lines[0]) if lines else 1
            blank = cell[: len(cell) - len(cell.lstrip())].count("\n")  # which IPython does not count
            self.failures[result.execution_count] = line + blank

    def check(self, line: str) -> None:
        """`%check ID` grades that part as it now stands in this kernel."""
        if not self.install():
            return
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            request = {
                "kit": str(self.kit),
                "part": line.strip(),
                "folder": os.getcwd(),
                "cells": self.shell.history_manager.input_hist_raw[1:],
                "failures": self.failures,
                "modules": _own_modules(),
            }
            command = [sys.executable, "-X", "utf8", "-c", _START, str(self.home)]
            print(_run(command, Path(scratch), json.dumps(request)).stdout, end="")


def _lacking(requirements: list[str]) -> list[str]:
    """The kernel's own NumPy always serves, since its other libraries were built for it."""
    from packaging.requirements import Requirement  # which ipykernel depends on

    lacking = []
    for each in map(Requirement, requirements):
        if each.name not in _NEEDED or (each.marker and not each.marker.evaluate({"extra": ""})):
            continue
        try:
            fits = each.specifier.contains(metadata.version(each.name), prereleases=True) or each.name == "numpy"
        except metadata.PackageNotFoundError:
            fits = False
        if not fits:
            lacking.append(str(each))
    return lacking


def _own_modules() -> list[str]:
    """The files of the modules that were imported from the current folder, by path from there."""
    here = os.path.join(os.getcwd(), "")
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    paths = (os.path.abspath(file) for file in files if isinstance(file, str) and file.endswith(".py"))
    return [
        os.path.relpath(path)
        for path in paths
        if path.startswith(here) and not path.startswith(libraries) and "-packages" not in path
    ]


def _run(command: list[str], folder: Path, given: str = "") -> "subprocess.CompletedProcess[str]":
    # Jupyter shows a terminal's colours.
    environment = os.environ | {"FORCE_COLOR": "1", "COLUMNS": "100", "TERM": "xterm"}
    return subprocess.run(
        command,
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=folder,
        env=environment,
        encoding="utf-8",
        errors="replace",
    )
