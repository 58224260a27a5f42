"""The reply to a call that ended in an exception."""

from grader.calling.base import as_answer, kept_answers
from grader.sandbox.host import SHORTAGE_ERRORS
from grader.sandbox.messages import MAX_FRAMES, Raised
from grader.sandbox.worker.exceptions import may_lack_set_up
from grader.sandbox.worker.loader import Loader
from grader.values import clean


def raised(error: BaseException, loader: Loader, printed: str, overhead: float) -> Raised:
    return Raised(
        kinds=tuple(clean(kind[:100]) for kind in as_answer(error).kinds[: MAX_FRAMES * 2]),
        message=loader.exceptions.message(error),
        frames=loader.exceptions.frames(error),
        printed=printed,
        cause=loader.cause(error),
        lacks=loader.exceptions.lacks(error),
        errno=error.errno if type(error) is OSError and error.errno in SHORTAGE_ERRORS else None,
        overhead=overhead,
        may_lack_set_up=may_lack_set_up(error, loader.script.unbound),
        answers=kept_answers(error, loader.job.instructions.max_values),
    )
