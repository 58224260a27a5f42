"""Decides which of a student's files is graded for a problem, or says why none can be."""

import re
from threading import Lock

from grader.records.result import Status
from grader.records.suite import Suite
from grader.submissions.choosing import doubts
from grader.submissions.choosing.chosen import Chosen, gathered
from grader.submissions.choosing.names import sought
from grader.submissions.choosing.nothing import NoChoice, why_nothing
from grader.submissions.choosing.work import Work
from grader.submissions.entry import Entry


class Chooser:
    """For one student. Any number of threads may share it."""

    def __init__(self, entry: Entry, suites: list[Suite]) -> None:
        self.entry, self.suites = entry, suites
        self._lock = Lock()
        self._work: Work | None = None
        self._choices_left = len(suites)

    def choose(self, suite: Suite) -> Chosen | NoChoice:
        """The file that holds the problem's function."""
        with self._lock:
            work = self._work or Work(self.entry)
            self._choices_left -= 1
            self._work = work if self._choices_left > 0 else None  # a class's files must not all stay in memory
            names, doubt = self._candidates(work, suite)
            if len(names) > 1:
                reason = f"{sought(suite)} could be in any of {', '.join(names[:10])}; keep one"
                return NoChoice(self.entry.path, "not_graded", reason)
            if not names:
                return why_nothing(self.entry.path, work, suite, self._others(suite))
            if fault := work.code[names[0]].fault:
                hidden = doubts.work_in_documents(work, suite, "")
                status: Status = "not_graded" if work.unopened or hidden else "failed"
                return NoChoice(self.entry.where(names[0]), status, "; ".join([fault, *hidden]))
            return gathered(self.entry, work, names[0], suite, self._others(suite), doubt)

    def _candidates(self, work: Work, suite: Suite) -> tuple[list[str], str]:
        """The files that may be meant, and any reason to doubt that a lone one is."""
        others = self._others(suite)
        if suite.instructions.program:
            from grader.submissions.choosing.programs import ProgramFiles

            files = ProgramFiles(work, suite, others)
            return files.best(), files.doubt
        # The usual student has one file, which needs no parsing.
        if len(work.code) == 1 and not work.unopened:
            function, (code,) = suite.instructions.functions[0], work.code.values()
            is_shared = any(function == other.instructions.functions[0] for other in others)
            if not others or (
                not is_shared and re.search(rf"^((def|class)\s+{function}\b|{function} *=)", code.text, re.MULTILINE)
            ):
                return list(work.code), ""
        from grader.submissions.choosing.candidates import candidates

        return candidates(work, suite, others), ""

    def _others(self, suite: Suite) -> list[Suite]:
        return [other for other in self.suites if other is not suite]
