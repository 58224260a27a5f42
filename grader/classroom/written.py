"""Gathers a student's written answers from whichever of their files have them."""

from functools import cached_property

from msgspec import Struct

from grader.records.result import Status
from grader.records.suite import Suite
from grader.source.code_files import MAX_CODE_BYTES
from grader.source.prose import prose_of_notebook, prose_of_script
from grader.source.written_answers import answer_to, find_question, fingerprint
from grader.submissions.choosing.nothing import first_unopened
from grader.submissions.choosing.work import Work
from grader.submissions.entry import Entry
from grader.system.digest import sha256

MAX_ANSWER = 20_000
_TEXT_FILES = (".md", ".txt")


class Answer(Struct, frozen=True):
    status: Status
    path: str
    remark: str
    text: str = ""
    # Of the text; if none was found, of the names and sizes of the files in which a marker may have looked.
    hash: str = ""


class WrittenAnswers:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry

    @cached_property
    def _work(self) -> Work:
        return Work(self.entry)

    @cached_property
    def _in_code(self) -> dict[str, list[str | None]]:
        return {
            name: prose_of_script(code.text) if code.cells is None else prose_of_notebook(self._work.files[name].read())
            for name, code in self._work.code.items()
            if not code.fault
        }

    @cached_property
    def _in_text(self) -> dict[str, list[str | None]]:
        return {
            name: [file.read().decode("utf-8-sig", "replace").replace("\r\n", "\n")]
            for name, file in self._work.files.items()
            if name.lower().endswith(_TEXT_FILES) and not file.problem and file.size <= MAX_CODE_BYTES
        }

    def to(self, suite: Suite) -> Answer:
        """If anything was handed in, only a person can give it 0."""
        if not self._work.files and not self._work.unopened:
            return Answer("missing", self.entry.path, "nothing was handed in")
        found = self._found(suite, self._in_code)
        if not any(found.values()):
            found |= self._found(suite, self._in_text)
        # Of copies, one is enough.
        files = {answer: name for name, answer in reversed(found.items()) if answer}
        texts = [f"[{name}]\n{answer}" for answer, name in reversed(files.items())] if len(files) > 1 else list(files)
        answer, names = "\n\n".join(texts), [*files.values(), *found]
        path = self.entry.where(names[0]) if names and len(files) < 2 else self.entry.path
        remark = self._remark(answer, suite, is_asked=bool(found))
        if stray := self._stray_text(suite):
            answer = f"{answer}\n\n[elsewhere in the notebook]\n{stray}".lstrip()
        if len(answer) > MAX_ANSWER:
            remark = f"only the first {MAX_ANSWER:,} characters are shown"
        digest = sha256(answer.encode(errors="replace") or self._sizes()).hex()
        return Answer("unmarked", path, remark, answer[:MAX_ANSWER], digest)

    def _sizes(self) -> bytes:
        return ascii(sorted((name, file.size) for name, file in self._work.files.items())).encode()

    def _found(self, suite: Suite, files: dict[str, list[str | None]]) -> dict[str, str]:
        """By file, for those that ask the question."""
        questions = suite.part.questions if suite.part else []
        answers = {name: answer_to(cells, suite.question, questions) for name, cells in files.items()}
        return {name: answer for name, answer in answers.items() if answer is not None}

    def _stray_text(self, suite: Suite) -> str:
        """What the student wrote in text cells that follow no question. It may be an answer, or the rest of one."""
        questions = suite.part.questions if suite.part else [suite.question]
        stray: list[str] = []
        for name, cells in self._in_code.items() if suite.known_lines else ():
            if self._work.code[name].cells is not None:
                answers = "\n".join(answer_to(cells, question, questions) or "" for question in questions)
                known = {*suite.known_lines, b"", *map(fingerprint, answers.split("\n"))}
                lines = [line for cell in cells if cell for line in cell.split("\n") if fingerprint(line) not in known]
                stray += [line for line in lines if not any(find_question([line], each) for each in questions)]
        return "\n".join(dict.fromkeys(stray))

    def _remark(self, answer: str, suite: Suite, *, is_asked: bool) -> str:
        known = {*suite.known_lines, b""}
        if answer and suite.known_lines and known.issuperset(map(fingerprint, answer.split("\n"))):
            return "all the text after the question is in the instructor's notebook too"
        if answer:
            return ""
        if self._work.unopened:
            return f"no answer was found, but {first_unopened(self._work)}"
        if not is_asked:
            return "the question was not found, so any answer must be looked for by hand"
        has_others = suite.part and len(suite.part.questions) > 1
        return "nothing is written after the question" + (
            "; the answer may be under another question" if has_others else ""
        )
