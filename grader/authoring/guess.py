"""Guesses a function's inputs from its source: an example call, annotations, defaults, and how each is used."""

import ast
import re
from contextlib import suppress
from typing import Any

from grader.values import is_number, leaves, shape

Declared = dict[str, Any]
_TEXT_METHODS = "lower upper split strip replace startswith endswith isalpha isdigit isalnum join find encode"
_SQUARE = r"linalg\.(solve|inv|det|eig|cholesky)|trace\("
_WORDS = {
    "str": r"s|s\d|text|string|word|sentence|name|line|message|pattern|phrase",
    "count": r"(n_|num_|max_)?(iter|iters|iterations|steps|epochs)",
    "rate": r"lr|.*rate|alpha|beta\d?|gamma|lam|lambda.*|eps|epsilon|tol.*|p|prob.*|threshold|momentum|temperature",
    "list": r"xs|ys|items|values|numbers|nums|arr|lst|data|seq|.*_list|scores",
    "weights": r"w|weights?|theta|beta|coefs?|coefficients|params",
}


def example_call(tree: ast.Module, function: ast.FunctionDef, names: list[str]) -> dict[str, ast.expr]:
    """The arguments of the first call in the file or its doctests, where they are written out."""
    doctests = re.findall(r">>> (.*)", ast.get_docstring(function) or "")
    places: list[ast.AST] = [statement for statement in tree.body if statement is not function]
    for line in doctests:
        with suppress(SyntaxError):
            places.append(ast.parse(line))
    assigned: dict[str, ast.expr] = {}
    for node in (node for place in places for node in ast.walk(place)):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                assigned[name] = value
            case ast.Call(func=ast.Name(id=function.name)):
                given = dict(zip(names, node.args)) | {each.arg: each.value for each in node.keywords if each.arg}
                return {name: assigned.get(getattr(value, "id", ""), value) for name, value in given.items()}
    return {}


def written_value(node: ast.expr | None) -> tuple[Any, bool]:
    """The literal's value or None, and whether it is made into a NumPy array."""
    is_array = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("array") and bool(node.args)
    with suppress(ValueError, TypeError):
        return ast.literal_eval(
            node.args[0] if isinstance(node, ast.Call) and is_array else node or ast.Constant(None)
        ), is_array
    return None, False


