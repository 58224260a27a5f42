"""Splits an assignment into a node for each part, with the assignment's keys as its defaults."""

from collections.abc import Collection
from typing import Any

from grader.inputs.node import Node, SpecError
from grader.spec.convert import found
from grader.spec.subjects import KEYS, SUBJECTS

MAX_PARTS = 200
_NOT_INHERITED = {"id", "title", "statement", "parts"}
_MEANT_FOR_FUNCTIONS = {"cases", "outputs", "checker", "require"}
# A part adds to these, where it replaces any other.
_MERGED = ("dimensions", "limits", "generated")


def has_parts(root: Node) -> bool:
    return isinstance(root.value, dict) and "parts" in root.value


def without_parts(root: Node) -> Node:
    return Node({key: node for key, node in root.value.items() if key != "parts"}, root.line)


def part_nodes(root: Node) -> list[Node]:
    parts = root.value["parts"]
    if not isinstance(parts.value, list) or not parts.value:
        what = "empty" if parts.value == [] else found(parts)
        raise SpecError(parts.line, f"`parts` should be a list, each item beginning `- id: NAME`, not {what}")
    if len(parts.value) > MAX_PARTS:
        raise SpecError(parts.line, f"an assignment may have {MAX_PARTS} parts at most")
    return [_with_defaults(part, root) for part in parts.value]


def _with_defaults(part: Node, root: Node) -> Node:
    if not isinstance(part.value, dict):
        raise SpecError(part.line, f"a part should be a mapping with an `id`, not {found(part)}")
    if has_parts(part):
        raise SpecError(part.value["parts"].line, "a part cannot have `parts`; list them all at the top")
    subject = next((key for key in [*part.value, *root.value] if key in SUBJECTS), "function")
    inherited = KEYS[subject] - _NOT_INHERITED - (_MEANT_FOR_FUNCTIONS if subject == "variable" else set())
    entries = {key: node for key, node in root.value.items() if key in inherited}
    if "dimensions" in entries:  # an input may take the name of a dimension that is meant for other parts
        entries["dimensions"] = _without(entries["dimensions"], _entries(part.value.get("inputs")))
    for key, node in part.value.items():
        is_merged = key in _MERGED and isinstance(node.value, dict)
        entries[key] = Node(_entries(entries.get(key)) | node.value, node.line) if is_merged else node
    return Node(entries, part.line)


def _entries(node: Node | None) -> dict[Any, Node]:
    return node.value if node and isinstance(node.value, dict) else {}


def _without(node: Node, keys: Collection[str]) -> Node:
    return Node({key: item for key, item in _entries(node).items() if key not in keys}, node.line)
