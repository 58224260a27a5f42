"""Describes a student's exception in terms of their own files, within the sizes that a message may have."""

import traceback
from collections.abc import Collection
from types import FunctionType, ModuleType

from grader.records.places import MAX_TEXT, Spot
from grader.sandbox.messages import MAX_FRAMES
from grader.sandbox.worker.importing import PACKAGE
from grader.values import clean


class ExceptionReader:
    def __init__(self, home: str, sources: Collection[str]) -> None:
        """`home` is the scratch folder, and `sources` names the main file or its cells."""
        self.home, self.sources = home, sources

    def describe(self, error: BaseException) -> str:
        return f"{type(error).__name__[:100]}: {self.message(error)}".removesuffix(": ")

    def message(self, error: BaseException) -> str:
        try:
            text = str(error.msg if isinstance(error, SyntaxError) else error)
        except BaseException:
            return ""
        if isinstance(error, SyntaxError) and (error.filename or "").startswith(self.home):
            text += f" ({error.filename}, line {error.lineno})"
        text = clean(text[: MAX_TEXT // 2].replace(self.home, "").replace(f"'{PACKAGE}.", "'"))
        return text if len(text) < MAX_TEXT // 4 else text[: MAX_TEXT // 4] + " [...]"

    def frames(self, error: BaseException) -> list[Spot]:
        """The student's own lines, outermost first, each once."""
        spots = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            name = frame.f_code.co_filename
            if name in self.sources or name.startswith(self.home):
                spots.append((clean(name.removeprefix(self.home)), line or 0))
        return list(dict.fromkeys(reversed(spots)))[MAX_FRAMES - 1 :: -1]

    def lacks(self, error: BaseException) -> str | None:
        """The module or file that could not be found, if that is what went wrong."""
        if type(error) is ModuleNotFoundError:
            return clean(str(error.name).partition(".")[0][:100])
        return "a file" if isinstance(error, FileNotFoundError) else None


def may_lack_set_up(error: BaseException, unbound: Collection[str]) -> bool:
    """Whether it misses a module, a file, or one of the names that the statements which were left out bind."""
    if isinstance(error, AttributeError):
        return isinstance(error.obj, ModuleType | FunctionType | type)
    if isinstance(error, NameError):
        return error.name in unbound
    return isinstance(error, ImportError | OSError)
