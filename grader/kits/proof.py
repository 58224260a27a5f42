"""Reads every file of a kit, inside its archives and suites too, and refuses one with a solution or a hidden case."""

import ast
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.course.finding import KIT_FOLDER, KIT_SUFFIX
from grader.errors import GradeError
from grader.kits.folder import Files
from grader.kits.secrets import TELLING_BODY, TELLING_LINE, Answers, Code, code_of, size, spelt
from grader.records import suite
from grader.records.suite import Instructions, Suite
from grader.source import definitions, sameness
from grader.source.code_files import MAX_NOTEBOOK_BYTES
from grader.source.notebooks import ipynb
from grader.source.notebooks.in_place import read_program
from grader.source.reference_lines import is_notebook
from grader.spec.model import as_list
from grader.spec.reader import Spec
from grader.values import plain
from grader.values.arrays import unpack_arguments

# In other files, such as a table or a list of words, a hidden case's values may rightly be among the data.
_WRITTEN = (".py", ".ipynb", ".md", ".yaml", ".yml", KIT_SUFFIX)


class Text(Struct, frozen=True):
    """Of a file, a member of an archive or a cell."""

    place: str
    text: str
    is_data: bool = False
    is_grader: bool = False


def solutions_of(spec: Spec, instructions: Instructions) -> list[Code]:
    """The solution and the known mistakes; and their helpers, unless a handout is to decide about those."""
    problem, path = spec.problem, spec.reference
    if problem.subject == "written":
        return []
    statements = _statements(path)
    if problem.program:
        return [code_of(problem.program, statements)]
    names = [*as_list(problem.function), *(name for each in problem.mistakes for name in as_list(each.function))]
    needed = definitions.needed(statements, names)
    if not is_notebook(path):
        public = b"".join(data for name, data in instructions.files.items() if name.endswith(".py"))
        helpers = [each.name for each in needed if isinstance(each, ast.FunctionDef | ast.ClassDef)]
        names += [name for name in helpers if f" {name}".encode() not in public]
    found = [code_of(name, [each for each in needed if name in definitions.bound_names(each)]) for name in names]
    if sameness.has_starter_functions(statements, instructions) and needed:
        raise spec.error("the starter is the solution itself, and students get a copy of it", "starter")
    # A starter with a slip to find may have every line of the solution.
    starter = spelt(instructions.starter)
    return [code for code in found if not all(line in starter for line in code.lines)]


def _statements(path: Path) -> list[ast.stmt]:
    if is_notebook(path):
        return [statement for _, statement in read_program(path).statements]
    return ast.parse(path.read_bytes()).body


def refuse_leaks(files: Files, solutions: list[Code], answers: Answers) -> None:
    """Raises GradeError if any file has a whole solution, a hidden case or a hidden value."""
    telling = [code for code in solutions if size("".join(code.lines)) >= TELLING_BODY]
    for found in (text for name, data in files.items() for text in texts_in(name, data)):
        # Spelling is slow, so most of the grader's code and most data are ruled out first.
        likely = [code for code in telling if _may_hold(found, code)]
        spelling = spelt(found.text) if likely else ""
        for code in likely:
            if all(line in spelling for line in code.lines):
                raise _refusal(found.place, f"the code of `{code.name}`", "Take it out of there")
        cases = [case for case in answers.cases if not found.is_grader or repr(case.name)[1:-1] in found.text]
        if cases and not found.is_data and (case := Answers(cases, []).first_in(found.text)):
            advice = "Take it out of there, or give the case other values"
            raise _refusal(found.place, f"the hidden case `{case.name}`", advice)


def _may_hold(found: Text, code: Code) -> bool:
    """In all the grader's code, a line or two will be the same by chance. There the name must be defined too."""
    if found.is_grader and not any(f"{word} {code.name}" in found.text for word in ("def", "class")):
        return False
    return all(word in found.text for line in code.lines for word in line.split() if word.isidentifier())


def refuse_parts_of_solutions(name: str, data: bytes, solutions: list[Code], answers: Answers, allowed: str) -> None:
    """A handout is cut from the reference, so there one long line of a solution, or a variable's value, is too much."""
    advice = "Take it out of there or, if students are meant to have it, tag its cell `given`"
    spelt_allowed = spelt(allowed)
    lines = {line: code for code in solutions for line in code.lines if size(line) >= TELLING_LINE}
    values = Answers([], [value for value in answers.values if not Answers([], [value]).first_in(allowed)])
    for found in texts_in(name, data):
        spelling = spelt(found.text)
        for line, code in lines.items():
            if line in spelling and line not in spelt_allowed:
                raise _refusal(found.place, f"a line of `{code.name}`", advice)
        if value := values.first_in(found.text):
            raise _refusal(found.place, f"the value of `{value.name}`", advice)


def refuse_hidden_tests(spec: Spec, practice: Suite) -> None:
    """Inputs are packed, so they are compared by value."""
    hidden = {case.name: plain(list(case.args.values())) for case in spec.problem.cases if case.hidden and case.args}
    tests = [*practice.generated, *(case.test for case in practice.hidden)]
    for arguments in (plain(unpack_arguments(test.arguments)) for test in tests if hidden):
        for name in (name for name, values in hidden.items() if values == arguments):
            raise _refusal(f"the suite of {practice.id}", f"the hidden case `{name}`", "Give --seed another number")


def _refusal(place: str, what: str, advice: str) -> GradeError:
    return GradeError(f"no kit was written, since {what} would be in {place}. {advice}")


def texts_in(name: str, data: bytes, *, depth: int = 0) -> Iterator[Text]:
    if name.endswith(KIT_SUFFIX):
        yield Text(f"{name} (its statement, starter, hints, driver or checker)", _suite_text(name, data))
    elif name.endswith((".zip", ".whl")) and depth < 3 and zipfile.is_zipfile(io.BytesIO(data)):
        is_grader = name.endswith(".whl") and f"{KIT_FOLDER}/" in name
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.infolist():
                is_readable = member.file_size <= MAX_NOTEBOOK_BYTES and not member.flag_bits & 1  # not encrypted
                contents = archive.read(member) if is_readable else b""
                for found in texts_in(f"{name}/{member.filename}", contents, depth=depth + 1):
                    yield replace(found, is_grader=found.is_grader or is_grader)
    elif is_notebook(name) and (cells := _cells(data)):
        for text in cells:
            start = " ".join(text.split())[:40].replace("`", "")
            yield Text(f"{name}, in the cell that begins `{start}`", text)
    else:
        yield Text(name, data.decode(errors="replace"), is_data=not name.endswith(_WRITTEN))


def _cells(data: bytes) -> list[str]:
    try:
        return [text for _, text in ipynb.cells_of(data)]
    except (ValueError, msgspec.MsgspecError):
        return []


def _suite_text(name: str, data: bytes) -> str:
    """All but its packed values. The course's files are also in a kit on their own, or else come last."""
    opened, _ = suite.loads(data, name=name)
    code = [data.decode(errors="replace") for name, data in opened.instructions.files.items() if name.endswith(".py")]
    return "\n".join([*_strings(msgspec.to_builtins(opened, builtin_types=[bytes])), *code])


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _strings(item)
