"""The same work on a Dask cluster. Everything that a worker needs is sent to it; no disk is shared."""

import os
import tempfile
import threading
from pathlib import Path
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from grader.course.loading import Exercise, portable
from grader.errors import GradeError
from grader.grading.grader import Grader
from grader.records.result import Result
from grader.sandbox.host import Host, Unavailable
from grader.submissions.submission import Submission
from grader.system import cache

WAIT_SECONDS = 30
_local = threading.local()


class ShippedExercise(Struct, frozen=True):
    """An exercise with the files behind it, by their paths below a common folder."""

    exercise: Exercise
    spec: str | None
    files: dict[str, bytes]
    code_hash: str


class Cluster:
    """A desk that any number of threads may use at once."""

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
        except TimeoutError:
            raise Unavailable(f"the Dask scheduler has had no workers for {WAIT_SECONDS} s") from None

    def grade(self, exercise: Exercise, submission: Submission) -> Result:
        future = self.client.submit(_grade, self.shipments[exercise.suite_hash], submission, self.confined, pure=False)
        while True:
            try:
                return future.result(timeout=WAIT_SECONDS)  # type: ignore[no-any-return]
            except TimeoutError:
                self._wait_for_workers()

    def close(self) -> None:
        """The connection outlives each thread's use of it."""

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *error: object) -> None:
        self.client.close()


def _same(shipment: ShippedExercise) -> ShippedExercise:
    return shipment


def _shipment(exercise: Exercise) -> ShippedExercise:
    if exercise.spec is None:
        return ShippedExercise(exercise, None, {}, cache.code_hash())
    (spec,), files = portable([exercise])
    return ShippedExercise(exercise, spec, files, cache.code_hash())


class _Station:
    """One Dask thread's grader, and a private folder for the references that it has been sent."""

    def __init__(self, *, confined: bool) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="grade-course-")
        self.grader = Grader(Host(confined=confined), [])

    def unpacked(self, shipment: ShippedExercise) -> Exercise:
        if shipment.spec is None:
            return shipment.exercise
        version = cache.entry("", shipment.exercise.suite_hash, sorted(shipment.exercise.sources.values())).name
        home = Path(os.path.realpath(self.folder.name), version)
        for name, data in shipment.files.items():
            if not (home / name).exists():
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).write_bytes(data)
        secrets = shipment.exercise.secrets + [str(home / name) for name in shipment.files]
        return replace(shipment.exercise, spec=home / shipment.spec, secrets=secrets)


def _grade(shipment: ShippedExercise, submission: Submission, confined: bool) -> Result:
    if shipment.code_hash != cache.code_hash():
        raise Unavailable("a Dask worker has another version of grade; install this one on every machine")
    stations = vars(_local)
    if str(confined) not in stations:
        stations[str(confined)] = _Station(confined=confined)
    station = stations[str(confined)]
    return station.grader.grade(station.unpacked(shipment), submission)  # type: ignore[no-any-return]
