"""A kit's copy of the checker, loaded with nothing but the course's public files."""

import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.errors import GradeError
from grader.records.hooks import Checker
from grader.records.suite import Instructions
from grader.reference.checker import approves, ended_if_stuck, hook_arguments
from grader.values.arrays import unpack_arguments


class KitChecker:
    def __init__(self, checker: Checker, instructions: Instructions, scratch: str, *, alarm: int) -> None:
        self.instructions, self.alarm = instructions, alarm
        (self.defaults,) = unpack_arguments(checker.defaults)
        folder = Path(scratch, "files").resolve()
        folder.mkdir()
        for name, data in instructions.files.items():
            if (path := (folder / name).resolve()).is_relative_to(folder):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
        os.chdir(folder)
        sys.path.append(str(folder))
        module = sys.modules["checker"] = ModuleType("checker")
        module.__file__ = str(folder / "checker.py")
        try:
            with ended_if_stuck(instructions.limits.seconds, alarm, patience=5):
                exec(compile(checker.source, "<checker>", "exec", dont_inherit=True), vars(module))
        except Exception as error:
            raise GradeError(f"loading the kit's checker raised {type(error).__name__}: {error}") from None
        self.function = getattr(module, checker.name)

    def approves(self, arguments: bytes, expected: Any, got: Any) -> bool:
        try:
            with ended_if_stuck(self.instructions.limits.seconds, self.alarm):
                inputs = hook_arguments(arguments, self.defaults, self.instructions)
                return approves(self.function, got, expected, inputs)
        except Exception as error:
            raise GradeError(f"the kit's checker raised {type(error).__name__}: {error}") from None
