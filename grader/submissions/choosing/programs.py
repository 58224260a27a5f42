"""Which of a student's files is the program that a problem asks for. It defines no name to look for."""

import posixpath
import re

from grader.records.suite import Suite
from grader.submissions.choosing import doubts, gathering
from grader.submissions.choosing.names import Fit, program_fit
from grader.submissions.choosing.work import Work

_READS = re.compile(r"\binput\s*\(|\bstdin\b|\bfileinput\b|\bopen\(\s*0")
_TEST = re.compile(r"(?i)(^|/)(tests?[_/]|conftest\.py)|_tests?\.py$")


class ProgramFiles:
    """For one student and one program. `others` are the run's other problems."""

    def __init__(self, work: Work, suite: Suite, others: list[Suite]) -> None:
        self.work, self.suite, self.others = work, suite, others
        self.programs = [other for other in others if other.instructions.program]
        # Why the one file that `best` gives may not be meant as this program, so that its failure is no grade.
        self.doubt = ""

    def best(self) -> list[str]:
        """One file, none, or several that nothing chooses between."""
        starters: list[str] = []
        for fit in (Fit.SAME, Fit.PART):
            named = self._named(self.suite, fit)
            if written := [name for name in named if not self._is_starter(name)]:
                return self._distinct(written)
            starters += named
        if self.work.unopened:  # the program may be there, so nothing less is graded
            return []
        if len(self.work.code) == 1 and not self.others:
            return list(self.work.code)
        return self._unnamed(has_starter=bool(starters)) or starters[:1]

    def _named(self, suite: Suite, fit: Fit) -> list[str]:
        """Less tests, helpers, and those whose names fit another program better, as make_change.py may."""
        rivals = [each for each in (self.suite, *self.programs) if each is not suite]
        names = [name for name in self.work.code if program_fit(suite, name) is fit]
        if fit is Fit.SAME:
            return names
        names = [name for name in names if not any(program_fit(rival, name) is Fit.SAME for rival in rivals)]
        return self._mains(names)

    def _unnamed(self, *, has_starter: bool) -> list[str]:
        """The files that nothing else accounts for."""
        code = self.work.code
        free = self._mains([name for name in code if not self._is_for_a_program(name)])
        free = [name for name in free if not self._is_starter(name)]
        if len(free) > gathering.MAX_SEARCHED_FILES:
            return free
        reading = [name for name in free if self._reads(name)]
        alone = [name for name in free if not self._answers_another(name)]
        # Without `input`, only a program that has no inputs is worth the name.
        printing = [
            name for name in alone if doubts.PRINTS.search(code[name].text) and not self.suite.instructions.parameters
        ]
        found = [name for name in reading if name in alone] or printing or reading
        if not found and not self.others and not has_starter:
            found = alone
        found = self._distinct(found)
        if len(found) == 1 and (has_starter or found[0] not in alone or self._is_another_unmatched()):
            self.doubt = f"it may not be meant as {self.suite.instructions.program}; give the program that name"
        return found

    def _is_for_a_program(self, name: str) -> bool:
        return any(program_fit(other, name) is not Fit.NONE for other in self.programs)

    def _is_another_unmatched(self) -> bool:
        return any(not self._named(other, Fit.SAME) and not self._named(other, Fit.PART) for other in self.programs)

    def _answers_another(self, name: str) -> bool:
        text = self.work.code[name].text
        wanted = (function for other in self.others for function in other.instructions.functions)
        return any(re.search(rf"(?m)^((def|class)\s+{each}\b|{each}\s*=)", text) for each in wanted)

    def _mains(self, names: list[str]) -> list[str]:
        """Less tests, the course's and a kit's own files, and the modules that another file imports."""
        provided = {posixpath.basename(name) for each in (self.suite, *self.others) for name in each.instructions.files}
        provided |= {"check.py"} if self.suite.practice else set()
        names = [name for name in names if not _TEST.search(name) and posixpath.basename(name) not in provided]
        if len(names) > gathering.MAX_SEARCHED_FILES:
            return names
        importers = [name for name in self.work.code if not _TEST.search(name)][: gathering.MAX_SEARCHED_FILES]
        return [name for name in names if not any(self._is_helper(name, importer) for importer in importers)]

    def _is_helper(self, name: str, importer: str) -> bool:
        """Of two files that import each other, either may be the program."""
        return self._imports(importer, name) and not self._imports(name, importer)

    def _reads(self, name: str) -> bool:
        """Whether it or a module that it imports reads input."""
        readers = (each for each, code in self.work.code.items() if each == name or self._imports(name, each))
        return any(_READS.search(self.work.code[each].text) for each in readers)

    def _imports(self, importer: str, name: str) -> bool:
        return doubts.imports(self.work.code[importer].text, gathering.importable_as(name))

    def _is_starter(self, name: str) -> bool:
        code = self.work.code[name]
        return not code.fault and _lines(code.text) in ((), _lines(self.suite.instructions.starter))

    def _distinct(self, names: list[str]) -> list[str]:
        """One of each set of copies."""
        if len(names) > gathering.MAX_SEARCHED_FILES:
            return names
        copies: dict[object, list[str]] = {}
        for name in names:
            copies.setdefault(_lines(self.work.code[name].text), []).append(name)
        return sorted(name for each in copies.values() for name in gathering.with_other_neighbours(self.work, each))


def _lines(text: str) -> tuple[str, ...]:
    """Without blank ones and comments."""
    return tuple(line.rstrip() for line in text.split("\n") if line.strip()[:1] not in ("", "#"))