class Guesser:
    def __init__(self, function: ast.FunctionDef, *, cautious: bool) -> None:
        """A `cautious` guess keeps numbers small and positive."""
        self.cautious = cautious
        self.function = function
        self.code = "\n".join(map(ast.unparse, function.body[bool(ast.get_docstring(function)) :]))
        self.lengths: dict[int, str] = {}
        self.optional = [each.arg for each in function.args.args[::-1][: len(function.args.defaults)]]
        self.unpacked: list[str] = []

    def declare(self, name: str, annotation: ast.expr | None, value: Any, is_array: bool) -> Declared:
        if options := self._options(name, value):
            return {"type": "choice", "options": options}
        declared = self._declare(name, annotation, value, is_array)
        if declared["type"] == "array" and self._used(name, r"\[[^\]]*, @\]|bincount\(@|eye\(\w+\)\[@"):  # class labels
            classes = [dimension for dimension in self.lengths.values() if dimension not in declared["shape"]]
            return declared | {"dtype": "int", "min": 0, "max": f"{classes[0]} - 1" if classes else 3}
        says_sorted = re.search(r"\bsorted (list|array|sequence)", ast.get_docstring(self.function) or "")
        if declared["type"] == "list" and says_sorted and isinstance(value, list) and value == sorted(value):
            return declared | {"sorted": True}
        return declared

    def _declare(self, name: str, annotation: ast.expr | None, value: Any, is_array: bool) -> Declared:
        if value is not None and (declared := self._of_value(name, value, is_array)):
            return declared
        return (annotation and self._of_annotation(name, annotation)) or self._of_use(name)

    def _options(self, name: str, value: Any) -> list[str]:
        tests = [
            node
            for node in ast.walk(self.function)
            if isinstance(node, ast.Compare) and getattr(node.left, "id", "") == name
        ]
        words = [
            each.value
            for test in tests
            for each in ast.walk(test)
            if isinstance(each, ast.Constant) and isinstance(each.value, str)
        ]
        # One that is also indexed or has its methods called is text, whatever it is compared with.
        if not any(words) or self._used(name, r"@[.\[]|(len\(|\bin )@"):
            return []
        return list(dict.fromkeys([*words, value] if isinstance(value, str) else words))

    def _used(self, name: str, pattern: str) -> bool:
        return bool(re.search(pattern.replace("@", rf"(?<![\w.]){name}\b"), self.code))

    def _number(self, name: str, kind: str, *, holding: list[Any] | None = None) -> Declared:
        low: float = 1 if self.cautious else -100
        high: float = 10 if self.cautious else 100
        if kind == "int" and re.fullmatch(_WORDS["count"], name):
            kind, low, high = "count", 0, 100
        elif kind == "int" and (name in ("n", "k") or self._used(name, r"range\([^)]*@")):
            low, high = int(self.cautious), 3 if self.cautious else 20
        elif kind == "float" and re.fullmatch(_WORDS["rate"], name):
            low, high = 0.001, 0.01 if self.cautious else 1
        return {"type": kind, "min": min([low, *(holding or [])]), "max": max([high, *(holding or [])])}

    def _array(self, name: str, dimensions: list[str], *, as_list: bool, holding: list[Any] | None = None) -> Declared:
        return (
            self._number("", "float", holding=holding)
            | {"type": "array", "shape": dimensions}
            | ({"as": "list"} if as_list else {})
        )

    def _list(self, of: Declared) -> Declared:
        return {"type": "list", "of": of, "length": "N"}

    def _of_value(self, name: str, value: Any, is_array: bool) -> Declared | None:
        if is_number(value):
            rate = re.fullmatch(_WORDS["rate"], name)
            if type(value) is int and not rate and 0 <= value <= 5 and name in self.optional:  # such as stride=1
                return {"type": "int", "min": min(value, 1), "max": value + 2}
            return self._number(name, "float" if rate else type(value).__name__, holding=[value])
        if isinstance(value, bool | str):
            return {"type": type(value).__name__} | (
                {"length": {"min": 0, "max": len(str(value))}} if len(str(value)) > 30 else {}
            )
        if isinstance(value, tuple):
            return {"type": "tuple", "items": [self._of_value("", item, False) or {"type": "int"} for item in value]}
        if not value or not isinstance(value, list | dict):
            return None
        if isinstance(value, dict):
            fields = {key: self._of_value("", item, False) or {"type": "int"} for key, item in value.items()}
            if len({part["type"] for part in fields.values()}) > 1 or any(f"[{key!r}]" in self.code for key in value):
                return {"type": "record", "fields": fields}
            return {
                "type": "dict",
                "keys": self._of_value("", next(iter(value)), False),
                "values": self._item(list(value.values())),
            }
        sizes = shape(value)
        numeric = all(map(is_number, leaves(value))) and not isinstance(value[0], dict | tuple)
        if sizes and numeric and (is_array or len(sizes) > 1 or self.lengths or "np." in self.code):
            dimensions = [self.lengths.setdefault(size, "NdMKLPQR"[len(self.lengths) % 8]) for size in sizes]
            if len(set(dimensions)) < len(dimensions) and not re.search(_SQUARE, self.code):
                dimensions = list("NdMK"[: len(sizes)])
            return self._array(name, dimensions, as_list=not is_array, holding=leaves(value))
        return {"type": "list", "of": self._item(value), "length": {"min": 1, "max": max(30, len(value))}}

    def _item(self, items: list[Any]) -> Declared:
        if all(map(is_number, items)):
            return self._number("", "int" if all(type(item) is int for item in items) else "float", holding=items)
        return self._of_value("", items[0], False) or {"type": "int"}

    def _of_annotation(self, name: str, annotation: ast.expr) -> Declared | None:
        if isinstance(annotation, ast.BinOp):  # int | None
            return self._of_annotation(name, annotation.left)
        inside = getattr(annotation, "slice", None)
        parts = list(inside.elts) if isinstance(inside, ast.Tuple) else [inside] if inside else []
        kind = (
            ast.unparse(getattr(annotation, "value", annotation) if inside else annotation).rpartition(".")[2].lower()
        )
        inner = [self._of_annotation("", part) or {"type": "int"} for part in parts]
        match kind:
            case "int" | "float":
                return self._number(name, kind)
            case "str" | "bool":
                return {"type": kind}
            case "literal":
                return {"type": "choice", "options": [written_value(part)[0] for part in parts]}
            case "optional" | "union":
                return inner[0]
            case "ndarray" | "arraylike":
                return self._array(name, self._dimensions(name), as_list=False)
            case "list" | "sequence" | "iterable" if inner:
                if inner[0]["type"] == "list" and inner[0]["of"]["type"] in ("int", "float"):
                    return self._array(name, ["N", "d"], as_list=True)
                return self._list(inner[0]) | {"length": "d" if re.fullmatch(_WORDS["weights"], name) else "N"}
            case "tuple" if inner:
                return {"type": "tuple", "items": inner}
            case "dict" | "mapping" if len(inner) == 2:
                return {"type": "dict", "keys": inner[0], "values": inner[1]}
        return None

    def _dimensions(self, name: str) -> list[str]:
        if unpacked := re.search(rf"\(?((?:\w+, )+\w+)\)? = {name}\.shape\b(?!\[)", self.code):
            parts = unpacked[1].split(", ")
            # The names of the first array's sizes, where a later array leaves one out as `_`.
            self.unpacked = self.unpacked or parts
            if len(parts) > 2:
                return [(self.unpacked * 2)[index] if part == "_" else part for index, part in enumerate(parts)]
        if re.search(r"test|query|centroid|center", name):
            return ["M", "d"]
        if (
            unpacked
            or name[0].isupper()
            or "matrix" in name
            or self._used(name, r"@(\.T\b|\.shape\[1|\[\w+\]\[|\[[\w:]+, )")
        ):
            return ["N", "N" if re.search(_SQUARE, self.code) and not self._used(name, r"@\.T\b") else "d"]
        return ["d" if re.fullmatch(_WORDS["weights"], name) else "N"]

    def _of_use(self, name: str) -> Declared:
        sequence = self._used(
            name, r"@\[|\b(len|sorted|sum|enumerate|zip|set|list|reversed|Counter)\([^)]*@|\bin @|\b(min|max)\(@\)"
        )
        if self._used(name, rf"@\.({_TEXT_METHODS.replace(' ', '|')})\(") or re.fullmatch(_WORDS["str"], name):
            return {"type": "str"}
        if self._used(name, r"@\.(items|keys|values|get)\("):
            return {"type": "dict", "keys": {"type": "str"}, "values": self._number("", "int")}
        if re.fullmatch(_WORDS["rate"], name) and not sequence:
            return self._number(name, "float")
        if re.fullmatch(_WORDS["count"], name) or self._used(name, r"range\(@|range\(\w+, @") or name in ("n", "k"):
            return self._number(name, "int")
        numpy = "np." in self.code or " @ " in self.code or self._used(name, r"@\.(shape|T|mean|sum|dot|std)\b")
        if numpy or (sequence and len(self._dimensions(name)) > 1):
            return self._array(name, self._dimensions(name), as_list=not numpy)
        if sequence or re.fullmatch(_WORDS["list"] + "|words|names|strings", name):
            return self._list({"type": "str"} if name in ("words", "names", "strings") else self._number("", "int"))
        return self._number(name, "int")


