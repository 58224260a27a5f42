"""What students' code does when it runs."""

import os
import signal
import subprocess
import sys

import pytest
from support import (
    CORPUS,
    GRADE,
    PROBLEMS,
    RIGHT,
    TOY_SPEC,
    eventually,
    failed_cases,
    processes_under,
    toy_after,
    toy_solution,
)

MODES = pytest.mark.parametrize("mode", [[], ["--no-sandbox"]], ids=["sandbox", "no-sandbox"])


@MODES
def test_failing_top_level_code_costs_a_note(here, mode):
    lines = {
        "asks": ("name = input('Name? ')", "EOFError"),
        "exits": ("import sys; sys.exit(0)", "SystemExit"),
        "quits": ("exit()", "SystemExit"),
        "dies": ("import os; os._exit(0)", "exit status 0"),
        "csv": ("rows = open('houses.csv').read()", "FileNotFoundError"),
        "plots": ("import no_such_plotter as plt, math\nplt.show()", "ModuleNotFoundError"),
        "trains": ("while True: pass", "ran out of time"),
        "asserts": ("assert 1 == 2", "AssertionError"),
    }
    sources = {name: toy_after(line) for name, (line, _) in lines.items()}
    sources |= {f"demo_{name}": f"# demo\n{line}\n{RIGHT}" for name, (line, _) in lines.items()}
    results = here.submit_all(sources, *mode)
    for name in sources:
        assert results[name]["status"] == "passed", name
        (note,) = results[name]["notes"]
        assert f"{name}.py, line 2" in note and (lines[name][1] if name in lines else "does not need") in note


def test_a_function_that_needs_a_failed_line_is_told_so(here):
    run = here.submit(toy_solution("total *= factor", top="import missing_library\nfactor = missing_library.one"))
    assert "name 'factor' is not defined, because student.py, line 1 failed (ModuleNotFoundError" in run.text


@MODES
def test_ordinary_python_passes(here, mode):
    sources = {
        "guard": RIGHT + "if __name__ == '__main__':\n    raise SystemExit(input())\n",
        "dataclass": toy_solution(
            "total = Box(total).value",
            top="from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass Box:\n    value: Later",
        ),
        "renamed": RIGHT.replace("xs", "values").replace("by", "factor"),
        "callable": RIGHT.replace("scale", "f") + "class C:\n    __call__ = staticmethod(f)\nscale = C()",
        "threads": toy_solution(
            "with ThreadPoolExecutor(4) as pool: total = pool.submit(float, total).result()",
            top="from concurrent.futures import ThreadPoolExecutor",
        ),
        "files": toy_solution(
            """
            with tempfile.TemporaryDirectory() as folder:
                open(folder + '/a', 'w').write(repr(total))
                total = float(open(shutil.copy2(folder + '/a', 'b')).read())
            """,
            top="import shutil, tempfile",
        ),
        "libraries": toy_solution(
            "import asyncio, decimal, hashlib, logging, numpy.fft, numpy.random, statistics\n"
            "logging.warning(hashlib.md5(b'').hexdigest()); asyncio.run(asyncio.sleep(0))"
        ),
        "prints_50_mb": toy_solution("print('x' * 1_000_000)"),
        "writes_50_mb": toy_solution("import os; os.write(1, b'x' * 1_000_000)"),
        "rewraps": toy_solution("print(1)", top="import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)"),
        "meddles": toy_solution("os.chdir('..'); numpy.array = numpy.mean = None", top="import numpy, os"),
        "leaves_a_thread": toy_after("import threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()"),
    }
    results = here.submit_all(sources, *mode)
    assert {name: (r["status"], r["notes"]) for name, r in results.items()} == dict.fromkeys(sources, ("passed", []))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (RIGHT.replace("scale", "Scalee"), "line 1: there is no `scale`; the nearest name is `Scalee`"),
        ("def scale(xs):\n    pass", "line 1: the function should be `scale(xs, by)`, but yours takes (xs)"),
        ("", "the file has no code in it"),
        ("# mine\ndef scale(xs, by):\n  return [0.0], 0.0", "this is still the starter"),
        ("def scale(xs, by):\n    return (1 +\n", "line 2: SyntaxError"),
        ("def scale(xs, by):\n    pass\n    break\n", "line 3: SyntaxError: 'break' outside loop"),
        ("class Solution:\n    def scale(self, xs, by): pass", "line 2: `scale` is inside another block"),
        (RIGHT + "scale = scale([1], 1)", "`scale` is not a function"),
        ("x = " + "(" * 500 + ")" * 500, "line 1: SyntaxError"),
        ("x = 1\n" * 200_000, "more than 1,000,000 bytes of code"),
    ],
    ids=range(10),
)
def test_nothing_to_call_gives_one_plain_message(here, source, message):
    run = here.submit(source)
    assert (run.status, run.result["score"]) == (1, 0)
    assert run.text.count(message) == 1


