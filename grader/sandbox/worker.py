"""A worker's life: load one submission, then answer calls until it is ended."""

import ast
import faulthandler
import os
import signal
import sys
import warnings
from collections.abc import Callable
from importlib.util import decode_source
from typing import IO, Any

import numpy
from msgspec import msgpack

from grader.arrays import unpack_arguments
from grader.calling import as_answer, caller
from grader.framing import frame, read_frame
from grader.sandbox import messages, parsing, rules
from grader.sandbox.capture import Capture
from grader.sandbox.loader import Loader
from grader.values import TooBig, clean, pack_answer

_encode = msgpack.Encoder().encode
_decode_job = msgpack.Decoder(messages.Job).decode
_decode_calls = msgpack.Decoder(messages.Calls).decode


def prepare(scratch: str) -> Capture:
    """All that is the same for every submission. A fork server does it once, and sees nothing printed."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nothing, descriptor)
    os.close(nothing)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    # Libraries put off some of their own set-up until first use.
    square = numpy.ones((2, 2))
    pack_answer((numpy.round(square @ square[0], 1), numpy.mean(square), numpy.sum(square)))
    compile(ast.parse(decode_source(b"def f(): pass")), "", "exec")
    return Capture()


def serve(requests: IO[bytes], replies: int, output: Capture) -> None:
    """The current folder is the scratch folder."""
    write = os.write

    def send(message: messages.Message) -> None:
        data = frame(_encode(message))
        while data:
            data = data[write(replies, data) :]

    # On a crash or a time-out, the stack goes where a reply would have.
    faulthandler.enable(replies)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGTERM, replies, chain=True)
    job = _decode_job(read_frame(requests))
    try:
        program = parsing.parse(job)
    except parsing.Unparsable as error:
        return send(messages.Rejected(clean(error.reason[:300]), error.spot))
    if rejected := rules.rejection(job, program):
        return send(rejected)
    # All that could fail through our fault or the instructor's comes before Parsed, where it costs no marks.
    loader, call_with = Loader(job, program, send), caller(job.brief.driver)
    loader.write_files()
    send(messages.Parsed())
    loader.run()
    functions = loader.functions()
    if isinstance(functions, messages.Rejected):
        return send(functions)
    function = call_with(functions)
    output.take()
    send(messages.Ready(loader.place_of(job.brief.functions[0])))
    while request := read_frame(requests):
        for arguments in _decode_calls(request).inputs:
            send(_call(function, unpack_arguments(arguments), loader, output))
    return None


def _call(function: Callable[..., Any], arguments: list[Any], loader: Loader, output: Capture) -> messages.Message:
    try:
        return messages.Returned(pack_answer(function(*arguments), room=loader.job.brief.room), output.take())
    except TooBig as error:
        output.take()
        return messages.Oversized(f"returns {error}")
    except BaseException as error:
        kinds = tuple(clean(kind[:100]) for kind in as_answer(error).kinds[: messages.MAX_FRAMES * 2])
        return messages.Raised(kinds, loader.message(error), loader.frames(error), output.take(), loader.cause(error))


def main() -> None:
    """A worker with no sandbox, in an interpreter of its own."""
    import threading

    given, replies = os.dup(0), os.dup(1)
    output = prepare(os.getcwd())
    reading, writing = os.pipe()

    def relay() -> None:
        """Ends this process when the grader goes, even in the middle of an endless loop."""
        with open(writing, "wb") as sink:
            while data := os.read(given, 1 << 20):
                sink.write(data)
                sink.flush()
            if hasattr(os, "killpg"):  # with any children that student code started
                os.killpg(0, signal.SIGKILL)
            os._exit(1)

    threading.Thread(target=relay, daemon=True).start()
    with open(reading, "rb") as requests:
        serve(requests, replies, output)
    os._exit(0)
