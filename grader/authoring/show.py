"""`grade show`: a problem as a student would read it."""

from importlib.util import decode_source
from pathlib import Path

from rich.markdown import Markdown

from grader.authoring.class_remarks import class_rules
from grader.authoring.limits import shared_limits
from grader.authoring.programs import program_sections
from grader.authoring.rules import rules_in_words
from grader.calling import way_of_calling
from grader.calling.base import SEED
from grader.course.finding import find_specs
from grader.course.ids import by_assignment
from grader.course.loading import load_course
from grader.errors import GradeError
from grader.feedback.call_code import CallWriter
from grader.feedback.counterexample import PASTEABLE, argument_texts, imports
from grader.records.suite import Instructions, Suite
from grader.reports import screen
from grader.reports.text import printable
from grader.system.files import write_new
from grader.values import unpack
from grader.values.literals import literal
from grader.values.tables import tables_in

FILES_NAMED = 20
_ORDERS = {
    "any": "The rows or items of your answer may be in any order.",
    "exact": "The order of the rows or items of your answer counts.",
}


def handout(suite: Suite, *, with_starter: bool, with_limits: bool = True) -> str:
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
    if with_limits:
        parts += shared_limits([suite])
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


def _python(code: str) -> str:
    return f"````python\n{code.strip()}\n````"


def show(spec: str, *, starter: str | None) -> None:
    course = load_course(find_specs(spec), seed=0)
    suites = [each.suite for each in course]
    if starter:
        if len(suites) > 1:
            advice = "`grade kit` writes an assignment's" if suites[0].part else "name its file"
            raise GradeError(f"{spec} holds {len(suites)} problems, and --starter writes one; {advice}")
        write_new(Path(starter), suites[0].instructions.starter.encode())
    is_assignment = bool(suites[0].part) and len(by_assignment(course)) == 1
    pages = [handout(suite, with_starter=True, with_limits=not is_assignment) for suite in suites]
    if is_assignment:
        pages.append("\n\n".join(shared_limits([suite for suite in suites if not suite.question])))
    screen.display([Markdown(printable(page), hyperlinks=False, code_theme="ansi_dark") for page in pages])
    if starter:
        screen.display([screen.prose(f"\nWrote the starter to {starter}")])
