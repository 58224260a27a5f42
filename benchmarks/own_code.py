"""The CPU seconds that submissions' own code takes on our inputs, with nothing round it.

python own_code.py CASES SPEC FILE... It also saves the inputs and answers as CASES, for EvalPlus.
"""

import contextlib
import io
import pickle
import sys
import time
import types
from pathlib import Path

from grader.course.loading import load
from grader.values import unpack
from grader.values.arrays import unpack_arguments

suite = load(Path(sys.argv[2]), 0).suite
tests = suite.visible + [case.test for case in suite.hidden]
cases = [unpack_arguments(test.arguments) for test in tests], [tuple(unpack(test.expected)) for test in tests]
Path(sys.argv[1]).write_bytes(pickle.dumps(cases))
spent = 0.0
for path in sys.argv[3:]:
    inputs, source = [unpack_arguments(test.arguments) for test in tests], Path(path).read_text()
    module = sys.modules["student"] = types.ModuleType("student")
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        exec(source, vars(module))
        for arguments in inputs:
            with contextlib.suppress(Exception):
                getattr(module, suite.instructions.functions[0])(*arguments)
    spent += time.process_time() - start
print(spent)
