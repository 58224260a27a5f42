"""`--policy`, and the comments in Moodle's worksheet."""

import csv
import html
import io
import json
import os
import random
import re
from datetime import datetime
from fractions import Fraction

import msgspec
import pytest
from support import ROOT, Workspace

from grader import grade
from grader.errors import GradeError
from grader.records.result import Result
from grader.term.penalty import charged
from grader.term.policy import read_policy

SPEC = """\
id: hw
reference: hw.py
generated: {count: 10}
parts:
  - {id: double, function: double, points: 10, inputs: {x: {type: int}}, cases: [{name: two, args: {x: 2}}]}
  - {id: why, written: "Why is it even?", points: 5}
"""
RIGHT = "def double(x):\n    return 2 * x\n\n# Why is it even?\n# It has a factor of two.\n"
DUE = "due: 2027-02-01 23:59\ntimezone: America/Chicago\n"
POLICY = DUE + "grace_minutes: 15\npercent_per_day: 10\nmax_days: 3\n"
ONE_PART = ("--problem", "hw.double")
HEADER = "Identifier,Full name,ID number,Email address,Status,Due date,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments"
MONDAY, TUESDAY = "Monday, 1 February 2027, 11:59 PM", "Tuesday, 2 February 2027, 12:20 PM"
LATE = "Submitted for grading - 12 hours 21 mins late"


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("late")).problem(SPEC, RIGHT, "hw")


@pytest.fixture
def run(here, spec):
    def run(policy, *options):
        if policy is not None:
            here.write("policy.yaml", policy)
            options += ("--policy", "policy.yaml")
        done = here.grade(spec, "class", *options)
        done.of = {each["student"]: each for each in done.results if each["problem"] == "hw.double"}
        done.scores = {name: (each["days_late"], each["score"]) for name, each in done.of.items()}
        return done

    return run


def gradescope(here, times):
    """By the submitters' names. Ids count up from 001."""
    text, count = "", 0
    for number, (names, time) in enumerate(times.items()):
        here.write(f"class/submission_{number}/hw.py", RIGHT)
        text += f"submission_{number}:\n  :created_at: {time}\n  :submitters:\n"
        for name in names.split("+"):
            count += 1
            text += f"  - :name: {name}\n    :sid: '{count:03}'\n    :email: {name.lower()}@example.edu\n"
    here.write("class/submission_metadata.yml", text)


def moodle(here, rows, header=HEADER):
    """Each student's cells, by name. One with no `time` hands in nothing."""
    buffer = io.StringIO()
    for number, (name, row) in enumerate(rows.items(), 71):
        if "time" in row:
            here.write(
                f"class/{row.get('team', name)}_{9 if 'team' in row else number}_assignsubmission_file/hw.py", RIGHT
            )
        person = [f"Participant {number}", name, f"009{number}", f"{name.lower()}@example.edu", row.get("status", LATE)]
        cells = [row.get("team") or row.get("due", MONDAY), "", "15.00", "Yes", row.get("time", "-"), "-"]
        csv.writer(buffer).writerow([*person, *cells, row.get("comment", "")])
    here.write("sheet.csv", f"\ufeff{header}\r\n{buffer.getvalue()}".encode())
    return "--gradebook", "sheet.csv", "--csv", "upload.csv"


def column(path, title):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["Full name"]: row[title] for row in csv.DictReader(file)}


def policy_of(tmp_path, text):
    (tmp_path / "policy.yaml").write_text(text, encoding="utf-8")
    return read_policy(tmp_path / "policy.yaml")


