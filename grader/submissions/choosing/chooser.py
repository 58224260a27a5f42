"""Decides which of a student's files is graded for a problem, or says why none can be."""

import re
from threading import Lock

from msgspec import Struct

from grader.records.result import Status
from grader.records.submission import Submission
from grader.records.suite import Suite
from grader.submissions.choosing import doubts, gathering
from grader.submissions.choosing.names import is_named_for, sought
from grader.submissions.choosing.nothing import NoChoice, first_unopened, why_nothing
from grader.submissions.choosing.work import Work
from grader.submissions.entry import Entry
from grader.submissions.listing import is_code


class Chosen(Struct, frozen=True):
    """The file to grade, at `path`, with all that goes to the sandbox with it."""

    path: str
    submission: Submission
    notes: list[str]
    # Work that we could not open, which may hold a better answer than this file's. A failure is then no grade.
    doubt: str = ""
    # What the instructor must be told, whatever the score.
    caveat: str = ""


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
            return self._gathered(work, names[0], suite, doubt)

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
            if not others or (not is_shared and re.search(rf"^(def|class)\s+{function}\b", code.text, re.MULTILINE)):
                return list(work.code), ""
        from grader.submissions.choosing.candidates import candidates

        return candidates(work, suite, others), ""

    def _others(self, suite: Suite) -> list[Suite]:
        return [other for other in self.suites if other is not suite]

    def _gathered(self, work: Work, main: str, suite: Suite, doubt: str) -> Chosen | NoChoice:
        code, notes = work.code[main], list[str]()
        files, left_out = {main: code.data}, list[str]()
        modules = gathering.modules_for(work, main) if work.is_folder else {}
        if work.is_folder:
            data, left_out = gathering.data_for(work, main, list(modules))
            files |= modules | data
        text = "\n".join(work.code[name].text for name in (main, *modules))
        for name, reason in work.unopened.items():
            if is_code(name) and doubts.imports(text, gathering.importable_as(name)):
                return NoChoice(self.entry.path, "not_graded", f"{main} needs {name}, which {reason}")
        reasons = [first_unopened(work)] if work.unopened else self._faults(work, suite)[:1]
        reasons += doubts.work_in_documents(work, suite, text) + doubts.rival_versions(work, text)
        reasons += [doubt] if doubt else []
        if missing := [name for name in left_out if name not in work.unopened]:
            limits = f"{gathering.MAX_DATA_BYTES // 10**6} MB or {gathering.MAX_DATA_FILES} files"
            note = f"{', '.join(missing[:5])} was left out, as unreadable files and data past {limits} are"
            is_needed = any(name.rpartition("/")[2] in text for name in missing)
            (reasons if is_needed else notes).append(note)
        submission = Submission(main, code.cells, files, work.is_folder, [work.files[main].origin], code.text_cells)
        caveat = self._caveat(work, main, suite) if self.entry.among_files else ""
        return Chosen(self.entry.where(main), submission, reasons + notes, "; ".join(reasons), caveat)

    def _caveat(self, work: Work, main: str, suite: Suite) -> str:
        others = doubts.possible_classmates(work, main, suite, self._others(suite))
        if not others:
            return ""
        return (
            f"the folder was taken for one student, so {main} was graded and not {', '.join(others)}; "
            "if these are several students, move them out of the folder"
        )

    def _faults(self, work: Work, suite: Suite) -> list[str]:
        """What is wrong with each unreadable file, unless its name says that it is for another problem."""
        return [
            code.fault
            for name, code in work.code.items()
            if code.fault and not any(is_named_for(other, name) for other in self._others(suite))
        ]
