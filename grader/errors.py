"""Errors that are for the user to read, and help with their words."""

import os
from collections.abc import Iterable


class GradeError(Exception):
    """Something could not be graded, through no fault of a student's. The message is for the user."""


class LocatedError(GradeError):
    """One whose message begins with the instructor's file and line."""

    def __init__(self, place: object, message: str) -> None:
        super().__init__(f"{place}: {message}")


def nearest(name: str, known: Iterable[str], *, likeness: float = 0.66) -> str | None:
    """The known name that is most like this one, if any is like it at all."""
    import difflib

    return next(iter(difflib.get_close_matches(name, list(known), n=1, cutoff=likeness)), None)


def suggestion(name: str, known: Iterable[str]) -> str:
    """What to say after "there is no `name`"."""
    choices = list(dict.fromkeys(known))
    same_letters = (choice for choice in choices if choice.casefold() == name.casefold())
    if match := next(same_letters, None) or nearest(name, choices):
        return f"did you mean `{match}`?"
    return "choose from " + ", ".join(choices) if choices else "none is defined"


def in_words(error: Exception) -> str:
    """What to tell the user of any exception."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, GradeError | OSError):
        return str(error)
    if os.environ.get("GRADE_DEBUG"):
        raise error
    return f"a fault in grade: {type(error).__name__}: {error} (GRADE_DEBUG=1 shows where)"
