"""What `grade show` and `grade check` say of a program."""

import re
from collections.abc import Iterator

from grader.calling.typed_lines import typed_lines
from grader.records.suite import Case, Suite, Test
from grader.sandbox.messages import Returned
from grader.sandbox.runner import Runner
from grader.values import Raises, unpack
from grader.values.printed import Printed, lines_of

# How many lines of an example are shown, and how many runs of the reference are looked through.
MOST_LINES, RUNS = 60, 20
_PADDED = re.compile(r"\d+\.\d+0\b")


def program_sections(suite: Suite) -> list[str]:
    """Markdown: how a program is run and judged, and the public cases."""
    instructions = suite.instructions
    names = ", ".join(f"`{name}`" for name in instructions.parameters)
    typed = f"These are typed for it in order, each on its own line, and a list an item to a line: {names}."
    numbers = (
        "Numbers are compared by value, so `3.5` and `3.50` are the same. Round where the statement or the examples "
        f"do, to as many decimals. Any other number must be right to {suite.decimals} decimals."
    )
    rules = [
        f"Hand in `{instructions.program}`.",
        typed if names else "Nothing is typed for it.",
        "What it prints is its answer. A prompt that you give to `input` is ignored, and one that you `print` is not.",
        "Spaces at the ends of lines are ignored.",
        "Numbers must be written just as in the examples." if instructions.numbers_as_written else numbers,
    ]
    examples = [part for case in suite.public for part in _example(case, has_checker=suite.has_checker)]
    return ["## How your program is run", " ".join(rules), *(["## Examples", *examples] if examples else [])]


def _example(case: Case, *, has_checker: bool) -> Iterator[str]:
    typed, answer = typed_lines(unpack(case.test.arguments)), unpack(case.test.expected)
    yield f"### {' '.join(case.name.split())}"
    if typed:
        yield from ("Typed:", _block(typed))
    if isinstance(answer, Raises):
        yield f"It raises `{answer.kinds[0]}`."
    elif answer:
        yield from ("Printed (or any other valid answer):" if has_checker else "Printed:", _block(lines_of(answer)))
    else:
        yield "It prints nothing."


def _block(lines: list[str]) -> str:
    rest = [f"[{len(lines) - MOST_LINES:,} more lines]"] if len(lines) > MOST_LINES else []
    text = "\n".join([*lines[:MOST_LINES], *rest])
    fence = "`" * max(4, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"


def remarks_on_program(suite: Suite, reference: Runner) -> Iterator[str]:
    """Where what is graded may not be what the instructor thinks. `reference` runs it as a submission."""
    tests = suite.all_tests[:RUNS]
    replies = list(reference.run([test.arguments for test in tests]))
    prompts = (_printed_prompt(test, reply) for test, reply in zip(tests, replies) if isinstance(reply, Returned))
    if prompt := next(filter(None, prompts), None):
        yield (
            f"the reference prints `{prompt[:60]}` and then reads a line, so students must print just that. "
            "If it is a prompt, give it to `input`, where any words will do"
        )
    answers = (unpack(test.expected) for test in suite.all_tests)
    padded = next((found for each in answers if isinstance(each, Printed) and (found := _PADDED.search(each))), None)
    if padded and not suite.instructions.numbers_as_written and not suite.has_checker:
        yield (
            f"the reference prints {padded[0]}, and {float(padded[0])} would pass too. "
            "If the format of numbers counts, add `numbers: as_written`"
        )


def _printed_prompt(test: Test, reply: Returned) -> str | None:
    """An unfinished line, or a question, that is printed just before a read that has no prompt."""
    answer = unpack(test.expected)
    lines = lines_of(answer) if isinstance(answer, Printed) else []
    for read in reply.session.reads if reply.session else ():
        if read.prompt:
            continue
        if read.column and read.line < len(lines):
            return lines[read.line][: read.column].strip()
        if 0 < read.line <= len(lines) and lines[read.line - 1].endswith((":", "?")):
            return lines[read.line - 1]
    return None
