"""Has a worker look for edits that mend its submission, and passes on each answer that it wants a verdict on."""

from collections.abc import Callable

from msgspec.structs import replace

from grader.records.edits import Edit
from grader.sandbox import messages
from grader.sandbox.runner import Runner

# The search has a budget of steps. These stop only an edit that hangs inside a library, or a worker that lies.
QUIET_SECONDS, ALL_SECONDS, MAX_ANSWERS = 0.5, 3, 20_000
# Where the submission itself hangs, it may well be in a step that cannot be counted.
ENDLESS_QUIET_SECONDS = 0.05


def ask_for_edits(runner: Runner, request: messages.Mend, is_right: Callable[[int, bytes], bool]) -> list[Edit]:
    """What the worker claims to have found. The worker is then ended, since edits have spoilt its state."""
    workers, answered = runner.workers, 0
    workers.end()
    if not runner.has_worker():
        return []
    channel = workers.channel
    assert channel
    if channel.worker.may_leak:
        request = replace(request, reference="", kinds=[kind for kind in request.kinds if not kind.is_borrowed])
    channel.send(request)
    started, quiet = channel.meter.seconds, ENDLESS_QUIET_SECONDS if request.is_endless else QUIET_SECONDS
    while isinstance(reply := channel.receive(quiet), messages.Answers):
        answered += 1 + len(reply.answers)
        if answered > MAX_ANSWERS or channel.meter.seconds - started > ALL_SECONDS:
            break
        channel.send(
            messages.Verdicts([test < len(request.inputs) and is_right(test, got) for test, got in reply.answers])
        )
    workers.spent -= channel.meter.seconds - started
    workers.end()
    edits = reply.edits if isinstance(reply, messages.Mended) else []
    return edits if all(edit.kind in request.kinds for edit in edits) else []
