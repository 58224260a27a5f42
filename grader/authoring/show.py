"""`grade show`: a problem as a student would read it."""

from importlib.util import decode_source
from pathlib import Path

from rich.markdown import Markdown

from grader.authoring.class_remarks import class_rules
from grader.authoring.programs import program_sections
from grader.authoring.rules import rules_in_words
from grader.calling import way_of_calling
from grader.calling.base import SEED
from grader.course.finding import find_specs
from grader.course.loading import load_course
from grader.errors import GradeError
from grader.feedback.call_code import CallWriter
from grader.feedback.counterexample import PASTEABLE, argument_texts, imports
from grader.records.suite import Instructions, Suite
from grader.reports import screen
from grader.reports.text import printable
from grader.sandbox import limits
from grader.system.files import write_new
from grader.values import MAX_DEPTH, unpack
from grader.values.literals import literal
from grader.values.tables import tables_in

FILES_NAMED = 20
_ORDERS = {
    "any": "The rows or items of your answer may be in any order.",
    "exact": "The order of the rows or items of your answer counts.",
}


def handout(suite: Suite, *, with_starter: bool) -> str:
    """Markdown: the statement, the rules, the public cases and the limits."""
    parts = [f"# {suite.id}: {suite.title}", suite.statement.strip()]
    if suite.question:
        asked = [] if suite.question == suite.title else [suite.question]
        return "\n\n".join(filter(None, [*parts, *asked, "Answer in words."])) + "\n"
    parts += rules_in_words(suite.instructions)
    if suite.relative:
        parts.append(f"A number is also right if it is within {suite.relative:g} of the answer, as a share of it.")
    if suite.instructions.seeded:
        parts.append(f"Before each call, the global generators of `random`, NumPy and PyTorch are seeded with {SEED}.")
    parts += [class_rules(suite), *_table_rules(suite)]
    parts += _provided(suite.instructions)
    parts += program_sections(suite) if suite.instructions.program else _calls(suite)
    parts += ["## Limits", _limits(suite)]
    if with_starter:
        parts += ["## Starter", _python(suite.instructions.starter)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _calls(suite: Suite) -> list[str]:
    """How a solution is called, and the public cases."""
    parts = []
    way = way_of_calling(suite.instructions)
    if way.set_up():
        parts += ["## How your code is called", _python(way.set_up())]
    examples = []
    for case in suite.public:
        most = None if case.test.bulk <= PASTEABLE else 12
        if suite.instructions.interface:
            examples.append(f"# {case.name}\n{CallWriter(suite, most).transcript(case.test)}")
            continue
        call = way.example_call(argument_texts(case.test, most)).replace("\n", "\n>>> ")
        expected = unpack(case.test.expected)
        expected = tuple(expected) if suite.has_several_outputs and isinstance(expected, list) else expected
        answer = literal(expected, decimals=suite.decimals, most=PASTEABLE)
        note = " (or any other valid answer)" if suite.has_checker else ""
        examples.append(f"# {case.name}\n>>> {call}\n{answer}{note}")
    if examples:
        parts += [
            "## Examples",
            _python("\n\n".join([*(f">>> {line}" for line in imports(suite.instructions)), *examples])),
        ]
    return parts


def _provided(instructions: Instructions) -> list[str]:
    parts, names = [], [name for name in instructions.files if name != instructions.given]
    if instructions.requires:
        parts.append(f"Installed for you to import: {_quoted(instructions.requires)}.")
    if names:
        more = f" and {len(names) - FILES_NAMED:,} more" if len(names) > FILES_NAMED else ""
        parts.append(f"In the folder where your code runs: {_quoted(names[:FILES_NAMED])}{more}.")
    if given := instructions.given:
        use = f"This is `{given}`. It runs before your code, so you may use its names. To do so at home, begin with"
        parts += ["## Given code", f"{use} `from {given.removesuffix('.py')} import *`."]
        parts.append(_python(decode_source(instructions.files[given])))
    return parts


def _quoted(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table_rules(suite: Suite) -> list[str]:
    rules = [_ORDERS[suite.order]] if suite.order else []
    if "pandas" in suite.instructions.libraries:
        rules.append(
            "The index of a table or Series that you are given may be any distinct whole numbers, in any order."
        )
    if tables := [table for test in suite.visible for _, table in tables_in(unpack(test.expected))]:
        labels = "count" if any(table.levels for table in tables) else "do not count"
        rules.append(f"The row labels (the index) of your answer {labels}.")
    return [" ".join(rules)]


def _limits(suite: Suite) -> str:
    """Every limit that can cost marks, as a list."""
    own, calls = suite.instructions.limits, len(suite.all_tests)
    counted = f"{calls:,} calls and any hidden cases" if suite.practice else f"{calls:,} calls"
    each = min(own.seconds, own.total_seconds / max(calls, 1))
    time = (
        f"Time: {own.seconds:g} s for one call or one top-level statement, and {own.total_seconds:g} s in all "
        f"for your top-level code and {counted}, or about {each:.2g} s each. Sleeping counts."
    )
    size = f"An answer: {suite.instructions.max_values:,} values, nested at most {MAX_DEPTH} deep."
    if suite.instructions.program:
        time = f"Time: {own.seconds:g} s for one run, and {own.total_seconds:g} s for all, or about {each:.2g} s each."
        size = f"Output: {suite.instructions.max_values:,} bytes in one run."
    lines = [
        time,
        f"Memory: {own.memory_mb} MB.",
        f"Threads: {limits.MAX_THREADS}. There are no other processes and no network.",
        f"Files: {limits.MAX_FILE_BYTES >> 20} MB each, {limits.MAX_SCRATCH_BYTES >> 20} MB and "
        f"{limits.MAX_SCRATCH_FILES:,} files in all, {limits.MAX_OPEN_FILES} open at once.",
        size,
        f"Once a call has run out of time, later ones get at most {own.seconds * limits.LATER_SHARE:.3g} s. After "
        f"{limits.MAX_OVERRUNS} calls pass a limit or {limits.MAX_CRASHES} crash, the rest of that group are not run.",
    ]
    return "\n".join(f"- {line}" for line in lines)


def _python(code: str) -> str:
    return f"````python\n{code.strip()}\n````"


def show(spec: str, *, starter: str | None) -> None:
    suites = [each.suite for each in load_course(find_specs(spec), seed=0)]
    if starter:
        if len(suites) > 1:
            advice = "`grade kit` writes an assignment's" if suites[0].part else "name its file"
            raise GradeError(f"{spec} holds {len(suites)} problems, and --starter writes one; {advice}")
        write_new(Path(starter), suites[0].instructions.starter.encode())
    pages = [printable(handout(suite, with_starter=True)) for suite in suites]
    screen.display([Markdown(page, hyperlinks=False, code_theme="ansi_dark") for page in pages])
    if starter:
        screen.display([screen.prose(f"\nWrote the starter to {starter}")])
