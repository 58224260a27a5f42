"""Fills in an LMS's own gradebook. To add an LMS, add a file here and a line to GRADEBOOKS."""

from pathlib import Path

from grader.errors import GradeError
from grader.reports.gradebooks.base import Gradebook
from grader.reports.gradebooks.canvas import CanvasExport
from grader.reports.gradebooks.moodle import MoodleWorksheet
from grader.reports.gradebooks.sheet import Sheet, readings

GRADEBOOKS: tuple[type[Gradebook], ...] = (
    CanvasExport,
    MoodleWorksheet,
)  # fmt: skip


def recognise(path: Path) -> tuple[type[Gradebook], Sheet]:
    """Whose gradebook the file is, and its table."""
    for sheet in readings(path):
        for kind in GRADEBOOKS:
            if kind.recognises(sheet):
                return kind, sheet
    raise GradeError(f"{path} is neither {' nor '.join(kind.description for kind in GRADEBOOKS)}")
