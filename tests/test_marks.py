"""`--marks` and `--since`."""

import csv
import io
import json

import pytest
from support import ROOT, Workspace

SPEC = """\
id: hw
reference: hw.py
generated: {count: 20}
parts:
  - {id: double, function: double, points: 4, inputs: {x: {type: int}}, cases: [{name: two, args: {x: 2}}]}
  - {id: why, written: "Why is it even?", points: 3}
"""
RIGHT, WRONG = "def double(x):\n    return 2 * x\n", "def double(x):\n    return -x - 1000\n"
HEADER = "student,problem,score,comment\n"


def work(code, answer="It has a factor of two."):
    return f"{code}\n# Why is it even?\n# {answer}\n"


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("marks")).problem(SPEC, RIGHT, "hw")


@pytest.fixture
def term(here, spec):
    """Two students share a name, and one's name looks like a formula."""
    people = {"zoë_0": 4821, "kim_1": 4822, "kim_2": 4823}
    for name, number in people.items():
        here.write(f"class/{name[:3]}_{number}_99{number}_hw.py", work(WRONG if number == 4821 else RIGHT))
    here.write("class/=cmd.py", work(RIGHT))

    def run(marks=None, *options):
        if marks is not None:
            here.write("marks.csv", marks if isinstance(marks, bytes) else marks.encode())
        done = here.grade(spec, "class", "--marks", "marks.csv", *options)
        done.of = {(each["student_id"] or each["student"], each["problem"][3:]): each for each in done.results}
        return done

    return run


def test_the_file_is_written_and_then_only_added_to(here, term):
    assert "Added 4 rows" in term().text
    path = here.path / "marks.csv"
    rows = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
    assert rows[0] == HEADER.strip().split(",")
    assert sorted(rows[1:]) == [[name, "hw.why", "", ""] for name in ("'=cmd", "kim (4822)", "kim (4823)", "zoë")]
    filled = path.read_bytes().replace(b"hw.why,,", b'hw.why,2.50,"Fine, mostly"').rstrip()
    here.write("class/late.py", work(RIGHT))
    run = term(filled)
    assert path.read_bytes() == filled + b"\r\nlate,hw.why,,\r\n" and "4 applied; 1 still to give" in run.text
    assert [each["score"] for each in run.results if each["question"]].count(2.5) == 4
    assert "Added" not in term().text and path.read_bytes() == filled + b"\r\nlate,hw.why,,\r\n"


def test_a_mark_replaces_a_score_and_its_comment_reaches_that_student_alone(here, term):
    marks = f"{HEADER}4821,hw.double,3,Only a <sign>.\nzoë,hw.why,1,\n4822,hw.double,,Neat.\n4822,hw.why,3,\n"
    run = term(marks, "--html", "pages", "--csv", "grades.csv")
    fields = ("status", "score", "automatic_score", "comment")
    assert [[run.of[key][field] for field in fields] for key in [("4821", "double"), ("4821", "why"), ("4822", "double"), ("4822", "why"), ("4823", "why")]] == [
        ["failed", 3, 0, "Only a <sign>."], ["failed", 1, None, ""], ["passed", 4, 4, "Neat."], ["passed", 3, None, ""], ["unmarked", None, None, ""],
    ]  # fmt: skip
    pages = {page.stem: page.read_text() for page in (here.path / "pages/students").iterdir()}
    assert [name for name, page in pages.items() if "Only a &lt;sign&gt;." in page] == ["zoë-4821"]
    assert "in place of the automatic 0" in pages["zoë-4821"] and "Total 4 of 7" in pages["zoë-4821"]
    assert '"3","failed","1","failed","4","7"' in (here.path / "grades.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(
    "marks",
    [
        '\ufeffStudent;Problem;Score;Comment\r\nZOË ;hw.why;2,5;"Good, brief"\r\n;;;\r\n',
        "sep=\t\ncomment\tmarker\tscore\tproblem\tstudent\nGood, brief\tTA\t2.50\twhy\t004821\n",
        f"Homework 1,,,\n\n{HEADER}{HEADER}4821.0, hw.why ,2.5/3,Good, brief\n",
        f'{HEADER}zoe\u0308,hw.why,"2,5","Good, brief",,\r',
    ],
)
def test_a_file_as_a_spreadsheet_or_a_hand_leaves_it(term, marks):
    for run in (term(marks), term()):  # the second reads the rows that the first added
        assert (run.of["4821", "why"]["score"], run.of["4821", "why"]["comment"]) == (2.5, "Good, brief")


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("zoe,hw.why,1,", "row 2: there is no student `zoe` in this run"),
        ("kim,hw.why,1,", "row 2: `kim` could be several students; write `kim (4822)` or `kim (4823)`"),
        ("4.82E+03,hw.why,1,", "a spreadsheet has rounded this id"),
        ("zoë,hw.wy,1,", "row 2: there is no problem `hw.wy`; did you mean `hw.why`"),
        ('zoë,hw.why,1,"a\nb"\n4821,why,2,', "row 3 (line 4): zoë already has a row for hw.why, at marks.csv, row 2"),
        ("zoë,hw.why,3.5,", "row 2: the score 3.5 is out of range"),
        ("zoë,hw.why,-1,", "out of range"),
        ("zoë,hw.why,nan,", "should be a number from 0 to 3"),
        ("zoë,hw.why,2/4,", "should be a number from 0 to 3"),
        ("zoë,hw.why,2,5", "is the score 2,5?"),
        ("zoë,hw.why,2,5,good", "is the score 2,5?"),
        (",hw.why,2,", "there is no student in this row"),
        ('zoë,hw.why,2,"good\n4822,hw.why,1,', "row 2: a quotation mark is never closed"),
        ('zoë,hw.why,2,"good\n4822,why,1,\n4823,why,1,5"', "row 2: its comment runs on into other rows"),
        (b"4821,hw.why,2,tr\xe8s bien", "row 2: this row is not UTF-8"),
    ],
)
def test_a_bad_row_is_an_error_and_nothing_is_written(here, term, rows, said):
    marks = HEADER.encode() + (rows if isinstance(rows, bytes) else rows.encode())
    run = term(marks)
    assert run.status == 2 and said in run.text and not run.results
    assert (here.path / "marks.csv").read_bytes() == marks


