"""Our other commands, and problems far from the three. Each row is (work, figure)."""

import json
import time

from lab import ALICE, PROBLEMS, ROOT, spec
from peers import mixed_class, overhead

MATRIX = """reference: {name}.py
function: f
dimensions: {{N: {{max: {rows}}}, d: {{max: {columns}}}}}
inputs: {{X: {{type: array, shape: [N, d]}}}}
generated: {{count: {count}}}
cases: [{{name: example, args: {{X: [[1, 2]]}}}}]
"""
UNTUNED = {
    "5,000 inputs": ({"rows": 50, "columns": 8, "count": 5000}, "return X.mean(0)"),
    "a 2,000×500 matrix in, a vector out": ({"rows": 2000, "columns": 500, "count": 200}, "return X.mean(0)"),
    "a 2,000×500 matrix in and out": ({"rows": 2000, "columns": 500, "count": 200}, "return X - X.mean(0)"),
    "a reference of 50 ms a call": (
        {"rows": 50, "columns": 8, "count": 200},
        "__import__('time').sleep(0.05)\n    return X.mean(0)",
    ),
}


def commands(lab):
    lab.forget()
    yield "`grade check problems/`, nothing cached", f"{lab.seconds(lab.grade('check', ROOT / 'problems')):.2f} s"
    yield (
        "`grade kit problems/`, first time",
        f"{lab.seconds(lab.grade('kit', ROOT / 'problems', '--out', 'kit')):.2f} s",
    )
    cells = [{"cell_type": "code", "source": source} for source in ("%matplotlib inline", ALICE.read_text())]
    notebook = lab.write("alice.ipynb", json.dumps({"cells": cells}))
    api = [lab.program("ours", "python"), "-c", f"import grader; grader.grade({str(spec('129'))!r}, {str(ALICE)!r})"]
    ways = (
        lab.grade(spec("129"), ALICE),
        lab.grade(spec("129"), notebook),
        lab.grade("kit", ALICE, "--problem", "129"),
        api,
    )
    yield "129 as a script, a notebook, from a kit, by the API", ", ".join(f"{each:.3f} s" for each in lab.race(*ways))
    yield (
        "peak memory, one submission",
        f"{max(lab.megabytes(lab.grade(spec(each), ALICE)) for each in PROBLEMS):.0f} MB",
    )


def large_classes(lab):
    yield "our CPU time for each passing submission, beyond its own", f"{overhead(lab):.1f} ms"
    command = lab.grade(spec("129"), lab.a_class(mixed_class(1000)))
    thousand = lab.seconds(command, (1,))
    again, paged = lab.race(command, [*command, "--html", "pages", "--csv", "g.csv"], rounds=3, statuses=(1,))
    yield "an unchanged class of 1,000; with `--html` and `--csv`", f"{again:.2f} s; {paged:.2f} s"
    command = lab.grade(spec("129"), lab.a_class(mixed_class(10_000)), "--json", "all.json")
    start = time.perf_counter()
    peak = lab.megabytes(command)
    seconds = time.perf_counter() - start
    yield "a class of 10,000", f"{seconds:.0f} s ({seconds / thousand:.1f} times 1,000), {peak:.0f} MB"


def untuned(lab):
    for number, (work, (sizes, body)) in enumerate(UNTUNED.items()):
        solution = lab.write(f"untuned/p{number}.py", f"def f(X):\n    {body}\n")
        problem = lab.write(f"untuned/p{number}.yaml", MATRIX.format(name=f"p{number}", **sizes))
        command = lab.grade(problem, solution)
        wrong = lab.grade(problem, lab.write("wrong.py", f"def f(X):\n    X = X[:40]\n    {body}\n"))
        times = lab.seconds(command), lab.seconds(command), lab.seconds(wrong, (1,))
        yield f"{work}: first run, cached, wrong", ", ".join(f"{each:.2f} s" for each in times)
    for number in range(100):
        lab.write(f"course/p{number}.py", f"def f{number}(X):\n    return X.sum(1) + {number}\n")
        text = MATRIX.format(name=f"p{number}", rows=50, columns=8, count=200)
        lab.write(f"course/p{number}.yaml", text.replace("function: f", f"function: f{number}"))
    everything = lab.write("all.py", "".join(path.read_text() for path in (lab.home / "course").glob("*.py")))
    times = [lab.seconds(lab.grade("course", everything)) for _ in range(2)] + [
        lab.seconds(lab.grade("check", "course"))
    ]
    yield "a course of 100 specs: first run, cached, `check`", ", ".join(f"{each:.1f} s" for each in times)
