"""The parts of the language that a problem can forbid or require, and the words for its rules."""

FOR, WHILE, COMPREHENSION, RECURSION = "for", "while", "comprehension", "recursion"
CONSTRUCTS = {FOR: "a `for` loop", WHILE: "a `while` loop", COMPREHENSION: "a comprehension", RECURSION: "recursion"}


def rule_words(rule: str) -> str:
    """An entry of `forbid` or `require`, as it stands in a sentence."""
    return CONSTRUCTS.get(rule, f"`{rule}`")


def names_among(rules: list[str]) -> list[str]:
    """The modules, functions and methods."""
    return [rule for rule in rules if rule not in CONSTRUCTS]
