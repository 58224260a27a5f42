"""The files that go to the sandbox with a student's main file: the modules that it might import, and their data."""

import posixpath
import re
from collections import defaultdict

from grader.submissions.choosing.work import Work, is_code

MAX_DATA_BYTES = 64_000_000
MAX_DATA_FILES = 2000


def importable_as(name: str) -> str:
    """The last part of a file's name as a module."""
    folder, file = posixpath.split(name)
    return posixpath.basename(folder) if file == "__init__.py" else posixpath.splitext(file)[0]


def modules_for(work: Work, main: str) -> dict[str, bytes]:
    """Each module whose name is a word in the main file or in another of these, and their packages."""
    by_word = defaultdict(list)
    for name, code in work.code.items():
        if name.endswith(".py") and code.cells is None and not code.fault:
            by_word[importable_as(name)].append(name)
    found, waiting = {main}, [main]
    while waiting:
        name = waiting.pop()
        words = {*re.findall(r"\w+", work.code[name].text), "", *name.split("/")[:-1]}
        wanted = {module for word in words for module in by_word.pop(word, [])} - found
        found |= wanted
        waiting += wanted
    return {name: work.code[name].data for name in sorted(found - {main})}


def data_for(work: Work) -> tuple[dict[str, bytes], list[str]]:
    """The data files, smallest first, and the names of those that had to be left out."""
    files: dict[str, bytes] = {}
    room, left_out = MAX_DATA_BYTES, []
    for name, file in sorted(work.files.items(), key=lambda item: item[1].size):
        if is_code(name):
            continue
        if file.problem or file.size > room or len(files) >= MAX_DATA_FILES:
            left_out.append(name)
            continue
        try:
            files[name] = file.read()
            room -= file.size
        except OSError:
            left_out.append(name)
    return files, left_out


def neighbours(work: Work, main: str) -> dict[str, object]:
    """What the main file names in its own folder or below, by path from there. Two copies may differ in these."""
    folder = main[: main.rfind("/") + 1]
    modules = modules_for(work, main)
    text = "\n".join(work.code[name].text for name in (main, *modules))
    imports = " ".join(re.findall(r"^\s*(?:from|import)\s.*", text, re.MULTILINE))
    imported = set(re.findall(r"\w+", imports))
    found: dict[str, object] = {}
    for name in modules:
        if name.removeprefix(folder).partition("/")[0].removesuffix(".py") in imported:
            found[name] = work.code[name].text.split()
    for name, file in work.files.items():
        if name.startswith(folder) and not is_code(name) and posixpath.basename(name) in text:
            try:
                found[name] = file.read() if file.size <= MAX_DATA_BYTES else file.size
            except OSError:
                found[name] = None
    return {name.removeprefix(folder): content for name, content in found.items() if name.startswith(folder)}