@MODES
def test_one_bad_call_fails_that_case_only(here, mode):
    accidents = {
        "loops": ("while True: pass", "ran out of time (0.5 s) at loops.py, line 5"),
        "swallows": ("\n    while True:\n        try: sum(range(9999))\n        except: pass", "ran out of time"),
        "sleeps": ("import time; time.sleep(999)", "ran out of time (0.5 s) at sleeps.py, line 5"),
        "computes": ("9 ** 9 ** 9 ** (by // 0.5)", "raises OverflowError"),
        "in_c": ("sum(range(10**12))", "ran out of time"),
        "deaf": ("import signal as s; s.signal(s.SIGTERM, s.SIG_IGN); s.pause()", "ran out of time"),
        "recurses": ("scale(xs, by)", "raises RecursionError"),
        "exits": ("raise SystemExit(0)", "calls exit()"),
        "interrupts": ("raise KeyboardInterrupt", "raises KeyboardInterrupt"),
        "dies": ("import os; os._exit(0)", "ended Python with exit status 0"),
        "crashes": ("import ctypes; ctypes.string_at(0)", "crashed Python (Segmentation fault) at crashes.py, line 5"),
    }
    results = here.submit_all(
        {name: toy_solution(f"if xs == [7, 7]:\n    {act.strip()}") for name, (act, _) in accidents.items()}, *mode
    )
    for name, (_, words) in accidents.items():
        assert list(failed_cases(results[name])) == ["second"], name
        assert words in failed_cases(results[name])["second"], name
        assert results[name]["score"] == 5


@MODES
def test_memory_that_one_call_hoards_fails_that_case_only(here, mode):
    spec = here.problem(TOY_SPEC.replace("seconds: 0.5", "seconds: 20"))  # so that time is not what runs out
    hoarder = "while xs == [7, 7] and len(hoard) < 10**4: hoard.append(b'x' * 10**5 + bytes(1))\nbytearray(10**6)"
    failed = failed_cases(here.submit(toy_solution(hoarder, top="hoard = []"), *mode, spec=spec).result)
    assert list(failed) == ["second"] and "memory" in failed["second"]


def test_an_endless_loop_is_given_few_chances(here):
    result = here.submit(toy_solution("while True: pass")).result
    reasons = [case["reason"] for case in result["cases"]]
    assert result["score"] == 0
    assert "(0.5 s)" in reasons[0] and "(0.01 s)" in reasons[1] and "(0.5 s)" in result["counterexample"]["reason"]


def test_after_a_time_out_later_calls_get_time_to_match_the_earlier_ones(here):
    spec = here.problem(TOY_SPEC.replace("seconds: 0.5", "seconds: 1").replace("count: 60", "count: 8"))
    result = here.submit(toy_solution("import time; time.sleep(9 if xs == [7, 7] else 0.04)"), spec=spec).result
    assert list(failed_cases(result)) == ["second"]


