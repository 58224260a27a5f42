"""IPython's syntax as calls of `get_ipython()`, as IPython writes them, but with every line left in its place."""

import re

from grader.source.notebooks.scanning import Scanner, end_of_command, first_code_line, margin_of
from grader.source.program import Unparsable, parse_python

_PROMPT = r"\s*>>>[ \t]?|(?:\[\w+\])? ?In \[[\d ]+\]: ?"
_NEXT_PROMPT = r"\s*\.{3,}: ?|\s*\.\.\.[ \t]?"
_ESCAPES = ("%", "!", "?", ",", ";", "/")
# The magics that people type without the percent sign.
_AUTOMAGICS = (
    "autoreload cat cd clear conda config cp env history ll load load_ext ls lsmagic mamba matplotlib mkdir mv pip "
    "pip3 precision prun pwd pylab reload_ext reset rm rmdir run set_env time timeit uv who who_ls whos xdel"
)


def cleaned(lines: list[str]) -> list[str]:
    """Without pasted prompts, and without the margin of the first line of code."""
    if any(">>>" in line or "In [" in line for line in lines):
        lines = _without_prompts(lines)
    margin = margin_of(lines[first_code_line(lines) or 0])
    return [line.removeprefix(margin) for line in lines]


def _without_prompts(lines: list[str]) -> list[str]:
    """The examples in a docstring keep theirs."""
    scanner, result = Scanner(), []
    is_pasted = False
    for line in lines:
        prompt = None if scanner.quote else re.match(_PROMPT, line)
        if is_pasted and not prompt:
            prompt = re.match(_NEXT_PROMPT, line)
        is_pasted = bool(prompt) or (is_pasted and not line.strip())
        code = line[prompt.end() :] if prompt else line
        if scanner.is_open or not code.lstrip().startswith(_ESCAPES):
            scanner.feed(code)
        result.append(code)
    return result


def translated(lines: list[str]) -> list[str]:
    """Only the start of a statement can be IPython's: `% 2` may be the rest of a sum in brackets."""
    lines, scanner = list(lines), Scanner()
    start = 0
    for index, line in enumerate(lines):
        if not scanner.is_open:
            start = index
            if _is_refused_automagic(line):
                line = lines[index] = f"%{line}"
        column = scan(scanner, line)
        is_help = not scanner.is_open and not scanner.has_comment and _asks_for_help(line)
        if column is not None:
            end = end_of_command(lines, index)
            command = " ".join(each.rstrip().removesuffix("\\") for each in [line[column:], *lines[index + 1 : end]])
            is_assigned = column > len(margin_of(line))
            code = _call(command, is_assigned=is_assigned)
            lines[index:end] = [line[:column] + code] + [""] * (end - index - 1)
        elif is_help:
            lines[start : index + 1] = [margin_of(lines[start]) + "pass"] + [""] * (index - start)
    return lines


def scan(scanner: Scanner, line: str) -> int | None:
    """Feeds the line's Python to the scanner. Returns the column at which a command takes over, if one does."""
    if not scanner.is_open and line.lstrip(" \t").startswith(_ESCAPES):
        return len(margin_of(line))
    return scanner.feed(line)


def automagic(line: str) -> str | None:
    """The magic that a line would call if it began with a percent sign, unless it reads as a use of a variable."""
    name, _, rest = line.rstrip().partition(" ")
    if name in _AUTOMAGICS.split() and re.match(r"""$|[\w"'~$]|\.\.?(/|$)|/\S|-[\w-]|\{""", rest.lstrip()):
        return name
    return None


def _is_refused_automagic(line: str) -> bool:
    if automagic(line):
        try:
            parse_python([line], ("", 1))
        except Unparsable:
            return True
    return False


def _asks_for_help(line: str) -> bool:
    line = line.rstrip()
    return line.endswith("?") and bool(re.search(r"[\w*\]]\?\??$", line[-3:]))


def _call(command: str, *, is_assigned: bool) -> str:
    escape, text = command[0], command[1:]
    name, _, arguments = text.partition(" ")
    if escape == "?" or (not is_assigned and _asks_for_help(command)):
        return "pass"
    if escape == "%":
        return f"get_ipython().run_line_magic({name!r}, {arguments!r})"
    if escape == "!":
        return f"get_ipython().{'getoutput' if is_assigned else 'system'}({text!r})"
    if not name:
        return command
    if escape == ";":
        return f"{name}({arguments!r})"
    words = arguments.split() if escape == "/" else map(repr, arguments.split())
    return f"{name}({', '.join(words)})"
