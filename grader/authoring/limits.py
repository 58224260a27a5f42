"""Every limit that can cost marks, in words for a statement."""

from itertools import zip_longest

from grader.records.suite import Suite
from grader.sandbox import limits
from grader.values import MAX_DEPTH


def shared_limits(suites: list[Suite]) -> list[str]:
    """A heading and a list, with each limit once. One that does not hold for all of the suites names its own."""
    holders: dict[str, list[str]] = {}
    for lines in zip_longest(*map(_limits, suites)):
        for suite, line in zip(suites, lines):
            if line:
                holders.setdefault(line, []).append(f"`{suite.id}`")
    items = [line if len(ids) == len(suites) else f"{line} (For {', '.join(ids)}.)" for line, ids in holders.items()]
    return ["## Limits", "\n".join(f"- {item}" for item in items)] if items else []


def _limits(suite: Suite) -> list[str]:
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
    if suite.instructions.subject == "variable":
        time = (
            f"Time: {own.seconds:g} s for one top-level statement, and {own.total_seconds:g} s in all. Sleeping counts."
        )
    lines = [
        time,
        f"Memory: {own.memory_mb} MB.",
        f"Threads: {limits.MAX_THREADS}. There are no other processes and no network.",
        f"Files: {limits.MAX_FILE_BYTES >> 20} MB each, {limits.MAX_SCRATCH_BYTES >> 20} MB and "
        f"{limits.MAX_SCRATCH_FILES:,} files in all, {limits.MAX_OPEN_FILES} open at once.",
        size,
    ]
    if suite.instructions.subject == "variable":
        return lines
    return [
        *lines,
        f"Once a call has run out of time, later ones get at most {own.seconds * limits.LATER_SHARE:.3g} s. After "
        f"{limits.MAX_OVERRUNS} calls pass a limit or {limits.MAX_CRASHES} crash, the rest of that group are not run.",
    ]
