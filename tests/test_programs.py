"""Problems that are programs: they read lines and print."""

import random
import re
import textwrap
import xml.etree.ElementTree as ET

import pytest
from support import Workspace, failed_cases, notebook, statuses

from grader.errors import GradeError
from grader.spec.reader import read_spec
from grader.values import bands, compare
from grader.values.printed import Printed

SPEC = """\
program: change.py
reference: change.py
inputs:
  cents: {type: int, min: 0, max: 999}
generated: {count: 40}
limits: {seconds: 0.5}
cases:
  - {name: example, args: {cents: 41}, answer: "Quarters: 1\\nCents: 16"}
  - {name: listed, args: {cents: 50}, answer: ["Quarters: 2", "Cents: 0"]}
  - {name: secret, args: {cents: 877}, hidden: true}
"""
READ = 'cents = int(input("How much? "))\n'
SHOW = 'print("Quarters:", cents // 25)\nprint("Cents:", cents % 25)\n'
RIGHT = READ + SHOW
TEXT = 'f"Quarters: {cents // 25}\\nCents: {cents % 25}"'


def indented(code):
    return "".join(f"    {line}\n" for line in code.splitlines())


MAIN = "def main():\n" + indented(RIGHT)
RIGHT_PROGRAMS = {
    "plain": RIGHT,
    "guarded": MAIN + 'if __name__ == "__main__":\n    main()\n',
    "guarded_oddly": MAIN + 'if __name__ in ("__main__", "x"):\n    main()\n',
    "no_prompt": "cents = int(input())\n" + SHOW,
    "exits": RIGHT + "exit()\nprint('never')\n",
    "quits_with_words": RIGHT + "quit('Goodbye')\n",
    "exits_with_status": "import sys\n" + MAIN + "    return 3\nsys.exit(main())\n",
    "reads_all": "import sys\ncents = int(sys.stdin.read())\n" + SHOW,
    "readline": "from sys import stdin\ninput = stdin.readline\ncents = int(input())\n" + SHOW,
    "buffer": f"import sys\ncents = int(sys.stdin.buffer.read())\nsys.stdout.buffer.write({TEXT}.encode())\n",
    "open_zero": "with open(0) as file:\n    cents = int(file.read())\n" + SHOW,
    "descriptors": f"import os\ncents = int(os.read(0, 100))\nos.write(1, {TEXT}.encode())\n",
    "each_line": "import sys\nfor line in sys.stdin:\n    cents = int(line)\n" + SHOW,
    "fileinput": "import fileinput\ncents = int(next(fileinput.input()))\n" + SHOW,
    "until_the_end": "try:\n    while True:\n        cents = int(input())\nexcept EOFError:\n    pass\n" + SHOW,
    "writes": f"import sys\n{READ}sys.stdout.write({TEXT})\nsys.stdout.close()\n",
    "rewraps": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n" + RIGHT,
    "in_pieces": f"{READ}for letter in {TEXT}:\n    print(letter, end='')\n",
    "stderr": "import sys\nprint('debug', file=sys.stderr)\n" + RIGHT,
    "pause": RIGHT + "input('Press Enter to close')\n",
    "silent_pause": RIGHT + "wait = input()\n",
    "pause_in_try": "try:\n" + indented(RIGHT + "input('Press Enter')") + "except Exception:\n    print('Error')\n",
    "blank_ends": READ + "print('Quarters:', cents // 25, ' \\t')\nprint('Cents:', cents % 25, '\\n\\n')\n",
    "crlf": (READ + SHOW.replace("25)", "25, end='\\r\\n')")).replace("\n", "\r\n"),
    "floats": READ + "print(f'Quarters: {cents // 25:.2f}')\nprint('Cents:', cents % 25 + 1e-9)\n",
    "star": "from math import *\n" + READ + SHOW.replace("cents // 25", "floor(cents / 25)"),
    "future": '"""Change."""\nfrom __future__ import annotations\ndef f(x: Nothing): ...\nassert __doc__\n' + RIGHT,
    "annotated": "global cents\nleft: int\ncents: int = int(input())\n" + SHOW,
    "globals": "n = 0\ndef add():\n    global n\n    n += 1\nadd()\nassert n == 1\n" + RIGHT,
    "fresh": "assert 'cents' not in globals()\n" + RIGHT,
    "locals": READ
    + "exec('q = cents // 25')\nc = eval('cents % 25')\nprint('Quarters: {q}\\nCents: {c}'.format(**locals()))",
    "dataclass": "import dataclasses, pickle\n@dataclasses.dataclass\nclass P:\n    n: int\n"
    "cents = pickle.loads(pickle.dumps(P(int(input())))).n\n" + SHOW,
    "own_exec": "def exec(command):\n" + indented(RIGHT) + "exec('go')\n",
    "logs": "import logging, sys\nlogging.basicConfig(stream=sys.stdout, format='%(message)s')\n"
    f"{READ}logging.error({TEXT})\n",
    "precision": "import decimal\ncents = int(+decimal.Decimal(input()))\ndecimal.getcontext().prec = 1\n" + SHOW,
    "counts_lines": READ + "try:\n    while True:\n        input('More? ')\nexcept EOFError:\n    pass\n" + SHOW,
    "thread": "import threading\n" + MAIN + "threading.Thread(target=main).start()\n",
    "sleeps": "import time\ntime.sleep(1)\n" + RIGHT,
    "long_sum": "zero = " + " + ".join(["0"] * 300) + "\n" + RIGHT,
}
WRONG_PROGRAMS = {
    "slip": RIGHT.replace("% 25", "% 24"),
    "rare": READ + "if cents * 3 == 1839:\n    cents = 0\n" + SHOW,
    "typo": RIGHT.replace("Cents", "Cent"),
    "case": RIGHT.replace("Cents", "cents"),
    "spaces": RIGHT.replace("Cents:", " Cents: "),
    "blank_line": READ + "print()\n" + SHOW,
    "padded": READ + "print('Quarters:', cents // 25)\nprint(f'Cents: {cents % 25:02}')\n",
    "short": READ + "print('Quarters:', cents // 25)\n",
    "extra": RIGHT + "print('Goodbye')\n",
    "prompt_line": "print('How much?')\ncents = int(input())\n" + SHOW,
    "prompt_start": "print('How much? ', end='')\ncents = int(input())\n" + SHOW,
    "never_called": MAIN,
    "exit_message": f"{READ}exit({TEXT})\n",
    "asks_again": RIGHT + "if input('Again? ') == 'y':\n    print('No')\n",
    "keeps_asking": "while True:\n    try:\n"
    + indented(indented(RIGHT))
    + "    except Exception:\n        print('Bad')\n",
    "asks_silently": "while True:\n    try:\n" + indented(indented(RIGHT)) + "    except Exception:\n        pass\n",
    "uses_the_reply": RIGHT + "again = input('Again? ')\nprint(again)\n",
    "endless": READ + "while True:\n    print('Quarters: ' * 50)\n",
    "swallows": RIGHT + "try:\n    print(' ' * 10**6, 'x')\nexcept BaseException:\n    pass\n",
    "long": RIGHT + "print('more\\n' * 5000)\n",
    "hangs": READ + "while cents >= 0:\n    pass\n",
    "raises": "cents = input('How much? ')\nprint('Quarters: 0')\nprint(cents // 25)\n",
    "returns": RIGHT + "return\n",
    "constant": "print('Quarters: 1')\nprint('Cents: 16')\n",
    "markup": READ + "print('<b>[red]\\x1b[2J')\n",
    "empty": "# nothing\n",
    "starter": "raise NotImplementedError\n",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("programs"))
    work.toy = work.problem(SPEC, RIGHT, "change")
    for name, source in (RIGHT_PROGRAMS | WRONG_PROGRAMS).items():
        work.write(f"class/{name}.py", source.encode())
    work.write("class/cells.ipynb", notebook("!pip install x\n" + READ, "def q():\n    return cents // 25", SHOW))
    work.write("class/wrong_cell.ipynb", notebook(READ, "x = 1", SHOW.replace("% 25", "% 24")))
    work.write("class/raising_cell.ipynb", notebook(READ, "x = 1\n1 / 0"))
    return work, work.grade(work.toy, "class", "--html", "pages", "--junit", "junit.xml").students


