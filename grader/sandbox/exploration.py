"""Has a worker search for inputs, and passes on each that it proposes."""

from collections.abc import Callable

from grader.sandbox import messages
from grader.sandbox.runner import Runner

# The search has a budget of calls. These stop only code that is far slower than its calls suggest, or that lies.
SEARCH_SECONDS, MAX_PROPOSALS = 3, 300


def explore(runner: Runner, request: messages.Explore, vet: Callable[[messages.Proposal], bool | None]) -> None:
    """Runs the aimed search, until it ends or `vet` gives None. Nothing in it counts against the student."""
    if not runner.has_worker():
        return
    channel = runner.workers.channel
    assert channel
    started, reply = channel.meter.seconds, None
    channel.send(request)
    for _ in range(MAX_PROPOSALS):
        reply = channel.receive(max(SEARCH_SECONDS - (channel.meter.seconds - started), 0))
        if not isinstance(reply, messages.Proposal) or (is_valid := vet(reply)) is None:
            break
        channel.send(messages.Verdict(is_valid))
    runner.workers.spent -= channel.meter.seconds - started
    if not isinstance(reply, messages.Explored):
        runner.workers.end()
