"""The one janitor that all unconfined hosts share, for as long as any of them is open."""

import os
import subprocess
import tempfile
from contextlib import suppress
from threading import Lock

from grader.system import folders
from grader.system.launch import launch


class JanitorProcess:
    def __init__(self) -> None:
        self._lock, self._users, self._home = Lock(), set[object](), ""
        self._process: subprocess.Popen[bytes] | None = None

    def new_scratch(self, user: object) -> str:
        """A folder that will be removed however the grader ends. The user must `release` the janitor."""
        with self._lock:
            self._users.add(user)
            self._home = self._home or folders.unused_temporary_path()
            if self._process is None or self._process.poll() is not None:
                self._end()
                self._process = launch(
                    "grader.sandbox.hosts.janitor",
                    environment={"GRADE_HOME": self._home},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    bufsize=0,
                )
            os.makedirs(self._home, 0o700, exist_ok=True)
            return tempfile.mkdtemp(dir=self._home)

    def note(self, pid: int, *, is_running: bool) -> None:
        with self._lock, suppress(OSError):
            if self._process and self._process.stdin:
                self._process.stdin.write(b"%d\n" % (pid if is_running else -pid))

    def release(self, user: object) -> None:
        with self._lock:
            self._users.discard(user)
            if self._home and not self._users:
                self._end()
                home, self._home = self._home, ""
                folders.remove(home)

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            process.communicate()  # closes its input and waits
