"""A first declaration for each parameter, from the values that it is given. Trials then correct it."""

import itertools
from typing import Any

import numpy as np

from grader.authoring.drafting.numbers import Numbers
from grader.authoring.drafting.parameters import (
    Declared,
    Parameter,
    as_array,
    cells_of,
    container_of,
    is_table,
    written,
)
from grader.authoring.drafting.running import Arguments
from grader.authoring.drafting.solution import Solution, is_named
from grader.authoring.drafting.texts import declared_text
from grader.errors import GradeError
from grader.values import is_number


def declared_inputs(
    solution: Solution, parameters: list[Parameter], examples: list[Arguments], spare: Arguments
) -> dict[str, Declared]:
    """`spare` has a value for each parameter of which the examples show too little."""
    inputs: dict[str, Declared] = {}
    for parameter in parameters:
        name = parameter.name
        seen = [each[name] for each in (*examples, spare) if name in each]
        if parameter.is_optional and (parameter.default is not None or not seen):
            seen.append(parameter.default)
        if all(value is None for value in seen):
            parameter.doubts.append("no example gives it a value, so only None is tested")
        inputs[name] = Declarer(solution, parameter).declared(name, seen, is_item=False)
        if parameter.is_optional:
            inputs[name]["optional"] = True
    return inputs


def _form(value: Any) -> str:
    return "number" if is_number(value) else type(value).__name__


