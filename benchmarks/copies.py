"""`grade similar`: what it finds in the corpus, and how long it takes. Each row is (what, figure)."""

import json
import random
import re
import resource
import sys

from lab import CORPUS, PROBLEMS, ROOT, corpus, spec

sys.path.append(str(ROOT / "tests"))
from disguises import disguised

FUNCTION = "compute_regularized_loss"
# The ways to write each line of an answer to 129.
LINES = [
    [
        "X, y, w = np.array(X), np.array(y), np.array(weights)",
        "X, y, w = (np.asarray(a, float) for a in (X, y, weights))",
    ],
    ["n = len(y)", "n = X.shape[0]", "n = y.size", "n = len(X)"],
    [
        "p = X @ w",
        "p = X.dot(w)",
        "p = (X * w).sum(axis=1)",
        "p = np.array([sum(a * b for a, b in zip(r, w)) for r in X])",
    ],
    [
        "base = np.mean((y - p) ** 2) / 2",
        "base = 0.5 * np.square(p - y).sum() / n",
        "base = (y - p) @ (y - p) / (2 * n)",
        "base = 0\n    for i in range(n):\n        base += (y[i] - p[i]) ** 2 / (2 * n)",
    ],
    ["l1 = np.abs(w).sum()", "l1 = sum(abs(v) for v in w)", "l1 = np.linalg.norm(w, 1)", "l1 = w @ np.sign(w)"],
    ["l2 = w @ w / 2", "l2 = 0.5 * np.sum(w**2)", "l2 = sum(v * v for v in w) / 2"],
    [
        "extra = lambda_param / n * (l1 if reg_type == 'l1' else l2)",
        "extra = {'l1': l1, 'l2': l2}[reg_type] * lambda_param / n",
        "if reg_type == 'l2':\n        extra = lambda_param * l2 / n\n    else:\n        extra = lambda_param * l1 / n",
    ],
    [
        "return round(base, 6), round(extra, 6), round(base + extra, 6)",
        "return tuple(round(float(v), 6) for v in (base, extra, base + extra))",
        "return np.round([base, extra, base + extra], 6).tolist()",
    ],
]
FORMS = ("({} + {})", "({} - {})", "({} * {})", "max({}, {})", "min({}, {})", "abs({} - {})", "({} if n > 2 else {})")


def own_check(chance):
    """Some lines that no one else has: a random formula, in an assertion that always holds."""
    names, lines = ["n", "len(w)", "lambda_param"], []
    for number in range(chance.randint(12, 20)):
        inner = chance.choice(FORMS).format(chance.choice(names[:3]), chance.randint(1, 9))
        lines.append(f"c{number} = {chance.choice(FORMS).format(names[-1], inner)}")
        names.append(f"c{number}")
    return [*lines, f"assert {names[-1]} is not None"]


def made_up_class(size):
    """Sources by name. Half have code of their own among the common lines, and one in a hundred copies such a one."""
    chance, sources = random.Random(size), {}
    for number in range(size):
        if number % 100 == 99:
            sources[f"s{number - 1:05}-copy"] = disguised(sources[f"s{number - 1:05}"], [FUNCTION], number)
            continue
        lines = [chance.choice(ways) for ways in LINES]
        lines[2:2] = [] if number % 2 else own_check(chance)
        head = f"import numpy as np\n\ndef {FUNCTION}(X, y, weights, reg_type, lambda_param):"
        sources[f"s{number:05}"] = "\n    ".join([head, *lines]) + "\n"
    return sources


def compared(lab, problem, sources):
    """The copies that were found, the number of other pairs, and the seconds by the clock and of our own CPU."""
    folder = f"class{next(lab.serial)}"
    for name, source in sources.items():
        lab.write(f"{folder}/{name}.py", source)
    command = lab.grade("similar", problem, folder, "--json", "pairs.json")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds = lab.seconds(command)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    pairs = [sorted(pair["students"]) for pair in json.loads((lab.home / "pairs.json").read_text())["pairs"]]
    found = [second for first, second in pairs if second.partition("-")[0] == first]
    return found, len(pairs) - len(found), seconds, cpu


def copies_found(lab):
    specs = {spec(each): CORPUS / each for each in PROBLEMS} | {
        path: path.parent for path in CORPUS.glob("wide/*/spec.yaml")
    }
    lengths, others = [], 0
    for problem, folder in specs.items():
        function = re.search(r"(?m)^function: (\w+)", problem.read_text())[1]
        sources = {path.stem: path.read_text() for path in folder.glob("right/*.py")}
        copies = {f"{name}-copy": disguised(source, [function]) for name, source in sources.items()}
        found, count, *_ = compared(lab, problem, sources | copies)
        lengths += [(len(re.findall(r"(?m)^ *\S", text)), f"{name}-copy" in found) for name, text in sources.items()]
        others += count
    for label, least, most in (("20 lines or more", 20, 999), ("10 to 19 lines", 10, 19), ("under 10 lines", 0, 9)):
        some = [is_found for length, is_found in lengths if least <= length <= most]
        yield f"disguised copies found, of right programs of {label}", f"{sum(some)} of {len(some)}"
    yield "independent pairs listed in those 19 classes", others
    rewritten = corpus("129", "disguised")
    found, others, *_ = compared(lab, spec("129"), {p.stem: p.read_text() for p in corpus("129", "right") + rewritten})
    yield "copies rewritten one by one that were found; other pairs", f"{len(found)} of {len(rewritten)}; {others}"


def copies_speed(lab):
    compared(lab, spec("129"), made_up_class(2))  # builds the suite
    for size in (1000, 10_000):
        found, others, seconds, cpu = compared(lab, spec("129"), made_up_class(size))
        yield (
            f"a class of {size:,}: time, CPU time; copies found, other pairs",
            f"{seconds:.1f} s, {cpu:.1f} s; {len(found)} of {size // 100}, {others}",
        )
