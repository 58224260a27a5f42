"""The example assignments, and the stage after grading. Each row is (work, figure)."""

import csv
import shutil

from lab import ROOT

HOMEWORK, FIRST_COURSE = ROOT / "examples/homework", ROOT / "examples/first_course"
STUDENTS = 100


def assignments(lab):
    notebooks = [HOMEWORK / f"class/{name}.ipynb" for name in ("right", "sign_error", "two_slips")]
    commands = [lab.grade(HOMEWORK / "hw1.yaml", path) for path in notebooks]
    first = lab.seconds(commands[0])
    times = ", ".join(f"{seconds:.2f} s" for seconds in lab.race(*commands, statuses=(0, 1)))
    yield "a six-part notebook: right, with a wrong first part, with two other wrong parts", times
    yield "its first run, nothing cached", f"{first:.1f} s"
    for part, what in (("change", "a program"), ("account", "a class")):
        work = [FIRST_COURSE / "class" / name for name in ("right", "off_by_one")]
        commands = [
            lab.grade(FIRST_COURSE / "lab1.yaml", path, "--one-student", "--problem", f"lab1.{part}") for path in work
        ]
        yield f"{what}: right, wrong", "{:.2f} s, {:.2f} s".format(*lab.race(*commands, statuses=(0, 1)))
    yield from _a_class(lab, notebooks)


def _a_class(lab, notebooks):
    right, *wrong = (path.read_text() for path in notebooks)
    for number in range(STUDENTS):
        text = right if number % 5 else wrong[number % 2]
        lab.write(f"homework/s{number}.ipynb", text.replace("N_FEATURES = 4", f"N_FEATURES = 4  # {number}"))
    command = lab.grade(HOMEWORK / "hw1.yaml", "homework", "--marks", "marks.csv")
    graded = lab.seconds(command, (1,))
    with open(lab.home / "marks.csv", "w", newline="") as file:
        rows = [(f"s{number}", "why", 2, "") for number in range(STUDENTS)]
        csv.writer(file).writerows([("student", "problem", "score", "comment"), *rows])
    (marked,) = lab.race(command, rounds=3, statuses=(1,))
    shutil.rmtree(lab.home / "homework")
    yield f"{STUDENTS} such notebooks, a fifth wrong; again with their marks", f"{graded:.1f} s; {marked:.2f} s"