class Declarer:
    def __init__(self, solution: Solution, parameter: Parameter) -> None:
        self.solution, self.parameter = solution, parameter

    def declared(self, name: str, seen: list[Any], *, is_item: bool = True) -> Declared:
        """`name` is the parameter's, or that of a field in it."""
        seen = seen or [1]
        forms = list(dict.fromkeys(map(_form, seen)))
        if set(forms) == {"list", "ndarray"} or set(forms) == {"list", "tuple"}:  # the solution takes either
            return self.declared(name, [each for each in seen if _form(each) == forms[0]], is_item=is_item)
        if len(forms) > 1:
            groups = [[each for each in seen if _form(each) == form] for form in forms]
            return _any_of([self.declared(name, group, is_item=is_item) for group in groups])
        match forms[0]:
            case "NoneType":
                return {"type": "choice", "options": [None]}
            case "bool":
                return {"type": "bool"}
            case "number":
                numbers = self._numbers(name, seen)
                return numbers.items() if is_item else numbers.single()
            case "str":
                return declared_text(self.solution, self.parameter, name, seen, is_item=is_item)
            case "tuple":
                return self._tuple(name, seen)
            case "dict":
                return self._dict(name, seen)
        return self._table(seen) if is_table(seen[0]) else self._sequence(name, seen, is_item=is_item)

    def _numbers(self, name: str, seen: list[Any]) -> Numbers:
        cells = [cell for cell in cells_of(seen) if cell is not None]
        return Numbers(self.solution, self.parameter, name, cells)

    def _sequence(self, name: str, seen: list[Any], *, is_item: bool) -> Declared:
        container = container_of(seen[0])
        arrays = [as_array(each) for each in seen if not container or container == "torch" or len(written(each))]
        if arrays and all(each is not None for each in arrays):
            ranks = sorted({each.ndim for each in arrays})
            if container != "list" and len(ranks) > 1:
                groups = [[each for each in seen if each.ndim == rank] for rank in ranks]
                return _any_of([self._sequence(name, group, is_item=True) for group in groups])
            declared = self._array(name, arrays, container)
            if container == "list" and ranks == [2] and is_interval(self.solution, name, [*itertools.chain(*seen)]):
                pair = {"type": "list", "of": self.declared(name, list(cells_of(seen))), "length": 2, "sorted": True}
                return self._list(name, seen, is_item=is_item) | {"of": pair}
            is_grid = not is_item and len(ranks) == 1 and ranks[0] > 1 and self._needs_even_rows(name)
            if container != "list" or is_grid or declared.get("structure") == "probabilities":
                return declared
        if container != "list":
            raise GradeError(
                f"`{self.parameter.name}` is given a {type(seen[0]).__name__} that no input type describes; write a "
                "`driver` that makes it from plain data, as in docs/problems.md"
            )
        return self._list(name, seen, is_item=is_item)

    def _needs_even_rows(self, name: str) -> bool:
        return not is_named(name, "nested lists groups") and not self.solution.has(r"isinstance\(\w+, \(?list")

    def _array(self, name: str, arrays: list[Any], container: str) -> Declared:
        declared: Declared = {"type": "array", "shape": list(arrays[0].shape)}
        if arrays[0].dtype == bool:
            declared["dtype"] = "bool"
        else:
            declared |= self._numbers(name, arrays).entries(arrays, is_list=container == "list")
        if _are_triangular(arrays) and self.solution.says("triangular"):
            self.parameter.doubts.append("no `structure` makes it triangular; draw it with a `custom` strategy")
        if container == "series" and any((each != each).any() for each in arrays):
            declared["missing"] = True
        return declared if container == "numpy" else declared | {"as": container}

    def _list(self, name: str, seen: list[Any], *, is_item: bool) -> Declared:
        items, longest = [item for each in seen for item in each], max(map(len, seen))
        least = int(all(seen) and self.solution.says(r"non-?empty|at least one"))
        declared: Declared = {"type": "list", "of": self.declared(name, items)}
        declared["length"] = {"min": least, "max": max(5 if is_item else 20, longest)}
        if declared["of"]["type"] == "str" and self._are_rows(name, items):
            declared["of"]["length"], declared["length"]["min"] = len(items[0]), min(1, *map(len, seen))
        if not items or not all(map(is_number, items)):
            return declared
        numbers = self._numbers(name, items)
        if numbers.is_meant_sorted() and (self.parameter.is_invented or all(list(x) == sorted(x) for x in seen)):
            declared["sorted"] = True
        # Of equal items, searches in different styles find different ones.
        is_searched = "sorted" in declared and self.solution.has(r"== \w+:\s+return (mid|m)\w*\n")
        is_said = self.solution.says(r"\b(of|are|with|sorted,?) (distinct|unique)\b") and not self.solution.has(
            r"set\("
        )
        is_said = is_said or ("sorted" in declared and self.solution.says("strictly"))
        if (is_searched or is_said) and all(len(set(each)) == len(each) for each in seen):
            declared["distinct"] = True
        return declared

    def _are_rows(self, name: str, texts: list[str]) -> bool:
        return len(texts) > 1 and len(set(map(len, texts))) == 1 and self.solution.has(r"§\[\w+\]\[|len\(§\[0", name)

    def _tuple(self, name: str, seen: list[Any]) -> Declared:
        if len(set(map(len, seen))) > 1 or (len(seen[0]) > 3 and len(set(map(_form, seen[0]))) == 1):
            return self._list(name, seen, is_item=False) | {"as": "tuple"}
        if all(map(is_number, cells := [cell for each in seen for cell in each])):
            item = self.declared(name, cells)
            if is_interval(self.solution, name, seen):
                return {"type": "list", "of": item, "length": 2, "sorted": True, "as": "tuple"}
            return {"type": "tuple", "items": [dict(item) for _ in seen[0]]}
        return {"type": "tuple", "items": [self.declared(name, list(column)) for column in zip(*seen)]}

    def _dict(self, name: str, seen: list[Any]) -> Declared:
        keys, values = [key for each in seen for key in each], [value for each in seen for value in each.values()]
        is_alike = bool(keys) and all(each.keys() == seen[0].keys() for each in seen)
        is_looked_up = any(isinstance(key, str) and repr(key) in self.solution.code for key in keys)
        if (
            is_alike
            and all(isinstance(key, str) for key in keys)
            and (is_looked_up or len(set(map(_form, values))) > 1)
        ):
            return {"type": "record", "fields": {key: self.declared(key, [x[key] for x in seen]) for key in seen[0]}}
        nodes = list(dict.fromkeys(keys))
        if values and all(isinstance(each, list) and all(item in nodes for item in each) for each in values):
            node = {"type": "choice", "options": nodes}  # a graph, in which every neighbour must be a key
            neighbours = {"type": "list", "of": node, "length": {"max": len(nodes)}, "distinct": True}
            length = len(nodes) if is_alike else {"min": 1, "max": len(nodes)}
            return {"type": "dict", "keys": dict(node), "values": neighbours, "length": length}
        return {
            "type": "dict",
            "keys": self.declared("key", keys or ["pear"]),
            "values": self.declared(name, values),
            "length": {"min": 0, "max": max(8, *map(len, seen))},
        }

    def _table(self, seen: list[Any]) -> Declared:
        columns = {}
        for name in seen[0].columns:
            cells = [cell for each in seen for cell in written(each).get(name, [])]
            present = [cell for cell in cells if cell is not None]
            columns[name] = self.declared(str(name), present)
            if len(present) < len(cells):
                columns[name]["missing"] = True
        return {"type": "table", "rows": {"min": 1, "max": max(30, *map(len, seen))}, "columns": columns}


def is_interval(solution: Solution, name: str, pairs: list[Any]) -> bool:
    is_so_named = is_named(name, "interval range meeting span") or solution.has(r"\bstart, (end|stop)\b")
    return is_so_named and all(len(pair) == 2 and pair[0] <= pair[1] for pair in pairs)


def _are_triangular(arrays: list[Any]) -> bool:
    return all(each.ndim == 2 and not (np.triu(each, 1).any() and np.tril(each, -1).any()) for each in arrays)


def _any_of(options: list[Declared]) -> Declared:
    return {"type": "any_of", "options": [None if each.get("options") == [None] else each for each in options]}
