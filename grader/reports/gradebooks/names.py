"""Compares people's names, as whole words only."""

import re
import unicodedata

from grader.reports.text import folded

_MAX_WORDS = 10
# What is left of a letter that a spreadsheet could not save, or saved in another encoding than UTF-8.
_LOST_LETTER = re.compile("[?\ufffd\udc80-\udcff]")


def words_of(name: str) -> list[str]:
    """The words, with their combining marks. "O'Neil" is one word, since downloads drop the apostrophe."""
    text = re.sub("['’`\u200c\u200d]", "", folded(name))
    return "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text).split()


def name_key(name: str) -> str:
    """The same for "Ng, Alice", "Alice Ng" and alice_ng."""
    return " ".join(sorted(words_of(name)))


def keys_of(name: str) -> set[str]:
    """Every `name_key` that is this whole name: its words apart, or run together as in ngalice and aliceng."""
    words = words_of(name)[:_MAX_WORDS]
    return ({name_key(name)} | {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}) - {""}


def unaccented(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(name)))


def ascii_part(name: str) -> str:
    return name.encode("ascii", "ignore").decode()


def agree(given: str, listed: str) -> bool:
    """Whether one name is made of whole words of the other. This confirms a match by id, and never makes one."""
    if _LOST_LETTER.search(listed):
        given, listed = ascii_part(unicodedata.normalize("NFC", given)), ascii_part(listed).replace("?", "")
    first, second = _unaccented_words(given), _unaccented_words(listed)
    if not first or not second:
        return first == second
    return _is_made_of("".join(first), second) or _is_made_of("".join(second), first)


def _unaccented_words(name: str) -> list[str]:
    words = words_of(unaccented(name))
    # The words past the limit count as one, which bounds the search below.
    return words if len(words) <= _MAX_WORDS else [*words[: _MAX_WORDS - 1], "".join(words[_MAX_WORDS - 1 :])]


def _is_made_of(letters: str, words: list[str]) -> bool:
    """Whether some of the words, each used once and in any order, spell exactly these letters."""
    for word in set(words):
        if letters.startswith(word):
            others = list(words)
            others.remove(word)
            if letters == word or _is_made_of(letters.removeprefix(word), others):
                return True
    return False