def rows_of(result):
    rows = result["counterexample"]["transcript"]["rows"]
    return [(row["kind"], row["prompt"], row["expected"], row["got"], row["marked"]) for row in rows]


def test_right_programs_pass_however_they_read_print_and_end(graded):
    _, results = graded
    passed = {name for name, status in statuses(results).items() if status == "passed"}
    assert passed == {*RIGHT_PROGRAMS, "cells"}
    assert {name: results[name]["notes"] for name in RIGHT_PROGRAMS if results[name]["notes"]} == {}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("slip", "wrong output on line 2"),
        ("case", "line 2; the only difference is in capital letters"),
        ("spaces", "the only difference is in spaces"),
        ("blank_line", "line 1; the only difference is in blank lines"),
        ("short", "ends after 1 line, where 2 are expected"),
        ("extra", "goes on after line 2"),
        ("long", "goes on after line 2"),
        ("prompt_line", "a prompt that is shown with `print`"),
        ("prompt_start", "a prompt that is shown with `print`"),
        ("never_called", "calling `main()`"),
        ("exit_message", "stderr"),
        ("asks_again", "reads too many lines: 1 line is typed"),
        ("keeps_asking", "reads too many lines"),
        ("asks_silently", "reads too many lines"),
        ("uses_the_reply", "reads too many lines"),
        ("endless", "prints far too much"),
        ("swallows", "prints far too much"),
        ("hangs", "time"),
        ("raises", "raises TypeError"),
        ("returns", "'return' outside function"),
        ("empty", "no code"),
        ("starter", "still the starter"),
    ],
)
def test_a_wrong_program_is_told_why(graded, name, words):
    result = graded[1][name]
    assert result["status"] == "failed"
    assert words in (result["counterexample"] or {"reason": result["message"]})["reason"]


