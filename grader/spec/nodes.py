"""YAML text as a tree that keeps each value's line and spelling.

PyYAML's own loader follows YAML 1.1, where `no` is False, `010` is 8 and `1e-6` is a string, and it drops
duplicate keys. Building on its events avoids all that, and lets size and depth be limited.
"""

from collections.abc import Iterator
from typing import Any

import yaml

from grader.inputs.node import Node, SpecError, scalar

MAX_DEPTH = 40
MAX_VALUES = 1_000_000


def parse(data: bytes) -> Node:
    try:
        events = yaml.parse(data, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        documents = (_node(next(events), events, {}, 0) for _ in starts)
        filled = (document for document in documents if document.text != "")
        root, extra = next(filled, None), next(filled, None)
    except yaml.MarkedYAMLError as error:
        raise _explained(error, data) from None
    except yaml.reader.ReaderError as error:
        line = data[: error.position].count(b"\n") + 1
        raise SpecError(line, f"this is not UTF-8 text ({error.reason}); save it as UTF-8") from None
    if root is None:
        raise SpecError(1, "the file is empty; `grade new` writes an example to start from")
    if extra is not None:
        raise SpecError(extra.line, "a second document starts here; keep one problem to a file")
    return root


def _explained(error: yaml.MarkedYAMLError, data: bytes) -> SpecError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "nesting depth" in str(error.problem):  # the parser's own limit, met while it reads ahead of us
        return SpecError(line, f"this is nested more than {MAX_DEPTH} deep")
    message = f"this is not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line + 1 != line:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    if "\N{NO-BREAK SPACE}".encode() in b"".join(data.splitlines()[max(0, line - 2) : line]):
        return SpecError(line, message + "; this line or the one above has a no-break space, so retype its spaces")
    if b"\t" in b"".join(data.splitlines()[line - 1 : line]):
        return SpecError(line, message + "; indent with spaces, not tabs")
    return SpecError(
        line, message + "; check indents and brackets, and quote text that holds `: ` or starts with a symbol"
    )


def _node(event: Any, events: Iterator[Any], anchors: dict[str, Node], depth: int) -> Node:
    line = event.start_mark.line + 1
    if depth > MAX_DEPTH:
        raise SpecError(line, f"this is nested more than {MAX_DEPTH} deep")
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise SpecError(line, f"*{event.anchor} comes before any complete &{event.anchor}")
        return anchors[event.anchor]
    if isinstance(event, yaml.ScalarEvent):
        quoted = bool(event.style) or event.tag == "tag:yaml.org,2002:str"
        node = Node(event.value if quoted else scalar(event.value), line, event.value, quoted)
    else:
        children, size = [], 1
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            children.append(_node(inner, events, anchors, depth + 1))
            size += children[-1].size
            if size > MAX_VALUES:
                raise SpecError(line, f"this expands to more than {MAX_VALUES:,} values")
        value = children if isinstance(event, yaml.SequenceStartEvent) else _mapping(children)
        node = Node(value, line, size=size, depth=1 + max((child.depth for child in children), default=0))
        if node.depth > MAX_DEPTH:
            raise SpecError(line, f"this is nested more than {MAX_DEPTH} deep")
    if event.anchor:
        anchors[event.anchor] = node
    return node


class Key(str):
    """A mapping key's spelling, with its own node."""

    node: Node


def _mapping(children: list[Node]) -> dict[Key, Node]:
    merged: dict[Key, Node] = {}
    own: dict[Key, Node] = {}
    for name, value in zip(children[::2], children[1::2]):
        if name.text is None:
            raise SpecError(name.line, "a key must be a word or a number")
        if name.text == "<<" and not name.quoted:
            for source in reversed(value.value) if isinstance(value.value, list) else [value]:
                if not isinstance(source.value, dict):
                    raise SpecError(name.line, "`<<` merges mappings only")
                merged.update(source.value)
            continue
        key = Key(name.text)
        key.node = name
        if key in own:
            first = next(other for other in own if other == key).node.line
            raise SpecError(name.line, f"`{key}` is already given on line {first}; remove or rename one")
        own[key] = value
    return merged | own
