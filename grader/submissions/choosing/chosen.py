"""A chosen file with all that goes to the sandbox with it, and any reason to doubt a failure of it."""

from msgspec import Struct

from grader.records.submission import Submission
from grader.records.suite import Suite
from grader.submissions.choosing import doubts, gathering
from grader.submissions.choosing.names import is_named_for
from grader.submissions.choosing.nothing import NoChoice, first_unopened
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


def gathered(entry: Entry, work: Work, main: str, suite: Suite, others: list[Suite], doubt: str) -> Chosen | NoChoice:
    code, notes = work.code[main], list[str]()
    files, left_out = {main: code.data}, list[str]()
    modules = gathering.modules_for(work, main) if work.is_folder else {}
    if work.is_folder:
        data, left_out = gathering.data_for(work, main, list(modules))
        files |= modules | data
    text = "\n".join(work.code[name].text for name in (main, *modules))
    for name, reason in work.unopened.items():
        if is_code(name) and doubts.imports(text, gathering.importable_as(name)):
            return NoChoice(entry.path, "not_graded", f"{main} needs {name}, which {reason}")
    reasons = [first_unopened(work)] if work.unopened else _faults(work, others)[:1]
    reasons += doubts.work_in_documents(work, suite, text) + doubts.rival_versions(work, text)
    reasons += [doubt] if doubt else []
    if missing := [name for name in left_out if name not in work.unopened]:
        limits = f"{gathering.MAX_DATA_BYTES // 10**6} MB or {gathering.MAX_DATA_FILES} files"
        note = f"{', '.join(missing[:5])} was left out, as unreadable files and data past {limits} are"
        is_needed = any(name.rpartition("/")[2] in text for name in missing)
        (reasons if is_needed else notes).append(note)
    submission = Submission(main, code.cells, files, work.is_folder, [work.files[main].origin], code.text_cells)
    caveat = _caveat(work, main, suite, others) if entry.among_files else ""
    return Chosen(entry.where(main), submission, reasons + notes, "; ".join(reasons), caveat)


def _caveat(work: Work, main: str, suite: Suite, others: list[Suite]) -> str:
    classmates = doubts.possible_classmates(work, main, suite, others)
    if not classmates:
        return ""
    return (
        f"the folder was taken for one student, so {main} was graded and not {', '.join(classmates)}; "
        "if these are several students, move them out of the folder"
    )


def _faults(work: Work, others: list[Suite]) -> list[str]:
    """What is wrong with each unreadable file, unless its name says that it is for another problem."""
    return [
        code.fault
        for name, code in work.code.items()
        if code.fault and not any(is_named_for(other, name) for other in others)
    ]