def test_the_search_the_line_and_the_credit_are_those_of_a_function(graded):
    _, results = graded
    assert results["rare"]["counterexample"]["arguments"] == {"cents": 613}
    assert [results[name]["suspect"]["line"] for name in ("slip", "typo", "extra", "raises")] == [3, 3, 4, 3]
    assert (results["wrong_cell"]["suspect"]["cell"], results["wrong_cell"]["suspect"]["line"]) == (3, 2)
    assert [(each["cell"], each["line"]) for each in results["raising_cell"]["counterexample"]["traceback"]] == [(2, 2)]
    assert results["slip"]["excerpt"]["lines"] == WRONG_PROGRAMS["slip"].splitlines()
    assert results["constant"]["score"] == 0
    assert failed_cases(results["slip"])["secret"] == "wrong answer"
    assert "877" not in str(
        [{**each, "submission_hash": "", "suite_hash": ""}["counterexample"] for each in results.values()]
    )


def test_a_transcript_has_what_was_typed_and_printed_in_order(graded):
    _, results = graded
    example = results["slip"]["counterexample"]
    assert (example["expected"], example["got"]) == ("Quarters: 0\nCents: 24", "Quarters: 0\nCents: 0")
    assert rows_of(results["slip"]) == [
        ("typed", "How much? ", "24", "24", False),
        ("printed", "", "Quarters: 0", "Quarters: 0", False),
        ("printed", "", "Cents: 24", "Cents: 0", True),
    ]
    assert [row[0] for row in rows_of(results["prompt_line"])] == ["printed", "typed", "printed", "printed"]
    assert rows_of(results["asks_again"])[-1][:2] == ("no_input", "Again? ")
    assert rows_of(results["never_called"])[0][0] == "unread"
    assert rows_of(results["raises"])[-1][3:] == (None, True)
    assert len(rows_of(results["long"])) < 20 and rows_of(results["long"])[-1][0] == "gap"


def test_every_report_shows_the_transcript_as_text(graded):
    here, _ = graded
    marked = "> line 2 Cents: 24 Cents: 0"
    assert f"typed 24 How much? 24 line 1 Quarters: 0 Quarters: 0 {marked}" in here.run(here.toy, "class/slip.py").text
    assert marked in " ".join("".join(ET.parse(here.path / "junit.xml").getroot().itertext()).split())
    pages = {path.name: path.read_text() for path in (here.path / "pages/students").iterdir()}
    assert any('<mark class="passed">Cents: 24</mark>' in page for page in pages.values())
    assert any("&lt;b&gt;[red]\\x1b[2J" in page for page in pages.values())
    assert "<b>[red]\\x1b[2J" in here.run(here.toy, "class/markup.py").out


def accepts(right, printed, decimals=6, relative=0):
    return compare.accepts(Printed.of(printed), *bands.bounds([Printed.of(right)], decimals, relative))