def sample(declared: Declared, sizes: dict[str, int], turn: int = 0) -> Any:
    """A small value to start a case with."""
    match declared["type"]:
        case "int" | "count" | "float":
            top = declared.get("max", 9)
            return min(max((3, 1, 4, 2, 5, 9, 6)[turn % 7], declared.get("min", 0)), 1 if isinstance(top, str) else top)
        case "array" if declared["shape"]:
            inner = declared | {"shape": declared["shape"][1:]}
            return [
                sample(inner, sizes, 2 * turn + index) for index in range(sizes.setdefault(declared["shape"][0], 2))
            ]
        case "array":
            return sample(declared | {"type": "float"}, sizes, turn)
        case "list":
            return [
                sample(declared["of"], sizes, turn + index) for index in range(sizes.get(str(declared["length"]), 3))
            ]
        case "tuple":
            return [sample(part, sizes, turn + index) for index, part in enumerate(declared["items"])]
        case "record":
            return {key: sample(part, sizes, turn) for key, part in declared["fields"].items()}
        case "dict":
            return {sample(declared["keys"], sizes, turn): sample(declared["values"], sizes, turn)}
        case "choice":
            return declared["options"][0]
        case "bool":
            return True
    return ("the cat sat", "on a mat", "cat")[turn % 3]
