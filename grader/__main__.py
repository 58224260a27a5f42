import os
import sys

# `python -m` puts the current folder first, where a student's random.py would replace the real one.
sys.path[:] = [entry for entry in sys.path if entry not in ("", os.getcwd())]

from grader.cli import run

run()