@pytest.mark.parametrize(
    ("right", "same", "other"),
    [
        ("3", "3.00", "3.001"),
        ("3.0", "3", "03"),
        ("costs $3.50, or", "costs $3.5, or", "costs $3.51, or"),
        ("0.30000000000000004", "0.3", ".3"),
        ("-0.00", "0", "-1"),
        ("-5", "-5.0", "5"),
        ("1e-05", "0.00001", "1e-04"),
        ("5kg.", "5.0kg.", "5 kg."),
        ("[1, 2.5]", "[1.0, 2.50]", "[1,2.5]"),
        ("12:05", "12:05", "12:5"),
        ("12:30", "12:30", "12.0:30"),
        ("007", "007", "7"),
        ("2027-02-10", "2027-02-10", "2027-02-10.0"),
        ("1/2", "1/2", "1.0/2"),
        ("1.2.10", "1.2.10", "1.20.10"),
        ("A1", "A1", "A1.0"),
        ("1,000", "1,000", "1,0"),
        ("999999999999999", "999999999999999.0", "999999999999998"),
        (str(2**80), str(2**80), str(2**80 + 1)),
        (" *\n**", " *  \r\n**\n\n", "*\n**"),
    ],
)
def test_numbers_in_text(right, same, other):
    assert accepts(right, same) and not accepts(right, other)


def test_decimals_and_relative():
    assert accepts("3.333333333", "3.33", decimals=2) and not accepts("3.333333333", "3.33")
    assert accepts("1000.0", "1001", relative=0.01) and not accepts("1000", "1001", relative=0.01)


def test_any_text_is_right_for_itself():
    generator = random.Random(0)
    for _ in range(20_000):
        text = "".join(generator.choices("00159..--+e:/, a\n٣", k=generator.randint(0, 12)))
        assert accepts(text, text), text


def problem(here, spec, reference, name="sum"):
    common = f"program: {name}.py\nreference: {name}.py\ngenerated: {{count: 30}}\n"
    return here.problem(common + textwrap.dedent(spec), reference, name)


def test_each_kind_of_input_is_typed(here):
    spec = """\
    inputs:
      n: {type: int, min: 0, max: 3}
      names: {type: list, of: {type: str}, length: n}
      flag: {type: bool}
      x: {type: float}
      pair: {type: tuple, items: [{type: int}, {type: choice, options: [a, b]}]}
      grid: {type: array, shape: [2, 2], dtype: int}
      rows: {type: list, of: {type: list, of: {type: int}}, length: 1}
      last: {type: int, optional: true}
    cases:
      - name: all
        args: {n: 2, names: [" a", ""], flag: true, x: 2, pair: [1, a], grid: [[1, 2], [3, 4]], rows: [[5, 6]]}
        answer: ["2", " a", "", "True", "2.0", "1 a", "1 2", "3 4", "5 6"]
    """
    spec = problem(here, spec, "print(open(0).read())")
    results = here.submit_all({"echo": "import sys\nprint(*sys.stdin, sep='')", "silent": "input()"}, spec=spec)
    assert statuses(results) == {"echo": "passed", "silent": "failed"}
    assert "Typed: 2 a True 2.0 1 a 1 2 3 4 5 6 Printed: 2 a True" in here.run("show", spec).text


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("inputs: {x: {type: dict, keys: {type: int}, values: {type: int}}}", "`x` cannot be typed"),
        ("inputs: {x: {type: array, shape: [2, 2, 2]}}", "nested too deeply"),
        ("inputs: {x: {type: tuple, items: [{type: list, of: {type: int}}]}}", "nested too deeply"),
        ("inputs: {x: {type: any_of, options: [{type: int}, null]}}", "may be null"),
        ("inputs: {x: {type: choice, options: [[1]]}}", "has an option that is not"),
        ('inputs: {x: {type: str, alphabet: "a\\n"}}', "line break"),
        ("order: any", "`order` does not go with `program`"),
        ("outputs: [a, b]", "`outputs` does not go with `program`"),
    ],
)
def test_a_spec_that_a_program_cannot_have_is_refused(here, keys, words):
    spec = problem(here, f"{keys}\ncases: [{{name: a}}]", "print(1)")
    with pytest.raises(GradeError, match=words):
        read_spec(spec)


