"""A worker's life: load one submission, then answer calls until it is ended.

What is imported inside a function is among the `parts` that were loaded before the worker began.
"""

import ast
import faulthandler
import os
import signal
import sys
import warnings
from collections.abc import Callable
from importlib.util import decode_source
from time import perf_counter, process_time
from typing import IO, Any

import numpy
from msgspec import msgpack
from msgspec.structs import replace

from grader.calling import way_of_calling
from grader.sandbox import messages, signals
from grader.sandbox.libraries import preloadable
from grader.sandbox.worker.capture import Capture
from grader.sandbox.worker.loader import Loader
from grader.sandbox.worker.lookup import defined_at, find_functions
from grader.sandbox.worker.raised import raised
from grader.sandbox.worker.reading import read_script
from grader.sandbox.worker.script import Script
from grader.system.framing import frame, read_frame
from grader.values import TooBig, pack_answer
from grader.values.arrays import unpack_arguments

_encode = msgpack.Encoder().encode
_decode_job = msgpack.Decoder(messages.Job).decode
_decode_request = msgpack.Decoder(messages.Calls | messages.Explore | messages.Mend).decode


def prepare(scratch: str) -> Capture:
    """All that is the same for every submission. A fork server does it once, and sees nothing printed."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nothing, descriptor)
    os.close(nothing)
    os.environ.update(HOME=scratch, TMPDIR=scratch, USER="student", LOGNAME="student")
    # Otherwise an interruption from outside would pass for an exception of the student's.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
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

    def send(message: messages.WorkerMessage) -> None:
        data = frame(_encode(message))
        while data:
            data = data[write(replies, data) :]

    # On a crash or a time-out, the stack goes where a reply would have.
    faulthandler.enable(replies)
    if signals.SHOW_STACK:
        faulthandler.register(signals.SHOW_STACK, replies, chain=True)
    job = _decode_job(read_frame(requests))
    way = way_of_calling(job.instructions)
    script = read_script(job)
    if not isinstance(script, Script):
        return send(script)
    libraries = script.imports(way.set_up())
    if job.libraries is not None and job.libraries != preloadable(libraries):
        return send(messages.WantsLibraries(preloadable(libraries)))
    # All that could fail through our fault or the instructor's comes before Parsed, where it costs no marks.
    loader = Loader(script, send)
    if failed := loader.prepare():
        return send(failed)
    helpers = way.run_set_up()
    loader.write_files()
    send(script.report())
    loader.run(libraries)
    functions = find_functions(loader, way)
    if isinstance(functions, messages.Rejected):
        return send(functions)
    function = way.callable(functions, helpers)
    output.take()
    send(messages.Ready(defined_at(loader, job.instructions.functions[0])))
    calls = _Calls(function, loader, output, send)

    def propose(arguments: bytes, origin: bytes, answer: bytes) -> bool:
        send(messages.Proposal(arguments, origin, answer))
        return msgpack.decode(read_frame(requests), type=messages.Verdict).is_valid

    def judge(answers: list[tuple[int, bytes]]) -> list[bool]:
        send(messages.Answers(answers))
        return msgpack.decode(read_frame(requests), type=messages.Verdicts).are_right

    def as_it_stands() -> Callable[..., Any]:
        return way.callable([vars(loader.module)[name] for name in job.instructions.functions], helpers)

    while data := read_frame(requests):
        request = _decode_request(data)
        if isinstance(request, messages.Calls):
            for arguments in request.inputs:
                send(replace(calls.make(arguments), session=way.session))
        elif isinstance(request, messages.Mend):
            from grader.sandbox.worker.mending import mend

            send(messages.Mended(mend(request, loader, as_it_stands, judge)))
        else:
            from grader.sandbox.worker.exploring import explore

            explore(request, function, loader, propose)
            output.take()
            send(messages.Explored())
    return None


class _Calls:
    """Calls the student's function, keeping our own work apart from its time."""

    def __init__(
        self,
        function: Callable[..., Any],
        loader: Loader,
        output: Capture,
        send: Callable[[messages.WorkerMessage], None],
    ) -> None:
        self.function, self.loader, self.output, self.send = function, loader, output, send
        self.max_values = loader.job.instructions.max_values
        self.replied_at = process_time()

    def make(self, packed: bytes) -> messages.Returned | messages.Raised | messages.Oversized:
        arguments = unpack_arguments(packed)
        if len(packed) > messages.LARGE:
            self.send(messages.Unpacked())
        overhead, started = process_time() - self.replied_at, perf_counter()
        try:
            answer = self.function(*arguments)
            returned_at, seconds = process_time(), perf_counter() - started
            if self.max_values > messages.LARGE:
                self.send(messages.PackingAnswer())
            value = pack_answer(answer, max_values=self.max_values)
            del answer, arguments  # freeing them is our work too
            self.replied_at = process_time()
            return messages.Returned(value, self.output.take(), overhead + self.replied_at - returned_at, seconds)
        except TooBig as error:
            self.output.take()
            self.replied_at = process_time()
            return messages.Oversized(f"returns {error}")
        except BaseException as error:
            self.replied_at = process_time()
            return raised(error, self.loader, self.output.take(), overhead)
