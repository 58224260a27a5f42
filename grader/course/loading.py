"""Finds what the SPEC argument names, and gets each suite from a kit, the cache or the oracle."""

import os
import re
from pathlib import Path

from msgspec import Struct, msgpack

from grader.errors import GradeError, nearest
from grader.oracle import messages
from grader.oracle.client import Oracle
from grader.records import suite as suites
from grader.records.suite import Suite
from grader.system import cache

KIT_FOLDER = "checks"
KIT_SUFFIX = ".suite"


class Exercise(Struct, frozen=True):
    """A suite and where it came from. One from a kit has no spec, and so no oracle."""

    suite: Suite
    suite_hash: str
    spec: Path | None
    # The hash of each file behind it, by absolute path.
    sources: dict[str, str]
    # The real paths of those files, which student code must not be able to read.
    secrets: list[str]
    dropped: dict[str, int] = {}


def natural(text: str) -> list[tuple[int, str]]:
    """Sorts 3 before 128."""
    return [(int(part), "") if part.isdecimal() else (-1, part.casefold()) for part in re.split(r"(\d{1,18})", text)]


def find_specs(*paths: str | os.PathLike[str]) -> list[Path]:
    """The spec files, or a kit's suite files."""
    return list(dict.fromkeys(found for path in paths for found in _specs_at(Path(path))))


def _specs_at(path: Path) -> list[Path]:
    if not path.exists():
        command = nearest(str(path), ("check", "show", "new", "kit", "schema"))
        raise GradeError(f"there is no spec at {path}" + f"; did you mean `grade {command}`?" * bool(command))
    if not path.is_dir():
        if path.suffix in (".py", ".ipynb", ".zip"):
            raise GradeError(f"{path} is not a spec; the spec comes first, as in `grade problems/1.yaml solution.py`")
        return [path]
    found = list((path / KIT_FOLDER).glob(f"*{KIT_SUFFIX}")) or [
        file for file in path.iterdir() if file.suffix.lower() in (".yaml", ".yml") and not file.name.startswith(".")
    ]
    if not found:
        raise GradeError(f"{path} holds no .yaml specs and is not a kit")
    return sorted(found, key=lambda file: natural(file.stem))


def load(path: Path, seed: int, *, practice: bool = False) -> Exercise:
    if path.suffix == KIT_SUFFIX:
        return Exercise(*suites.loads(path.read_bytes(), name=str(path)), None, {}, [os.path.realpath(path)])
    entry = cache.entry("suites", os.path.abspath(path), seed, practice)
    stored = cache.read(entry)
    built = msgpack.decode(stored, type=messages.Built) if stored else None
    if built is None or any(dependency.has_changed() for dependency in built.dependencies):
        oracle = Oracle(path)
        try:
            built = oracle.ask(messages.Build(seed, practice))
        finally:
            oracle.close()
        assert built
        cache.write(entry, msgpack.encode(built))
    sources = {each.path: each.digest for each in built.dependencies if each.kind == "source"}
    secrets = list(map(os.path.realpath, sources))
    return Exercise(*suites.loads(built.suite, name=str(entry)), path, sources, secrets, built.dropped)


def portable(course: list[Exercise]) -> tuple[list[str], dict[str, bytes]]:
    """The specs' names and every file behind them, by their paths below the folder that holds them all."""
    sources = [path for exercise in course for path in exercise.sources]
    top = os.path.commonpath(list(map(os.path.dirname, sources)))

    def name(path: str | Path) -> str:
        return Path(os.path.relpath(path, top)).as_posix()

    return [name(each.spec) for each in course if each.spec], {name(p): Path(p).read_bytes() for p in sources}
