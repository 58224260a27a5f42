"""Checks your code: `python check.py`. The first run installs the grader in .grade-env."""

import sys

# Your own files, such as a random.py, must not stand in for Python's.
del sys.path[: __name__ == "__main__" and not sys.flags.isolated]

import hashlib
import os
import re
import subprocess
import venv
import zipfile
from email import message_from_bytes
from pathlib import Path

KIT = Path(__file__).resolve().parent


def imports(code: bytes, module: str) -> bool:
    """Whether a script or a saved notebook seems to import the module."""
    name = b"(?i:%b)" % re.escape(module).encode()  # pip knows PIL as pil
    pattern = rb"from +%b(\.[\w.]+)? +import|import +([\w. ]{1,99},){0,20} *%b\b" % (name, name)
    return re.search(pattern, code) is not None


def code_in(work: Path) -> bytes:
    """The scripts and notebooks in a folder, but not in an environment there."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(work):
        if "pyvenv.cfg" in names or "conda-meta" in folders:
            folders.clear()
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(parent, name) for name in names if name.endswith((".py", ".ipynb"))]
    return b"\n".join(path.read_bytes() for path in paths if path.is_file())


def wheel() -> Path:
    return next((KIT / "checks").glob("*.whl"))


def libraries_for(work: Path) -> list[str]:
    """Those that the work imports, of the ones that your instructor has and the problems do not need."""
    with zipfile.ZipFile(wheel()) as archive:
        (about,) = (name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        offered = message_from_bytes(archive.read(about)).get_all("Provides-Extra", [])
    code = code_in(work)
    return [name for name in offered if imports(code, name)]


def for_pip(libraries: list[str]) -> str:
    return f"{wheel()}[{','.join(libraries)}]" if libraries else str(wheel())


def installed(home: Path, work: Path) -> Path:
    """The Python of an environment that has exactly the grader that came with this kit, and the work's libraries."""
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("The grader needs Python 3.10 or newer.")
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    # An empty file for each thing that has been installed.
    grader = home / hashlib.sha256(wheel().read_bytes()).hexdigest()
    libraries = {name: home / f"has-{name}" for name in libraries_for(work)}
    if not grader.exists() or not python.exists():
        try:
            venv.create(home, clear=True, with_pip=True, symlinks=sys.platform != "win32")
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"Nothing was checked, since Python could not make an environment in {home}: {error}")
            sys.exit(2)
    if lacking := [name for name, mark in {"the grader": grader, **libraries}.items() if not mark.exists()]:
        print(f"Installing {', '.join(lacking)}. This happens once.", flush=True)
        pip = [str(python), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*pip, for_pip(list(libraries))]):
            print(f"Nothing was checked, since pip could not install {', '.join(lacking)}. Are you online?")
            sys.exit(2)
        for mark in (grader, *libraries.values()):
            mark.touch()
    return python


if __name__ == "__main__":
    if sys.argv[1:] == ["--for-pip"]:
        print(for_pip(libraries_for(KIT)))
        sys.exit()
    # The sandbox needs Linux. Elsewhere your code runs as it does when you run it yourself.
    options = [] if sys.platform == "linux" else ["--no-sandbox"]
    command: list[str | Path] = [installed(KIT / ".grade-env", KIT), "-I", "-m", "grader"]
    sys.exit(subprocess.call([*command, ".", ".", "--one-student", *options, *sys.argv[1:]], cwd=KIT))
