"""Notes each of the instructor's files as it is opened, so that a change to any rebuilds the suite."""

import os
import sys
from typing import Any

from grader.files import fingerprint
from grader.launch import PACKAGE


class Sources:
    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        # Folders that were listed and files that were not there, which matter too.
        self.lookups: dict[str, str] = {}
        homes = (*sys.path, PACKAGE, os.environ["HYPOTHESIS_STORAGE_DIRECTORY"], "/proc", "/sys", "/dev")
        self._others = tuple(os.path.join(os.path.realpath(home), "") for home in homes)
        self._seen: set[str] = set()
        sys.addaudithook(self._heard)

    def _heard(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            reads = not details[2] & (os.O_WRONLY | os.O_RDWR)
        else:  # importing lists the reference's folder, where reports and students' work may come and go
            reads = event in ("os.listdir", "os.scandir") and "importlib" not in sys._getframe(1).f_code.co_filename
        if reads and isinstance(details[0], str | os.PathLike):
            path = os.path.abspath(details[0])
            if path.endswith(".pyc"):
                folder, name = os.path.split(path)
                path = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
            if not os.path.join(path, "").startswith(self._others):
                self.add(path)

    def add(self, path: str) -> None:
        if path not in self._seen:
            self._seen.add(path)
            (self.files if os.path.isfile(path) else self.lookups)[path] = fingerprint(path)
