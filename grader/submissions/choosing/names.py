"""What a file's name says of the problem that it is for."""

import posixpath
import re
import unicodedata
from enum import Enum, auto

from grader.records.suite import Suite
from grader.submissions.spelling import unmarked

# What a browser, a file manager or an editor adds: change (1).py, change - Copy.py, change copy 2.py, change.py.txt.
_ADDED = re.compile(r"( ?\(\d+\)|( -)? copy( \d+)?| \d+|\.(py|pyw|ipynb|txt))+\Z")


class Fit(Enum):
    """How a file's name goes with a program's."""

    # But for its case, its suffix and the marks of a copy or a second upload.
    SAME = auto()
    # Among other words, as in alice_change.py; or it has the problem's id.
    PART = auto()
    NONE = auto()


def is_named_for(suite: Suite, name: str) -> bool:
    """Whether the problem's id, or its program's name, is a word in a file's name."""
    return program_fit(suite, name) is not Fit.NONE if suite.instructions.program else _has_words(name, suite.id)


def answers(suite: Suite, name: str, text: str) -> bool:
    """Whether a file with this text has anything to do with the problem."""
    return is_named_for(suite, name) if suite.instructions.program else suite.instructions.functions[0] in text


def sought(suite: Suite) -> str:
    """What a problem wants, for a message."""
    return suite.instructions.program or f"`{suite.instructions.functions[0]}`"


def program_fit(suite: Suite, name: str) -> Fit:
    file, wanted = posixpath.basename(name), _stem(suite.instructions.program, has_marks=False)
    if wanted in (_stem(file, has_marks=False), _stem(file, has_marks=True)):
        return Fit.SAME
    is_part = _has_words(_stem(file, has_marks=True), wanted) or _has_words(file, suite.id)
    return Fit.PART if is_part else Fit.NONE


def _stem(file: str, *, has_marks: bool) -> str:
    file = unicodedata.normalize("NFC", file).casefold()
    return re.sub(r"[ _-]+", "_", _ADDED.sub("", unmarked(file)) if has_marks else file.removesuffix(".py"))


def _has_words(name: str, words: str) -> bool:
    return bool(re.search(rf"(?<![a-z\d]){re.escape(words)}(?![a-z\d])", name, re.IGNORECASE))
