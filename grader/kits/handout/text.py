"""The instructor's text, less model answers, solutions and remarks that the page does not show."""

import re
from collections.abc import Iterator
from itertools import pairwise

from grader.errors import LocatedError
from grader.kits.handout.cells import MARK, Cell
from grader.kits.handout.omissions import Omission, Why
from grader.source.notebooks.markers import UnmatchedEnd, text_for_students
from grader.source.written_answers import PLACEHOLDER, Piece, answer_pieces

_FENCED = re.compile(r"^ *(```+|~~~+).*?^ *\1", re.MULTILINE | re.DOTALL)
_UNSEEN = re.compile(r"<!--.*?-->|^```\s*BEGIN (QUESTION|ASSIGNMENT).*?^```", re.MULTILINE | re.DOTALL)
_LABEL = r"(?:model |sample |reference |worked )?(?:solution|answer|rubric|mark(?:ing)? scheme)s?"
# From a label such as "**Solution:**" or "### Answer", to the next heading.
_LABELLED = re.compile(
    rf"^[ >]*(?:#+ *[*_]*{_LABEL}(?: to| for|[\W\d]*$|:)|[*_]*{_LABEL}[*_]*[:.]|[*_]+{_LABEL}[*_]+).*?(?=^#+ |\Z)"
    rf"|<details>\s*<summary>[^\n]*?\b{_LABEL}\b.*?</details>",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
# A cell that says that it is the answer, and holds one; and a cell that carries on from it.
_ANSWER_CELL = re.compile(r"[\s>*_]*(?:(?:model|sample|reference) )?(?:solution|answer)[*_]*:\W*\w", re.IGNORECASE)
_CARRIES_ON = re.compile(
    r"[\s>*_]*(?:\$|!\[|[-+*] |(?:explanation|justification|reason(?:ing)?|proof|alternative(?:ly)?|because|therefore"
    r"|thus|hence|so|this is because|that is|in other words|also|accept|award|deduct)\b)",
    re.IGNORECASE,
)
_OTTER_PLACEHOLDER = "_Type your answer here, replacing this text._"


def public_text(
    cells: list[Cell], questions: list[str], graded: list[str], omissions: list[Omission], notebook: str
) -> list[Cell]:
    """Changes the text cells in place, and gives all the cells less those that have nothing left."""
    for cell in cells:
        if not cell.is_code:
            cell.source = _unmarked(cell, omissions, notebook)
    for question in questions:
        askings = list(_answers(cells, question, questions))
        for pieces in reversed(askings):  # so that the places of earlier ones still hold
            _remove_answer(cells, pieces, omissions, has_place=pieces is askings[-1])
        if not askings:
            _refuse_if_reworded(cells, question, notebook)
    for cell in cells:
        if not cell.is_code and cell.mark != "given":
            cell.source = _without_solutions(cell, graded, omissions)
    return [cell for cell in cells if cell.is_code or cell.text.strip()]


def texts_of(cells: list[Cell]) -> list[str | None]:
    return [None if cell.is_code else cell.text for cell in cells]


def _unmarked(cell: Cell, omissions: list[Omission], notebook: str) -> str:
    try:
        text = text_for_students(cell.text, PLACEHOLDER)
    except UnmatchedEnd as error:
        place = f"{notebook}, cell {cell.number}, line {error.line}"
        raise LocatedError(place, "this ends a region that was not begun in this cell") from None
    if cell.mark == "private":
        return ""
    if cell.mark == "solution" and text == cell.text:
        return PLACEHOLDER
    if cell.mark == "given":
        return MARK.sub("", text).lstrip("\n").rstrip()
    if cell.kind != "markdown" and text.strip():
        omissions.append(Omission(cell.number, 1, Why.UNREAD, text))
        return ""
    return _UNSEEN.sub("", text).strip("\n")


def _answers(cells: list[Cell], question: str, questions: list[str]) -> Iterator[list[Piece]]:
    """What follows each asking, since a list of the questions may come first."""
    texts = texts_of(cells)
    while pieces := answer_pieces(texts, question, questions):
        yield pieces
        last = pieces[-1]
        texts = [*[""] * last.cell, " " * last.end + (texts[last.cell] or "")[last.end :], *texts[last.cell + 1 :]]


def _remove_answer(cells: list[Cell], pieces: list[Piece], omissions: list[Omission], *, has_place: bool) -> None:
    """Where the instructor has marked the answer, the text around it is theirs to keep."""
    if any(PLACEHOLDER in cells[each.cell].text[each.start : each.end] for each in pieces):
        return
    pieces = _labelled(cells, pieces) or pieces
    for piece in pieces:
        cell = cells[piece.cell]
        before, answer, after = cell.text[: piece.start], cell.text[piece.start : piece.end], cell.text[piece.end :]
        if cell.mark == "given":
            before, answer = before + answer, ""
        if answer.strip() not in ("", _OTTER_PLACEHOLDER):
            line = cell.text.count("\n", 0, piece.end - len(answer.lstrip())) + 1
            omissions.append(Omission(cell.number, line, Why.ANSWER, answer))
        kept = [before, PLACEHOLDER, after] if has_place and piece is pieces[0] else [before, after]
        cell.source = "\n\n".join(filter(None, kept))


def _labelled(cells: list[Cell], pieces: list[Piece]) -> list[Piece]:
    """Those of the answer, if a cell of its own begins with a label such as "**Solution:**"."""
    found, prompts = list[Piece](), list[Piece]()
    for before, piece in pairwise(pieces):
        text = cells[piece.cell].text[piece.start : piece.end]
        if text.strip() == _OTTER_PLACEHOLDER:
            prompts.append(piece)
        elif _ANSWER_CELL.match(text) or (before in found and _CARRIES_ON.match(text)):
            found.append(piece)
    return [*prompts, *found] if found else []


def _refuse_if_reworded(cells: list[Cell], question: str, notebook: str) -> None:
    """Its model answer could not then be found, and would go out."""
    words = set(re.findall(r"\w{4,}", question.casefold()))
    for cell in cells:
        shared = words.intersection(re.findall(r"\w+", cell.text.casefold()))
        if not cell.is_code and cell.mark != "given" and words and 2 * len(shared) >= len(words):
            raise LocatedError(
                f"{notebook}, cell {cell.number}",
                f'this may ask "{question}" in other words, and then its answer cannot be left out of the handout. '
                "Use the same words as `written` does or, if it is about something else, tag the cell `given`",
            )


def _without_solutions(cell: Cell, graded: list[str], omissions: list[Omission]) -> str:
    def removed(found: re.Match[str], why: Why) -> str:
        omissions.append(Omission(cell.number, found.string.count("\n", 0, found.start()) + 1, why, found[0]))
        return ""

    def code(found: re.Match[str]) -> str:
        defines = any(
            re.search(rf"^\s*((def|class) +{name}\b|{name} *=(?! *\.\.\.))", found[0], re.M) for name in graded
        )
        is_outline = re.search(r"(def|class) ", found[0]) and not re.search(
            r"\breturn\b|\n.*[^=>]=[^=].*\n.*=", found[0]
        )
        return removed(found, Why.DRAFT) if defines and not is_outline else found[0]

    def answer(found: re.Match[str]) -> str:
        return found[0] if PLACEHOLDER in found[0] else removed(found, Why.ANSWER)

    return _LABELLED.sub(answer, _FENCED.sub(code, cell.text)).strip("\n")
