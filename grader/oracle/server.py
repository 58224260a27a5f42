"""The oracle's main loop: it opens one spec and answers questions about it."""

import faulthandler
import os
import warnings
from pathlib import Path
from typing import Any

from msgspec import msgpack

from grader import suite
from grader.errors import GradeError
from grader.framing import frame, read_frame
from grader.oracle import messages
from grader.oracle.audit import audit
from grader.oracle.build import build
from grader.oracle.reference import Reference
from grader.oracle.shrink import Shrinker
from grader.oracle.sources import Sources
from grader.oracle.traits import traits
from grader.spec.reader import read_spec
from grader.values import clean, unpack


class Server:
    def __init__(self) -> None:
        self.requests, self.replies, self.alarm = open(os.dup(0), "rb"), open(os.dup(1), "wb"), os.dup(2)  # noqa: SIM115
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):  # the reference may print, or ask for input
            os.dup2(nothing, descriptor)
        faulthandler.enable(self.alarm)
        warnings.simplefilter("ignore")
        self.decode = msgpack.Decoder(messages.Request).decode

    def receive(self) -> Any:
        if not (data := read_frame(self.requests)):
            os._exit(0)
        return self.decode(data)

    def send(self, reply: messages.Message) -> None:
        self.replies.write(frame(msgpack.encode(reply)))
        self.replies.flush()

    def ask(self, arguments: bytes) -> bytes:
        self.send(messages.Try(arguments))
        return self.receive().got  # type: ignore[no-any-return]

    def serve(self) -> None:
        path, sources = Path(self.receive().spec), Sources()
        sources.add(os.path.abspath(path))
        spec = read_spec(path)
        sources.add(os.path.abspath(spec.reference))
        reference = Reference(spec, alarm=self.alarm)
        while True:
            match self.receive():
                case messages.Build(seed, practice):
                    built, dropped = build(reference, seed, practice=practice)
                    self.send(messages.Built(suite.dumps(built), sources.files, sources.lookups, dict(dropped)))
                case messages.Check(answers):
                    verdicts = [reference.approves(given, unpack(got), unpack(right)) for given, got, right in answers]
                    self.send(messages.Checked(verdicts))
                case messages.Shrink(test):
                    best = Shrinker(reference, test, self.ask).run()
                    self.send(messages.Shrunk(best, traits(spec.problem, best)))
                case messages.Audit(tests):
                    self.send(audit(reference, tests))


def main() -> None:
    server = Server()
    try:
        server.serve()
    except GradeError as error:
        server.send(messages.Failure(clean(str(error))))
    except Exception as error:
        server.send(messages.Failure(clean(f"could not work from the spec: {type(error).__name__}: {error}")))
    os._exit(1)
