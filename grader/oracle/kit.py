"""The oracle of a kit, which has no reference and only runs the checker."""

from collections.abc import Callable
from pathlib import Path

from grader.oracle import messages
from grader.oracle.client import Oracle
from grader.records.suite import Suite, Test


class KitOracle(Oracle):
    def __init__(self, suite: Suite) -> None:
        super().__init__(Path(suite.id))
        self.suite = suite

    def opening(self) -> messages.Open | messages.OpenKit:
        assert self.suite.checker
        return messages.OpenKit(self.suite.checker, self.suite.instructions, self._scratch)

    def _why_it_ended(self, stack: bytes) -> messages.OracleFailed:
        return messages.OracleFailed(f"the kit's checker {'hangs' if stack.startswith(b'Timeout') else 'ended Python'}")

    def shrink(self, test: Test, student: Callable[[bytes], bytes]) -> messages.Shrunk:
        """No other input has a known answer."""
        return messages.Shrunk(test, [])
