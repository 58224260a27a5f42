"""What a class's answers to one problem, or to a whole assignment, have in common: in steps, and in wording."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from grader.similarity.crowds import crowds_in
from grader.similarity.matching import Answer, Bar, Index, Match
from grader.similarity.wording import Wording

ALONE = Bar(24, 0.6)
WITH_SAME_WRONG_ANSWERS = Bar(16, 0.5)
# Each short part has few ways to be written, so two students may well agree in some of them.
ACROSS_PARTS = Bar(32, 0.9)
SAME_TEXT = Bar(12, 0.8)
# With fewer lines of code or steps, an answer is short however it is laid out or commented.
LEAST_LINES, LEAST_STEPS = 8, 12


class Work(Struct, frozen=True):
    """All that is kept of an answer."""

    shapes: dict[int, int]
    wording: Wording

    def text(self) -> dict[int, int]:
        is_short = len(self.wording.lines) < LEAST_LINES or len(self.shapes) < LEAST_STEPS
        return {} if is_short else self.wording.lines | self.wording.comments


def joined(parts: list[Work]) -> Work:
    """A helper that several parts use counts once."""
    whole = Work({}, Wording({}, {}))
    for part in parts:
        whole.shapes.update(part.shapes)
        whole.wording.lines.update(part.wording.lines)
        whole.wording.comments.update(part.wording.comments)
    return whole


class Evidence:
    """A pair's steps must clear the `bar`. `obvious` is the reference's."""

    def __init__(self, works: list[Work], authors: list[int], obvious: Collection[int], bar: Bar) -> None:
        self._bar = bar
        self.steps = Index([Answer(author, work.shapes) for author, work in zip(authors, works)], obvious)
        self._text = Index([Answer(author, work.text()) for author, work in zip(authors, works)], obvious)

    def is_enough(self, match: Match) -> bool:
        return match.clears(self._bar)

    def same_text(self) -> dict[tuple[int, int], Match]:
        return {match.places: match for match in self._text.matches(SAME_TEXT)}

    def crowds(self) -> Iterator[list[int]]:
        yield from crowds_in(self.steps, self._bar.steps)
        yield from crowds_in(self._text, SAME_TEXT.steps)

    def is_short(self, place: int) -> bool:
        return self.steps.length(place) < self._bar.steps and self._text.length(place) < SAME_TEXT.steps
