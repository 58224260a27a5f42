"""Drives the real command."""

import json
import os
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROBLEMS, CORPUS, ALICE = ROOT / "problems", ROOT / "tests/corpus", ROOT / "submissions/alice.py"
GRADE = [sys.executable, "-m", "grader"]

TOY_SPEC = """\
reference: scale.py
function: scale
starter: |
  def scale(xs, by):
      return [0.0], 0.0
dimensions:
  N: {min: 1, max: 40}
inputs:
  xs: {type: array, shape: [N], as: list}
  by: {type: float, min: -5, max: 5}
outputs: [scaled, total]
generated: {count: 60}
limits: {seconds: 0.5, memory_mb: 200}
cases:
  - name: example
    args: {xs: [1, 2, 3], by: 2}
    answer: [[2, 4, 6], 12]
  - name: second
    args: {xs: [7, 7], by: 0.5}
  - name: secret
    hidden: true
    args: {xs: [31.4159, 27.1828], by: 1.61803}
"""
TOY_REFERENCE = """\
def scale(xs, by):
    return [x * by for x in xs], sum(xs) * by
"""
RIGHT = TOY_REFERENCE


def toy_solution(before="", returns="scaled, total", top=""):
    """A right solution, unless the pieces make it otherwise."""
    body = textwrap.indent(textwrap.dedent(before).strip("\n"), "    ")
    return (
        f"{textwrap.dedent(top)}\ndef scale(xs, by):\n    scaled, total = [x * by for x in xs], sum(xs) * by\n"
        f"{body}\n    return {returns}\n"
    )


def toy_after(top, before="", returns="scaled, total"):
    """A toy solution that needs this top-level code to have been begun, as one statement on line 2."""
    block = textwrap.indent(textwrap.dedent(top).strip("\n"), "    ")
    return toy_solution(f"begun\n{before}", returns, top=f"begun = False\nif begun := True:\n{block}")


def notebook(*cells):
    def cell(source):
        if source.startswith("# markdown"):
            return {"cell_type": "markdown", "metadata": {}, "source": source}
        lines = source.splitlines(keepends=True)
        return {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": [], "source": lines}

    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": list(map(cell, cells))})


@dataclass
class Run:
    status: int
    out: str
    err: str
    results: list

    @property
    def result(self):
        (only,) = self.results
        return only

    @property
    def students(self):
        return {result["student"]: result for result in self.results}

    @property
    def text(self):
        """All that was printed, with wrapped lines joined."""
        return " ".join((self.out + self.err).split())


class Workspace:
    def __init__(self, path, toy=None):
        self.path, self.toy = path, toy

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    def run(self, *arguments, env=None, command=GRADE, **options):
        done = subprocess.run(
            [*command, *map(str, arguments)],
            cwd=self.path,
            env=os.environ | (env or {}),
            capture_output=True,
            timeout=170,
            **options,
        )
        out, err = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        assert "Traceback (most" not in out + err and "a fault in grade" not in out + err, out + err
        return Run(done.returncode, out, err, [])

    def grade(self, *arguments, **options):
        report = self.path / ".report.json"
        report.unlink(missing_ok=True)
        run = self.run(*arguments, "--json", report, **options)
        if report.exists():
            run.results = json.loads(report.read_bytes())["results"]
            assert not any("a fault in grade" in result["message"] for result in run.results)
        return run

    def submit(self, source, *arguments, name="student.py", spec=None, **options):
        self.write(name, source)
        return self.grade(spec or self.toy, name, *arguments, **options)

    def submit_all(self, sources, *arguments, spec=None, **options):
        """Each source as one student of a class."""
        for name, source in sources.items():
            self.write(f"class/{name}.py", source)
        return self.grade(spec or self.toy, "class", *arguments, **options).students

    def problem(self, spec=TOY_SPEC, reference=TOY_REFERENCE, name="scale"):
        self.write(f"course/{name}.py", reference)
        return self.write(f"course/{name}.yaml", spec)


def statuses(results):
    return {name: result["status"] for name, result in results.items()}


def failed_cases(result):
    return {case["name"]: case["reason"] for case in result["cases"] if case["passed"] < case["total"]}


def processes_under(folder):
    """Our servers are told the temporary folder, and workers live in it."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(folder).encode() in (process / "environ").read_bytes() or str(folder) in os.readlink(
                process / "cwd"
            ):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
