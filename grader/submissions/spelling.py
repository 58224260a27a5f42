"""Gives a student's files the names that their code uses, where a download or an archive has changed them."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress

from grader.source.code_files import MAX_NOTEBOOK_BYTES
from grader.submissions.listing import Listing, is_archive, is_code

# What Windows writes in a zip, by region. The zip does not say which it is.
_CODE_PAGES = ("cp850", "cp852", "cp857", "cp866", "cp737", "cp862", "cp874", "cp1252", "gbk", "big5", "cp932", "cp949")
_REPEAT = re.compile(r"(?<=.)-([1-9]\d?|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.[A-Za-z]\w*)*\Z)")
_NUMBERED_PROBLEM = re.compile(r"(problem|exercise|question|part|task|ex|p|q)-\d+\.\w+", re.IGNORECASE)


def _code_of(files: Listing) -> str:
    """The student's code as one text, up to a limit."""
    texts, bytes_left = [], MAX_NOTEBOOK_BYTES
    for name, file in files.items():
        if is_code(name) and file.size <= bytes_left:
            bytes_left -= file.size
            with suppress(OSError):  # reported when the file is chosen
                texts.append(file.read().decode(errors="replace"))
    return "\n".join(texts)


def original_encodings(files: Listing) -> dict[str, str]:
    """New paths for files whose names the code spells in another Unicode form or code page."""
    parts = {part for path in files for part in path.split("/") if not part.isascii()}
    if not parts:
        return {}
    code = _code_of(files)
    spelled = {part: _as_in_code(part, code) for part in sorted(parts)[:500]}
    moves = {path: "/".join(spelled.get(part, part) for part in path.split("/")) for path in files}
    claims = Counter(moves.values())
    return {old: new for old, new in moves.items() if new not in files and claims[new] == 1}


def _as_in_code(name: str, code: str) -> str:
    spellings = [name, unicodedata.normalize("NFC", name)]
    for page in _CODE_PAGES:
        with suppress(UnicodeError):
            spellings.append(name.replace("＼", "\\").encode("cp437").decode(page))
    return next((each for each in spellings if each.removesuffix(".py") in code), name)


def unmarked(name: str) -> str:
    """The name less what Canvas adds to a file that is uploaded again."""
    return _REPEAT.sub("", name)


def before_resubmission(files: Listing) -> dict[str, list[str]]:
    """The names to give each file that ends in -1 or the like, which is Canvas's mark or else the student's own."""
    plain = {name: unmarked(name) for name in files if "/" not in name}
    claims = Counter(plain.values())
    marked = {name: bare for name, bare in plain.items() if bare != name and claims[bare] == 1}
    if not marked:
        return {}
    # Only data files need the code to be read, and most resubmissions have none.
    code = "" if all(map(is_code, marked)) else _code_of(files)
    return {name: _names_for(name, bare, code) for name, bare in marked.items()}


def _names_for(name: str, bare: str, code: str) -> list[str]:
    if is_code(name):  # under one name only, or it would be two candidates; `utils-1` cannot be imported
        return [name] if _NUMBERED_PROBLEM.fullmatch(name) else [bare]
    if used := [each for each in (name, bare) if re.search(rf"(?<![\w-]){re.escape(each)}", code)]:
        return used
    return [name] if is_archive(name) else [name, bare]
