"""Does a piece of work on another core, where that is safe."""

import os
import sys
from collections.abc import Callable

from msgspec import msgpack


def in_background(work: Callable[[], list[bytes]]) -> Callable[[], list[bytes]]:
    """Gives a function that waits for the result. Work that failed is done again here, to raise its error."""
    if sys.platform != "linux":  # a fork can crash macOS's linear algebra, and Windows has none
        return work
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pipe.write(msgpack.encode(work()))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)

    def result() -> list[bytes]:
        with open(reading, "rb") as pipe:
            data = pipe.read()
        return work() if os.waitpid(pid, 0)[1] else msgpack.decode(data, type=list[bytes])

    return result
