import re
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any

from msgspec import Meta

from grader.inputs.base import Input, Relabel
from grader.inputs.container import length_traits, selected, shorter
from grader.inputs.drawing import Drawing
from grader.inputs.node import Node
from grader.inputs.sequences import rearranged, stretch
from grader.inputs.sizes import Length, Measure, Range, span
from grader.records.traits import Trait

DEFAULT_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCXYZ0123456789 .,!?-"
# A kind that is listed twice turns up twice as often.
_KINDS = ["runs", "mirror", "almost mirror"] + ["clues", "few letters"] * 2 + ["plain", "words", "echo"] * 3


class String(Input, frozen=True, kw_only=True, tag="str"):
    """A string. The alphabet may have ranges such as a-z; by default it includes the solution's own characters."""

    length: Length = Range(min=0, max=30)
    alphabet: Annotated[str, Meta(min_length=1)] | None = None
    is_orderable = True

    def lengths(self) -> list[Length]:
        return [self.length]

    def read(self, node: Node) -> Any:
        return node.untyped() if node.text is None else node.text

    def check(self, value: Any, measure: Measure) -> None:
        self.require(type(value) is str, value)
        measure.check_length(self.length, len(value))

    def _letters(self, drawing: Drawing) -> str:
        return _alphabet(self.alphabet, drawing.clues.letters)

    def draw(self, drawing: Drawing) -> Any:
        alphabet, kind = self._letters(drawing), drawing.in_turn("kind", _KINDS)
        text = _echo(drawing) if kind == "echo" and drawing.texts else None
        low, high = span(self.length, drawing.known)
        if text is None or not low <= len(text) <= high or not set(text) <= set(alphabet):
            text = _of_kind(kind, drawing, alphabet, drawing.length(self.length))
        drawing.texts.append(text)
        return text

    def vary(self, value: Any, drawing: Drawing) -> Any:
        if value and drawing.one_in(2):
            return "".join(rearranged(list(value), span(self.length, drawing.known)[1], drawing))
        start, end = stretch(len(value), drawing) if value else (0, 0)
        change = drawing.one_of(("replace", "replace", "insert", "insert", "wrap", "everywhere", "case", "whole"))
        piece = self._piece(drawing)
        changed = {
            "replace": value[:start] + piece + value[min(end, start + len(piece)) :],
            "insert": value[:start] + piece + value[start:] if drawing.one_in(2) else value[:end] + piece + value[end:],
            "wrap": value[:start] + piece + value[start:end] + self._piece(drawing) + value[end:],
            "everywhere": value.replace(value[start : start + 1], piece),
            "case": value[:start] + value[start:end].swapcase() + value[end:],
            "whole": piece,
        }
        return changed[change]

    def _piece(self, drawing: Drawing) -> str:
        """A letter or two of the alphabet, a string from the code, or a part of one in this input."""
        source = drawing.one_of((None, None, None, drawing.clues.words, drawing.clues.words, drawing.texts))
        if not source or not (word := drawing.one_of(source)):
            alphabet = self._letters(drawing)
            # The marks in an alphabet are few, and matter more than any one letter does.
            marks = _marks(alphabet) if drawing.one_in(3) else alphabet
            return drawing.randomness.letters(marks or alphabet, drawing.one_of((1, 1, 1, 2)))
        return word if drawing.one_in(2) else word[slice(*stretch(len(word), drawing))]

    def fit(self, value: Any, drawing: Drawing) -> Any:
        alphabet, (low, high) = self._letters(drawing), span(self.length, drawing.known)
        text = value if set(value).issubset(alphabet) else "".join(filter(alphabet.__contains__, value))
        return text[:high] if len(text) >= low else text + drawing.randomness.letters(alphabet, low - len(text))

    def cut(self, value: Any, dimension: str, kept: list[int]) -> Any:
        return selected(value, kept) if self.length == dimension else value

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        return iter(()) if finely else shorter(value, self.lengths())

    def relabelled(self, value: Any, change: Relabel) -> Any:
        declared = None if self.alphabet is None else _alphabet(self.alphabet, "")
        changed = ((letter, change(letter)) for letter in value)
        return "".join(new if declared is None or new in declared else old for old, new in changed)

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield from length_traits(name, value, self.lengths())
        yield from super().traits(name, value)


@cache
def _alphabet(declared: str | None, from_solution: str) -> str:
    if declared is None:
        return "".join(dict.fromkeys(DEFAULT_ALPHABET + from_solution))
    return re.sub(r"[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]", _spelt_out, declared)


@cache
def _marks(alphabet: str) -> str:
    return "".join(letter for letter in alphabet if not letter.isalpha())


def _spelt_out(letter_range: re.Match[str]) -> str:
    first, last = letter_range[0][0], letter_range[0][2]
    return "".join(map(chr, range(ord(first), ord(last) + 1))) or letter_range[0]


def _echo(drawing: Drawing) -> str:
    """Something like an earlier string of this input, as a pattern is like its text."""
    earlier = drawing.one_of(drawing.texts)
    cut = drawing.integer(0, len(earlier))
    shuffled = "".join(earlier[place] for place in drawing.randomness.filler().permutation(len(earlier)))
    return drawing.one_of((earlier, earlier, earlier[cut:], earlier[:cut], earlier.swapcase(), shuffled))


def _of_kind(kind: str, drawing: Drawing, alphabet: str, length: int) -> str:
    letters = drawing.randomness.letters
    if kind == "words" and " " in alphabet:
        words = drawing.many(min(length // 12 + 1, 200), lambda: letters(alphabet, drawing.integer(1, 3)))
        capitals = [word.upper() for word in words[:1] if set(word.upper()) <= set(alphabet)]
        return " ".join(drawing.resampled(words + capitals, length))[:length]
    if "mirror" in kind:
        return _mirrored(drawing, letters(alphabet, length), alphabet, with_a_flaw=kind == "almost mirror")
    if kind not in ("runs", "clues", "few letters"):
        return letters(alphabet, length)
    few = letters(alphabet, drawing.integer(1, 3))
    if kind == "runs":
        text = ""
        while len(text) < length:
            text += drawing.one_of(few) * drawing.integer(1, length // 2 + 1)
        return text[:length]
    if kind == "clues":
        few = few[0] + "".join(letter for letter in drawing.clues.letters if letter in alphabet)
    return letters(few, length)


def _mirrored(drawing: Drawing, text: str, alphabet: str, *, with_a_flaw: bool) -> str:
    half = len(text) // 2
    text = text[: len(text) - half] + text[:half][::-1]
    if not with_a_flaw or not half:
        return text
    place = drawing.integer(0, len(text) - 1)
    other = text[place].swapcase()
    if other == text[place] or other not in alphabet:
        other = drawing.one_of(alphabet)
    return text[:place] + other + text[place + 1 :]
