import sys
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from grader.records.session import Session
from grader.records.suite import Instructions
from grader.system.signatures import signature_of
from grader.values import LEFT_OUT, Raises, TooBig, pack_answer
from grader.values.delivery import delivered

# As in `inspect`, which is slow to import.
_TAKES_ANY_POSITIONS, _TAKES_ANY_KEYWORDS = 0x04, 0x08
_KEPT = "answers before it"
SEED = 0
SEEDING = f"import random, numpy; random.seed({SEED}); numpy.random.seed({SEED})"


class WayOfCalling:
    """`objects` are what a module has under the problem's names, in order."""

    needs_callables = True
    # How the last call went, if it was the run of a program.
    session: Session | None = None

    def __init__(self, instructions: Instructions) -> None:
        self.instructions = instructions

    @staticmethod
    def applies_to(instructions: Instructions) -> bool:
        raise NotImplementedError

    def set_up(self) -> str:
        """The instructor's code that a call needs. Students are shown it."""
        return ""

    def run_set_up(self) -> dict[str, Any]:
        """What that code defines."""
        helpers: dict[str, Any] = {"__name__": "driver"}
        if source := self.set_up():
            exec(compile(source, "<driver>", "exec", dont_inherit=True), helpers)
        return helpers

    def objection(self, objects: list[Any]) -> str | None:
        """Why they cannot be called in this way, if that is plain without trying."""
        return None

    def entry(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        """The function that takes the problem's inputs as its parameters, and gives the answer."""
        raise NotImplementedError

    def callable(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        """What to call with an input's list of arguments, some of which may be LEFT_OUT."""
        caller, instructions = self.caller(self.entry(objects, helpers)), self.instructions

        def call(*arguments: Any) -> Any:
            if instructions.libraries:
                arguments = delivered(arguments)
            if instructions.seeded:
                seed_generators()
            return caller(arguments)

        return call

    def caller(self, entry: Callable[..., Any]) -> Callable[[tuple[Any, ...]], Any]:
        """What gives the entry the arguments, once they are ready."""
        parameters = self.instructions.parameters
        by_position = taken_by_position(entry, len(parameters))
        return lambda arguments: call_with(entry, arguments, parameters, by_position)

    def example_call(self, arguments: list[str | None]) -> str:
        """A call as Python, given the text of each argument, or None for one that is left out."""
        gap = arguments.index(None) if None in arguments else len(arguments)
        named = [f"{name}={text}" for name, text in zip(self.instructions.parameters[gap:], arguments[gap:]) if text]
        call = self.call_text([*filter(None, arguments[:gap]), *named])
        return f"{SEEDING}\n{call}" if self.instructions.seeded else call

    def call_text(self, arguments: list[str]) -> str:
        """A call of `entry` as Python."""
        raise NotImplementedError


def call_with(function: Callable[..., Any], arguments: Sequence[Any], parameters: list[str], by_position: int) -> Any:
    """The arguments after so many, or after one that is LEFT_OUT, are passed by name."""
    # By identity, since an array cannot be compared.
    gap = next((index for index, value in enumerate(arguments) if value is LEFT_OUT), by_position)
    if (gap := min(gap, by_position)) == len(arguments):
        return function(*arguments)
    names = _parameter_names(function, parameters)
    named = {name: value for name, value in zip(names[gap:], arguments[gap:]) if value is not LEFT_OUT}
    return function(*arguments[:gap], **named)


def taken_by_position(function: Callable[..., Any], count: int) -> int:
    """How many of that many arguments. The rest go to keyword-only parameters, as in `f(xs, *, by=1)`."""
    if not isinstance(function, FunctionType):
        return count
    code = function.__code__
    has_keywords = code.co_kwonlyargcount or code.co_flags & _TAKES_ANY_KEYWORDS
    return min(code.co_argcount, count) if has_keywords and not code.co_flags & _TAKES_ANY_POSITIONS else count


def seed_generators() -> None:
    """PyTorch is seeded only if the solution has imported it."""
    import random

    import numpy

    random.seed(SEED)
    numpy.random.seed(SEED)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(SEED)


def _parameter_names(function: Callable[..., Any], declared: list[str]) -> list[str]:
    """A student may have renamed the parameters."""
    try:
        parameters = signature_of(function).parameters.values()
    except (TypeError, ValueError):
        return declared
    own = [each.name for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return declared if set(declared) <= set(own) else own + declared[len(own) :]


def keep_answers(error: BaseException, answers: list[Any]) -> None:
    """For an exception that has cut short a list of calls: what the earlier ones gave."""
    vars(error)[_KEPT] = answers


def kept_answers(error: BaseException, max_values: int) -> bytes:
    """Packed; nothing if there are none."""
    try:
        return pack_answer(vars(error)[_KEPT], max_values=max_values)
    except (KeyError, TooBig):
        return b""


def as_answer(error: BaseException) -> Raises:
    return Raises(tuple(kind.__name__ for kind in type(error).__mro__[:-1]))
