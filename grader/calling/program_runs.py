"""Runs a program once, as if Python had just been started for it."""

import builtins
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

from grader.calling.base import WayOfCalling, seed_generators
from grader.calling.console import RUN_OUT, Console, KeepsAsking, PrintsTooMuch
from grader.calling.typed_lines import typed_lines
from grader.records.program_names import IMPORT_ALL, is_program_function
from grader.records.suite import Instructions
from grader.system.launch import PACKAGE, libraries
from grader.values import TooBig
from grader.values.printed import Printed, Verbatim

# The limit for the reference, which runs before the students' limit is known.
MAX_REFERENCE_BYTES = 10_000_000


def run(function: FunctionType, arguments: Iterable[Any], way: WayOfCalling) -> Printed:
    """What it prints. The way of calling is left with the session."""
    instructions = way.instructions
    limit = instructions.max_values or MAX_REFERENCE_BYTES
    console = Console(typed_lines(arguments), limit)
    try:
        with _modules_forgotten():
            _reset_libraries()
            main = _new_main(function, instructions)
            if instructions.seeded:
                seed_generators()
            with _attached(console, main, instructions.program):
                _run_to_the_end(FunctionType(function.__code__, vars(main)), console)
    except BaseException as error:
        way.session = console.session(error)
        if isinstance(error, PrintsTooMuch):
            raise TooBig(f"the program prints more than {limit:,} bytes") from None
        if isinstance(error, KeepsAsking):
            raise EOFError(RUN_OUT).with_traceback(error.__traceback__) from None
        raise
    way.session = console.session(None)
    return (Verbatim if instructions.numbers_as_written else Printed).of(console.text)


def _run_to_the_end(program: FunctionType, console: Console) -> None:
    """An exit is an end like any other. As in Python, its message goes to stderr."""
    threads = _threads()
    try:
        program()
    except SystemExit as leaving:
        if not isinstance(leaving.code, int | None):
            print(leaving.code, file=sys.stderr)
    for thread in _threads() - threads:
        thread.join()
    console.flush()
    console.show(b"")  # in case the program caught PrintsTooMuch


def _threads() -> set[Any]:
    """Those that Python waits for before it ends."""
    threading = sys.modules.get("threading")
    if not threading:
        return set()
    return {each for each in threading.enumerate() if not each.daemon} - {threading.current_thread()}


def _new_main(function: FunctionType, instructions: Instructions) -> ModuleType:
    """A copy of the function's module, in which the program has never run, with the given code run afresh."""
    main = ModuleType("__main__")
    names = vars(main)
    names.update(function.__globals__)
    names.pop("__getattr__", None)
    for name in filter(is_program_function, function.__globals__):
        names[name] = FunctionType(names[name].__code__, names)
    if given := instructions.given:
        exec(_compiled(instructions.files[given], f"<{given}>"), names)
    names.update({"__name__": "__main__", IMPORT_ALL: lambda module: names.update(_public_names(sys.modules[module]))})
    return main


@cache
def _compiled(source: bytes, name: str) -> CodeType:
    return compile(source, name, "exec", dont_inherit=True)


def _public_names(module: ModuleType) -> dict[str, Any]:
    """What `import *` takes."""
    names: dict[str, Any] = {}
    exec(_compiled(f"from {module.__name__} import *".encode(), "<import>"), names)
    return names


def _reset_libraries() -> None:
    """What programs commonly leave in the standard library."""
    if fileinput := sys.modules.get("fileinput"):
        fileinput.close()
    if logging := sys.modules.get("logging"):
        logging.root.handlers.clear()
    if decimal := sys.modules.get("decimal"):
        decimal.setcontext(decimal.Context())


def _exit(code: Any = None) -> NoReturn:
    raise SystemExit(code)


def _do_not_wait(seconds: float) -> None:
    """A pause for a reader's sake changes nothing that is printed, and hundreds of runs could not afford it."""


@contextmanager
def _attached(console: Console, main: ModuleType, name: str) -> Iterator[None]:
    streams = {
        "stdin": console.stdin,
        "__stdin__": console.stdin,
        "stdout": console.stdout,
        "__stdout__": console.stdout,
    }
    changes: list[tuple[dict[str, Any], dict[str, Any]]] = [
        (vars(sys), streams | {"stderr": sys.stderr, "argv": [name]}),
        (vars(builtins), {"input": console.input, "open": console.open, "exit": _exit, "quit": _exit}),
        (vars(os), {"read": console.read, "write": console.write}),
        (vars(time), {"sleep": _do_not_wait}),
        (sys.modules, {"__main__": main}),
    ]
    earlier = [(names, {key: names.get(key) for key in new}) for names, new in changes]
    try:
        for names, new in changes:
            names.update(new)
        yield
    finally:
        with suppress(PrintsTooMuch):
            console.flush()
        for names, old in earlier:
            names.update(old)


@contextmanager
def _modules_forgotten() -> Iterator[None]:
    """The next run imports the program's own modules again, so that nothing is left in them. Libraries stay."""
    count = len(sys.modules)
    try:
        yield
    finally:
        for name in list(sys.modules)[count:] if len(sys.modules) > count else ():
            if _is_own(sys.modules[name]):
                module = sys.modules.pop(name)
                parent, _, child = name.rpartition(".")
                if getattr(sys.modules.get(parent), "__dict__", {}).get(child) is module:
                    delattr(sys.modules[parent], child)


def _is_own(module: object) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(file, str) and file.endswith(".py") and not os.path.realpath(file).startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    return tuple(os.path.join(folder, "") for folder in (PACKAGE, *libraries()))
