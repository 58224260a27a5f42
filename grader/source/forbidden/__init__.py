"""Finds forbidden modules, functions and methods in the code that a student's function uses, before it runs."""

from grader.records.places import Spot
from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.source.forbidden.uses import Uses
from grader.source.parsing import Program

# With these a program could use anything without naming it.
_DISGUISES = ("eval", "exec", "__import__", "__builtins__", "importlib", "sys.modules")


def forbidden_use(submission: Submission, instructions: Instructions, program: Program) -> tuple[str, Spot] | None:
    """What the first broken rule is, and where."""
    for dotted, spot in Uses(submission, instructions, program).all():
        if reason := _broken_rule(dotted, instructions.forbid):
            return reason, spot
    return None


def _broken_rule(dotted: str, forbid: list[str]) -> str | None:
    dotted = dotted.removeprefix("builtins.")
    for rule in forbid:
        if dotted.endswith(rule) if rule.startswith(".") else _is_within(dotted, rule):
            return f"`{rule}` is not allowed in this problem"
    if disguise := next((name for name in _DISGUISES if _is_within(dotted, name)), None):
        return f"`{disguise}` is not allowed in a problem that forbids {', '.join(forbid)}"
    return None


def _is_within(dotted: str, name: str) -> bool:
    return f"{dotted}.".startswith(f"{name}.")