@pytest.mark.parametrize(
    ("old", "new", "reference", "words"),
    [
        ("program: change.py", "program: src/change", RIGHT, "name of the file that students hand in"),
        ("reference: change.py", "reference: a.ipynb", RIGHT, "a .py file of its own"),
        ("Cents: 16", "Cents: 17", RIGHT, "but the reference gives 'Quarters: 1\\nCents: 16'"),
        ('"Cents: 0"]', "Cents: 0]", RIGHT, "quote a line that holds a colon"),
        ("", "", RIGHT + "print(input())", "change.py:4: the reference raised EOFError: the program asks for more"),
        ("", "", RIGHT + "return", "change.py:4: importing the reference raised SyntaxError"),
        ("", "", READ + "while True: print('x' * 1000)", "prints more than 10,000,000 bytes"),
    ],
)
def test_a_reference_that_does_not_fit_is_refused(here, old, new, reference, words):
    run = here.submit(RIGHT, spec=here.problem(SPEC.replace(old, new), reference, "change"))
    assert run.status == 2 and words in run.text


TIP = 'bill = float(input("Bill? "))\nprint(f"Tip on ${bill:.2f}: ${bill * 0.15:.2f}")\n'
TIP_SPEC = "inputs: {bill: {type: float, min: 1, max: 500}}\ncases: [{name: a, args: {bill: 10}}]\n"


@pytest.mark.parametrize(("numbers", "unformatted"), [("by_value", "passed"), ("as_written", "failed")])
def test_money_is_judged_apart_from_half_cents(here, numbers, unformatted):
    spec = problem(here, f"{TIP_SPEC}numbers: {numbers}", TIP)
    sources = {
        "other_sum": TIP.replace("* 0.15", "* 15 / 100"),
        "decimal": "from decimal import Decimal\n" + TIP.replace("float", "Decimal").replace("0.15", "15 / 100"),
        "unformatted": TIP.replace("bill * 0.15:.2f", "round(bill * 0.15, 2)"),
        "cut": TIP.replace("bill * 0.15:.2f", "int(bill * 15) / 100:.2f"),
    }
    expected = {"other_sum": "passed", "decimal": "passed", "unformatted": unformatted, "cut": "failed"}
    slips = {"label": TIP.replace("Tip", "Tax"), "digits": TIP.replace("15:.2f", "15:.1f")}
    results = here.submit_all(sources | slips, spec=spec)
    assert statuses(results) == expected | dict.fromkeys(slips, "failed")
    assert results["label"]["suspect"]["line"] == 2
    assert ("add `numbers: as_written`" in here.run("check", spec).text) == (numbers == "by_value")


def test_given_files_seeds_and_exceptions(here):
    here.write("course/stock.py", "STOCK = [1, 2]\n")
    here.write("course/rate.txt", "7")
    spec = """\
    given: stock.py
    files: [rate.txt]
    seeded: true
    raises: [ValueError]
    inputs: {n: {type: any_of, options: [{type: int}, {type: choice, options: [x]}]}}
    cases: [{name: a, args: {n: 1}}, {name: b, args: {n: x}, raises: ValueError}]
    """
    body = "import random\nSTOCK.append(int(input()))\nprint(sum(STOCK), open('rate.txt').read(), random.random())\n"
    sources = {
        "bare": body,
        "imports": "from stock import *\n" + body,
        "catches": "try:\n" + indented(body) + "except ValueError:\n    print('Bad')\n",
    }
    results = here.submit_all(sources, spec=problem(here, spec, body))
    assert statuses(results) == {"bare": "passed", "imports": "passed", "catches": "failed"}
    assert results["catches"]["counterexample"]["reason"] == "ends normally, where it should raise ValueError"


HOOKS = """\
from math import *
LOWEST = 1
def is_valid(n):
    return n % 10 != 7
def any_order(got, expected, n):
    return sorted(got.split()) == sorted(expected.split())
def forgets_itself():
    n = int(input())
    print(*(d for d in range(LOWEST, floor(n)) if n % d == 0))
print("Number?")
n = int(input())
for d in range(LOWEST, n + 1):
    if n % d == 0:
        print(d)
"""


