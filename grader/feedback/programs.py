"""Words for why a program fails."""

import re
from collections.abc import Callable

from grader.calling.typed_lines import typed_lines
from grader.feedback.transcript import first_wrong_line, printed_lines, session_of
from grader.feedback.wording import counted
from grader.judging.judge import Outcome
from grader.judging.mismatch import is_faint
from grader.records.failure import Failure
from grader.records.session import Session
from grader.records.submission import Submission
from grader.records.suite import Suite
from grader.sandbox.messages import Oversized, Returned
from grader.values import Raises, unpack
from grader.values.printed import Printed, lines_of

WRONG = "wrong output"
PRINTED_PROMPT = (
    'the only difference is a prompt that is shown with `print`, and so counts as output; write `input("...")` instead'
)
# Each with what it makes of a text, such that two texts which differ only in that way become the same.
_LIKENESSES: dict[str, Callable[[str], object]] = {
    "blank lines": lambda text: list(filter(None, lines_of(text))),
    "capital letters": str.casefold,
    "spaces": lambda text: lines_of(re.sub(r"[^\S\n]", "", text)),
    "spaces and line breaks": lambda text: "".join(text.split()),
    "the order of the lines": lambda text: sorted(lines_of(text)),
}


def program_failure(outcome: Outcome, suite: Suite, submission: Submission) -> Failure | None:
    """None if it fails as a function might: by an exception of its own, or at a limit."""
    reply, session = outcome.reply, session_of(outcome)
    if session and session.has_run_out:
        typed = len(typed_lines(unpack(outcome.test.arguments)))
        detail = f": {counted(typed, 'line')} {'is' if typed == 1 else 'are'} typed, and it asks for another"
        return Failure.of("raises", "reads too many lines", detail)
    if isinstance(reply, Oversized):
        limit = suite.instructions.max_values
        return Failure.of("too_large", "prints far too much", f" (over {limit:,} bytes); is there an endless loop?")
    if not isinstance(reply, Returned):
        return None
    if isinstance(expected := unpack(outcome.test.expected), Raises):
        return Failure.of("did_not_raise", f"ends normally, where it should raise {expected.kinds[0]}")
    if not (lines := printed_lines(outcome)):
        return Failure.of("wrong_value", "prints nothing", _why_silent(reply, submission))
    if suite.has_checker:
        return Failure.of("refused_by_checker", "prints an answer that is not a valid one")
    if session and first_wrong_line(outcome, _without_prompts(lines, session)) is None:
        return Failure("wrong_value", "prints its prompt", PRINTED_PROMPT)
    return Failure.of("wrong_value", WRONG, _difference(outcome, suite, lines, expected))


def _why_silent(reply: Returned, submission: Submission) -> str:
    if reply.printed:
        return '; what goes to stderr, as the message of `exit("...")` does, is not output. Use `print`'
    if not reply.session or reply.session.read_count:
        return ""
    cells = submission.cells
    source = "\n".join(cells.values()) if cells else submission.files[submission.main].decode(errors="replace")
    if not (defined := re.findall(r"(?m)^def +(\w{1,60})", source)):
        return ", and reads nothing"
    name = "main" if "main" in defined else defined[-1]
    return f", and reads nothing. Defining `{name}` does not run it: see that the file ends by calling `{name}()`"


def _without_prompts(lines: list[str], session: Session) -> list[str]:
    """Less what was printed just before each read that had no prompt: the start of a line, or the line before."""
    kept: list[str | None] = list(lines)
    for read in session.reads:
        if read.prompt.strip() or read.line - (not read.column) not in range(len(lines)):
            continue
        if read.column:
            kept[read.line] = lines[read.line][read.column :]
        else:
            kept[read.line - 1] = None
    return lines_of(Printed.of("\n".join(line for line in kept if line is not None)))


def _difference(outcome: Outcome, suite: Suite, lines: list[str], expected: str) -> str:
    index, wanted = first_wrong_line(outcome, lines) or 0, len(lines_of(expected))
    for words, form in _LIKENESSES.items():
        if form("\n".join(lines)) == form(expected):
            return f" on line {index + 1}; the only difference is in {words}"
    if index == len(lines):
        return f": it ends after {counted(index, 'line')}, where {wanted:,} are expected"
    if index == wanted:
        return (
            f": it goes on after line {wanted:,}, which should be the last" if wanted else ": it should print nothing"
        )
    faint = f" (numbers must agree to {suite.decimals} decimals)" if is_faint(suite, outcome.test, outcome.got) else ""
    return f" on line {index + 1}{faint}"
