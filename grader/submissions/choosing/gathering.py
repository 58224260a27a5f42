"""The files that go to the sandbox with a student's main file: the modules that it might import, and their data."""

import posixpath
import re
from collections import defaultdict

from grader.source.code_files import is_lfs_pointer
from grader.source.layout import folders_above
from grader.source.notebooks import ipynb
from grader.source.notebooks.running import files_run_by
from grader.submissions.choosing.work import Code, Work
from grader.submissions.listing import Listing, is_code

MAX_DATA_BYTES = 64_000_000
MAX_DATA_FILES = 2000
# So many of one student's files may be parsed and compared.
MAX_SEARCHED_FILES = 200


def importable_as(name: str) -> str:
    """The last part of a file's name as a module."""
    folder, file = posixpath.split(name)
    return posixpath.basename(folder) if file == "__init__.py" else posixpath.splitext(file)[0]


def modules_for(work: Work, main: str) -> dict[str, bytes]:
    """Each module whose name is a word in the main file or in another of these, their packages, and what they run."""
    by_word, by_file = defaultdict(list), defaultdict(list)
    for name, code in work.code.items():
        if not code.fault:
            by_file[posixpath.basename(name)].append(name)
            if name.endswith(".py") and code.cells is None:
                by_word[importable_as(name)].append(name)
    found, waiting = {main}, [main]
    while waiting:
        name = waiting.pop()
        text = work.code[name].text
        words = {*re.findall(r"\w+", text), "", *name.split("/")[:-1]}
        wanted = {module for word in words for module in by_word.pop(word, [])}
        wanted.update(each for file in files_run_by(text) for each in by_file.pop(file, []))
        waiting += wanted - found
        found |= wanted
    return {name: _contents(work.code[name]) for name in sorted(found - {main})}


def _contents(code: Code) -> bytes:
    return code.data if code.cells is None else ipynb.encode(code.cells)


def data_for(work: Work, main: str, modules: list[str]) -> tuple[dict[str, bytes], list[str]]:
    """The data files, smallest first, and the names of those that had to be left out. Second copies come last."""
    files: dict[str, bytes] = {}
    room, left_out = MAX_DATA_BYTES, []
    data = {name: file for name, file in work.files.items() if not is_code(name) and name != main}
    for listing in (data, _second_copies(work, main, modules, data)):
        for name, file in sorted(listing.items(), key=lambda item: item[1].size):
            try:
                content = None if file.problem or file.size > room or len(files) >= MAX_DATA_FILES else file.read()
            except OSError:
                content = None
            if content is None or is_lfs_pointer(content):
                left_out.append(name)
            else:
                files[name] = content
                room -= file.size
    return files, left_out


def _second_copies(work: Work, main: str, modules: list[str], data: Listing) -> Listing:
    """Files where the code looks for them. At home, archives were unpacked and it may have run in a folder above."""
    archives = [files for home, files in work.unpacked.items() if not main.startswith(home)]
    unpacked = {name: file for files in archives for name, file in files.items() if not name.endswith("/")}
    used = {id(work.files[name]) for name in modules}
    copies = {name: file for name, file in unpacked.items() if id(file) in used}
    text = "\n".join(work.code[name].text for name in (main, *modules))
    first_parts = set(re.findall(r"""(?<=["'])(?:\./)?([^"'/\n]+)""", text))
    roots = folders_above(main)
    for root in roots:
        prefix = posixpath.join(root, "")
        for name, file in (unpacked | data).items():
            path = name.removeprefix(prefix)
            if name.startswith(prefix) and not is_code(name) and path.partition("/")[0] in first_parts:
                copies.setdefault(posixpath.join(roots[0], path), file)
    return {name: file for name, file in copies.items() if name not in work.files}


def neighbours(work: Work, main: str) -> dict[str, object]:
    """What the main file names in its own folder or below, by path from there. Two copies may differ in these."""
    folder = main[: main.rfind("/") + 1]
    modules = modules_for(work, main)
    text = "\n".join(work.code[name].text for name in (main, *modules))
    imports = " ".join(re.findall(r"^\s*(?:from|import)\s.*", text, re.MULTILINE))
    imported, run = set(re.findall(r"\w+", imports)), files_run_by(text)
    found: dict[str, object] = {}
    for name in modules:
        if (
            name.removeprefix(folder).partition("/")[0].removesuffix(".py") in imported
            or posixpath.basename(name) in run
        ):
            found[name] = work.code[name].text.split()
    for name, file in work.files.items():
        if name.startswith(folder) and not is_code(name) and posixpath.basename(name) in text:
            try:
                found[name] = file.read() if file.size <= MAX_DATA_BYTES else file.size
            except OSError:
                found[name] = None
    return {name.removeprefix(folder): content for name, content in found.items() if name.startswith(folder)}


def with_other_neighbours(work: Work, copies: list[str]) -> list[str]:
    """One of some copies, and any that has other helpers or data beside it, which make it another solution."""
    if len(copies) == 1:
        return copies
    near = {name: neighbours(work, name) for name in copies}
    first, *rest = sorted(copies, key=lambda n: (-len(near[n]), work.code[n].cells is None, len(n), n))
    return [first, *(n for n in rest if any(near[first].get(key, mine) != mine for key, mine in near[n].items()))]
