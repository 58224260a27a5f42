"""An answer's text as it was typed, with its names and comments. Two who solve a problem alike still word it apart."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from grader.similarity.code import Code
from grader.similarity.graph import Line, Step


class Wording(Struct, frozen=True):
    """As for steps, each near shape is under its far one: a hash of the text, and of that with the line before."""

    lines: dict[int, int] = {}
    comments: dict[int, int] = {}


def wording_of(steps: Iterable[Step], code: Code, given: Collection[str]) -> Wording:
    """Of the lines that have these steps, and the comments on and above them. The spec words a signature."""
    used = {line for step in steps if step.kind not in ("function", "class") for line in lines_of(step)}
    wording, before = Wording({}, {}), ""
    for file, number in sorted(used):
        text, above = code.text_at((file, number)), code.text_at((file, number - 1))
        if (own := code_in(text)) not in given:
            wording.lines[hash((before, own))] = hash(own)
            before = own
        for comment in comment_in(text), "" if code_in(above) else comment_in(above):
            if comment and comment not in given:
                wording.comments[hash(comment)] = hash(comment)
    return wording


def lines_of(step: Step) -> list[Line]:
    """With those that give it a plain value, as `total = 0` does."""
    return [*step.lines, *(line for each in step.inputs if not each.inputs for line in each.lines)]


def texts_in(lines: Iterable[str]) -> set[str]:
    return {text for line in lines for text in (code_in(line), comment_in(line))}


def code_in(line: str) -> str:
    return "".join(line.partition("#")[0].split()).replace('"', "'")


def comment_in(line: str) -> str:
    _, mark, words = line.partition("#")
    return mark + words.strip()
