"""Finds the text that answers a written question, in a notebook's cells or a script's comments."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from grader.system.digest import sha256

# What a handout puts where the answer goes.
PLACEHOLDER = "*Write your answer here.*"
# The share of a question's words that must be there, in order, if it was not copied exactly.
_LIKENESS = 0.8
_MAX_ASKINGS = 3
_WORD = re.compile(r"[^\W_]+")
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(?![*_]*(my |your |model )?(answer|solution)\b)\S", re.MULTILINE | re.I)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
# Closing marks and a remark such as "(3 points)" are still the question's.
_QUESTION_END = re.compile(r"[^\w\s(\[]*[*_]*(?:[ \t]*[*_]*[(\[][\d. ]+(?:points?|pts?|marks?)\.?[)\]][*_]*)?", re.I)


class Piece(Struct, frozen=True):
    """A stretch of one cell's text."""

    cell: int
    start: int
    end: int


def answer_pieces(cells: Sequence[str | None], question: str, others: Sequence[str] = ()) -> list[Piece] | None:
    """The text after the question, up to a heading, a code cell or another question. None if it is not asked.

    `cells` has the text of each Markdown or raw cell, and None for a code cell. The first piece, which may be empty,
    begins where the question ends.
    """
    if not (asked := find_question(cells, question)):
        return None
    stops = [found for other in others if other != question and (found := find_question(cells, other))]
    pieces = []
    for index in range(asked.cell, len(cells)):
        if (text := cells[index]) is None:
            break
        start = asked.end if index == asked.cell else 0
        ends = [text.rfind("\n", 0, each.start) + 1 for each in stops if each.cell == index and each.start >= start]
        if heading := _HEADING.search(_FENCED.sub(lambda block: "-" * len(block[0]), text), start):
            ends.append(heading.start())
        pieces.append(Piece(index, start, max(start, min(ends, default=len(text)))))
        if ends:
            break
    return pieces


def find_question(cells: Sequence[str | None], question: str) -> Piece | None:
    """Where it is asked, whatever its case, spacing and emphasis. The best match counts, and of those the first."""
    wanted = [word.casefold() for word in _WORD.findall(question)]
    matches = (_match(index, text, wanted) for index, text in enumerate(cells) if text and wanted)
    best = max(filter(None, matches), key=lambda match: match[0], default=None)
    return best[1] if best else None


def _match(cell: int, text: str, wanted: list[str]) -> tuple[float, Piece] | None:
    """How alike the likeliest stretch of the text is, and where it is."""
    found = list(_WORD.finditer(text))
    words = [word[0].casefold() for word in found]
    longest = SequenceMatcher(None, words, wanted, autojunk=False).find_longest_match()
    slack = len(wanted) // 4 if longest.size < len(wanted) else 0
    first = max(0, longest.a - longest.b - slack)
    near = words[first : longest.a - longest.b + len(wanted) + slack]
    blocks = SequenceMatcher(None, near, wanted, autojunk=False).get_matching_blocks()[:-1]
    likeness = sum(block.size for block in blocks) / len(wanted)
    if likeness < _LIKENESS:
        return None
    last = found[first + blocks[-1].a + blocks[-1].size - 1]
    closing = _QUESTION_END.match(text, last.end())
    return likeness, Piece(cell, found[first + blocks[0].a].start(), closing.end() if closing else last.end())


def answer_to(cells: Sequence[str | None], question: str, others: Sequence[str]) -> str | None:
    """None if the question is not asked. A list of the questions may come first, so what follows each asking counts."""
    cells, texts = list(cells), list[str]()
    for _ in range(_MAX_ASKINGS):
        if (pieces := answer_pieces(cells, question, others)) is None:
            break
        texts += [(cells[each.cell] or "")[each.start : each.end].replace(PLACEHOLDER, "").strip() for each in pieces]
        last = pieces[-1]
        cells = [(cells[last.cell] or "")[last.end :], *cells[last.cell + 1 :]]
    return "\n\n".join(filter(None, texts)) if texts else None


def fingerprint(line: str) -> bytes:
    """The same for a line whatever its case, spacing and emphasis; empty for one without words."""
    words = _WORD.findall(line.casefold())
    return sha256(" ".join(words).encode(errors="replace"))[:8] if words else b""
