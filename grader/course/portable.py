"""A course's files, ready to be sent to another machine."""

import os
from pathlib import Path

from grader.records.exercise import Exercise


def portable(course: list[Exercise]) -> tuple[list[str], dict[str, bytes]]:
    """The specs' names and every file behind them, by their paths below the folder that holds them all."""
    sources = [path for exercise in course for path in exercise.sources]
    top = os.path.commonpath(list(map(os.path.dirname, sources)))

    def name(path: str | Path) -> str:
        return Path(os.path.relpath(path, top)).as_posix()

    return [name(each.spec) for each in course if each.spec], {name(p): Path(p).read_bytes() for p in sources}
