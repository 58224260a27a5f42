"""Us beside each peer. Each function gives rows of (work, against, ours, theirs, target)."""

import itertools
import resource
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from lab import ALICE, PROBLEMS, ROOT, corpus, spec

FUNCTIONS = {"129": "compute_regularized_loss", "128": "lasso_regression", "3": "compute_gradients"}


def pytest(lab, problem):
    test = f"import bare\ndef test_it():\n    bare.check({problem!r}, bare.load({str(ALICE)!r}, {problem!r}))\n"
    return [lab.program("pytest", "pytest"), "-q", "-p", "no:cacheprovider", lab.write(f"test_{problem}.py", test)]


def otter(lab, problem):
    test = (
        f"from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q{problem}'\n@test_case(points=1)\n"
        f"def test_it({FUNCTIONS[problem]}):\n    import bare\n    bare.check({problem!r}, {FUNCTIONS[problem]})\n"
    )
    tests = lab.write(f"otter{problem}/q{problem}.py", test).parent
    command = [lab.program("otter", "otter"), "check", lab.write("alice.py", ALICE.read_text()), "-t", tests]
    assert "All tests passed" in lab.run(command).stdout
    return command


def one_right(lab):
    for problem in PROBLEMS:
        ours, bare, tested = lab.race(
            lab.grade(spec(problem), ALICE), lab.bare(problem, ALICE), pytest(lab, problem), rounds=15
        )
        (ottered,) = lab.race(otter(lab, problem), rounds=3)
        work = f"one right submission to {problem}"
        yield from (
            (work, "bare script", ours, bare, 2),
            (work, "pytest", ours, tested, None),
            (work, "Otter", ours, ottered, None),
        )


def one_wrong(lab):
    """The median over the wrong programs that the bare script catches too."""
    pairs = []
    for problem in PROBLEMS:
        lab.run(lab.grade(spec(problem), ALICE))
        for path in corpus(problem, "wrong"):
            start = time.perf_counter()
            caught = lab.run(lab.bare(problem, path), (0, 1)).returncode
            theirs = time.perf_counter() - start
            pairs += [(lab.seconds(lab.grade(spec(problem), path), (1,)), theirs)] * caught
    yield "one wrong submission", "bare script", *map(statistics.median, zip(*pairs)), 1.5


def first_run(lab):
    for problem in PROBLEMS:
        pairs = []
        for _ in range(5):
            lab.forget()
            pairs.append((lab.seconds(lab.grade(spec(problem), ALICE)), lab.seconds(pytest(lab, problem))))
        yield f"first run of {problem}, nothing cached", "pytest", *map(statistics.median, zip(*pairs)), None


def mixed_class(size):
    """Submissions to 129 from the corpus, a fifth of them wrong."""
    right, wrong = (itertools.cycle(corpus("129", label)) for label in ("right", "wrong"))
    return [next(right if number % 5 else wrong) for number in range(size)]


def own_code(lab, paths):
    command = [lab.program("ours", "python"), ROOT / "benchmarks/own_code.py", "cases.pickle", spec("129"), *paths]
    return float(lab.run(command).stdout)


def classes(lab):
    sources = mixed_class(200)
    floor = own_code(lab, sources) / 2
    evalplus = [
        lab.program("evalplus", "python"),
        ROOT / "benchmarks/evalplus_class.py",
        "cases.pickle",
        FUNCTIONS["129"],
    ]
    text = spec("129").read_text().replace("reference: ", f"reference: {spec('129').parent}/", 1)
    plain = lab.write("plain/129.yaml", f"{text}\nsearch: false\nhints: false\n")
    lab.run(lab.grade(plain, ALICE))
    pairs = [
        (lab.seconds(lab.grade(plain, folder, "-j", "2"), (1,)), lab.seconds([*evalplus, folder]))
        for folder in (lab.a_class(sources) for _ in range(3))
    ]
    ours, theirs = map(statistics.median, zip(*pairs))
    yield "a class of 200, `search` and `hints` off", "EvalPlus, same inputs", ours, theirs, 1.3
    yield "a class of 200, `search` and `hints` off", "the students' code alone", ours, floor, None

    thousand = lab.seconds(lab.grade(spec("129"), lab.a_class(mixed_class(1000))), (1,))
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda path: lab.run(lab.bare("129", path), (0, 1)), sources[:50]))
    yield (
        "a class of 1,000",
        "bare script, two at a time (50, scaled)",
        thousand,
        20 * (time.perf_counter() - start),
        12,
    )


def overhead(lab):
    """Our CPU milliseconds for each passing submission, beyond its own code's."""
    sources = corpus("129", "right") * 25
    own, folder = own_code(lab, sources), lab.a_class(sources)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    lab.run(lab.grade(spec("129"), folder))
    return (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before - own) / len(sources) * 1000
