"""A script or notebook as a list with each stretch of its prose, and None for each stretch of code."""

import re

from grader.source.notebooks import ipynb

# At the left margin: a comment, a string by itself, or a string that is given a name.
_PROSE = re.compile(
    r"""
    ^\#+(?P<comment>.*)
    | ^(?:\w+[ \t]*=[ \t]*)?[rf]?(?P<quote>\"\"\"|'''|\"|')(?P<text>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)[ \t]*$
    | ^(?P<code>[ \t]*\S.*)
    """,
    re.MULTILINE | re.VERBOSE,
)
# What editors put between the cells of a script.
_CELL_MARK = re.compile(r" ?(%%|In ?\[[ \d]*\]:)")


def prose_of_script(source: str) -> list[str | None]:
    stretches: list[str | None] = []
    is_in_comment = False
    for match in _PROSE.finditer(source):
        comment = match["comment"]
        if comment is None:
            stretches.append(match["text"])
        elif _CELL_MARK.match(comment):
            comment = None
        elif is_in_comment:
            stretches[-1] = f"{stretches[-1]}\n{comment.removeprefix(' ')}"
        else:
            stretches.append(comment.removeprefix(" "))
        is_in_comment = comment is not None
    return stretches


def prose_of_notebook(data: bytes) -> list[str | None]:
    """A code cell with nothing but comments or strings is prose too."""
    stretches: list[str | None] = []
    for kind, source in ipynb.cells_of(data):
        inner = prose_of_script(source) if kind == "code" else [source]
        stretches += [None] if None in inner else inner
    return stretches
