"""A whole class: from a folder or an LMS's zip to a row for each student."""

import json
import os
import signal
import socket
import subprocess
import sys
import zipfile

import pytest
from support import ALICE, GRADE, PROBLEMS, RIGHT, TOY_SPEC, eventually, notebook, toy_solution

WRONG = toy_solution(returns="scaled, -total")


def zipped(here, files, name="class.zip"):
    with zipfile.ZipFile(here.path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return here.path / name


def rows(run):
    return sorted((result["student"], result["student_id"], result["status"]) for result in run.results)


ACCIDENTS = {
    "ann.py": (RIGHT, "passed"),
    "ben.ipynb": (notebook("!pip install x", RIGHT), "passed"),
    "cat/hw/answer.py": (RIGHT, "passed"),
    "dan.py": (WRONG, "failed"),
    "eve.py": (toy_solution("while True: pass"), "failed"),
    "fay.py": (toy_solution("import os; os.abort()"), "failed"),
    "gus.py": (RIGHT.encode("utf-16"), "failed"),
    "hal.py": ("def scale(:", "failed"),
    "ida.py": ("import numpy\nnumpy.round = numpy.array = None\ninput()\n" + RIGHT, "passed"),
    "jon.pdf": ("%PDF", "missing"),
    "kim/notes.txt": ("later", "missing"),
    "lee/v1.py": (WRONG, "not_graded"),
    "max/copy.py": (RIGHT, "passed"),
    "ned.py": (toy_solution("bytearray(10**10)"), "failed"),
}
CLUTTER = {
    "lee/v2.py": RIGHT,
    "max/same.py": RIGHT,
    "cat/.ipynb_checkpoints/answer-checkpoint.py": WRONG,
    "cat/.git/hooks/old.py": WRONG,
    "cat/hw/test_answer.py": "from answer import scale",
    "__MACOSX/ann.py": WRONG,
    "._ann.py": b"\0\5",
    "README.md": "",
    "roster.csv": "",
}


def test_every_accident_gives_one_right_row_in_a_folder_or_zip_with_any_number_of_jobs(here):
    files = {name: content for name, (content, _) in ACCIDENTS.items()} | CLUTTER
    for name, content in files.items():
        here.write(f"class/{name}", content)
    run = here.grade(here.toy, "class", "-j", "4")
    assert rows(run) == [(name[:3], "", status) for name, (_, status) in ACCIDENTS.items()]
    assert (run.status, run.students["lee"]["score"], run.students["kim"]["score"]) == (2, None, 0)
    assert "could be in any of v1.py, v2.py" in run.text

    archive = zipped(here, {f"hw1/{name}": content for name, content in reversed(files.items())})
    again = here.grade(here.toy, archive, "-j", "1", env={"XDG_CACHE_HOME": str(here.path / "cache")})
    assert [r | {"submission": ""} for r in again.results] == [r | {"submission": ""} for r in run.results]


def test_each_problems_function_is_found_among_a_students_files(here):
    loss, lasso, gradients = (f"import numpy as np\ndef {part}" for part in ALICE.read_text().split("def ")[1:])
    here.write("class/ann/one.py", loss)
    here.write("class/ann/deep/two.ipynb", notebook(lasso))
    here.write("class/ann/three.py", gradients.replace("compute_gradients", "compute_gradient"))
    here.write("class/ben/128.py", lasso.encode("utf-16"))
    results = here.grade(PROBLEMS, "class").results
    assert [result["status"] for result in results] == ["failed", "passed", "passed", "missing", "failed", "missing"]
    assert "nearest name is `compute_gradient`" in results[0]["message"]


def test_canvas(here):
    files = {
        "ngalice_4821_990133_solution.py": RIGHT,
        "ngalice_4999_990134_my_solution_2.py": WRONG,
        "díaz_bo_LATE_4822_990187_main-2.py": "import utils\ndef scale(*a): return utils.helper(*a)",
        "díaz_bo_LATE_4822_990188_utils-1.py": RIGHT.replace("scale", "helper"),
        "anon_x7Kp2_990201_solution.py": RIGHT,
        "okaforchi_4830_text.html": "<p>sorry</p>",
        "wu_4831_990300_all.zip": zipped(here, {"hw/a.py": RIGHT}, "inner.zip").read_bytes(),
    }
    assert rows(here.grade(here.toy, zipped(here, files))) == [
        ("anon_x7Kp2", "", "passed"),
        ("díaz_bo", "4822", "passed"),
        ("ngalice", "4821", "passed"),
        ("ngalice", "4999", "failed"),
        ("okaforchi", "4830", "missing"),
        ("wu", "4831", "passed"),
    ]


def test_moodle(here):
    files = {
        "Alice Ng_7731_assignsubmission_file/solution.py": RIGHT,
        "Alice Ng_7731_assignsubmission_onlinetext/onlinetext.html": "hi",
        "Bo Díaz_7732_assignsubmission_file_my_solution.py": WRONG,
        "Participant_7733_assignsubmission_file_/src/solution.py": RIGHT,
        "Wu 王_7734/solution.py": RIGHT,
    }
    assert rows(here.grade(here.toy, zipped(here, files))) == [
        ("Alice Ng", "7731", "passed"),
        ("Bo Díaz", "7732", "failed"),
        ("Participant", "7733", "passed"),
        ("Wu 王", "7734", "passed"),
    ]


def test_gradescope(here):
    metadata = (
        "submission_1:\n  :submitters:\n  - :name: Alice Ng\n    :sid: 00417\n  - :name: Bo\n    :email: bo@example.edu\n"
        "  :created_at: 2027-01-02 09:15:00.000000000 Z\nsubmission_2:\n  :submitters:\n  - :name: Cy\n    :sid: '9'\n"
    )
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": RIGHT, "submission_2/a.py": WRONG}
    archive = zipped(here, {f"assignment_5_export/{name}": content for name, content in files.items()})
    assert rows(here.grade(here.toy, archive)) == [
        ("Alice Ng", "00417", "passed"),
        ("Bo", "bo@example.edu", "passed"),
        ("Cy", "9", "failed"),
    ]


@pytest.mark.parametrize("path", ["../evil.py", "/evil.py", "a\\..\\..\\evil.py", "C:/evil.py"])
def test_a_zip_with_an_escaping_path_is_refused(here, path):
    run = here.grade(here.toy, zipped(here, {"ann.py": RIGHT, path: RIGHT}))
    assert (run.status, run.results) == (2, [])
    assert "leads outside it" in run.err


def test_oversized_and_broken_zips(here):
    run = here.grade(here.toy, zipped(here, {"ann.py": RIGHT, "ben.py": b"#" * 60_000_000}))
    assert "larger than 50,000,000 bytes" in run.students["ben"]["message"]
    assert run.students["ann"]["status"] == "passed"
    with zipfile.ZipFile(here.path / "bomb.zip", "w") as archive:
        archive.writestr("ann.py", RIGHT)
        archive.infolist()[0].file_size = 2_100_000_000
    assert "too large" in here.grade(here.toy, "bomb.zip").err
    assert "not a whole zip" in here.grade(here.toy, here.write("cut.zip", b"PK\3\4")).err


def stamped(number):
    """A solution whose note says when it was really run."""
    return f"{RIGHT}import time\ntime.sleep(0.05)\nraise Exception({number}, time.time())\n"


def test_only_what_a_change_affects_is_graded_again(here):
    spec = here.problem()

    def regraded():
        before = dict(notes)
        notes.update({name: result["notes"] for name, result in here.grade(spec, "class").students.items()})
        return {name for name in notes if notes[name] != before.get(name)}

    notes = {}
    for number, name in enumerate(("ann.py", "ben/main.py")):
        here.write(f"class/{name}", stamped(number))
    assert (regraded(), regraded()) == ({"ann", "ben"}, set())
    here.write("class/ben/another_problem.py", "x = 1")
    assert regraded() == set()
    here.write("class/ann.py", stamped(9))
    assert regraded() == {"ann"}
    here.problem(TOY_SPEC.replace("0.5}", "0.25}"))
    assert regraded() == {"ann", "ben"}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_carries_on(here, ending):
    for number in range(20):
        here.write(f"class/s{number}.py", stamped(number))
    env, stored = {"XDG_CACHE_HOME": str(here.path / "cache")}, here.path / "cache/grade/results"
    with subprocess.Popen([*GRADE, here.toy, "class", "--csv", "g.csv"], cwd=here.path, env=os.environ | env) as run:
        assert eventually(lambda: len(list(stored.glob("[!.]*"))) >= 3)
        run.send_signal(ending)
    finished = [json.loads(path.read_bytes()[4:])["notes"] for path in stored.glob("[!.]*")]
    assert len(finished) < 20 and not (here.path / "g.csv").exists()
    notes = [result["notes"] for result in here.grade(here.toy, "class", env=env).results]
    assert len(notes) == 20 and all(each in notes for each in finished)


def test_dask_gives_the_same_results_although_a_worker_is_killed(here):
    """The course is moved away once it has been sent, so that the workers cannot be using our disk."""
    spec = here.problem()
    spy = toy_solution(
        "assert not os.access('/', os.R_OK) or not opens()",
        top="import os\ndef opens():\n    try: return os.listdir('/tmp')\n    except OSError: pass",
    )
    for number in range(24):
        source = [RIGHT, spy, toy_solution(returns="scaled, total + (len(xs) > 20)")][number % 3]
        here.write(f"class/s{number}.py", f"{source}import time; time.sleep(0.1)  # {number}")
    local = here.grade(spec, "class", "-j", "4").results
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    quiet = {"stderr": subprocess.DEVNULL, "cwd": here.path, "env": os.environ | {"TMPDIR": str(here.path)}}
    dask = [sys.executable, "-m", "dask"]
    scheduler = [*dask, "scheduler", "--host", address, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    worker += ["--dashboard-address", "127.0.0.1:0"]
    processes = [subprocess.Popen(command, **quiet) for command in (scheduler, worker)]
    try:
        command = [*GRADE, spec, "class", "--cluster", address, "--json", "dask.json"]
        with subprocess.Popen(command, cwd=here.path, env=os.environ | {"XDG_CACHE_HOME": str(here.path / "c")}) as run:
            assert eventually(lambda: len(list(here.path.glob("c/grade/results/[!.]*"))) >= 4, seconds=60)
            spec.parent.rename(here.path / "elsewhere")
            processes[1].kill()
            processes.append(subprocess.Popen(worker, **quiet))
        assert run.returncode == 1
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert json.loads((here.path / "dask.json").read_bytes())["results"] == local
    assert [result["status"] for result in local].count("passed") == 16


def test_no_student_is_lost_or_merged(here):
    files = {"hw_1_2024_ann.py": RIGHT, "hw_1_2024_ben.py": WRONG, "cat": RIGHT, "dan.html": "", "eve/a.py": RIGHT}
    files |= {"eve/pyvenv.cfg": "", "eve/bin/activate.py": WRONG, "venv/pyvenv.cfg": "", "venv/lib/a.py": ""}
    files |= {
        "fay/setup.py": "x = 1",
        "fay/work.zip": zipped(here, {"a.py": RIGHT, "n" * 300: ""}, "w.zip").read_bytes(),
    }
    for name, content in files.items():
        here.write(f"class/{name}", content)
    expected = dict.fromkeys(("hw_1_2024_ann", "eve", "fay"), "passed") | dict.fromkeys(("cat", "dan"), "missing")
    assert {student: status for student, _, status in rows(here.grade(here.toy, "class"))} == expected | {
        "hw_1_2024_ben": "failed"
    }
    wrapped = zipped(here, {"Homework 1_2024/ann.py": RIGHT, "Homework 1_2024/ben.py": WRONG})
    assert rows(here.grade(here.toy, wrapped)) == [("ann", "", "passed"), ("ben", "", "failed")]
