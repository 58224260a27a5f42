"""Problems that are programs: they read lines and print."""

import random
import xml.etree.ElementTree as ET

import pytest
from support import Workspace, failed_cases, notebook, statuses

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
    work, _ = graded
    marked = "> line 2 Cents: 24 Cents: 0"
    assert f"typed 24 How much? 24 line 1 Quarters: 0 Quarters: 0 {marked}" in work.run(work.toy, "class/slip.py").text
    assert marked in " ".join("".join(ET.parse(work.path / "junit.xml").getroot().itertext()).split())
    pages = {path.name: path.read_text() for path in (work.path / "pages/students").iterdir()}
    assert any('<mark class="passed">Cents: 24</mark>' in page for page in pages.values())
    assert any("&lt;b&gt;[red]\\x1b[2J" in page for page in pages.values())
    assert "<b>[red]\\x1b[2J" in work.run(work.toy, "class/markup.py").out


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
