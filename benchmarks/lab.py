"""Throwaway environments, and the timing of whole processes."""

import itertools
import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORPUS, ALICE = ROOT / "tests/corpus", ROOT / "submissions/alice.py"
PROBLEMS = ("129", "128", "3")
# EvalPlus's own requirements are for generating code with models; its checker needs only these.
INSTALLS = {
    "ours": [[ROOT]],
    "science": [[ROOT, "pandas", "matplotlib", "scikit-learn", "torch==2.13.0"]],
    "pytest": [["numpy", "hypothesis", "pytest"]],
    "otter": [["numpy", "hypothesis", "otter-grader", "ipykernel"]],
    "evalplus": [["numpy", "psutil"], ["--no-deps", "evalplus"]],
}


def spec(problem):
    return ROOT / f"problems/{problem}.yaml"


def corpus(problem, label):
    return sorted((CORPUS / problem / label).glob("*.py"))


class Lab:
    def __init__(self, home):
        self.home, self.serial = home, itertools.count()
        self.env = {name: value for name, value in os.environ.items() if name not in ("PYTHONDONTWRITEBYTECODE", "CI")}
        # The peers get the one BLAS thread that we give ourselves, which is faster on small arrays.
        self.env |= {"XDG_CACHE_HOME": str(home / "cache"), "OPENBLAS_NUM_THREADS": "1"}
        self.env["PYTHONPATH"] = str(ROOT / "benchmarks")
        self.program = cache(self._program)

    def _program(self, environment, name):
        folder = self.home / environment
        if not folder.exists():
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            for packages in INSTALLS[environment]:
                subprocess.run([folder / "bin/pip", "install", "--quiet", *packages], check=True, capture_output=True)
        return folder / "bin" / name

    def grade(self, *arguments):
        return [self.program("ours", "grade"), *arguments]

    def bare(self, problem, submission):
        return [self.program("pytest", "python"), ROOT / "benchmarks/bare.py", problem, submission]

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def a_class(self, sources):
        """Copies that no result cache has seen."""
        folder = f"class{next(self.serial)}"
        for number, source in enumerate(sources):
            self.write(f"{folder}/s{number:05}.py", f"{source.read_text()}\n# {folder} {number}\n")
        return self.home / folder

    def forget(self):
        shutil.rmtree(self.home / "cache", ignore_errors=True)

    def run(self, command, statuses=(0,)):
        done = subprocess.run(list(map(str, command)), cwd=self.home, env=self.env, capture_output=True, text=True)
        assert done.returncode in statuses, (command, done.stdout[-2000:], done.stderr[-2000:])
        return done

    def seconds(self, command, statuses=(0,)):
        start = time.perf_counter()
        self.run(command, statuses)
        return time.perf_counter() - start

    def race(self, *commands, rounds=9, statuses=(0,)):
        """The median time of each, taken in turns so that all meet the same noise. The first round warms up."""
        times = [[self.seconds(command, statuses) for command in commands] for _ in range(rounds + 1)]
        return [statistics.median(column) for column in zip(*times[1:])]

    def megabytes(self, command):
        """The peak memory of the whole process tree, with shared pages counted once."""
        process = subprocess.Popen(list(map(str, command)), cwd=self.home, env=self.env, stdout=subprocess.DEVNULL)
        peak, start = 0, time.monotonic()
        while process.poll() is None:
            peak = max(peak, _kilobytes(process.pid))
            time.sleep(min(0.5, (time.monotonic() - start) / 50))
        return peak / 1024


def _kilobytes(pid):
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        return own + sum(map(_kilobytes, children))
    return 0
