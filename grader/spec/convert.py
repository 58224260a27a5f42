"""Nodes to typed values. The wanted type settles what YAML leaves open: `010` as an id, `no` as a flag."""

import re
from typing import Any

import msgspec
from msgspec import inspect as types

from grader.errors import mend
from grader.spec.nodes import Node, SpecError, scalar

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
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


def flag(node: Node) -> bool | None:
    return _FLAGS.get((node.text or "").lower())


def untyped(node: Node) -> Any:
    if isinstance(node.value, list):
        for item in node.value:
            _refuse_missing_commas(item)
        return [untyped(item) for item in node.value]
    if isinstance(node.value, dict):
        return {key.node.value: untyped(item) for key, item in node.value.items()}
    return node.value


def _refuse_missing_commas(node: Node) -> None:
    words = node.value.split() if isinstance(node.value, str) and not node.quoted else []
    if len(words) > 1 and all(type(scalar(word)) in (int, float) for word in words):
        raise SpecError(node.line, f"`{node.value}` needs commas: write [{', '.join(words)}]")


def convert(node: Node, wanted: types.Type, name: str) -> Any:
    options = wanted.types if isinstance(wanted, types.UnionType) else (wanted,)
    described = {type(_bare(option)): option for option in reversed(options)}
    by_kind: dict[type, Any] = {kind: _bare(option) for kind, option in described.items()}
    value = node.value
    if types.AnyType in by_kind:
        return untyped(node)
    if isinstance(value, dict) and types.StructType in by_kind:
        return _struct(node, [option for option in options if isinstance(option, types.StructType)], name)
    if isinstance(value, dict) and (mapping := by_kind.get(types.DictType)):
        return {
            convert(key.node, mapping.key_type, name): convert(item, mapping.value_type, key)
            for key, item in value.items()
        }
    if isinstance(value, list) and (listed := by_kind.get(types.ListType)):
        if len(value) < (listed.min_length or 0):
            raise SpecError(node.line, f"`{name}` is empty; give at least one")
        if len(value) > (listed.max_length or len(value)):
            raise SpecError(node.line, f"`{name}` may have {listed.max_length} items at most")
        return [convert(item, listed.item_type, name) for item in value]
    if node.text is not None:
        number = scalar(node.text)
        if value is None and types.NoneType in by_kind:
            return None
        if types.BoolType in by_kind and flag(node) is not None:
            return flag(node)
        if type(number) is float and number.is_integer() and types.FloatType not in by_kind:
            number = int(number)
        numeric = by_kind.get(types.IntType) if type(number) is int else None
        if type(number) in (int, float) and (numeric := numeric or by_kind.get(types.FloatType)):
            return _number(number, numeric, node, name)
        if literal := by_kind.get(types.LiteralType):
            if node.text not in literal.values:
                raise SpecError(node.line, f"`{name}` cannot be `{node.text}`; {mend(node.text, literal.values)}")
            return node.text
        if types.StrType in by_kind and (node.text or node.quoted):
            return _text(node, described[types.StrType], name)
    wanted_words = " or ".join(dict.fromkeys(_wanted(_bare(option), node) for option in options))
    advice = "; a dimension cannot depend on another, but a `precondition` can" * (
        name in ("min", "max") and bool(node.text)
    )
    raise SpecError(node.line, f"`{name}` should be {wanted_words}, not {found(node)}{advice}")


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


def _bare(wanted: types.Type) -> types.Type:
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


def _struct(node: Node, options: list[types.StructType], name: str) -> Any:
    entries = dict(node.value)
    struct = options[0]
    if struct.tag_field:
        tags = {str(option.tag): option for option in options}
        tag = entries.pop(struct.tag_field, None)
        if tag is None or tag.text not in tags:
            said = f"has the unknown type {found(tag)}" if tag else "needs a `type`"
            raise SpecError((tag or node).line, f"`{name}` {said}; {mend((tag and tag.text) or '', tags)}")
        struct = tags[tag.text]
    fields = {field.encode_name: field for field in struct.fields}
    values = {}
    for key, item in entries.items():
        if key not in fields:
            advice = "put a space after the colon" if ":" in key else mend(key, fields)
            advice += "; or check its indent" * advice.startswith("choose")
            raise SpecError(key.node.line, f"`{name}` has no key `{key}`; {advice}")
        field = fields[key]
        # A key with nothing after it is as good as left out.
        if item.text != "" or item.quoted or field.required:
            values[field.name] = convert(item, field.type, key)
    for key, field in fields.items():
        if field.required and field.name not in values:
            raise SpecError(node.line, f"`{name}` needs `{key}`")
    assert issubclass(struct.cls, msgspec.Struct)
    return struct.cls(**values)
