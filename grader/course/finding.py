"""Finds the files that the SPEC argument names."""

import os
import re
from pathlib import Path

from grader.errors import GradeError, nearest

KIT_FOLDER = "checks"
KIT_SUFFIX = ".suite"


def find_specs(*paths: str | os.PathLike[str]) -> list[Path]:
    """The spec files, or a kit's suite files."""
    return list(dict.fromkeys(found for path in paths for found in _specs_at(Path(path))))


def kit_of(spec: Path) -> Path | None:
    """The folder of the kit that a suite file is in."""
    return spec.absolute().parent.parent if spec.match(f"{KIT_FOLDER}/*{KIT_SUFFIX}") else None


def _specs_at(path: Path) -> list[Path]:
    if not path.exists():
        if command := nearest(str(path), ("check", "show", "new", "kit", "schema")):
            raise GradeError(f"there is no spec at {path}; did you mean `grade {command}`?")
        raise GradeError(f"there is no spec at {path}")
    if not path.is_dir():
        if path.suffix in (".py", ".ipynb", ".zip"):
            raise GradeError(f"{path} is not a spec; the spec comes first, as in `grade problems/1.yaml solution.py`")
        return [path]
    found = list((path / KIT_FOLDER).glob(f"*{KIT_SUFFIX}")) or [
        file for file in path.iterdir() if file.suffix.lower() in (".yaml", ".yml") and not file.name.startswith(".")
    ]
    if not found:
        raise GradeError(f"{path} holds no .yaml specs and is not a kit")
    return sorted(found, key=lambda file: _natural_order(file.stem))


def _natural_order(text: str) -> list[tuple[int, str]]:
    """Sorts 3 before 128."""
    return [(int(part), "") if part.isdecimal() else (-1, part.casefold()) for part in re.split(r"(\d{1,18})", text)]
