"""Libraries and idioms that students use at home work in the sandbox, on every kind of host."""

import os
import sys

import pytest
from support import RIGHT, TOY_SPEC, toy_after
from test_sandbox import grade_command, install, open_folder, public_python  # noqa: F401

PROGRAMS = {
    "pools": """
        import multiprocessing, multiprocessing.dummy, multiprocessing.pool
        with multiprocessing.pool.ThreadPool(3) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2] and pool.apply_async(abs, [-3]).get() == 3
        with multiprocessing.dummy.Pool() as pool:
            assert sorted(pool.imap_unordered(abs, [-1, -2])) == [1, 2]
        lock, again, queue, event = (getattr(multiprocessing, n)() for n in ("Lock", "RLock", "Queue", "Event"))
        with lock, again, again:
            assert not lock.acquire(timeout=0.01)
        queue.put(5), event.set()
        assert queue.get() == 5 and event.wait()
    """,
    "many_threads": """
        import threading
        barrier = threading.Barrier(257)
        threads = [threading.Thread(target=barrier.wait) for _ in range(256)]
        [thread.start() for thread in threads]
        bytearray(300 * 2**20)
        barrier.wait()
        [thread.join() for thread in threads]
    """,
    "deep_recursion": """
        import resource, sys, threading
        resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK))
        sys.setrecursionlimit(10**6), threading.stack_size(512 * 2**20)
        depth, found = lambda n: n and 1 + depth(n - 1), []
        thread = threading.Thread(target=lambda: found.append(depth(50_000)))
        thread.start(), thread.join()
        assert found == [50_000]
    """,
    "databases": """
        import dbm, fcntl, shelve, sqlite3
        for mode in ("delete", "wal"):
            one, two = sqlite3.connect(mode), sqlite3.connect(mode)
            assert one.execute(f"pragma journal_mode={mode}").fetchone() == (mode,)
            one.executescript("create table t(x); insert into t values (1); vacuum")
            assert two.execute("select x from t").fetchall() == [(1,)]
        with shelve.open("shelf") as shelf, dbm.open("keys", "c") as keys, open("locked", "w") as file:
            shelf["a"], keys["a"] = [1], "b"
            fcntl.lockf(file, fcntl.LOCK_EX)
    """,
    "files": """
        import logging, mimetypes, mmap, os, pathlib, shutil, tempfile, zipfile
        logging.basicConfig(filename="log"), logging.error("x"), mimetypes.guess_type("a.csv")
        os.makedirs("a/b"), pathlib.Path("a/b/c").touch(), shutil.copytree("a", "d"), shutil.move("d/b/c", "e")
        zipfile.ZipFile(shutil.make_archive("z", "zip", "a")).extractall("f"), shutil.rmtree("f")
        hasattr(pathlib.Path, "copy") and pathlib.Path("log").copy("log2")
        with tempfile.NamedTemporaryFile() as file:
            os.posix_fallocate(file.fileno(), 0, 10), mmap.mmap(file.fileno(), 10).flush()
    """,
    "system": """
        import datetime, getpass, locale, os, pathlib, platform, secrets, signal, socket, time, uuid, zoneinfo
        assert os.cpu_count() and getpass.getuser() and platform.platform() and pathlib.Path.home().is_dir()
        uuid.uuid1(), uuid.uuid4(), secrets.token_hex(), socket.gethostname(), locale.setlocale(locale.LC_ALL, "")
        datetime.datetime.now().astimezone(), zoneinfo.available_timezones(), zoneinfo.ZoneInfo("Europe/Paris")
        signal.signal(signal.SIGALRM, lambda *_: None), signal.raise_signal(signal.SIGALRM)
    """,
    "linear_algebra": """
        import numpy
        numpy.linalg.inv(numpy.eye(300) @ numpy.eye(300))
    """,
    "data_science": """
        import joblib, pandas, scipy.optimize
        from sklearn.cluster import KMeans
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import cross_val_score
        pandas.DataFrame({"x": range(8), "y": [0, 1] * 4}).to_csv("rows.csv.gz")
        rows = pandas.read_csv("rows.csv.gz")
        KMeans(2, n_init=1).fit(rows), scipy.optimize.minimize(lambda x: x @ x, [1.0])
        cross_val_score(RandomForestClassifier(2, n_jobs=-1), rows[["x"]], rows.y, cv=2, n_jobs=2)
        for prefer in ("threads", "processes"):
            assert joblib.Parallel(2, prefer=prefer)(joblib.delayed(abs)(n) for n in (-1, -2)) == [1, 2]
    """,
}
ROOMY = TOY_SPEC.replace("seconds: 0.5, memory_mb: 200", "seconds: 20")


@pytest.mark.parametrize("without", ["", "landlock_create_ruleset", "landlock_create_ruleset unshare"])
def test_ordinary_code_works(open_folder, public_python, without):  # noqa: F811
    if without and os.geteuid() != 0:
        pytest.skip("needs root")
    python = install(open_folder, public_python, editable=False)[0] if "unshare" in without else sys.executable
    spec = open_folder.problem(ROOMY)
    sources = {name: toy_after(program) for name, program in PROGRAMS.items()}
    (open_folder.path / "class").mkdir(mode=0o700)
    for file in spec.parent.glob("scale.*"):
        file.chmod(0o600)
    results = open_folder.submit_all(sources, spec=spec, command=grade_command(python, without))
    assert {name: (r["status"], r["notes"]) for name, r in results.items()} == dict.fromkeys(sources, ("passed", []))


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are worked out at once")
def test_an_annotation_may_name_what_does_not_exist(here):
    assert here.submit(RIGHT.replace("(xs, by)", "(xs: List[Real], by: Real, extra: Any = 0)")).status == 0
