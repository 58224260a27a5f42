"""The oracle's main loop: it opens one spec and answers questions about it."""

import ast
import faulthandler
import os
import pickle
import shutil
import warnings
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

from msgspec import msgpack

from grader.errors import GradeError, LocatedError
from grader.inputs.base import Input
from grader.oracle import messages
from grader.records import suite
from grader.records.suite import Test
from grader.reference.helper import helper_of
from grader.reference.kit_checker import KitChecker
from grader.reference.reference import Reference
from grader.reference.workspace import unobserved
from grader.spec.reader import read_spec
from grader.suites.answers import traits_of
from grader.suites.shrink import Shrinker
from grader.suites.vetting import vet
from grader.suites.written import written_suite
from grader.system.dependencies import Dependency
from grader.system.framing import frame, read_frame
from grader.system.processes import kill_with_children
from grader.values import clean, unpack


class OracleServer:
    def __init__(self) -> None:
        self.requests, self.replies, self.alarm = open(os.dup(0), "rb"), open(os.dup(1), "wb"), os.dup(2)  # noqa: SIM115
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):  # the reference may print, or ask for input
            os.dup2(nothing, descriptor)
        faulthandler.enable(self.alarm)
        warnings.simplefilter("ignore")
        self.opening = msgpack.decode(read_frame(self.requests), type=messages.Open | messages.OpenKit)
        self.waiting: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        """Ends this process as soon as the grader goes, even in the middle of a long build."""
        while data := read_frame(self.requests):
            self.waiting.put(data)
        with unobserved():
            for _ in range(3):  # the reference may still be writing
                shutil.rmtree(self.opening.scratch, ignore_errors=True)
        kill_with_children(os.getpid())

    def receive(self) -> Any:
        return msgpack.decode(self.waiting.get(), type=messages.OracleRequest)

    def send(self, reply: messages.OracleMessage) -> None:
        self.replies.write(frame(msgpack.encode(reply)))
        self.replies.flush()

    def ask(self, arguments: bytes) -> bytes:
        """The student's packed answer, which the grader gets from the sandbox."""
        self.send(messages.Try(arguments))
        return self.receive().got  # type: ignore[no-any-return]

    def serve(self) -> None:
        if isinstance(self.opening, messages.OpenKit):
            self._serve_kit(self.opening)
        else:
            self._serve_spec(self.opening)

    def _serve_kit(self, opening: messages.OpenKit) -> None:
        checker = KitChecker(opening.checker, opening.instructions, opening.scratch, alarm=self.alarm)
        while True:
            check = self.receive()
            self.send(messages.Checked(checker.approves(check.arguments, unpack(check.expected), unpack(check.got))))

    def _serve_spec(self, opening: messages.Open) -> None:
        spec = read_spec(Path(opening.spec), opening.part)
        if spec.problem.subject == "written":
            request = self.receive()
            built = suite.dumps(written_suite(spec, request.seed, practice=request.practice))
            paths = [os.path.abspath(path) for path in (spec.path, spec.reference) if path.is_file()]
            return self.send(messages.Built(built, [Dependency.on(path, "source") for path in paths]))
        reference = Reference(spec, opening.scratch, alarm=self.alarm)
        while True:
            match self.receive():
                case messages.Build(seed, practice):
                    self.send(self._build(reference, seed, practice))
                case messages.Vet(arguments, origin, answer):
                    self.send(messages.Vetted(*vet(reference, arguments, origin, answer)))
                case messages.Check(arguments, got, expected):
                    self.send(messages.Checked(reference.checker_approves(arguments, unpack(expected), unpack(got))))
                case messages.Shrink(test):
                    best = Shrinker(reference, test, self.ask).run()
                    self.send(messages.Shrunk(best, [trait.words for trait in traits_of(reference, best)]))
                case messages.Show(arguments):
                    self.send(messages.Shown(reference.quoted(arguments)))
                case messages.Audit(tests):
                    self.send(_audit(reference, tests))

    def _build(self, reference: Reference, seed: int, practice: bool) -> messages.Built:
        from grader.suites.build import build  # which imports Hypothesis

        done = 0.0

        def advance(share: float) -> None:
            nonlocal done
            before, done = done, min(done + 100 * share, 99)
            if int(done) > int(before):
                self.send(messages.Advanced(int(done)))

        built, generator = build(reference, seed, advance, practice=practice)
        is_searched = reference.problem.search and built.generated and reference.signature.inputs
        return messages.Built(
            suite.dumps(built),
            list(reference.source.workspace.dependencies.values()),
            dict(generator.maker.dropped),
            pickle.dumps(reference.search_space()) if is_searched else b"",
            sorted(_modules_of(list(reference.signature.inputs.values()))),
            reference.quoted(generator.failing_input),
            "\n".join(map(ast.unparse, reference.statements)),
            helper_of(reference),
        )


def _modules_of(declarations: list[Input]) -> set[str]:
    return {module for each in declarations for module in (type(each).__module__, *_modules_of(each.parts()))}


def _audit(reference: Reference, tests: list[Test]) -> messages.Audited:
    from grader.suites.audit import graded_ties, rerun
    from grader.suites.observing import Observer

    lines_not_run, changed = rerun(reference, tests)
    ties = [messages.Tie(*tie) for tie in graded_ties(reference, tests)]
    not_taken = list(Observer(reference, []).decisions_not_taken(tests))
    return messages.Audited(lines_not_run, changed, ties, reference.reload_error, not_taken)


def main() -> None:
    server = OracleServer()
    try:
        server.serve()
    except GradeError as error:
        server.send(messages.OracleFailed(clean(str(error)), isinstance(error, LocatedError)))
    except Exception as error:
        server.send(messages.OracleFailed(clean(f"could not work from the spec: {type(error).__name__}: {error}")))
    server.receive()  # the grader now ends us
