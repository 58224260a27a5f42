"""Reasons to think that the file which we chose, or the lack of one, is not the whole of a student's answer."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from grader.records.suite import Suite
from grader.source.notebooks.running import files_run_by
from grader.submissions.choosing.names import answers, is_named_for, sought
from grader.submissions.choosing.work import Work
from grader.submissions.listing import is_code
from grader.submissions.spelling import unmarked

MAX_DOCUMENT_BYTES = 5_000_000
MAX_DOCUMENTS = 50
_MAX_LINK_NOTE_CHARACTERS = 500
_DOCUMENT = re.compile(
    r"(\.(txt|text|html?|md|rtf|tex|[rq]md|bak|url|webloc|gdoc|desktop)|(^|/)[^./]+)\Z", re.IGNORECASE
)
_COURSE_FILE = re.compile(r"(^|/)(readme|requirements|licen[cs]e|makefile|dockerfile)[^/]*\Z", re.IGNORECASE)
# What Canvas and Moodle make of a text box or a URL.
_TYPED_IN = re.compile(r"(text|link)\.html\Z")
PRINTS = re.compile(r"\bprint\s*\(|\bstdout\b")
_ADDRESS = re.compile(r"https?://(?!www\.w3\.org)")


def imports(text: str, module: str) -> bool:
    """Whether the code imports the module, or runs it with `%run`."""
    if files_run_by(text) & {f"{module}.py", f"{module}.ipynb"}:
        return True
    return bool(re.search(rf"^\s*(from|import)\s.*\b{re.escape(module)}\b", text, re.MULTILINE))


def work_in_documents(work: Work, suite: Suite, text: str) -> list[str]:
    """Says which texts and pages may hold the function, or lead to it. `text` is the code that is graded, if any."""
    function, found = suite.instructions.functions[0], []
    known = [_definition(function, each) for each in (text, suite.instructions.starter)]
    for name, source in _documents(work, suite, text):
        words = _visible(source) if name.lower().endswith((".html", ".htm")) else source
        if suite.instructions.program:
            if not text and PRINTS.search(words) and (not work.code or is_named_for(suite, name)):
                found.append(f"{name} may hold {sought(suite)}, and is not a .py or .ipynb file")
        elif re.search(rf"\b{function}\b", words):
            # Beside code, a report may well name the function, or quote it as it is.
            is_quoted = any(each and each in "".join(words.split()) for each in known)
            if not work.code or (re.search(rf"\b(def|class)\s+{function}\s*[(:]", words) and not is_quoted):
                found.append(f"{name} may hold `{function}`, and is not a .py or .ipynb file")
        if _ADDRESS.search(source) and (_TYPED_IN.search(name) or len(source) <= _MAX_LINK_NOTE_CHARACTERS):
            found.append(f"{name} holds a link, which may lead to the work")
    return found[:1]


def _documents(work: Work, suite: Suite, text: str) -> Iterator[tuple[str, str]]:
    """Each one's name and contents. The problem's statement and the code's own data are left out."""
    names = [
        name
        for name, file in work.files.items()
        if _DOCUMENT.search(name)
        and not _COURSE_FILE.search(name)
        and not (name.endswith(".md") and is_named_for(suite, name))
        and name not in work.code
        and posixpath.basename(name) not in text
        and file.size <= MAX_DOCUMENT_BYTES
    ]
    for name in sorted(names, key=lambda each: each.count("/"))[:MAX_DOCUMENTS]:
        with suppress(OSError):
            if not (data := work.files[name].read()).startswith(b"%PDF"):
                yield name, data.decode(errors="replace")


def _visible(page: str) -> str:
    import html

    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<(br|/?p|/?div|/?pre)\b", r"\n\g<0>", page)))


def _definition(function: str, code: str) -> str:
    """The last definition of the function, without white space."""
    found = re.findall(rf"^(?:def|class) +{function}\b.*(?:\n(?:[ \t)].*)?$)*", code, re.MULTILINE)
    return "".join(found[-1].split()) if found else ""


def rival_versions(work: Work, text: str) -> list[str]:
    """Says which helper or data file was uploaded more than once, so that the code may have got the wrong one."""
    versions = defaultdict(list)
    for name in work.files:
        if posixpath.basename(name) == unmarked(posixpath.basename(name)) or posixpath.basename(name) not in text:
            versions[unmarked(re.sub(r"\Afile\d+/", "", name))].append(name)
    return [
        f"{', '.join(names[:10])} may each be the {bare} that it uses; keep one, under that name"
        for bare, names in versions.items()
        if len(names) > 1 and _uses(text, posixpath.basename(bare)) and not _are_copies(work, bare, names)
    ]


def _uses(text: str, file: str) -> bool:
    return imports(text, posixpath.splitext(file)[0]) if is_code(file) else file in text


def _are_copies(work: Work, bare: str, names: list[str]) -> bool:
    if bare not in names or any(work.files[name].size > MAX_DOCUMENT_BYTES for name in names):
        return False
    try:
        return len({work.files[name].read() for name in names}) == 1
    except OSError:
        return False


def possible_classmates(work: Work, main: str, suite: Suite, others: list[Suite]) -> list[str]:
    """Files beside the main one that have no tie to it by name or import, and are not for the other problems."""
    stem, text = _stem(main), work.code[main].text
    return [
        name
        for name, code in work.code.items()
        if "/" not in name + main
        and _stem(name) != stem
        and not imports(text, _stem(name))
        and not imports(code.text, stem)
        and (answers(suite, name, code.text) or not any(answers(other, name, code.text) for other in others))
    ]


def _stem(name: str) -> str:
    """The same for hw.py, hw.ipynb and hw (1).py."""
    return re.split(r" ?\(|\.(?:py|ipynb)", name)[0]