def test_hooks_are_functions_of_the_reference_and_it_can_be_checked(here):
    spec = """\
    inputs: {n: {type: int, min: 1, max: 60}}
    precondition: is_valid
    checker: any_order
    mistakes: [{function: forgets_itself, hint: A number divides itself.}]
    solutions: [down.py]
    cases: [{name: a, args: {n: 6}}]
    """
    down = "print('Number?')\nn = int(input())\nassert n % 10 != 7\nprint(*(d for d in range(n, 0, -1) if not n % d))\n"
    here.write("course/down.py", down)
    spec = problem(here, spec, HOOKS)
    results = here.submit_all({"down": down, "short": HOOKS.split('print("N')[0] + "forgets_itself()"}, spec=spec)
    assert statuses(results) == {"down": "passed", "short": "failed"}
    assert results["short"]["hints"][0] == "A number divides itself."
    run = here.run("check", spec)
    assert run.status == 0, run.text
    for words in ("all 1 known mistakes are caught", "down.py passes", "prints `Number?` and then reads", "every line"):
        assert words in run.text
    caught, made = map(int, re.search(r"(\d+) of (\d+) mutants", run.text).groups())
    assert made > 5 and made - 4 < caught


def test_forbid_reads_a_program_as_it_is_written(here):
    spec = "inputs: {xs: {type: list, of: {type: int}}}\nforbid: [sum, math]\ncases: [{name: a, args: {xs: [1, 2]}}]"
    read, loop = "xs = [int(line) for line in open(0)]\n", "sum = 0\nfor x in xs:\n    sum += x\nprint(sum)\n"
    sources = {
        "own_name": read + loop,
        "draft": "def draft(xs):\n    return sum(xs)\n" + read + loop.replace("sum", "total"),
        "slip": read + loop.replace("= 0", "= 1"),
        "same_name": read + "sum = sum(xs)\nprint(sum)\n",
        "guarded": read + "def main():\n    print(sum(xs))\nif __name__ == '__main__':\n    main()\n",
        "star": "from math import *\n" + read + "print(fsum(xs))\n",
        "our_name": "def __program__():\n" + indented(read + "print(sum(xs))") + "__program__()\n",
        "in_class": read + "class A:\n    print(sum(xs))\n",
    }
    here.write("class/helper/sum.py", "import work\n")
    here.write("class/helper/work.py", read + "print(sum(xs))\n")
    results = here.submit_all(sources, spec=problem(here, spec, read + loop))
    assert {name for name, each in results.items() if each["status"] == "passed"} == {"own_name", "draft"}
    assert {name for name, each in results.items() if "not allowed" in each["message"]} == {
        "same_name",
        "guarded",
        "star",
        "in_class",
        "our_name",
        "helper",
    }
    assert results["slip"]["suspect"]["line"] == 2


def hand_in(here, students):
    for student, files in students.items():
        for name, source in files.items():
            here.write(f"class/{student}/{name}", source)


WRONG = WRONG_PROGRAMS["slip"]


def test_the_file_is_chosen_by_its_name_or_as_the_only_one(here):
    here.write("course/coins.py", "SEEN = []\n")
    spec = here.problem(SPEC, "import coins\ncoins.SEEN.append(1)\nassert len(coins.SEEN) == 1\n" + RIGHT, "change")
    counter = "runs = []\ndef count():\n    runs.append(1)\n    assert len(runs) == 1\n"
    rare = "def fixed(cents):\n    return 0 if cents * 3 == 1839 else cents\n"
    students = {
        "named": {"change.py": RIGHT, "old.py": WRONG, "test_change.py": WRONG},
        "mangled": {"hw/Change (1).py": RIGHT, "old.py": WRONG},
        "prefixed": {"alice_change.py": RIGHT, "test_change.py": WRONG, "exchange.py": WRONG},
        "copies": {"change.py": RIGHT, "change-1.py": RIGHT + "# again\n"},
        "state": {"main.py": "from util import count\ncount()\n" + RIGHT, "util.py": counter},
        "named_helper": {"main.py": "import change_tools\nchange_tools.main()\n", "change_tools.py": MAIN},
        "all_in_helper": {"main.py": "import util\n", "util.py": RIGHT},
        "circular": {
            "change.py": "import util\nN = 25\nif __name__ == '__main__':\n    util.go()\n",
            "util.py": "import change\ndef go():\n" + indented(RIGHT.replace("25", "change.N")),
        },
        "beside_starter": {"change.py": "raise NotImplementedError\n", "mine.py": RIGHT},
        "rare": {"change.py": "from util import fixed\n" + READ + "cents = fixed(cents)\n" + SHOW, "util.py": rare},
        "two_versions": {"change.py": RIGHT, "change (1).py": WRONG},
        "two_others": {"a.py": RIGHT, "b.py": WRONG},
        "doubtful": {"change.py": "raise NotImplementedError\n", "mine.py": WRONG},
        "document": {"answer.txt": RIGHT},
        "nothing": {"photo.png": "x"},
    }
    hand_in(here, students)
    results = here.grade(spec, "class").students
    unsettled = dict.fromkeys(("two_versions", "two_others", "doubtful", "document"), "not_graded")
    assert statuses(results) == dict.fromkeys(students, "passed") | unsettled | {"rare": "failed", "nothing": "missing"}
    assert results["two_others"]["message"] == "change.py could be in any of a.py, b.py; keep one"
    here.write("course/coins.py", "SEEN = [1]\n")
    assert "AssertionError" in here.grade(spec, "class/named/change.py").text