def test_no_report_takes_the_place_of_the_marks(term):
    assert "--csv would replace marks.csv" in term(None, "--csv", "marks.csv").text
    assert "--marks takes one file" in term(None, "--marks", "more.csv").text


def test_a_mark_never_moves_to_a_namesake(here, term):
    (here.path / "class/kim_4823_994823_hw.py").unlink()
    assert "is below the automatic 4" in term(f"{HEADER}kim,hw.double,1,\n").text
    assert "this row's is 4823" in term("student,id,problem,score\nkim,4823,hw.why,2\n").text
    (here.path / "class/kim_4822_994822_hw.py").rename(here.path / "class/kim_4823_994823_hw.py")
    assert "was the student with the id 4822 in an earlier run" in term(f"{HEADER}kim,hw.why,2,\n").text
    term(HEADER)
    assert "kim (4823),hw.why" in (here.path / "marks.csv").read_text()


def test_it_says_when_marked_work_has_changed(here, term):
    def changed(run):
        return [key for key, each in run.of.items() if each["changed_since_marked"]]

    term()
    # It changes after the run that its marker saw, and before the mark is first read.
    here.write("class/zoë_4821_994821_hw.py", work(WRONG, "It just is."))
    here.write("class/kim_4822_994822_hw.py", work(RIGHT + "\nunused = 1\n"))
    marks = f"{HEADER}4821,hw.why,3,\n4822,hw.why,3,\n4823,hw.double,1,\n"
    run = term(marks)
    assert (
        changed(run) == [("4821", "why")]
        and "zoë on hw.why: the submission has changed since it was marked" in run.text
    )
    here.write("class/kim_4823_994823_hw.py", work(WRONG))
    assert sorted(changed(term())) == [("4821", "why"), ("4823", "double")]
    assert changed(term(marks.replace("4821,hw.why,3", "4821,hw.why,1"))) == [("4823", "double")]


def test_what_moved_is_listed_with_its_cause(here):
    spec = here.problem(SPEC, RIGHT, "hw")
    for name, code in {"ann": WRONG, "bo": RIGHT, "cy": RIGHT, "di": RIGHT}.items():
        here.write(f"class/{name}.py", work(code))
    here.run(spec, "class", "--json", "old.json")
    assert "No score has moved" in here.run(spec, "class", "--since", "old.json").text
    here.write("class/ann.py", work(RIGHT))
    (here.path / "class/di.py").rename(here.path / "class/ed.py")
    here.write("marks.csv", f"{HEADER}bo,hw.double,1,\n")
    text = here.run(spec, "class", "--since", "old.json", "--marks", "marks.csv", "--json", "old.json").text
    for line in (
        "ann on hw.double: 0/4 to 4/4; the submission changed",
        "bo on hw.double: 4/4 to 1/4; the mark changed",
        "ed on hw.double: nothing to 4/4; the student is new",
        "di on hw.double: 4/4 to nothing",
    ):
        assert line in text
    assert "cy on" not in text
    here.write("course/hw.py", WRONG)
    text = here.run(spec, "class", "--since", "old.json", "--marks", "marks.csv").text
    assert "cy on hw.double: 4/4 to 0/4; the problem changed" in text and "bo on" not in text


def test_results_of_the_first_release_can_be_compared(here):
    (stored,) = ROOT.glob("tests/formats/results-1*.json")
    first = json.loads(stored.read_bytes())["results"][0]
    run = here.submit(
        "x = 1", "--since", stored, name=f"{first['student']}.py", spec=ROOT / f"problems/{first['problem']}.yaml"
    )
    assert f"{first['student']} on {first['problem']}: {first['score']:g}/10 to 0/10; the submission" in run.text
    assert "needs a file that --json wrote" in here.submit("x = 1", "--since", here.toy).text
