"""Which of a student's files may hold a problem's function, with copies counted once."""

import re
from threading import Lock

from grader.errors import nearest
from grader.records.suite import Suite
from grader.submissions.choosing import gathering
from grader.submissions.choosing.names import is_named_for
from grader.submissions.choosing.reading import Holding, Reading
from grader.submissions.choosing.work import Work

# Some releases of Python 3.11 raise SystemError if two threads parse at once.
_PARSING = Lock()


def candidates(work: Work, suite: Suite, others: list[Suite]) -> list[str]:
    """One file, none, or several that nothing chooses between. `others` are the run's other problems."""
    word = re.compile(rf"\b{suite.instructions.functions[0]}\b")
    names = [name for name, code in work.code.items() if word.search(code.text) or word.search(code.prose)]
    if len(names) > gathering.MAX_SEARCHED_FILES:
        return names
    with _PARSING:
        return _Search(work, suite, others, names).best()


class _Search:
    """`names` are the files in which the function's name occurs."""

    def __init__(self, work: Work, suite: Suite, others: list[Suite], names: list[str]) -> None:
        self.work, self.suite, self.others = work, suite, others
        self.functions = suite.instructions.functions
        self.theirs = [other.instructions.functions[0] for other in others]
        own_modules = {part.partition(".")[0] for name in work.files for part in name.split("/")}
        self.readings = {name: Reading(name, work.code[name], own_modules) for name in names}
        self.holdings = {
            name: each.holding(self.functions[0], suite.instructions) for name, each in self.readings.items()
        }

    def best(self) -> list[str]:
        if solutions := self._holding(Holding.SOLUTION):
            return self._completed(self._distinct(self._outside_programs(solutions) or solutions))
        if self.work.unopened:  # the solution may be there, so nothing less is graded
            return []
        if len(self.work.code) == 1 and not self.others:
            return list(self.work.code)
        return self._without_a_solution()

    def _without_a_solution(self) -> list[str]:
        """The file that best shows the student what is amiss."""
        code = {name: self.work.code[name] for name in self._outside_programs(list(self.work.code))}
        free = [name for name in code if not any(other in code[name].text for other in self.theirs)]
        unreadable = [name for name in free if code[name].fault and not self._is_claimed(name)]
        misspelt = [name for name in code if self._misspells(code[name].text)]
        named = [name for name in free if is_named_for(self.suite, name)]
        starters, borrowers, traces = (
            self._outside_programs(self._holding(each)) for each in (Holding.STARTER, Holding.BORROWED, Holding.TRACE)
        )
        # Beside a starter, a file that imports the function has it from there.
        last = self._distinct(borrowers) if borrowers and not starters else []
        if starters and unreadable:
            return unreadable[:1]
        return starters[:1] or last or traces[:1] or self._distinct(misspelt or named) or unreadable[:1]

    def _holding(self, holding: Holding) -> list[str]:
        names = [name for name, each in self.holdings.items() if each is holding]
        if self.functions[0] not in self.theirs:
            return names
        # Only the files' names can tell two problems with one function's name apart.
        named = [name for name in names if is_named_for(self.suite, name)]
        return named or [name for name in names if not self._is_claimed(name)]

    def _outside_programs(self, names: list[str]) -> list[str]:
        """Another problem's program may have a function or variable of this name for its own use."""
        programs = [other for other in self.others if other.instructions.program]
        return [name for name in names if not any(is_named_for(program, name) for program in programs)]

    def _is_claimed(self, name: str) -> bool:
        return any(is_named_for(other, name) for other in self.others)

    def _misspells(self, text: str) -> bool:
        wanted = [self.functions[0], *self.theirs]
        defined = set(re.findall(r"^(?:def|class)\s+(\w+)", text, re.MULTILINE)) - set(wanted)
        lowered = [name.lower() for name in wanted]
        return any(nearest(name.lower(), lowered) == lowered[0] for name in defined)

    def _distinct(self, names: list[str]) -> list[str]:
        """One of each set of copies: a notebook before its export, and one with its helpers before one without."""
        if len(names) < 2:
            return names
        by_essence: dict[object, list[str]] = {}
        for name in names:
            essence = (
                self.readings[name].essence(self.functions) if name in self.readings else self.work.code[name].text
            )
            by_essence.setdefault(essence, []).append(name)
        kept = (gathering.with_other_neighbours(self.work, copies) for copies in by_essence.values())
        return sorted(name for names in kept for name in names)

    def _completed(self, names: list[str]) -> list[str]:
        """Of several functions, the first may be in a helper, from which the main file imports it."""
        if len(names) > 1 or self._has_all(names[0]):
            return names
        return self._distinct([name for name in self._holding(Holding.BORROWED) if self._has_all(name)]) or names

    def _has_all(self, name: str) -> bool:
        held = (self.readings[name].holding(function, self.suite.instructions) for function in self.functions[1:])
        return all(each in (Holding.SOLUTION, Holding.BORROWED) for each in held)