@pytest.mark.parametrize(
    ("text", "days"),
    [
        (DUE, {"02-01T23:59:59-06": 0, "02-02T00:00:00-06": 1, "02-02T23:59:59-06": 1, "02-03T06:00:00+00": 2}),
        (POLICY, {"02-02T00:14:59-06": 0, "02-02T00:15:00-06": 1, "02-03T00:00:00-06": 2}),
        (DUE.replace("23:59", "23:59:00"), {"02-01T23:59:00-06": 0, "02-01T23:59:30-06": 1}),
        *(
            (f"due: {due}\ntimezone: america/chicago", {"02-01T23:59:59-06": 0, "02-02T00:00:00-06": 1})
            for due in ("2027-02-01", "2027-02-01 24:00", "Feb 1, 2027 11:59pm", "2027-02-02T05:59Z", f"'{MONDAY}'")
        ),
        ("due: 2027-02-01 23:59 +05:30", {"02-01T18:29:59+00": 0, "02-01T18:30:00+00": 1}),
        (DUE.replace("02-01", "03-13"), {"03-14T23:59:59-05": 1, "03-15T00:00:00-05": 2}),
        (DUE.replace("02-01", "11-06"), {"11-07T23:59:59-06": 1, "11-08T00:00:00-06": 2}),
        (DUE.replace("02-01 23:59", "11-06 01:30"), {"11-07T01:45:00-05": 1, "11-07T01:31:00-06": 2}),
        (DUE.replace("02-01 23:59", "11-07 01:30 -05:00"), {"11-07T01:30:00-05": 0, "11-07T01:00:00-06": 1}),
    ],
)
def test_days_begun(tmp_path, text, days):
    policy = policy_of(tmp_path, text)
    assert {time: policy.days_late(datetime.fromisoformat(f"2027-{time}:00"), policy.due) for time in days} == days


