"""Whether a parameter's strings are a few options or free text, and of which characters."""

import ast
import random
import re
from contextlib import suppress

from grader.authoring.drafting.parameters import Declared, Parameter
from grader.authoring.drafting.solution import Solution

HAS_A_FORM = "the solution needs text of a certain form; add more options, or draw them with a `custom` strategy"
_CLASSES = ("a-z", "A-Z", "0-9")
# The code then has a view on every sort of character.
_SORTS_CHARACTERS = r"\.is(alpha|alnum|digit|upper|lower|space)\b|punctuation|\bre\."


def declared_text(solution: Solution, parameter: Parameter, name: str, seen: list[str], *, is_item: bool) -> Declared:
    """`name` is the parameter's, or a field's. An item is one of many in a list, a dict or a table."""
    if options := _options(solution, parameter, name, seen, is_item=is_item):
        if len(options) == 1:
            parameter.doubts.append(f"only one value of `{name}` is to be seen; add the others")
        return {"type": "choice", "options": options}
    if solution.has(r"\b(int|float|strptime)\(") and all(re.fullmatch(r"\d+([:/-]\d+)+", text) for text in seen):
        parameter.doubts.append(HAS_A_FORM)
        return {"type": "choice", "options": variations(seen)}
    if solution.says(r"\b(a|of) (valid|well-formed)\b") and not solution.says(r"^is |\b(whether|if)\b"):
        parameter.doubts.append("any text of these characters is drawn; for valid text only, add a `precondition`")
    longest = max(map(len, seen))
    if is_item:
        length = {"min": min(1, *map(len, seen)), "max": longest if longest == 1 else max(6, longest)}
    elif longest == 1 and all(seen) and not solution.has(r"in §|§\[|len\(§", name):
        length = {"min": 1, "max": 1}
    else:
        length = {"min": 0, "max": max(30, longest)}
    alphabet = _alphabet(solution, "".join(seen))
    return {"type": "str", "length": length} | ({"alphabet": alphabet} if alphabet else {})


def _options(solution: Solution, parameter: Parameter, name: str, seen: list[str], *, is_item: bool) -> list[str]:
    if literal := re.search(r"Literal(\[.*?\])", parameter.annotation):
        with suppress(ValueError, SyntaxError):
            return list(ast.literal_eval(literal[1]))
    words = solution.words_for(name)
    # One that is also indexed or has its methods called is text, whatever it is compared with.
    if words and (is_item or not solution.has(r"§[.\[]|(len\(|\bin )§", name)):
        return list(dict.fromkeys([*words, *seen]))
    is_read = solution.has(r"\.(lower|upper|split|strip|startswith|endswith|title)\(|\[::-1\]|key=len|len\(w")
    if is_item and not is_read and (1 < len(set(seen)) < len(seen) or set(seen) <= set(solution.clues.words)):
        return list(dict.fromkeys(seen))
    return []


def _alphabet(solution: Solution, text: str) -> str:
    """Nothing for the default one."""
    if solution.has(_SORTS_CHARACTERS) or not text:
        return ""
    own = {letter for word in solution.clues.words for letter in word}
    if set(text) <= own and not any(map(str.islower, text)):
        return _with_dash_last(own)
    if set(text) <= set("01") or set(text) <= set("ACGT"):
        return "01" if text.isdigit() else "ACGT"
    classes = [each for each in _CLASSES if re.search(f"[{each}]", text)]
    if solution.has(r"\.(lower|upper|casefold|title|capitalize|swapcase)\(") and classes != ["0-9"]:
        classes = list(dict.fromkeys(["a-z", "A-Z", *classes]))
    marks = set(re.sub("[a-zA-Z0-9]", "", text)) | ({" "} if solution.has(r"\.split\(\)") else set())
    marks |= {mark for stripped in re.findall(r"strip\('([^'\\]+)'\)", solution.code) for mark in stripped}
    return "".join(classes) + _with_dash_last(marks)


def _with_dash_last(letters: set[str]) -> str:
    """Elsewhere it could be read as a range."""
    return "".join(sorted(letters, key=lambda letter: (letter == "-", letter)))


def variations(seen: list[str]) -> list[str]:
    """The strings, and others of their form with smaller numbers, for text whose format cannot be declared."""
    chance = random.Random(0)

    def smaller(number: re.Match[str]) -> str:
        width = len(number[0]) if len(number[0]) == 2 or number[0][0] == "0" else 1
        return str(chance.randint(min(1, int(number[0])), max(1, int(number[0])))).zfill(width)

    return list(dict.fromkeys([*seen, *(re.sub(r"\d{1,9}", smaller, chance.choice(seen)) for _ in range(20))]))
