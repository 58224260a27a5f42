"""Messages on a byte stream: a zero byte, a four-byte length, and the message."""

from typing import IO

HEADER = 5


def frame(message: bytes) -> bytes:
    return len(message).to_bytes(HEADER, "big") + message


def length(header: bytes | bytearray) -> int:
    return int.from_bytes(header, "big")


def read_frame(stream: IO[bytes]) -> bytes:
    """The next message from a trusted writer, or nothing at the end of the stream."""
    size = length(stream.read(HEADER))
    message = stream.read(size)
    return message if len(message) == size else b""
