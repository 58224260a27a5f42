"""Records what one call of probed code does: which way each decision goes, and how near it comes to the other way.

A place is a probe's site. Inside a loop over a table, each entry of the table makes a place of its own. A goal is a
place and an event there, as one integer.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import Struct

from grader.search.gaps import NUMBERS, array_gap, as_array, common_start, gap_between

OPERATORS = ["<", "<=", ">", ">=", "==", "!="]
_FUNCTIONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
# The events. Of an array, TRUE and FALSE mean that some entry is. NEAR is equal but for rounding error.
TRUE, FALSE, EQUAL, NEAR, ALL_TRUE, ALL_FALSE, JUST_BELOW, JUST_ABOVE = range(8)
EVENTS = 8
NEAR_GAP = 1e-9
MAX_SITES = 100_000
MAX_ENTRIES = 63
# What a probe on an array costs, in steps.
ARRAY_STEPS = 15


def goal_of(site: int, entry: int, event: int) -> int:
    """`entry` counts from 1, and is 0 outside any table."""
    return (entry * MAX_SITES + site) * EVENTS + event


def site_of(goal: int) -> int:
    return goal // EVENTS % MAX_SITES


def with_event(goal: int, event: int) -> int:
    """Another goal at the same place."""
    return goal - goal % EVENTS + event


class TooLong(BaseException):
    """The call has used up its steps. It is not an Exception, so that the code cannot catch it."""


class Recording(Struct):
    # How often each goal was reached.
    hits: dict[int, int] = {}
    # Under a place's EQUAL goal, the difference between its two sides that was nearest to 0. Under ALL_TRUE and
    # ALL_FALSE, how far an array was from that.
    gaps: dict[int, float] = {}
    # The largest size of each measure, under twice its site; one more than that has the largest of its negative.
    peaks: dict[int, float] = {}
    # By site, the keys that were looked up in a table.
    keys: dict[int, list[Any]] = {}
    # By site, the last two strings that were compared.
    texts: dict[int, tuple[str, str]] = {}
    # By site, how far two sequences that were compared ran alike, at most.
    prefixes: dict[int, int] = {}
    # By place, how its decision last went: its EQUAL goal, or else TRUE or FALSE.
    endings: dict[int, int] = {}
    last_return: int = -1
    steps: int = 0

    def gap(self, goal: int) -> float | None:
        """What a search should bring to 0 to reach the goal, if there is such a number."""
        return self.gaps.get(goal, self.gaps.get(with_event(goal, EQUAL)))


class Recorder:
    """Probed code calls these methods. Each gives back what the code would have had without it."""

    def __init__(self) -> None:
        # Numbers that stand in for infinity. A comparison with one is a place of its own.
        self.sentinels: set[float] = set()
        # By site, the keys that a table has.
        self.tables: dict[int, list[Any]] = {}
        # The sites that have compared a float.
        self.real_sites: set[int] = set()
        self._right: Any = None
        self.begin(math.inf)

    def begin(self, most_steps: float, altered: int = -1) -> Recording:
        """Starts a call. Wherever the `altered` goal is reached, its decision is made the other way."""
        self.now, self._most_steps, self._altered, self._entry = Recording(), most_steps, altered, 0
        return self.now

    def turn(self, site: int) -> None:
        now = self.now
        now.peaks[2 * site] = now.peaks.get(2 * site, 0) + 1
        now.steps += 1
        if now.steps > self._most_steps:
            raise TooLong

    def loop(self, site: int, is_table: bool, items: Iterable[Any]) -> Iterator[Any]:
        now, outer, count = self.now, self._entry, 0
        try:
            for count, item in enumerate(items, 1):
                now.steps += 1
                if now.steps > self._most_steps:
                    raise TooLong
                if is_table:
                    self._entry = min(count, MAX_ENTRIES - 1)
                yield item
        finally:
            self._entry = outer
            if count > now.peaks.get(2 * site, 0):
                now.peaks[2 * site] = count

    def _note(self, place: int, truth: bool, gap: float | None) -> bool:
        """`place` is its TRUE goal. Gives whether the decision is to be altered."""
        now, goal = self.now, place if truth else place + FALSE
        now.hits[goal] = now.hits.get(goal, 0) + 1
        now.endings[place] = place + EQUAL if gap == 0 else goal
        now.steps += 1
        if gap is None:
            return goal == self._altered
        size = abs(gap)
        if size < abs(now.gaps.get(place + EQUAL, math.inf)):
            now.gaps[place + EQUAL] = gap
        if size > 1 or (1e-3 < size < 1):
            return goal == self._altered
        edge = place + (EQUAL if not size else NEAR if size < NEAR_GAP else JUST_BELOW if gap < 0 else JUST_ABOVE)
        now.hits[edge] = now.hits.get(edge, 0) + 1
        return self._altered in (goal, edge)

    def condition(self, site: int, value: Any) -> Any:
        truth = bool(value)
        gap = gap_between(value, 0) if type(value) in NUMBERS else None
        if type(value) in (list, str, tuple, dict, set):
            gap = len(value)
        return not truth if self._note(goal_of(site, self._entry, TRUE), truth, gap) else value

    def compare(self, site: int, which: int, left: Any, right: Any) -> Any:
        result, entry, self._right = _FUNCTIONS[which](left, right), self._entry, right
        if type(result) is np.ndarray:
            return self._compare_arrays(goal_of(site, entry, TRUE), result, array_gap(left, right))
        if type(result) is not bool and type(result) is not np.bool_:
            return self._compare_others(goal_of(site, entry, TRUE), result, left, right)
        gap = gap_between(left, right)
        if type(left) is type(right) is str:
            self.now.texts[site] = left, right
        if type(left) is type(right) and type(left) in (str, list, tuple):
            self.now.prefixes[site] = max(common_start(left, right), self.now.prefixes.get(site, 0))
        if isinstance(left, float):
            self.real_sites.add(site)
            if 0 < abs(left) < 1e-13:  # what rounding error leaves of a zero
                self.now.hits[goal_of(site, entry, NEAR)] = 1
        if self.sentinels and type(left) in NUMBERS and type(right) in NUMBERS and self.sentinels & {left, right}:
            entry = MAX_ENTRIES
        return not result if self._note((entry * MAX_SITES + site) * EVENTS, bool(result), gap) else result

    def last_right(self) -> Any:
        return self._right

    def _compare_others(self, place: int, result: Any, left: Any, right: Any) -> Any:
        """A Series or a tensor is compared as its array is, and stays what it is when it is altered."""
        truths = as_array(result)
        if type(truths) is not np.ndarray or truths.dtype != bool:
            return result
        flips = truths ^ self._compare_arrays(place, truths, array_gap(as_array(left), as_array(right)))
        if not flips.any():
            return result
        return result ^ (result.new_tensor(flips) if hasattr(result, "new_tensor") else flips)

    def _compare_arrays(self, place: int, result: Any, gaps: Any) -> Any:
        now = self.now
        now.steps += 2 * ARRAY_STEPS
        if not result.size or result.dtype != bool or np.shape(gaps) != result.shape:
            return result
        sizes, true = abs(gaps), np.count_nonzero(result)
        nearest = int(sizes.argmin())
        self._note(place, bool(result.flat[nearest]), float(gaps.flat[nearest]))
        for some, every, count, others in (
            (TRUE, ALL_TRUE, true, ~result),
            (FALSE, ALL_FALSE, result.size - true, result),
        ):
            if count:
                now.hits.setdefault(place + some, 1)
            if count == result.size:
                now.hits[place + every] = 1
            else:
                now.gaps[place + every] = float(sizes[others].sum()) + (result.size - count) * 1e-3
        if not 0 <= (event := self._altered - place) < EVENTS:
            return result
        chosen = {EQUAL: sizes == 0, NEAR: (sizes > 0) & (sizes < NEAR_GAP), TRUE: result, ALL_TRUE: result}
        return result ^ chosen.get(event, ~result)

    def closeness(self, site: int, function: Callable[..., Any]) -> Callable[..., Any]:
        """For `isclose` and the like."""

        def recorded(left: Any, right: Any, *more: Any, **named: Any) -> Any:
            result, gaps = function(left, right, *more, **named), array_gap(left, right)
            self.now.steps += 3 * ARRAY_STEPS
            place = goal_of(site, self._entry, TRUE)
            if type(result) is np.ndarray:
                return self._compare_arrays(place, result, gaps)
            farthest = None if gaps is None or not gaps.size else float(gaps.flat[abs(gaps).argmax()])
            return not result if self._note(place, bool(result), farthest) else result

        return recorded

    def cap(self, site: int, index: int, is_upper: bool, function: Callable[..., Any]) -> Callable[..., Any]:
        """For `min`, `max` or `clip`, whose argument at that index is a bound. TRUE is that the bound takes effect."""

        def recorded(*arguments: Any, **named: Any) -> Any:
            owner = getattr(function, "__self__", None)
            capped = owner if isinstance(owner, np.ndarray) else arguments[0 if index else -1]
            is_comparable = all(
                type(each) in NUMBERS or type(each) is np.ndarray for each in (capped, arguments[index])
            )
            if is_comparable:
                self.compare(site, OPERATORS.index(">" if is_upper else "<"), capped, arguments[index])
            if is_comparable and self._altered == goal_of(site, self._entry, TRUE):
                arguments = (*arguments[:index], math.inf if is_upper else -math.inf, *arguments[index + 1 :])
            return function(*arguments, **named)

        return recorded

    def cut_short(self, site: int, items: Any, most: int) -> Any:
        """For `items[:most]`."""
        place = goal_of(site, self._entry, TRUE)
        return items[:] if self._note(place, len(items) > most, len(items) - most) else items[:most]

    def limit(self, site: int, number: Any) -> Any:
        """For a whole number that may be a limit. Altered, it is larger."""
        return number * 4 if self._note(goal_of(site, 0, TRUE), True, None) else number

    def look_up(self, site: int, table: Any, by_member: bool, key: Any) -> Any:
        """A list is looked into by place, unless the test is whether the key is a member."""
        if site not in self.tables and isinstance(table, dict | list | tuple | set):
            keys = table if by_member or isinstance(table, dict) else range(len(table))
            self.tables[site] = (sorted(keys, key=repr) if isinstance(keys, set) else list(keys))[:MAX_ENTRIES]
        if type(key) in NUMBERS or type(key) is str:
            self.now.keys.setdefault(site, []).append(key)
        return key

    def measure(self, site: int, value: Any) -> Any:
        """Not real numbers: the inputs that make those largest are ill-conditioned, and right programs differ there."""
        now, kind = self.now, type(value)
        now.steps += 1
        if kind is int or kind is np.int64:
            high, low = value, value
        elif kind is np.ndarray and value.size and value.dtype.kind == "i":
            now.steps += ARRAY_STEPS
            high, low = value.max(), value.min()
        elif hasattr(kind, "__len__") and kind is not np.ndarray:
            high, low = len(value), 0
        else:
            return value
        if now.peaks.get(2 * site, 0) < high < 1e300:
            now.peaks[2 * site] = high
        if now.peaks.get(2 * site + 1, 0) < -low < 1e300:
            now.peaks[2 * site + 1] = -low
        return value

    def returning(self, site: int, value: Any) -> Any:
        self.now.last_return = site
        return value
