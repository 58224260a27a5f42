"""A value as an instructor wrote it in YAML, with its line and spelling."""

import re
from typing import Any

from msgspec import Struct

_WORDS = {"true": True, "false": False, "null": None, "none": None, "~": None, "": None}
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_GAPS = ("nan", ".nan", "na")
_INTEGER = re.compile(r"[-+]?\d+(_\d+)*", re.ASCII)
_FLOAT = re.compile(r"[-+]?(\d[\d_]*(?<!_)\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?\.(inf|nan)", re.ASCII | re.I)


class SpecError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Node(Struct, frozen=True):
    """`value` is a list or dict of nodes, or a scalar, whose spelling is in `text`."""

    value: Any
    line: int
    text: str | None = None
    quoted: bool = False
    size: int = 1
    depth: int = 0

    def child(self, *path: Any) -> "Node":
        """The node at the path, or the nearest one above it."""
        try:
            return self.value[path[0]].child(*path[1:]) if path else self
        except (LookupError, TypeError, AttributeError):
            return self

    def as_flag(self) -> bool | None:
        """What `yes`, `off` and the like mean where a flag is wanted; None for anything else."""
        return _FLAGS.get((self.text or "").lower())

    def is_gap(self) -> bool:
        """Whether it is one of the ways of writing a missing value in a table."""
        return self.value is None or (not self.quoted and (self.text or "").lower() in _GAPS)

    def untyped(self) -> Any:
        """The plain value, where no declaration says what was meant."""
        if isinstance(self.value, list):
            for item in self.value:
                item._refuse_missing_commas()
            return [item.untyped() for item in self.value]
        if isinstance(self.value, dict):
            return {key.node.value: item.untyped() for key, item in self.value.items()}
        return self.value

    def _refuse_missing_commas(self) -> None:
        words = self.value.split() if isinstance(self.value, str) and not self.quoted else []
        if len(words) > 1 and all(type(scalar(word)) in (int, float) for word in words):
            raise SpecError(self.line, f"`{self.value}` needs commas: write [{', '.join(words)}]")


def scalar(text: str) -> Any:
    """What an unquoted word means by itself."""
    if text.lower() in _WORDS and text != "none":
        return _WORDS[text.lower()]
    if len(text) > 4000:
        return text
    number = text.replace("\N{MINUS SIGN}", "-")
    if _INTEGER.fullmatch(number):
        return int(number)
    if _FLOAT.fullmatch(number):
        return float(re.sub(r"_|\.(?=[in])", "", number.lower()))
    return text
