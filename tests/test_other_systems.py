"""What only macOS and Windows use, exercised on Linux."""

import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest
from support import RIGHT, eventually

from grader.api import grade
from grader.errors import GradeError
from grader.sandbox.hosts import janitor_process
from grader.sandbox.portable_meter import PortableMeter
from grader.sandbox.stops import StopKind
from grader.system import requirements
from grader.system.processes import kill_with_children

TICK = 0.025


@pytest.fixture
def started():
    """Starts a program, and waits for it to print a line."""
    processes = []

    def start(source):
        pipe = subprocess.PIPE
        processes.append(subprocess.Popen([sys.executable, "-Suc", source], stdin=pipe, stdout=pipe))
        processes[-1].stdout.readline()
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def charged(meter, monkeypatch, *, idle_cores):
    """The seconds that a meter charges for one second of silence, on clocks that the test moves."""
    meter.read(quiet=False, most=TICK)
    now = start = time.monotonic()
    monkeypatch.setattr("grader.sandbox.meter.time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(psutil, "cpu_times", lambda: SimpleNamespace(idle=(now - start) * idle_cores))
    meter.read(quiet=False, most=TICK)
    meter.restart()
    for _ in range(40):
        now += TICK
        meter.read(quiet=True, most=TICK)
    return meter.seconds


@pytest.mark.parametrize(("idle_cores", "least", "most"), [(0, 0.04, 0.1), (3, 0.9, 1.1)])
def test_not_running_is_charged_only_while_a_core_is_idle(started, tmp_path, monkeypatch, idle_cores, least, most):
    meter = PortableMeter(started("print(); input()").pid, str(tmp_path), 100)
    assert least < charged(meter, monkeypatch, idle_cores=idle_cores) < most


def test_cpu_time_is_charged(started, tmp_path):
    process = started("import time\nwhile time.process_time() < 0.2: pass\nprint(); input()")
    meter = PortableMeter(process.pid, str(tmp_path), 100)
    meter.read(quiet=False, most=TICK)
    assert 0.17 < meter.seconds < 0.3


def test_memory_is_limited_but_what_libraries_took_is_free(started, tmp_path):
    process = started("a = b'x' * 130 * 2**20; print(); input(); b = b'x' * 30 * 2**20; print(); input()")
    meter = PortableMeter(process.pid, str(tmp_path), 20, is_importing=True)
    seen = []
    for step in (
        lambda: None,
        meter.restart,
        lambda: (process.stdin.write(b"\n"), process.stdin.flush(), process.stdout.readline()),
    ):
        step()
        meter.read(quiet=True, most=TICK)
        seen.append(meter.excess)
    assert seen == [None, None, StopKind.MEMORY]


def test_children_are_ended_without_process_groups(started, monkeypatch):
    parent = started("import os, time\nif os.fork(): print()\ntime.sleep(60)")
    (child,) = psutil.Process(parent.pid).children()
    monkeypatch.delattr("os.killpg")
    kill_with_children(parent.pid)

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert parent.wait() == -9 and eventually(has_ended, 5)


def test_a_class_has_one_janitor(here, monkeypatch):
    launched, launch = [], janitor_process.launch
    monkeypatch.setattr(janitor_process, "launch", lambda *a, **k: launched.append(launch(*a, **k)) or launched[-1])
    for name in "ab":
        here.write(f"class/{name}.py", f"{RIGHT}# {here.path} {name}")
    results = grade(here.toy, here.path / "class", jobs=2, sandbox=False)
    assert [each.status for each in results] == ["passed"] * 2
    assert [each.returncode for each in launched] == [0]


def test_code_that_uses_numpy_is_not_graded_with_32_bit_integers(here, monkeypatch):
    monkeypatch.setattr(requirements, "sys", SimpleNamespace(platform="win32", maxsize=2**63 - 1, executable="py"))
    monkeypatch.setattr(requirements, "why_unmet", {"numpy>=2": "1.26.4 is installed"}.get)
    with pytest.raises(GradeError, match=r'only 32 bits here.*pip install "numpy>=2"'):
        grade(here.toy, here.write("arrays.py", f"import numpy\n{RIGHT}"))
    assert grade(here.toy, here.write("plain.py", RIGHT))[0].status == "passed"
