"""The meter for macOS and Windows, through psutil.

Neither says whether a process is asleep or is waiting for a core. So one that does not run while a core is idle is
taken to be asleep.
"""

import psutil

from grader.sandbox.meter import Meter, Status

# Windows' CPU clocks move in steps of 16 ms, so a shorter stretch says nothing.
STRETCH_SECONDS = 0.05
# A worker that runs for less than this share of a stretch was asleep or waiting.
RESTING_SHARE = 0.2


class PortableMeter(Meter):
    # With every core busy, this is all that ends a sleeper.
    wall_factor = 20
    # Windows refuses to list a folder that is being removed.
    vanished = (*Meter.vanished, PermissionError)

    _process: psutil.Process | None = None
    # Of the stretch so far: its length, and the worker's and the idle cores' clocks when it began.
    _stretch = _cpu_before = 0.0
    _idle_before: float | None = None

    def _status(self) -> Status | None:
        try:
            process = self._process = self._process or psutil.Process(self.pid)
            times = process.cpu_times()
            cpu_seconds = times.user + times.system
            # Windows goes through every process to tell, so we do not ask about one that has run.
            is_suspended = cpu_seconds == self._cpu and process.status() == psutil.STATUS_STOPPED
            return Status(b"T" if is_suspended else b"R", cpu_seconds, 1, process.memory_info().rss)
        except psutil.Error:
            return None

    def _slept(self, status: Status, waited: float, *, quiet: bool) -> float:
        self._stretch += waited
        if quiet and self._stretch < STRETCH_SECONDS:
            return 0
        idle, slept = psutil.cpu_times().idle, 0.0
        is_resting = status.cpu_seconds - self._cpu_before < RESTING_SHARE * self._stretch
        if quiet and is_resting and self._idle_before is not None:
            slept = min(self._stretch, idle - self._idle_before)
        self._stretch, self._cpu_before, self._idle_before = 0, status.cpu_seconds, idle
        return slept
