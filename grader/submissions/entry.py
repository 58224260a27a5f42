"""What one student handed in, and who they are."""

import os

from msgspec import Struct

from grader.records.result import IdSystem
from grader.submissions.listing import File, Listing


class Entry(Struct):
    """All that one student handed in. `lone` files are graded without their neighbours."""

    student: str
    student_id: str
    path: str
    files: Listing
    lone: bool = False
    # A file that was named on the command line is code, whatever it is called.
    named: bool = False
    # A folder among classmates' single files, which may itself be a folder of students.
    among_files: bool = False
    # Where to tell a person to find each file, if not at `path`/name.
    shown: dict[str, str] = {}
    id_system: IdSystem = ""
    email: str = ""
    # When the platform recorded the work, in ISO 8601; and whether it says LATE in place of a time.
    submitted: str | None = None
    flagged_late: bool = False
    # Unlike the name and the id, this differs for every entry of a run.
    key: str = ""

    def where(self, name: str) -> str:
        return self.shown.get(name) or os.path.normpath(os.path.join(self.path, name))

    def add(self, name: str, file: File, shown: str) -> None:
        """Adds a file. A second one of the same name goes in a folder of its own."""
        free, number = name, 1
        while free in self.files:
            number += 1
            free = f"file{number}/{name}"
        self.files[free], self.shown[free] = file, shown
