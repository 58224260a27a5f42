"""Prints the tables of docs/benchmarks.md: python benchmarks/run.py [PART...]. It needs Linux and the package index."""

import os
import platform
import sys
import tempfile
from pathlib import Path

import accuracy
import assignments
import copies
import notebooks
import peers
import scale
from lab import Lab

RACES = [peers.one_right, peers.one_wrong, peers.first_run, peers.classes]
FIGURES = [
    accuracy.verdicts,
    accuracy.other_problems,
    accuracy.feedback,
    accuracy.lines,
    scale.commands,
    scale.large_classes,
    scale.untuned,
    notebooks.notebooks,
    notebooks.libraries,
    notebooks.endless_loops,
    assignments.assignments,
    copies.copies_found,
    copies.copies_speed,
]


def main(wanted):
    names = [part.__name__ for part in RACES + FIGURES]
    if not set(wanted) <= set(names):
        sys.exit(f"the parts are {', '.join(names)}")
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        print("\n| work | against | ours | theirs | ratio | target |\n|---|---|--:|--:|--:|--:|")
        for part in RACES:
            for work, against, ours, theirs, target in part(lab) if part.__name__ in (wanted or names) else ():
                goal = f"{target}×{', **missed**' * (theirs / ours < target)}" if target else ""
                print(
                    f"| {work} | {against} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.1f}× | {goal} |",
                    flush=True,
                )
        print("\n| what | figure |\n|---|---|")
        for part in FIGURES:
            for what, figure in part(lab) if part.__name__ in (wanted or names) else ():
                print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