@pytest.mark.parametrize(
    ("text", "percents"),
    [
        ("percent_per_day: 40%", [0, 40, 80, 100]),
        ("percent_per_day: 2,5 %\nmax_days: 2", [0, 2.5, 5, 100]),
        ("percent_per_day: 0.5%", [0, 0.5, 1, 1.5]),
        ("max_days: 0\nextensions:", [0, 100, 100, 100]),
    ],
)
def test_percentages(tmp_path, text, percents):
    assert list(map(policy_of(tmp_path, DUE + text).percent, range(4))) == percents


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "is empty; a policy needs"),
        ("#" * 2_000_001, "the limit for a policy"),
        ("timezone: UTC", ":1: `the policy` needs `due`"),
        ("due: 2027-02-01 23:59", ":1: where is it"),
        (DUE.replace("America/Chicago", "EST"), ":2: `EST` is not the name of a time zone"),
        (DUE.replace("America/", ""), "did you mean `America/Chicago`"),
        (DUE.replace("2027-02-01", "01/02/2027"), "not plainly a time"),
        (DUE.replace("02-01", "02-30"), "not plainly a time"),
        (DUE.replace("23:59", "23:59 AM"), "not plainly a time"),
        (DUE.replace("02-01 23:59", "03-14 02:30"), "the clocks go forward"),
        (DUE.replace("02-01 23:59", "11-07 01:30"), "`2027-11-07 01:30-05:00` or `2027-11-07 01:30-06:00`"),
        (DUE + "percent_per_day: 101", ":3: `percent_per_day` should be a number from 0 to 100"),
        (DUE + "percent_per_day: -5", "from 0 to 100"),
        (DUE + "percent_per_day: 0.1", "write 10% or 0.1%"),
        (DUE + "grace_minutes: -1", ":3: `grace_minutes` is -1"),
        (DUE + "max_day: 1", "did you mean `max_days`"),
        (DUE + "extensions:\n  ann: 2027-02-01 23:58", ":4: the extension of `ann` to 2027-02-01 23:58 is before"),
        (DUE + "extensions:\n  ann:", ":4: `ann` should be text"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_policy(tmp_path, text, message):
    with pytest.raises(GradeError, match=re.escape(message)):
        policy_of(tmp_path, text)


def test_the_parts_add_up_to_the_rounded_total():
    stored = json.loads((ROOT / "tests/formats/results-1.json").read_text())["results"][0]
    chance = random.Random(0)
    for _ in range(300):
        cents, percent = [chance.randrange(1000) for _ in range(5)], chance.randrange(101)
        results = charged(
            [msgspec.convert(stored | {"score": each / 100}, Result) for each in cents], Fraction(percent)
        )
        assert sum(round(each.score * 100) for each in results) == (sum(cents) * (100 - percent) + 50) // 100
        for before, result in zip(cents, results):
            assert round((result.score + result.late_penalty) * 100) == before
            assert abs(round(result.score * 100) * 100 - before * (100 - percent)) < 100


def test_gradescope(here, run):
    late = "2027-02-03 16:00:00.000000000 Z"
    times = {"Ann": "2027-02-01 21:59:30.5 -08:00", "Bo": late, "Cy+Di": late, "Ed": late, "Flo": late}
    gradescope(here, times | {"Gus": "2027-02-05 06:00:00 Z", "Hal": "2027-02-01 00:00:00", "Ivy": ""})
    here.write("class/jo_LATE_4821_990133_hw.py", RIGHT)
    plain = run(None)
    assert plain.of["Ann"]["submitted"] == "2027-02-01T21:59:30-08:00" and set(plain.scores.values()) == {(None, 10)}
    os.replace(here.path / ".report.json", here.path / "old.json")

    here.write("marks.csv", "student,problem,score\nBo,why,4\n")
    extensions = "extensions: {3: 2027-02-03, ED@example.edu: 2027-02-02, flo: 2027-02-04 09:00, '009': exempt}"
    done = run(
        POLICY + extensions, "--marks", "marks.csv", "--html", "pages", "--csv", "out.csv", "--since", "old.json"
    )
    on_time = dict.fromkeys(["Ann", "Cy", "Flo", "Ivy"], (0, 10))
    late = {"Bo": (2, 8), "Di": (2, 8), "Ed": (1, 9), "Gus": (4, 0)}
    assert done.scores == on_time | late | {"Hal": (None, None), "jo": (None, 10)}
    assert (done.status, done.of["Hal"]["status"], done.of["Bo"]["status"]) == (2, "not_graded", "passed")
    written = {each["student"]: each["score"] for each in done.results if each["problem"] == "hw.why"}
    assert (written["Bo"], written["Di"], done.of["Bo"]["automatic_score"]) == (3.2, None, 10)
    total = "Handed in 2 days late, at 2027-02-03 10:00, which costs 20%: 14/15 before, 11.2/15 after."
    assert f"Bo: {total}" in done.text and total in (here.path / "pages/index.html").read_text()
    assert "10/10 before, 8/10 after so far" in done.text and "group has an extension: Di" in done.text
    assert "as exempt: Hal" in done.text and "Bo on hw.double: 10/10 to 8/10; the late penalty changed" in done.text
    assert "Hal on hw.double: 10/10 to -/10; the late penalty changed" in done.text
    (page,) = (here.path / "pages/students").glob("[Bb]o*")
    assert "4/5 before, 3.2/5 after" in page.read_text() and "14/15 before" in (here.path / "out.csv").read_text()


def test_a_new_deadline_reruns_nothing(here, run):
    gradescope(here, {"Ann": "2027-02-02 16:00:00 Z", "Bo": "2027-02-01 16:00:00 Z"})
    unrepeatable = RIGHT.replace("return 2 * x", "import os; raise ValueError(os.urandom(8).hex())")
    here.write("class/submission_1/hw.py", unrepeatable)
    first, second = run(POLICY), run(POLICY.replace("02-01", "02-02"))
    assert (first.scores["Ann"], second.scores["Ann"]) == ((1, 9), (0, 10))
    assert "ValueError" in str(first.of["Bo"]["cases"]) and first.of["Bo"]["cases"] == second.of["Bo"]["cases"]


def test_whose_extension(here, run):
    gradescope(here, {"Ann": "2027-02-02 16:00:00 Z", "Kim+Kim": "2027-02-02 16:00:00 Z"})
    for names, message in {
        "Anne: exempt": "policy.yaml:6: there is no student `Anne` in this run; did you mean `Ann`?",
        "Kim: exempt": "write `Kim (002)` or `Kim (003)`",
        "Ann: exempt, 001: exempt": "Ann already has an extension",
    }.items():
        done = run(f"{POLICY}extensions: {{{names}}}")
        assert done.status == 2 and message in done.text and not done.results


def test_no_times(here, run):
    here.write("class/ann.py", RIGHT)
    assert "there are no times to apply policy.yaml to: they come from" in run(POLICY).text
    for name in ("bo_LATE_4821_990133", "cy_4822_990134", "LATE_anon_x7Kp2_990135"):
        here.write(f"class/{name}_hw.py", RIGHT)
    done = run(None)
    flagged = {name: each["score"] for name, each in done.of.items() if each["flagged_late"]}
    assert flagged == {"bo": 10, "anon_x7Kp2": 10} and "bo: Canvas says LATE" in done.text
    done = run(POLICY)
    assert done.status == 2 and "set the penalty in Canvas" in done.text


def test_the_policy_is_no_report_spec_or_submission(here):
    gradescope(here, {"Ann": "2027-02-02 16:00:00 Z"})
    here.problem(SPEC, RIGHT, "hw")
    policy = here.write("course/policy.yaml", POLICY)
    assert here.grade("course", "class", "--policy", policy).results[0]["score"] == 9
    policy = policy.rename(here.path / "policy.txt")
    done = here.run("course", "class", "--policy", policy, "--junit", policy)
    assert "which another option names" in done.text and policy.read_text() == POLICY


def test_moodle(here, run):
    rows = {
        "Ann": {"time": MONDAY, "status": "Submitted for grading - 30 secs late"},
        "Bo": {"time": "Tuesday, February 2, 2027, 12:20\u202fam"},
        "Cy": {"time": TUESDAY, "status": f"Submitted for grading - Extension granted until: {TUESDAY}"},
        "Di": {"time": TUESDAY, "due": TUESDAY, "status": "Submitted for grading"},
        "Ed": {"time": TUESDAY},
        "Flo": {"time": "Thursday, 4 February 2027, 13:00"},
        "Gus": {"time": "02/02/2027 12:20"},
        "Hal": {"time": TUESDAY, "status": "Reopened"},
        "Ivy": {"time": "-"},
        "Jo": {"time": TUESDAY, "status": "Submitted for grading"},
        "Kim": {},
        "Lu": {"time": "Sunday, 14 March 2027, 2:30 AM"},
        "Mo": {"time": "2027-02-01"},
        "Ned": {"time": "Monday, 1 February 2027, 9:00 PM"},
    }
    extensions = "extensions: {ed@example.edu: 2027-02-02, 976: 2027-02-03, Kim: 2027-02-09}"
    done = run(POLICY + extensions, *moodle(here, rows), *ONE_PART)
    known = dict.fromkeys(["Ann", "Cy", "Di", "Ed", "Ned"], (0, 10)) | dict.fromkeys(["Bo", "Flo", "Jo"], (1, 9))
    assert done.scores == known | dict.fromkeys(["Gus", "Hal", "Ivy", "Lu", "Mo"], (None, None))
    assert done.of["Bo"]["submitted"] == "2027-02-02T00:20:00-06:00"
    assert "`02/02/2027 12:20` in sheet.csv:8" in done.of["Gus"]["message"]
    assert "no work in this run: Kim" in done.text and "was used: Cy (2027-02-02 12:20:59 CST), Di" in done.text
    assert "time zone is not the policy's: Jo, Ned " in done.text
    grades = column(here.path / "upload.csv", "Grade")
    assert (grades["Ann"], grades["Bo"], grades["Gus"]) == ("15", "13.5", "")


def test_whose_row_and_whose_due_date(here, run):
    rows = {"Ann": {"time": TUESDAY, "due": TUESDAY}, "Bo": {"time": TUESDAY, "due": "-"}, "Cy": {"time": TUESDAY}}
    options = moodle(here, rows | {"Di": {}})
    here.write("class/cy.py", RIGHT)
    sheet = (here.path / "sheet.csv").read_bytes().replace(MONDAY.encode(), b"-")
    here.write("sheet.csv", sheet.replace(b",Di,", b",Ann,").replace(b"00971", b"0072"))
    done = run(POLICY, *options, "--junit", "out.xml", "--html", "pages")
    assert done.scores == {"Ann": (0, 10), "Bo": (1, 9), "Cy": (None, None), "cy": (None, None)}
    for name in ("Ann", "72"):
        assert "could be several people" in run(f"{POLICY}extensions: {{{name}: exempt}}", *options).text


def test_a_time_that_does_not_settle_the_days(here, run):
    rows = {"Ann": {"time": "Sunday, 7 November 2027, 1:40 AM"}, "Bo": {"time": "Sunday, 7 November 2027, 1:10 AM"}}
    options = moodle(here, rows | {"Cy": {"time": "Friday, 5 November 2027, 1:30 AM"}})
    done = run(POLICY.replace("02-01 23:59", "11-05 01:30:30").replace("15", "0"), *options)
    assert done.scores == {"Ann": (None, None), "Bo": (2, 8), "Cy": (None, None)}
    assert "to tell 0 from 1 days late" in done.of["Cy"]["message"]
    done = run(POLICY.replace("02-01 23:59", "11-07 01:50 -05:00").replace("15", "0"), *options, "--overwrite")
    assert done.scores == {"Ann": (None, None), "Bo": (None, None), "Cy": (0, 10)}


def test_moodle_teams(here, run):
    member, header = {"time": TUESDAY, "team": "Owls"}, HEADER.replace("Due date", "Group")
    options = moodle(here, {"Ann": member, "Bo": member}, header)
    assert "write the team's name" in run(POLICY + "extensions: {Ann: exempt}", *options).text
    moodle(here, {"Ann": member, "Bo": member | {"status": f"Extension granted until: {TUESDAY}"}}, header)
    assert "members have different deadlines" in run(POLICY, *options).of["Owls"]["message"]
    assert run(POLICY + "extensions: {Owls: 2027-02-02}", *options).scores == {"Owls": (0, 10)}


def test_a_worksheet_without_times(here, run):
    options = moodle(here, {"Ann": {"time": "2/2/27 0:20"}, "Bo": {"time": "-"}})
    assert "no times to apply policy.yaml to: `2/2/27 0:20` in sheet.csv:2" in run(POLICY, *options).text
    assert "needs a `timezone`" in run("due: 2027-02-01 23:59Z", *options).text
    moodle(here, {"Ann": {"time": TUESDAY}}, HEADER.replace("Last modified (submission)", "Zuletzt geändert (Abgabe)"))
    assert "with Moodle set to English" in run(POLICY, *options).text and not (here.path / "upload.csv").exists()


def test_feedback_comments(here, run):
    on_time = {"time": MONDAY, "status": "Submitted for grading"}
    rows = {"Ann": on_time, "Bo": {"time": TUESDAY}, "Cy": on_time | {"comment": "See me"}, "Di": on_time}
    options = (*moodle(here, rows | {"Ed": on_time | {"comment": "Neat"}}), "--marks", "marks.csv")
    comment = "=1; =2 <b>&\nx <=-3"
    marks = f'student,problem,score,comment\nAnn,why,5,"{comment}"\nBo,why,5,\nCy,why,5,Good\nDi,why,,Hm\nEd,why,5,\n'
    here.write("marks.csv", marks)
    done, upload = run(POLICY, *options), here.path / "upload.csv"
    first, cells = upload.read_bytes(), column(upload, "Feedback comments")
    assert re.findall("<.*?>", cells["Ann"]) == ["<p>", "<br>", "<br>", "</p>"] and not re.search(
        "; *[=-]", cells["Ann"]
    )
    assert html.unescape(cells["Ann"].replace("<br> ", "\n")).endswith(f": {comment}</p>")
    assert "15/15 before, 13.5/15 after" in cells["Bo"] and [cells[each] for each in ("Cy", "Di", "Ed")] == [
        "See me",
        "",
        "Neat",
    ]
    assert "--overwrite would replace: Cy" in done.text and "since a mark is awaited: Di" in done.text
    assert run(POLICY, *options).status == 0 and upload.read_bytes() == first

    # As a later download may have it: without tags.
    plain = html.unescape(re.sub("<.*?>", "", cells["Ann"]))
    here.write("sheet.csv", first.replace(cells["Ann"].encode(), plain.encode()))
    assert "would replace: Cy " in run(POLICY, *options).text + " " and upload.read_bytes() == first

    exempt = POLICY + "extensions: {Bo: exempt}"
    assert "Bo (has 13.5)" in run(exempt, *options).text and upload.read_bytes() == first
    assert "replaced a different comment: Bo, Cy" in run(exempt, *options, "--overwrite").text
    cells = column(upload, "Feedback comments")
    assert (cells["Bo"], cells["Ed"]) == ("", "Neat") and "Good" in cells["Cy"]

    upload.write_bytes(upload.read_bytes().replace(b"Neat", b"Very neat"))
    os.replace(upload, here.path / "copy.csv")
    assert "or has been edited" in run(exempt, *options, "--csv", "copy.csv").text


def test_a_worksheet_with_no_place_for_comments(here, run):
    options = moodle(here, {"Ann": {"time": TUESDAY}}, HEADER.replace("Feedback comments", "Feedback als Kommentar"))
    assert "there is no column `Feedback comments`" in run(POLICY, *options, *ONE_PART).text
    assert column(here.path / "upload.csv", "Feedback als Kommentar") == {"Ann": ""}


def test_the_api(here, spec):
    moodle(here, {"Ann": {"time": TUESDAY}, "Bo": {"time": "-"}})
    marks = here.write("class/marks.csv", "student,problem,score\nAnn,why,4\n")
    files = {"marks": marks, "policy": here.write("policy.yaml", POLICY), "gradebook": here.path / "sheet.csv"}
    with pytest.warns(UserWarning, match="No usable time.*: Bo") as warnings:
        results = grade(spec, here.path / "class", **files)
    assert [each.score for each in results] == [9, 3.6, None, None]
    assert sum(each.category is UserWarning for each in warnings) == 1
