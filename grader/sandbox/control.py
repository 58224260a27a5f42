"""What the grader asks of a host, and what it answers. A fork server is sent these as messages."""

from msgspec import Struct, msgpack

from grader.sandbox.shortage import Resource


class Control(Struct, frozen=True, tag=True, array_like=True):
    pass


class Spawn(Control, frozen=True):
    """A worker that can read neither the files nor the folders, which are real paths."""

    files: list[bytes]
    folders: list[bytes]
    memory_mb: int
    # Whether to trace its system calls, which is slow, to learn whether the computer refuses it anything.
    traced: bool
    # Modules to import first: ours, and large libraries.
    parts: list[str]
    libraries: tuple[str, ...] = ()


class Stop(Control, frozen=True):
    pass


class Spawned(Control, frozen=True):
    pid: int
    scratch: bytes
    # What the preloaded libraries hold, which is not the student's memory.
    libraries_mb: int
    has_landlock: bool


class Trace(Struct, frozen=True):
    """What tracing a worker showed."""

    # What the computer refused it, though it was within its limits.
    refused: Resource | None = None
    # A signal that some other process sent it.
    outside_signal: int | None = None


class Ended(Control, frozen=True):
    # Negative for a signal.
    status: int
    trace: Trace | None = None


class Failed(Control, frozen=True):
    """The server's last message."""

    reason: str
    # Whether this computer can never confine a worker, as against having run short of something.
    lasting: bool


encode = msgpack.Encoder().encode
decode_spawn = msgpack.Decoder(Spawn).decode
decode_answer = msgpack.Decoder(Spawned | Ended | Failed).decode
