"""What follows a magic's name."""

import re

# The options that take a value, of each magic that has any.
_VALUED = {"timeit": "nrpv", "prun": "DlsT", "run": "NbmDlsT"}


def split_options(magic: str, text: str) -> tuple[dict[str, str], str]:
    """The leading options by name, without dashes, and the rest of the text."""
    options: dict[str, str] = {}
    valued = _VALUED.get(magic)
    short = rf"-([a-zA-Z]*?)([{valued}])\s*(\S+)|" if valued else "(?!)()()()|"
    pattern = re.compile(rf"(?:{short}-([a-zA-Z]+)|--([a-z][\w-]*))(?:\s+|$)")
    text, at = text.strip(), 0
    while found := pattern.match(text, at):
        before, letter, value, letters, word = found.groups("")
        options |= dict.fromkeys([*before, *letters], "")
        if letter or word:
            options[letter or word] = value
        at = found.end()
    return options, text[at:]


def timed_code(magic: str, text: str) -> str:
    """The Python after `%time` or `%prun`."""
    if magic == "time":  # here `-x` is Python
        return text.strip().removeprefix("--no-raise-error").lstrip()
    return split_options(magic, text)[1]


def words(text: str) -> list[str]:
    """As a shell splits them, up to a comment."""
    found = re.findall(r""""([^"]*)"|'([^']*)'|(#.*)|((?:\\ |\S)+)""", text)
    return [double or single or bare.replace("\\ ", " ") for double, single, comment, bare in found if not comment]
