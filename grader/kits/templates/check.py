"""Checks your code: `python check.py`. The first run installs the grader in .grade-env."""

import sys

# Your own files, such as a random.py, must not stand in for Python's.
del sys.path[: __name__ == "__main__" and not sys.flags.isolated]

import hashlib
import subprocess
import venv
from pathlib import Path

KIT = Path(__file__).resolve().parent


def installed(home: Path) -> Path:
    """The Python of an environment that has exactly the grader that came with this kit."""
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("The grader needs Python 3.10 or newer.")
    wheel = next((KIT / "checks").glob("*.whl"))
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    done = home / hashlib.sha256(wheel.read_bytes()).hexdigest()
    if not done.exists() or not python.exists():
        print("Installing the grader. This happens once.", flush=True)
        venv.create(home, clear=True, with_pip=True, symlinks=sys.platform != "win32")
        if subprocess.call([python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", wheel]):
            print("The grader's libraries could not be installed. Are you online?")
            sys.exit(2)
        done.touch()
    return python


if __name__ == "__main__":
    # The sandbox needs Linux. Elsewhere your code runs as it does when you run it yourself.
    options = [] if sys.platform == "linux" else ["--no-sandbox"]
    grader: list[str | Path] = [installed(KIT / ".grade-env"), "-I", "-m", "grader"]
    sys.exit(subprocess.call([*grader, ".", ".", "--one-student", *options, *sys.argv[1:]], cwd=KIT))
