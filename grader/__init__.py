"""An autograder for programming exercises. `grade` is the whole job in one call."""

# Nothing is imported here: `python -m grader` has yet to take the current folder off the path.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.api import grade
    from grader.errors import GradeError
    from grader.records.result import Result

__version__ = "0.1.0"
__all__ = ["GradeError", "Result", "grade"]

_MODULES = {"grade": "api", "GradeError": "errors", "Result": "records.result"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(__import__(f"grader.{_MODULES[name]}", fromlist=[name]), name)
