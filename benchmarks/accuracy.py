"""Verdicts and feedback on the corpus. Each row is (what, figure)."""

import csv
import itertools
import json
import statistics
import subprocess
import sys

from lab import CORPUS, PROBLEMS, ROOT, corpus, spec

SEEDS = 10


def results(lab, label, *options, source=spec):
    found = []
    for problem in PROBLEMS:
        lab.run(
            lab.grade(source(problem), CORPUS / problem / label, "--problem", problem, "--json", "r.json", *options),
            (0, 1),
        )
        found += json.loads((lab.home / "r.json").read_bytes())["results"]
    return found


def share(found, status):
    return f"{sum(result['status'] == status for result in found):,} of {len(found):,}"


def numbers(value):
    return sum(map(numbers, value)) if isinstance(value, list) else not isinstance(value, str)


def verdicts(lab):
    for label, status, exit_status in (("right", "passed", 0), ("wrong", "failed", 1)):
        by_seed = [results(lab, label, "--seed", seed) for seed in range(SEEDS)]
        yield f"{label} programs {status}, default seed", share(by_seed[0], status)
        yield (
            f"{label} programs {status}, over {SEEDS} seeds",
            share([each for found in by_seed for each in found], status),
        )
        bare = [lab.run(lab.bare(each, path), (0, 1)).returncode for each in PROBLEMS for path in corpus(each, label)]
        yield f"{label} programs {status} by the bare script", f"{bare.count(exit_status)} of {len(bare)}"
    lab.run(lab.grade("kit", ROOT / "problems", "--out", "kit"))
    size = sum(path.stat().st_size for path in (lab.home / "kit").rglob("*") if path.is_file())
    yield (
        f"wrong programs failed by a kit ({size / 1e6:.2f} MB)",
        share(results(lab, "wrong", source=lambda _: "kit"), "failed"),
    )

    lab.forget()
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True) for _ in range(8)]
    try:
        yield "right programs passed beside eight busy processes", share(results(lab, "right"), "passed")
    finally:
        for process in busy:
            process.kill()
            process.wait()


def other_problems(lab):
    folders = sorted(path.parent for path in CORPUS.glob("wide/*/spec.yaml"))
    for label, status in (("right", "passed"), ("wrong", "failed")):
        by_seed = [[] for _ in range(SEEDS)]
        for (seed, found), folder in itertools.product(enumerate(by_seed), folders):
            lab.run(lab.grade(folder / "spec.yaml", folder / label, "--seed", seed, "--json", "r.json"), (0, 1))
            found += json.loads((lab.home / "r.json").read_bytes())["results"]
        yield (
            f"{label} programs {status} on sixteen other problems, by seed",
            ", ".join(share(found, status) for found in by_seed),
        )
    lab.forget()
    seconds = [lab.seconds(lab.grade("show", folder / "spec.yaml")) for folder in folders]
    yield "building their suites: median, longest", f"{statistics.median(seconds):.1f} s, {max(seconds):.1f} s"


def feedback(lab):
    def without_mistakes(problem):
        text = spec(problem).read_text().partition("\nmistakes:")[0].replace("../reference", str(ROOT / "reference"))
        return lab.write(f"plain/{problem}.yaml", text)

    found = results(lab, "wrong", source=without_mistakes)
    small = sum(
        numbers(list(each["counterexample"]["arguments"].values())) <= 12 for each in found if each["counterexample"]
    )
    yield "wrong programs with a counterexample of 12 numbers or fewer", f"{small} of {len(found)}"
    yield (
        "wrong programs with a hint, known mistakes off",
        f"{sum(bool(each['hints']) for each in found)} of {len(found)}",
    )


def lines(lab):
    with open(CORPUS / "wide/labels.csv") as file:
        labels = {(row["problem"], row["file"]): row["line"] for row in csv.DictReader(file)}
    caught, labelled, added = [], 0, []
    for folder in sorted(path.parent for path in CORPUS.glob("wide/*/spec.yaml")):
        text = (folder / "spec.yaml").read_text().replace("reference.py", str(folder / "reference.py"))
        specs = [lab.write(f"lines/{folder.name}_{hints}.yaml", f"{text}\nhints: {hints}\n") for hints in (False, True)]
        for each in specs:
            lab.run(lab.grade("show", each))
        for path in sorted(folder.glob("wrong/*.py")):
            without, helped = (lab.seconds(lab.grade(each, path, "--json", "r.json"), (0, 1)) for each in specs)
            (result,) = json.loads((lab.home / "r.json").read_bytes())["results"]
            if result["status"] == "failed":
                caught.append(result)
                added.append(helped - without)
                label = labels[folder.name, f"wrong/{path.name}"]
                labelled += label in [str(place["line"]) for place in result["changed_lines"]]
    found = sum(bool(result["changed_lines"]) for result in caught)
    yield (
        "caught programs in `wide` that get a line; of those, the labelled one",
        f"{found} of {len(caught)}; {labelled}",
    )
    yield "of the caught, those that get a hint", f"{sum(bool(result['hints']) for result in caught)}"
    yield "what the line and hints add to one: median, most", f"{statistics.median(added):.3f} s, {max(added):.2f} s"
