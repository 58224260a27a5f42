"""`forbid` and `require` in words, for students and for `grade check`."""

from grader.records.constructs import COMPREHENSION, CONSTRUCTS, FOR, RECURSION, rule_words
from grader.records.suite import Instructions


def rules_in_words(instructions: Instructions) -> list[str]:
    """Paragraphs of Markdown."""
    forbid, require, paragraphs = instructions.forbid, instructions.require, []
    if forbid:
        paragraphs.append(f"Not allowed: {', '.join(map(rule_words, forbid))}.")
    if require:
        paragraphs.append(f"Required: {', '.join(map(rule_words, require))}. It must run, and do some of the work.")
    if constructs := CONSTRUCTS.keys() & {*forbid, *require}:
        notes = ["These rules cover your helpers, but not your tests or code that you were given."]
        if FOR in constructs:
            notes.append("A comprehension or generator expression does not count as a `for` loop.")
        if COMPREHENSION in constructs:
            notes.append("List, set and dict comprehensions and generator expressions are all comprehensions.")
        if RECURSION in constructs:
            notes.append("Recursion is a function or method that calls itself, directly or through others.")
        paragraphs.append(" ".join(notes))
    if instructions.has_rules and instructions.earlier_parts:
        paragraphs.append(
            "Your code for an earlier part answers to that part's rules, and neither breaks nor meets these."
        )
    return paragraphs


def remarks_on_rules(instructions: Instructions) -> list[str]:
    if FOR in instructions.forbid and COMPREHENSION not in [*instructions.forbid, *instructions.require]:
        return ["`for` is forbidden, but a comprehension is still allowed. To rule that out, forbid `comprehension`"]
    return []