PARTS = """\
id: hw
reference: hw.py
generated: {count: 20}
inputs: {n: {type: int, min: 0, max: 99}}
cases: [{name: a, args: {n: 4}}]
parts:
  - {id: double, function: double}
  - {id: twice, program: twice.py, reference: twice.py}
  - {id: square, program: make_twice.py, reference: square.py}
"""
DOUBLE, TWICE, SQUARE = "def double(n):\n    return 2 * n\n", "print(2 * int(input()))\n", "print(int(input()) ** 2)\n"


@pytest.fixture
def assignment(here):
    here.write("course/twice.py", TWICE)
    here.write("course/square.py", SQUARE)
    return here.problem(PARTS, DOUBLE, "hw")


def test_the_files_of_other_parts_confuse_no_choice(here, assignment):
    own_double = "def double(n):\n    print(2 * n)\ndouble(int(input()))\n"
    students = {
        "all": {"hw.py": DOUBLE, "twice.py": own_double, "make_twice.py": SQUARE},
        "one_renamed": {"hw.py": DOUBLE, "twice.py": TWICE, "third.py": SQUARE},
        "with_helper": {"hw.py": DOUBLE, "twice.py": TWICE, "third.py": "import tools\n", "tools.py": SQUARE},
        "function_only": {"hw.py": DOUBLE + "print(double(2))\n"},
        "program_only": {"make_twice.py": SQUARE},
        "unnamed": {"program.py": TWICE},
        "together": {"hw.py": DOUBLE + TWICE, "make_twice.py": SQUARE},
        "wrong_twice": {
            "hw.py": DOUBLE.replace("2", "3"),
            "twice.py": DOUBLE.replace("2", "3") + "print(double(int(input())))",
        },
    }
    hand_in(here, students)
    found = {}
    for result in here.grade(assignment, "class").results:
        found.setdefault(result["student"], []).append(result["status"])
        assert not any("hw.double" in note for note in result["notes"])
    assert found == {
        "all": ["passed"] * 3,
        "one_renamed": ["passed"] * 3,
        "with_helper": ["passed"] * 3,
        "function_only": ["passed", "missing", "missing"],
        "program_only": ["missing", "missing", "passed"],
        "unnamed": ["missing", "passed", "not_graded"],
        "together": ["passed"] * 3,
        "wrong_twice": ["failed", "failed", "missing"],
    }


def test_a_kit_has_the_program_under_its_name(here):
    spec = here.problem(SPEC, RIGHT, "change")
    assert here.run("kit", spec, "--out", "kit").status == 0
    assert "Quarters: 1\nCents: 16" in (here.path / "kit/problem_change.md").read_text()
    assert "Sleeping" not in (here.path / "kit/problem_change.md").read_text()
    assert "`change.py`" in (here.path / "kit/README.md").read_text()
    assert "still the starter" in here.grade("kit", "kit", "--one-student").result["message"]
    here.write("kit/change.py", WRONG)
    assert rows_of(here.grade("kit", "kit", "--one-student").result)[-1][-1]
    here.write("kit/change.py", RIGHT)
    assert here.grade("kit", "kit", "--one-student", "--no-sandbox").status == 0
    here.problem(SPEC.replace("program: change", "program: check"), RIGHT, "change")
    assert "two files named check.py" in here.run("kit", spec, "--out", "other").text
