"""A spec in the making, and its text."""

import copy
import textwrap
from typing import Any

import yaml
from msgspec import Struct

# The keys and indexes that lead to a part of the spec.
Place = tuple[Any, ...]
MARK = "# check:"
# These keys are written with a line for each entry.
_SECTIONS = ("dimensions", "inputs", "methods")


class Change(Struct, frozen=True):
    """New keys for some mappings of a spec. A `type` among them replaces all but `optional`."""

    edits: list[tuple[Place, dict[str, Any]]]
    # What the instructor should be told of it.
    doubt: str = ""


class Draft(Struct):
    spec: dict[str, Any]
    # What could not be settled, by the key or the entry of a section that it is written above.
    doubts: dict[Place, list[str]] = {}

    def doubt(self, place: Place, text: str) -> None:
        if text not in self.doubts.setdefault(place[:2], []):
            self.doubts[place[:2]].append(text)

    def changed(self, changes: list[Change]) -> "Draft":
        draft = copy.deepcopy(self)
        for change in changes:
            for place, keys in change.edits:
                part = draft.spec
                for step in place:
                    part = part[step]
                for key in part.keys() - {"optional", "missing"} if "type" in keys else ():
                    del part[key]
                part.update(copy.deepcopy(keys))
            if change.doubt:
                draft.doubt(change.edits[0][0], change.doubt)
        return draft

    def text(self) -> str:
        lines = []
        for key, value in self.spec.items():
            if key == "cases":
                continue
            lines += comments(self.doubts.get((key,), []))
            if key in _SECTIONS and value:
                lines.append(f"{key}:")
                for name, entry in value.items():
                    lines += [*comments(self.doubts.get((key, name), []), "  "), f"  {flow(name)}: {flow(entry)}"]
            elif key in ("statement", "starter") and value:
                lines += [f"{key}: |2" if value[0] == " " else f"{key}: |", textwrap.indent(value.rstrip(), "  ")]
            elif key == "statement":
                lines.append('statement: ""  # what students should return, in Markdown')
            elif value or key == "inputs":
                lines.append(f"{key}: {flow(value)}")
        lines += ["", *comments(self.doubts.get(("cases",), [])), "cases:"]
        for case in self.spec["cases"]:
            lines += [f"{'  -' if key == 'name' else '   '} {key}: {flow(value)}" for key, value in case.items()]
        return "\n".join(lines) + "\n"


def comments(doubts: list[str], margin: str = "") -> list[str]:
    printable = ("".join(each if each.isprintable() else " " for each in doubt) for doubt in doubts)
    first, later = f"{margin}{MARK} ", f"{margin}#   "
    return [textwrap.fill(doubt, 118, initial_indent=first, subsequent_indent=later) for doubt in printable]


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Text such as 1e3 or 09 is a number to our reader, though not to PyYAML."""
        is_plain = data.isprintable() and not data.lstrip("+-.")[:1].isdigit()
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def flow(value: Any) -> str:
    """YAML on one line."""
    text = yaml.dump([value], Dumper=_Dumper, default_flow_style=True, width=10**9, sort_keys=False, allow_unicode=True)
    return text.strip()[1:-1]
