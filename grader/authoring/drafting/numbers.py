"""The kind and the range of a parameter's numbers."""

import math
from typing import Any

import numpy as np

from grader.authoring.drafting import names
from grader.authoring.drafting.parameters import Declared, Parameter
from grader.authoring.drafting.solution import Solution, is_named
from grader.inputs.structures import STRUCTURES, StructureName

_COUNTS = r"[%&^]|//|>>|<<|bincount|Counter|unique|\bgcd\b"
_MEASURES = r" /=? |\d\.\d|\de-|\b(math|np|torch)\.|\.(mean|std|var)\(| @ "
_WHOLE_USE = r"range\([^)]*§|§ (%|//|>>|<<|&)|(%|//|>>|<<) §|\[[^\]\[]*§[^\]\[]*\]|(str|bin|divmod)\(§|§ (//|%)=|\*\* §"
_SIGN_USE = r"abs\(§\)|§ (<|>=) 0\b(?!\.\d*[1-9])|max\((0(\.0)?, §|§, 0(\.0)?)\)"


def round_up(number: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10 ** math.floor(math.log10(number))
    return next(float(f"{step * power:g}") for step in (1, 2, 5, 10) if step * power >= number)


def tidy(number: float) -> float:
    return int(number) if number == int(number) and abs(number) < 1e15 else number


class Numbers:
    """`seen` are the examples' numbers for a parameter, or for the field of it that has this name."""

    def __init__(self, solution: Solution, parameter: Parameter, name: str, seen: list[Any]) -> None:
        self.solution, self.parameter, self.name = solution, parameter, name
        self.seen = [each for each in seen if math.isfinite(each)] or [1]
        self.least, self.most = min(self.seen), max(self.seen)
        self.are_ints = all(isinstance(each, int) for each in self.seen)

    def single(self) -> Declared:
        """For a parameter that is one number."""
        name, default = self.name, self.parameter.default
        if self._is_whole(is_single=True):
            return self._whole()
        if isinstance(default, float) and 0 < default < 1e-4 and self.least == self.most:
            return {"type": "choice", "options": [default]}  # a guard against zero, which formulas place differently
        is_fraction = is_named(name, f"{names.FRACTION} threshold") or self.solution.has(r"\b1(\.0)? - §", name)
        if is_fraction and self.least >= 0 and self.most <= 1:
            return {"type": "float"} | self._fraction()
        is_setting = self.parameter.is_optional and not is_named(name, f"{names.LOW} {names.HIGH} value")
        is_scale = is_setting or is_named(name, f"{names.FRACTION} {names.SCALE}")
        if self.least > 0 and is_scale and not self._is_temperature():
            return {"type": "float", "min": min(0.1, self.least), "max": self._top(5)}
        return {"type": "float"} | self._range(10 if self.solution.has(r"\bexp\(") else 100)

    def items(self) -> Declared:
        """For the items of a list, a dict or a table."""
        if self._are_labels():
            return {"type": "int"} | self._labels()
        if self._are_probabilities():
            return {"type": "float", "min": 0, "max": 1} | self._off_the_ends()
        if self._is_whole(is_single=False):
            return {"type": "int"} | self._range(20)
        return {"type": "float"} | self._range(10 if self.solution.has(r"\bexp\(") else 100)

    def entries(self, arrays: list[Any], *, is_list: bool) -> Declared:
        """The keys that say what an array holds."""
        structure = self._structure(arrays)
        if structure == "probabilities":
            return {"min": self._off_the_ends().get("min", 0), "max": 1, "structure": structure}
        if structure == "one_hot":
            return {"dtype": "int", "min": 0, "max": 1, "structure": structure}
        extra = {"structure": structure} if structure else {}
        if set(self.seen) == {-1, 1} and len(self.seen) > 2:
            return {"dtype": "int", "options": [-1, 1]}
        if self._are_labels():
            return {"dtype": "int"} | self._labels() | extra
        if self._are_probabilities():
            return {"dtype": "float", "min": 0, "max": 1} | self._off_the_ends() | extra
        bounds = self._range(10, is_library=not is_list) | extra
        if self.are_ints and (self._is_whole(is_single=False) if is_list else self.solution.has(r" % |//|bincount")):
            return {"dtype": "int"} | bounds
        return bounds if self.are_ints else {"dtype": "float"} | bounds

    def _is_temperature(self) -> bool:
        return is_named(self.name, "temperature") and not self.solution.has(r"/ §", self.name)

    def _is_whole(self, *, is_single: bool) -> bool:
        solution, annotation = self.solution, self.parameter.annotation
        if not self.are_ints or ("float" in annotation and "int" not in annotation):
            return False
        if "int" in annotation:
            return "float" not in annotation or not is_single
        if is_single and (solution.has(_WHOLE_USE, self.name) or is_named(self.name, f"{names.WHOLE} capacity")):
            return True
        if is_single and type(self.parameter.default) is int and not is_named(self.name, names.REAL_SETTINGS):
            return True
        if is_named(self.name, "count id quantity qty age year cent"):
            return True
        return not solution.has(_MEASURES) or (not is_single and solution.has(_COUNTS) and not solution.has(" / "))

    def _whole(self) -> Declared:
        name, solution = self.name, self.solution
        if is_named(name, "axis dim"):
            return {"type": "choice", "options": sorted({0, 1, *self.seen})}
        if is_named(name, "year") and name != "years" and (self.least > 1000 or self.parameter.is_invented):
            return {"type": "int", "min": 1, "max": max(3000, self.most)}
        if is_named(name, "iter iteration epoch") or name.endswith("steps"):
            return {"type": "count", "min": min(0, self.least), "max": self._top(50)}
        is_setting = self.parameter.is_optional or is_named(name, "k size window width stride degree capacity classes")
        if is_named(name, "shift offset"):
            return {"type": "int", "min": -self._top(60), "max": self._top(60)}
        if is_setting and self.least >= 0 and self.most <= 10:
            return {"type": "int", "min": min(1, self.least), "max": self.most + 4}
        is_loop = solution.has(r"range\([^)]*§|\*\* §", name) or solution.has(rf"{solution.name}\(.*§ - ", name)
        bounds = self._range(20 if is_loop else 100)
        is_counted = is_loop or solution.has(r"§ (%|//|>>|&)=? ", name)
        if is_counted and self.least >= 0 and not self._handles_sign():
            bounds["min"] = 0
        if (
            bounds["min"] == 0
            and self.least > 0
            and solution.says(r"(?<!non-)\bpositive|>= 1\b|factors|divisors|from 1")
        ):
            bounds["min"] = 1
        return {"type": "int"} | bounds

    def _fraction(self) -> Declared:
        if is_named(self.name, "eps epsilon tol") and self.least > 0:
            return {"min": self.least, "max": min(1, round_up(self.most * 10))}
        if is_named(self.name, "lr learning"):
            return {"min": min(0.001, self.least), "max": max(0.1, self.most)}
        if is_named(self.name, "beta momentum"):
            return {"min": 0, "max": max(0.99, self.most)}
        return {"min": 0, "max": 1}

    def _off_the_ends(self) -> Declared:
        """Unless the solution clips or skips a 0, what its logarithm does there is no part of the exercise."""
        is_guarded = self.solution.has(r"\blog\w*\(") and not self.solution.has(r"(>|!=|==) 0\b(?!\.)|clip\(")
        if is_guarded and self.least > 0 and self.most < 1:
            return {"min": min(0.01, self.least), "max": max(0.99, self.most)}
        return {}

    def _are_labels(self) -> bool:
        if len(self.seen) < 2 or self.least < 0 or any(each % 1 for each in self.seen):
            return False
        is_label = is_named(self.name, names.LABEL)
        if set(self.seen) == {0, 1}:
            return is_label or (
                self.are_ints and len(self.seen) > 2 and not self.solution.has(r" @ |dot\(| \* \w+\)\.")
            )
        is_index = self.solution.has(r"\[[^\]]*, §\]|bincount\(§|eye\(\w+\)\[§", self.name)
        is_matched = is_label and self.solution.has(r"[=!]= (?!len|0)|unique|Counter|set\(|\]\[|\] \+= 1")
        return self.are_ints and self.most < 10 and (is_index or is_matched)

    def _labels(self) -> Declared:
        is_binary = self.solution.has(r"[=!]= [01]\b|\b1(\.0)? - |logical|&|\bif \w+\b(?! [=!i])| \* ")
        if self.most == 1 and (is_binary or not is_named(self.name, names.LABEL) or self.solution.says("binary|0/1")):
            return {"min": 0, "max": 1}
        return {"min": 0, "max": int(self.most)}

    def _are_probabilities(self) -> bool:
        if self.are_ints or self.least < 0 or self.most > 1:
            return False
        is_used_so = self.solution.has(r"\b1(\.0)? - §|(log\w*|clip)\(§|§ >=? (0\.5|thresh)", self.name)
        is_prediction = is_named(self.name, "pred prediction hat score") and self.solution.has(r"log|thresh|0\.5")
        return is_used_so or is_prediction or is_named(self.name, names.PROBABILITY)

    def _structure(self, arrays: list[Any]) -> StructureName | None:
        if not all(each.size > 1 and np.isfinite(each).all() for each in arrays):
            return None
        is_square = all(each.ndim == 2 and len(each) == each.shape[1] for each in arrays)
        solution, is_grid = self.solution, all(each.ndim > 1 for each in arrays)
        wanted: dict[StructureName, bool] = {
            "one_hot": is_grid and is_named(self.name, f"{names.LABEL} hot onehot"),
            "probabilities": any(each % 1 for each in self.seen),
            "positive_definite": is_square
            and (solution.has("cholesky") or is_named(self.name, "cov covariance sigma")),
            "symmetric": is_square and (solution.has("eig") or solution.says("a symmetric|undirected")),
            "invertible": is_square and solution.has(r"\b(inv|solve)\(§", self.name),
            "sorted": not is_grid and self.is_meant_sorted(),
        }
        return next((key for key in wanted if wanted[key] and all(map(STRUCTURES[key].holds, arrays))), None)

    def is_meant_sorted(self) -> bool:
        """Whether examples that are in order are so on purpose."""
        solution = self.solution
        if solution.has(r"sort(ed)?\(§|§\.sort\(", self.name) or solution.says(r"^is |\b(whether|if) .*\bsorted"):
            return False
        is_searched = solution.has(r"bisect|searchsorted|interp\(|while \w+ <=? \w+:\s+\w+ = .*(// 2|>> 1)")
        is_said = solution.says_of(self.name, "sorted|ascending|increasing|non-?decreasing")
        is_said = is_said and not solution.has(r"sort(ed)?\(")
        return is_searched or is_said or is_named(self.name, "sorted edge")

    def _handles_sign(self) -> bool:
        is_refused = self.solution.has(r"§ <=? 0.*:\s+raise", self.name)
        return self.solution.has(_SIGN_USE, self.name) and not is_refused

    def _top(self, usual: float, *, thresholds: bool = False) -> float:
        """Past the examples, and the numbers at which the code turns."""
        marks = [abs(each) for each in self.solution.clues.thresholds if thresholds and abs(each) < 1e7]
        largest = max(-self.least, self.most, *(each for each in marks if each <= 50 * max(self.most, 20)))
        if 50 < largest < 100 or (largest == 100 and is_named(self.name, "score mark grade percent percentage")):
            return 100
        return tidy(max(usual, round_up(max(largest * 1.1, 1))))

    def _range(self, usual: float, *, is_library: bool = False) -> Declared:
        top = self._top(usual, thresholds=not is_library)
        if self.least < 0 and not self.parameter.is_invented:
            return {"min": -top, "max": top}
        is_amount = is_named(self.name, names.AMOUNT) or self.solution.says(r"non-?negative (int|numb)")
        is_general = is_library or is_named(self.name, names.SIGNED) or self.solution.has(r"\b(exp|tanh)\(")
        if self.least < 0 or self._handles_sign() or (is_general and not is_amount):
            return {"min": -top, "max": top}
        is_positive = self.are_ints and self.least > 0 and is_named(self.name, "coin denomination weight divisor")
        return {"min": int(is_positive), "max": top}
