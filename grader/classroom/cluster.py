"""The same work on a Dask cluster. Everything that a worker needs is sent to it; no disk is shared."""

import asyncio
import os
import tempfile
import threading
from pathlib import Path
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from grader.course.portable import portable
from grader.errors import GradeError
from grader.grading.grader import Grader
from grader.records.exercise import Exercise
from grader.records.helper import Helper
from grader.records.result import Result
from grader.records.submission import Submission
from grader.sandbox.host import Unavailable
from grader.sandbox.hosts import host_kind
from grader.system import cache
from grader.system.files import write_whole

WAIT_SECONDS = 30
# Dask raises asyncio's, which is another class before Python 3.11.
_TIME_OUTS = (TimeoutError, asyncio.TimeoutError)


class ShippedExercise(Struct, frozen=True):
    """An exercise with the files behind it, by their paths below a common folder."""

    exercise: Exercise
    spec: str | None
    files: dict[str, bytes]
    code_hash: str


class Cluster:
    """Grades on Dask's workers, for any number of threads at once."""

    def __init__(self, address: str, course: list[Exercise], *, confined: bool) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise GradeError('--cluster needs Dask: in the grader\'s folder, run pip install ".[cluster]"') from None
        try:
            self.client = cast(Any, Client)(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise GradeError(f"there is no Dask scheduler at {address}: {error}") from None
        self.confined = confined
        self._wait_for_workers()
        # Several tasks for each thread, so that none waits for the network between two.
        self.slots = min(256, 4 * sum(self.client.nthreads().values()))
        # As tasks, not scattered data, so that the scheduler can make them again when a worker is lost.
        self.shipments = {each.suite_hash: self.client.submit(_same, _shipment(each), pure=False) for each in course}

    def _wait_for_workers(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except _TIME_OUTS:
            raise Unavailable(f"the Dask scheduler has had no workers for {WAIT_SECONDS} s") from None

    def grade(self, exercise: Exercise, submission: Submission, wrong: list[Helper]) -> Result:
        shipment = self.shipments[exercise.suite_hash]
        future = self.client.submit(_grade, shipment, submission, wrong, self.confined, pure=False)
        while True:
            try:
                return future.result(timeout=WAIT_SECONDS)  # type: ignore[no-any-return]
            except _TIME_OUTS:
                self._wait_for_workers()

    def close(self) -> None:
        self.client.close()


def _same(shipment: ShippedExercise) -> ShippedExercise:
    return shipment


def _shipment(exercise: Exercise) -> ShippedExercise:
    if exercise.spec is None:
        return ShippedExercise(exercise, None, {}, cache.code_hash())
    (spec,), files = portable([exercise])
    return ShippedExercise(exercise, spec, files, cache.code_hash())


class _RemoteGrader:
    """A Dask worker's grader, and a private folder for the references that it has been sent."""

    def __init__(self, *, confined: bool) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="grade-course-")
        self.grader = Grader(host_kind(sandbox=confined)(), [])

    def unpacked(self, shipment: ShippedExercise) -> Exercise:
        if shipment.spec is None:
            return shipment.exercise
        home = Path(os.path.realpath(self.folder.name), cache.entry("", shipment.exercise.version).name)
        for name, data in shipment.files.items():
            if not (home / name).exists():
                write_whole(home / name, data)
        secrets = shipment.exercise.secrets + [str(home / name) for name in shipment.files]
        return replace(shipment.exercise, spec=home / shipment.spec, secrets=secrets)


# On a Dask worker, by whether they confine.
_graders: dict[bool, _RemoteGrader] = {}
_graders_lock = threading.Lock()


def _grade(shipment: ShippedExercise, submission: Submission, wrong: list[Helper], confined: bool) -> Result:
    if shipment.code_hash != cache.code_hash():
        raise Unavailable("a Dask worker has another version of grade; install this one on every machine")
    with _graders_lock:
        remote = _graders[confined] = _graders.get(confined) or _RemoteGrader(confined=confined)
    return remote.grader.grade(remote.unpacked(shipment), submission, wrong)
