"""Nodes to typed values. The wanted type settles what YAML leaves open: `010` as an id, `no` as a flag."""

import re
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect as types

from grader.errors import nearest, suggestion
from grader.inputs import table_columns
from grader.inputs.base import Input
from grader.inputs.node import Node, SpecError, scalar
from grader.inputs.types import all_types

_NO_FIT = object()
_WANTED: dict[type, str] = {
    types.DictType: "a mapping of `key: value`",
    types.ListType: "a list in [square brackets]",
    types.StrType: "text",
    types.IntType: "a whole number",
    types.FloatType: "a number",
    types.BoolType: "true or false",
    types.NoneType: "null",
    types.LiteralType: "a word",
}
_DATES = "give dates as a `choice` of strings, such as {type: choice, options: [2024-01-31, 2024-02-29]}"
# For the names of types that are declared in another way.
_SPELLINGS = {
    "tensor": "write `type: array` with `as: torch`",
    "series": "write `type: array` with `as: series`",
    "ndarray": "write `type: array`",
    "dataframe": "write `type: table`, with its `columns`",
    "date": _DATES,
    "datetime": _DATES,
    "timestamp": _DATES,
}


@cache
def _input_types() -> tuple[types.Type, ...]:
    return types.multi_type_info(all_types())


def convert(node: Node, wanted: types.Type, name: str) -> Any:
    """`name` is the key that the node stands under, for messages."""
    options = wanted.types if isinstance(wanted, types.UnionType) else (wanted,)
    if any(getattr(option, "cls", None) is Input for option in options):
        options = (*_input_types(), *(option for option in options if not isinstance(option, types.StructType)))
    by_kind = {type(_bare(option)): option for option in reversed(options)}
    if types.AnyType in by_kind:
        return node.untyped()
    if isinstance(node.value, dict) and types.StructType in by_kind:
        return _struct(node, [option for option in options if isinstance(option, types.StructType)], name)
    if isinstance(node.value, dict) and types.DictType in by_kind:
        return _mapping(node, _bare(by_kind[types.DictType]), name)
    if isinstance(node.value, list) and types.ListType in by_kind:
        return _list(node, _bare(by_kind[types.ListType]), name)
    if node.text is not None and (value := _scalar(node, by_kind, name)) is not _NO_FIT:
        return value
    wanted_words = " or ".join(dict.fromkeys(_wanted(_bare(option), node) for option in options))
    message = f"`{name}` should be {wanted_words}, not {found(node)}"
    if name in ("min", "max") and node.text:
        message += "; to derive a dimension from others, write it as `Z: H + 3`"
    raise SpecError(node.line, message)


def _mapping(node: Node, wanted: types.DictType, name: str) -> dict[Any, Any]:
    if name == "columns" and getattr(wanted.value_type, "cls", None) is Input:
        for key, item in node.value.items():
            _check_column(item, key)
    return {
        convert(key.node, wanted.key_type, name): convert(item, wanted.value_type, key)
        for key, item in node.value.items()
    }


def _check_column(node: Node, name: str) -> None:
    """A column may be less than an input may, so it gets its own advice."""
    entries = node.value if isinstance(node.value, dict) else {}
    if (tag := entries.get("type")) and tag.text not in table_columns.TYPES:
        message = f"the column `{name}` must hold single values, of a type among {', '.join(table_columns.TYPES)}"
        advice = f"; {_DATES}" if _spelling(tag) == _DATES else ""
        raise SpecError(tag.line, f"{message}, not {found(tag)}{advice}")
    for key in sorted(entries.keys() & {"unique", "distinct"}):
        advice = f"for different values in each row, add a `precondition` that returns `table[{str(name)!r}].is_unique`"
        raise SpecError(entries[key].line, f"a column has no key `{key}`; {advice}")


def _spelling(tag: Node) -> str | None:
    """Advice for a type such as `tensor` or `pd.DataFrame`."""
    return _SPELLINGS.get((tag.text or "").lower().rpartition(".")[2])


def _list(node: Node, wanted: types.ListType, name: str) -> list[Any]:
    if len(node.value) < (wanted.min_length or 0):
        raise SpecError(node.line, f"`{name}` is empty; give at least one")
    if wanted.max_length is not None and len(node.value) > wanted.max_length:
        raise SpecError(node.line, f"`{name}` may have {wanted.max_length} items at most")
    return [convert(item, wanted.item_type, name) for item in node.value]