def test_many_slow_calls_meet_the_total_limit(here):
    spec = here.problem(TOY_SPEC.replace("seconds: 0.5", "seconds: 0.5, total_seconds: 0.6"))
    result = here.submit(toy_solution("import time; time.sleep(0.1)"), spec=spec).result
    assert result["status"] == "failed"
    assert "0.6 s for all calls" in result["counterexample"]["reason"]


def test_kept_output_is_bounded_and_the_cut_is_marked(here):
    run = here.submit(toy_solution("print('x' * 500_000)", "scaled, None"))
    assert run.result["counterexample"]["printed"].endswith("[... 499,001 more bytes cut]")
    assert len(run.out) < 2000


def test_an_overloaded_machine_changes_no_score(here):
    """Each call needs a third of its CPU limit, and gets a fifth of a core."""
    core = {min(os.sched_getaffinity(0))}
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
    work = "import time; end = time.process_time() + 0.17 * (xs == [7, 7])\nwhile time.process_time() < end: pass"
    here.submit(RIGHT)
    busy = [
        subprocess.Popen([sys.executable, "-c", "while 1: pass"], start_new_session=True, **pinned) for _ in range(4)
    ]
    try:
        assert here.submit(toy_solution(work), **pinned).result["status"] == "passed"
    finally:
        for process in busy:
            process.kill()
            process.wait()


def test_state_between_calls_is_named(here):
    result = here.grade(PROBLEMS / "128.yaml", CORPUS / "128/wrong/warm_start_between_calls.py").result
    assert result["counterexample"]["depends_on_earlier_calls"]
    assert "# an earlier call" in result["counterexample"]["call"]
    assert "passes when it is made first" in result["hints"][0]


def test_tracebacks_show_the_students_lines_only(here):
    source = toy_solution("helper()", top="import json\ndef helper():\n    json.loads('{')")
    places = here.submit(source).result["counterexample"]["traceback"]
    assert [(place["line"], place["source"]) for place in places] == [(6, "helper()"), (3, "json.loads('{')")]


@MODES
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_run(here, mode, ending):
    temporary = here.path / "tmp"
    temporary.mkdir()
    child = "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])"
    here.write("student.py", toy_after(child, "open('started', 'w')\nsum(range(10**12))" if ending else ""))
    env = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(
        [*GRADE, here.toy, "student.py", *mode], cwd=here.path, env=env, stderr=subprocess.PIPE
    ) as run:
        if ending:
            assert eventually(lambda: any("started" in names for _, _, names in os.walk(temporary)))
            run.send_signal(ending)
        assert run.wait() in {None: [0], signal.SIGINT: [130], signal.SIGTERM: [-15, 143], signal.SIGKILL: [-9]}[ending]
        assert b"Traceback" not in run.stderr.read()
    assert eventually(lambda: not processes_under(temporary), seconds=5)
    assert not list(temporary.iterdir())


OTHER_SYSTEM = """
import os, select, signal, socket, sys
del signal.SIGVTALRM
import grader.cli, psutil, rich.console, subprocess
sys.platform = "darwin"
for module, names in ((os, "fork killpg sched_getaffinity sysconf"), (select, "poll"), (socket, "send_fds AF_UNIX"), (signal, "SIGKILL")):
    for name in names.split():
        value = getattr(module, name)
        delattr(module, name)
subprocess.Popen.kill = psutil.Process.kill = lambda self: self.send_signal(9)
sys.modules["resource"] = sys.modules["fcntl"] = None
import grader.sandbox.meter
del grader.sandbox.meter.status_of
grader.cli.run()
"""


def test_a_system_without_unix_needs_the_flag_and_keeps_time_limits(here):
    source, command = toy_solution("while xs == [7, 7]: pass"), [sys.executable, "-c", OTHER_SYSTEM]
    refused = here.submit(source, command=command)
    assert (refused.status, refused.results) == (2, [])
    assert "--no-sandbox" in refused.err
    run = here.submit(source, "--no-sandbox", command=command)
    assert "ran out of time (0.5 s) at student.py, line 4" in failed_cases(run.result)["second"]
    assert (run.result["score"], run.result["confined"]) == (5, False)
