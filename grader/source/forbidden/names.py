"""Which rule a name breaks, by its full spelling."""

from grader.records.constructs import COMPREHENSION, names_among, rule_words

# With these a program could use anything without naming it.
_HIDE_NAMES = ["eval", "exec", "__import__", "__builtins__", "importlib", "sys.modules"]


def banned_names(forbid: list[str]) -> list[str]:
    """Those that are forbidden, and those that could hide what is. No loop or definition fits in an `eval`."""
    if names := names_among(forbid):
        return [*names, *_HIDE_NAMES]
    if COMPREHENSION in forbid:
        return ["eval", "exec"]
    return ["exec"] if forbid else []


def rule_broken_by(dotted: str, banned: list[str]) -> str | None:
    """`dotted` is such as `numpy.sort`, or `.sort` for a method."""
    dotted = dotted.removeprefix("builtins.")
    broken = (rule for rule in banned if (dotted.endswith(rule) if rule.startswith(".") else is_within(dotted, rule)))
    return next(broken, None)


def reason_for(rule: str, forbid: list[str]) -> str:
    if rule in forbid:
        return f"{rule_words(rule)} is not allowed in this problem"
    return f"`{rule}` is not allowed in a problem that forbids {', '.join(forbid)}"


def is_within(dotted: str, name: str) -> bool:
    return f"{dotted}.".startswith(f"{name}.")


def last_word(dotted: str) -> str:
    return dotted.rpartition(".")[2]
