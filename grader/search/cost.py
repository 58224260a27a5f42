"""What a call costs a search's budget. It is counted and not timed, so that a busy machine changes nothing.

The unit is roughly a microsecond.
"""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

# A search keeps to inputs of at most this many bytes when packed: about 300 floats.
MAX_BYTES = 3000
# For making an input and weighing what it did.
OVERHEAD = 100
# These run a program. Their many calls take a small part of a unit each.
_RUNNERS = ("grader.calling.console", "grader.calling.program_runs")


def cost_of(steps: int, packed: bytes, library_cost: int) -> int:
    return OVERHEAD + library_cost + steps + len(packed) // 5


def library_cost(call: Callable[[], object], is_own: Callable[[str], bool]) -> int:
    """What probes cannot see: the calls that are made inside libraries. `is_own` tells a file from a library's."""
    calls = 0

    def count(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal calls
        if event in ("call", "c_call") and not is_own(frame.f_code.co_filename):
            calls += frame.f_globals.get("__name__") not in _RUNNERS

    sys.setprofile(count)
    try:
        call()
    finally:
        sys.setprofile(None)
    return calls
