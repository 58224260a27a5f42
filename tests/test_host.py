"""What the computer does to a worker is never charged to the student, and what the student does always is."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from support import GRADE, RIGHT, TOY_SPEC, eventually, failed_cases, processes_under, toy_after, toy_solution
from test_sandbox import NOBODY, grade_command, install, open_folder, public_python  # noqa: F401

import grader
from grader.oracle import client
from grader.system import cache

MODES = pytest.mark.parametrize("mode", [[], ["--no-sandbox"]], ids=["sandbox", "no-sandbox"])
ROOMY = TOY_SPEC.replace("seconds: 0.5, memory_mb: 200", "seconds: 20")
WRONG = toy_solution("total += 1")
# Waits, in the scratch folder where the test can see it, for long enough to be found.
PAUSE = "import os, time; open('waiting', 'w').close(); time.sleep(0.6); os.remove('waiting')"


def statuses(results):
    return {name: result["status"] for name, result in results.items()}


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[1])


@contextmanager
def signalling(here, number, *, times, server=False):
    """Signals this run's workers, or their server, as each one pauses. Gives the run's environment."""
    temporary, done, hit = here.path / "tmp", threading.Event(), []
    temporary.mkdir()

    def watch():
        while len(hit) < times and not done.wait(0.02):
            for pid in processes_under(temporary):
                with suppress(OSError):
                    if pid not in hit and os.path.exists(f"/proc/{pid}/cwd/waiting"):
                        os.kill(parent_of(pid) if server else pid, number)
                        hit.append(pid)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield {"TMPDIR": str(temporary), "XDG_CACHE_HOME": str(here.path / "cache")}
    finally:
        done.set()
        watcher.join()
    assert hit and not list(temporary.iterdir())
    assert eventually(lambda: not processes_under(temporary))


@pytest.mark.parametrize(
    ("name", "target"),
    [(name, "worker") for name in ("SIGKILL", "SIGTERM", "SIGINT", "SIGSEGV", "SIGSTOP")]
    + [("SIGKILL", "server"), ("SIGSTOP", "server"), ("SIGKILL", "unconfined")],
)
def test_one_signal_from_outside_costs_nothing(here, name, target):
    source, mode = toy_solution(f"if xs == [7, 7]: {PAUSE}"), ["--no-sandbox"] if target == "unconfined" else []
    with signalling(here, getattr(signal, name), times=1, server=target == "server") as env:
        assert here.submit(source, *mode, spec=here.problem(ROOMY), env=env).result["status"] == "passed"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGABRT])
def test_workers_that_are_always_killed_give_no_grade_and_none_is_cached(here, number):
    sources, spec = {"ann": toy_after(PAUSE), "bob": WRONG}, here.problem(ROOMY)
    with signalling(here, number, times=99) as env:
        results = here.submit_all(sources, spec=spec, env=env)
    assert statuses(results) == {"ann": "not_graded", "bob": "failed"}
    assert "ended from outside" in results["ann"]["message"]
    again = here.submit_all(sources, spec=spec, env=env)["ann"]
    assert (again["status"], again["notes"]) == ("passed", [])


@MODES
def test_a_student_cannot_blame_the_host(here, mode):
    acts = {
        "disk": "raise OSError(28, 'No space left on device')",
        "memory": "raise MemoryError",
        "kill": "os.kill(os.getpid(), signal.SIGKILL)",
        "term": "signal.raise_signal(signal.SIGTERM)",
        "group": "os.killpg(0, signal.SIGKILL)",
        "stop": "os.kill(os.getpid(), signal.SIGSTOP)",
        "abort": "os.abort()",
        "alarm": "signal.setitimer(signal.ITIMER_REAL, 0.001); signal.pause()",
        "status": "os._exit(137)",
        "hangs_up": "os.closerange(3, 20); signal.pause()",
    }
    if not mode:
        acts["cpu"] = "resource.prlimit(0, resource.RLIMIT_CPU, (0, 0)); sum(range(10**9))"
        acts["threads"] = "resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))"
    top = "import os, resource, signal"
    sources = {name: toy_solution(f"if xs == [7, 7]: {act}", top=top) for name, act in acts.items()}
    assert statuses(here.submit_all(sources, *mode)) == dict.fromkeys(acts, "failed")


def needing(need, error):
    """A class in which some need what the host will not give."""
    return {
        "raises": toy_solution(f"if xs == [7, 7]: {need}"),
        "swallows": toy_solution(f"try:\n    if xs == [7, 7]: {need}\nexcept Exception: total += 1"),
        "top_level": toy_after(need),
        "right": RIGHT,
        "wrong": WRONG,
        "pretends": toy_solution(f"raise {error}"),
    }


def assert_only_the_needy_wait(here, sources, cause, **tight):
    spec, env = here.problem(ROOMY), {"XDG_CACHE_HOME": str(here.path / "cache")}
    here.submit(RIGHT, spec=spec, env=env)
    results = here.submit_all(sources, spec=spec, env=env | tight.pop("env", {}), **tight)
    needy = ("raises", "swallows", "top_level")
    others = {name: "passed" if name == "right" else "failed" for name in sources if name not in needy}
    assert statuses(results) == dict.fromkeys(needy, "not_graded") | others
    assert all(cause in results[name]["message"] for name in needy)
    assert statuses(here.submit_all(sources, spec=spec, env=env)) == dict.fromkeys(needy, "passed") | others


@pytest.mark.parametrize(
    ("kind", "limit", "need", "error", "cause"),
    [
        (resource.RLIMIT_DATA, 250 * 10**6, "bytes(300 * 2**20)", "MemoryError", "memory"),
        (resource.RLIMIT_AS, 550 * 10**6, "bytes(480 * 2**20)", "MemoryError", "memory"),
        (resource.RLIMIT_FSIZE, 10**6, "open('f', 'wb').write(bytes(10**7))", "OSError(27, '')", "ulimit -f"),
        (resource.RLIMIT_NOFILE, 40, "[open(__file__) for _ in range(50)]", "OSError(24, '')", "open files"),
    ],
    ids=["data", "address space", "file size", "open files"],
)
def test_a_limit_of_the_host_is_not_the_students(here, kind, limit, need, error, cause):
    sources = needing(need, error) | {"hoards": toy_solution("bytes(2**32)")}
    assert_only_the_needy_wait(here, sources, cause, preexec_fn=lambda: resource.setrlimit(kind, (limit, limit)))


@pytest.mark.parametrize(
    ("option", "need"),
    [
        ("size=64k", "open('f', 'wb').write(bytes(10**6))"),
        ("nr_inodes=20", "[open(str(n), 'w') and 0 for n in range(30)]"),
    ],
)
def test_a_full_disk_is_not_the_students(here, option, need):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-m", "true"]).returncode:
        pytest.skip("needs the right to mount")
    (here.path / "small").mkdir()
    script = f'mount -t tmpfs -o {option} none small && TMPDIR=$PWD/small exec "$@" -j1'
    command = ["unshare", "-m", "sh", "-c", script, "sh", *GRADE]
    assert_only_the_needy_wait(here, needing(need, "OSError(28, '')"), "disk space", command=command)


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a user with no other processes")
def test_a_limit_on_threads_is_not_the_students(open_folder, public_python):  # noqa: F811
    python, _ = install(open_folder, public_python, editable=False)
    user = NOBODY | {"user": 54321}
    os.chown(open_folder.path, user["user"], user["group"])
    need = "import threading, time; [threading.Thread(target=time.sleep, args=[1]).start() for _ in range(60)]"
    results = open_folder.submit_all(
        needing(need, "RuntimeError"),
        "-j1",
        spec=open_folder.problem(ROOMY),
        command=[python, "-m", "grader"],
        env={"XDG_CACHE_HOME": str(open_folder.path / "cache")},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NPROC, (30, 30)),
        **user,
    )
    waiting = dict.fromkeys(["raises", "swallows", "top_level"], "not_graded")
    assert statuses(results) == waiting | {"right": "passed", "wrong": "failed", "pretends": "failed"}


def test_where_tracing_is_refused_no_failure_on_a_tight_host_is_trusted(here):
    here.submit(RIGHT)
    results = here.submit_all(
        {"right": RIGHT, "wrong": WRONG, "unparsable": "def ("},
        command=grade_command(sys.executable, "ptrace"),
        env={"XDG_CACHE_HOME": str(here.path / "cache")},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**7, 10**7)),
    )
    assert statuses(results) == {"right": "passed", "wrong": "not_graded", "unparsable": "failed"}


def test_a_suite_larger_than_the_memory_limit_passes(here):
    reference = """
        from hypothesis import strategies as st
        def count(text):
            return text.count("A")
        def texts():
            return st.integers(0, 9999).map(lambda n: "A" * n + "C" * 1_400_000)
    """
    spec = """
        reference: count.py
        function: count
        inputs: {text: {type: custom, strategy: texts}}
        generated: {count: 50}
        limits: {memory_mb: 32}
        cases: [{name: example, args: {text: ACGA}}]
    """
    source = "def count(text):\n    return text.count('A')"
    assert here.submit(source, spec=here.problem(spec, reference, "count")).result["status"] == "passed"


def test_limits_are_shown_and_named_when_passed(here):
    spec = here.problem(TOY_SPEC.replace("seconds: 0.5", "seconds: 0.5, total_seconds: 0.6"))
    shown = here.run("show", spec).text
    assert all(words in shown for words in ("0.5 s for one call", "0.6 s in all", "63 calls", "200 MB", "Threads: 256"))
    sources = {
        "slow": toy_solution("import time; time.sleep(0.1)"),
        "opens": toy_solution("[open(__file__) for _ in range(99)]"),
    }
    results = here.submit_all(sources, spec=spec)
    assert "0.6 s for all calls had gone (there are 63 calls)" in failed_cases(results["slow"])["secret"]
    assert "the limit is 64 open files" in failed_cases(results["opens"])["example"]


def test_each_problems_oracle_is_started_once(here, monkeypatch):
    reference = RIGHT + "def valid(got, expected, xs, by):\n    return True\n"
    here.write("course/scale.py", reference)
    spec = TOY_SPEC.replace("count: 60", "count: 5") + "checker: valid\n"
    specs = [here.write(f"course/{number}.yaml", spec) for number in range(6)]
    grader.grade(specs, here.write("first.py", RIGHT))
    for name in "abc":
        here.write(f"class/{name}.py", f"{RIGHT}# {name}")
    launch, launches = client.launch, []
    monkeypatch.setattr(client, "launch", lambda *a, **k: launches.append(launch(*a, **k)) or launches[-1])
    assert len(grader.grade(specs, here.path / "class", jobs=1)) == 18
    assert len(launches) == 6 and all(process.poll() is not None for process in launches)


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "MAX_BYTES", 10_000)
    monkeypatch.setattr(cache, "_room", 0)
    entries = [cache.entry("results", number) for number in range(20)]
    for number, entry in enumerate(entries):
        cache.write(entry, bytes(1000))
        os.utime(entry, (number, number))
        assert cache.read(entries[0])
    assert [number for number, entry in enumerate(entries) if entry.exists()] == [0, *range(12, 20)]
