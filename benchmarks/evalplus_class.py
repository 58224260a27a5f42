"""EvalPlus as a library, two jobs, on the inputs of our suite: python evalplus_class.py CASES FUNCTION FOLDER."""

import pickle
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from evalplus.eval import untrusted_check

INPUTS, EXPECTED = pickle.loads(Path(sys.argv[1]).read_bytes())


def check(path):
    times = [0.01] * len(INPUTS)
    return untrusted_check("humaneval", path.read_text(), INPUTS, sys.argv[2], EXPECTED, 1.5e-6, times)[0]


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        print(list(pool.map(check, sorted(Path(sys.argv[3]).glob("*.py")))).count("pass"))