def _scalar(node: Node, by_kind: dict[type[types.Type], types.Type], name: str) -> Any:
    text = node.text or ""
    if node.value is None and types.NoneType in by_kind:
        return None
    if types.BoolType in by_kind and node.as_flag() is not None:
        return node.as_flag()
    number = scalar(text)
    if type(number) is float and number.is_integer() and types.FloatType not in by_kind:
        number = int(number)
    if type(number) is int and types.IntType in by_kind:
        return _number(number, _bare(by_kind[types.IntType]), node, name)
    if type(number) in (int, float) and types.FloatType in by_kind:
        return _number(number, _bare(by_kind[types.FloatType]), node, name)
    if types.LiteralType in by_kind:
        if text not in (words := _bare(by_kind[types.LiteralType]).values):
            raise SpecError(node.line, f"`{name}` cannot be `{text}`; {suggestion(text, words)}")
        return text
    if types.StrType in by_kind and (text or node.quoted):
        return _text(node, by_kind[types.StrType], name)
    return _NO_FIT


def _wanted(wanted: types.Type, node: Node) -> str:
    if not isinstance(wanted, types.StructType):
        return _WANTED[type(wanted)]
    if wanted.tag_field:
        return f"a mapping such as {{type: {node.text or 'int'}}}"
    return "a mapping of {" + ", ".join(f"{field.encode_name}: ..." for field in wanted.fields[:3]) + "}"


def found(node: Node) -> str:
    if node.text is None:
        return "a list" if isinstance(node.value, list) else "a mapping"
    return f"`{node.text[:60]}`" if node.text else "empty"


def _bare(wanted: types.Type) -> Any:
    return wanted.type if isinstance(wanted, types.Metadata) else wanted


def _number(number: float, wanted: Any, node: Node, name: str) -> float:
    if not -1e300 < number < 1e300:
        raise SpecError(node.line, f"`{name}` must be a finite number")
    if wanted.le is not None and not (number <= wanted.le and (number > 0 or number == wanted.ge)):
        lowest = "above 0" if wanted.ge is None else f"from {wanted.ge}"
        raise SpecError(node.line, f"`{name}` is {node.text}; it must be {lowest} up to {wanted.le:,}")
    if wanted.ge is not None and number < wanted.ge:
        raise SpecError(node.line, f"`{name}` is {node.text}; it must be at least {wanted.ge}")
    return number


def _text(node: Node, wanted: Any, name: str) -> str:
    text, rule = node.text or "", _bare(wanted)
    assert isinstance(rule, types.StrType)
    if rule.pattern and not re.fullmatch(rule.pattern, text):
        description = wanted.extra_json_schema["description"]
        raise SpecError(node.line, f"`{text}` in `{name}` should be {description}")
    if len(text) < (rule.min_length or 0):
        raise SpecError(node.line, f"`{name}` is empty")
    return text


def _advice_on_key(key: str, known: list[str]) -> str:
    if ":" in key:
        return "put a space after the colon"
    return suggestion(key, known) if nearest(key, known) else f"{suggestion(key, known)}; or check its indent"


def _tagged(node: Node, options: list[types.StructType], name: str) -> types.StructType:
    """The option that the mapping's `type` names."""
    tags, tag = {str(option.tag): option for option in options}, node.value.get("type")
    if tag is None or tag.text not in tags:
        said = f"has the unknown type {found(tag)}" if tag else "needs a `type`"
        advice = (tag and _spelling(tag)) or suggestion((tag and tag.text) or "", tags)
        raise SpecError((tag or node).line, f"`{name}` {said}; {advice}")
    return tags[tag.text]


def _struct(node: Node, options: list[types.StructType], name: str) -> Any:
    struct = _tagged(node, options, name) if options[0].tag_field else options[0]
    entries = {key: item for key, item in node.value.items() if key != struct.tag_field}
    fields = {field.encode_name: field for field in struct.fields}
    values = {}
    for key, item in entries.items():
        if key not in fields:
            raise SpecError(key.node.line, f"`{name}` has no key `{key}`; {_advice_on_key(key, list(fields))}")
        field = fields[key]
        # A key with nothing after it is as good as left out.
        if item.text != "" or item.quoted or field.required:
            values[field.name] = convert(item, field.type, key)
    for key, field in fields.items():
        if field.required and field.name not in values:
            raise SpecError(node.line, f"`{name}` needs `{key}`")
    assert issubclass(struct.cls, msgspec.Struct)
    return struct.cls(**values)
