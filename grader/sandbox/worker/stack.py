"""Tells from the stack whether a function that has just been called is recursing."""

from collections import Counter
from types import CodeType, FrameType

_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


def recursing_call(frame: FrameType, repeats: int) -> FrameType | None:
    """An earlier call of the frame's function, of which `repeats` are under way that have each called the same code.

    The wrapper of five decorated functions is five deep, but calls a different one each time.
    """
    code, earlier = frame.f_code, frame.f_back
    while earlier and earlier.f_code is not code:
        earlier = earlier.f_back
    if not earlier or repeats == 1:
        return earlier
    callees, callee = Counter[CodeType](), code
    while frame.f_back:
        frame = frame.f_back
        if frame.f_code is code:
            callees[callee] += 1
        if frame.f_code.co_name not in _COMPREHENSIONS:
            callee = frame.f_code
    return earlier if max(callees.values()) >= repeats else None
