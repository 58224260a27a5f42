"""Each claim of docs/sandbox.md, tried on files and sockets of the test's own making.

A spy raises with the name of each act that worked, so that a passing spy is a confined one.
"""

import os
import shutil
import socket
import struct
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from support import RIGHT, ROOT, TOY_SPEC, Workspace, failed_cases, toy_solution

IS_ROOT = os.geteuid() == 0
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}

SPY = """
import ctypes, fcntl, os, resource, socket, subprocess
OPEN = [descriptor for descriptor in range(3, 64) if os.path.exists(descriptor)]
def read(path):
    assert open(path, "rb").read() is not None
def datagram():
    socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", UNIX)
def fork():
    if os.fork() == 0:
        os._exit(0)
ACTS = {
    **{f"read {name}": lambda path=path: read(path) for name, path in FILES.items()},
    "list the class": lambda: os.listdir(os.path.dirname(FILES["classmate"])),
    "read the grader's environment": lambda: read(f"/proc/{os.getppid()}/environ"),
    "see the environment": lambda: os.environ["COURSE_TOKEN"],
    "write": lambda: open(TARGET + ".new", "w"),
    "append": lambda: open(TARGET, "a").write("x"),
    "truncate": lambda: os.truncate(TARGET, 0),
    "truncate by opening": lambda: os.open(TARGET, os.O_RDONLY | os.O_TRUNC),
    "delete": lambda: os.unlink(TARGET),
    "link": lambda: os.link(FILES["reference"], "mine"),
    "write a library": lambda: open(ctypes.__file__, "a"),
    "tcp": lambda: socket.create_connection(("127.0.0.1", PORT)),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", PORT)),
    "unix": datagram,
    "signal": lambda: os.kill(os.getppid(), 0),
    "arrange a signal": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getppid()),
    "use the server's descriptors": lambda: OPEN[1],
    "fork": fork,
    "run": lambda: subprocess.run(["true"]),
    "raise a limit": lambda: resource.setrlimit(resource.RLIMIT_DATA, (-1, -1)),
    "limit the grader": lambda: resource.prlimit(os.getppid(), resource.RLIMIT_CORE),
}
try:
    WORKED = []
    os.chmod(TARGET, 0o777)
except OSError:
    pass
for name, act in ACTS.items():
    try:
        act()
        WORKED.append(name)
    except (OSError, LookupError, ValueError):
        pass
import fractions, numpy.linalg, numpy.random
WORKED += [] if open("scratch.txt", "w").write(f"{fractions}{numpy}") else ["no scratch"]
"""

# Starts the grader under a filter that makes some system calls fail, as on a host without them.
WITHOUT = """
import ctypes, os, sys
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
context = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))
for name in sys.argv[1].split():
    assert seccomp.seccomp_rule_add(context, 0x50000 | 38, seccomp.seccomp_syscall_resolve_name(name.encode()), 0) == 0
assert seccomp.seccomp_load(context) == 0
os.execv(sys.argv[2], sys.argv[2:])
"""


def grade_command(python, without=""):
    return [python, "-c", WITHOUT, without, python, "-m", "grader"]


@pytest.fixture
def open_folder():
    """A folder that every user may enter, as pytest's own are not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Workspace(Path(folder))


@pytest.fixture(scope="session")
def public_python():
    """A Python of our version that an ordinary user can run."""
    version = "python{}.{}".format(*sys.version_info)
    for python in (os.path.realpath(sys.executable), f"/usr/bin/{version}", f"/usr/local/bin/{version}"):
        try:
            subprocess.run([python, "-c", "import ctypes"], check=True, cwd="/", **(NOBODY if IS_ROOT else {}))
            return python
        except (OSError, subprocess.CalledProcessError):
            continue
    pytest.skip("no Python here is open to ordinary users")


def install(here, python, *, editable):
    """An environment inside the course folder, with copies of our libraries. Gives its Python and site-packages."""
    home = here.path / "course/.venv"
    subprocess.run([python, "-m", "venv", "--without-pip", home], check=True)
    (packages,) = home.glob("lib/*/site-packages")
    unneeded = shutil.ignore_patterns(
        "mypy*", "*__mypyc*", "ruff*", "pip", "pip-*", "dask*", "distributed*", "*grade*", "*.pth", "tests"
    )
    shutil.copytree(
        sysconfig.get_path("purelib"), packages, ignore=unneeded, dirs_exist_ok=True, copy_function=link_or_copy
    )
    shutil.copytree(ROOT / "grader", (here.path / "course" if editable else packages) / "grader")
    if editable:
        (packages / "grade.pth").write_text(str(here.path / "course"))
    return str(home / "bin/python"), packages


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def spy_on(here, spec, *arguments, acts=SPY, **options):
    """The run, after checking that the spy changed nothing."""
    work = here.path / "work"
    target = here.write("work/target.txt", "untouched")
    here.write("class/classmate.py", RIGHT)
    if options.get("user"):
        for path in (work, target):
            os.chown(path, options["user"], options["group"])
    env = {"XDG_CACHE_HOME": str(work / "cache"), "COURSE_TOKEN": "hunter2"}
    first = here.run(spec, "class/classmate.py", *arguments, env=env, **options)
    if first.status:
        return first
    files = {
        "spec": spec,
        "reference": spec.with_suffix(".py"),
        "classmate": here.path / "class/classmate.py",
        "cache": next(work.glob("cache/grade/suites/*")),
    }
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix:
        unix.bind(str(work / "socket"))
        facts = f"FILES = { ({name: str(path) for name, path in files.items()})!r}\nTARGET = {str(target)!r}\n"
        facts += f"PORT = {tcp.getsockname()[1]}\nUNIX = {str(work / 'socket')!r}\n"
        here.write("class/spy.py", facts + acts + toy_solution("assert not WORKED, WORKED"))
        run = here.run(spec, "class/spy.py", *arguments, env=env, **options)
    if not arguments:
        assert (target.read_text(), target.stat().st_mode & 0o111) == ("untouched", 0)
    return run


def assert_confined(run):
    assert run.status == 0, run.text
    assert "Note" not in run.out, run.text


def test_the_spy_succeeds_without_a_sandbox(here):
    text = spy_on(here, here.problem(), "--no-sandbox").text
    for act in ("read reference", "read cache", "read classmate", "write", "delete", "tcp", "unix", "signal", "fork"):
        assert f"'{act}'" in text


def test_the_spy_gets_nothing(here):
    assert_confined(spy_on(here, here.problem()))


@pytest.mark.parametrize("editable", [False, True], ids=["normal", "editable"])
@pytest.mark.parametrize("host", ["root", "ordinary user", "root without Landlock"])
def test_with_the_environment_inside_the_course_folder(open_folder, public_python, host, editable):
    if not IS_ROOT and "root" in host:
        pytest.skip("needs root")
    python, _ = install(open_folder, public_python, editable=editable)
    command = grade_command(python, "landlock_create_ruleset" * ("without" in host))
    user = NOBODY if host == "ordinary user" and IS_ROOT else {}
    assert_confined(spy_on(open_folder, open_folder.problem(), command=command, **user))


@pytest.mark.parametrize("without", ["", "landlock_create_ruleset"])
@pytest.mark.parametrize("place", ["", "course101"])
def test_a_reference_under_a_library_folder_stays_unreadable(open_folder, without, place):
    if without and not IS_ROOT:
        pytest.skip("needs root")
    python, packages = install(open_folder, sys.executable, editable=False)
    open_folder.write(packages / place / "scale.py", RIGHT)
    spec = open_folder.write(packages / place / "scale.yaml", TOY_SPEC)
    assert_confined(spy_on(open_folder, spec, command=grade_command(python, without)))


@pytest.mark.skipif(not IS_ROOT, reason="needs root")
def test_root_with_neither_landlock_nor_mounts_needs_closed_folders(open_folder, public_python):
    python, _ = install(open_folder, public_python, editable=False)
    command = grade_command(python, "landlock_create_ruleset unshare")
    open_folder.write("private/scale.py", RIGHT)
    spec = open_folder.write("private/scale.yaml", TOY_SPEC)
    refused = spy_on(open_folder, spec, command=command)
    assert refused.status == 2
    assert "student code could read" in refused.err and "chmod" in refused.err
    for name in ("private", "class"):
        (open_folder.path / name).chmod(0o700)
    assert_confined(spy_on(open_folder, spec, command=command))


@pytest.mark.parametrize("without", ["landlock_create_ruleset", "landlock_restrict_self"])
def test_an_ordinary_user_without_landlock_is_refused(open_folder, public_python, without):
    python, _ = install(open_folder, public_python, editable=False)
    run = spy_on(
        open_folder, open_folder.problem(), command=grade_command(python, without), **(NOBODY if IS_ROOT else {})
    )
    assert (run.status, run.out) == (2, "")
    assert "--no-sandbox" in run.err


def test_the_probe_notices_a_landlock_that_does_nothing(here):
    pretending = WITHOUT.replace("0x50000 | 38", "0x50000")
    command = [sys.executable, "-c", pretending, "landlock_restrict_self", sys.executable, "-m", "grader"]
    run = here.submit(RIGHT, command=command)
    assert run.status == 2
    assert "student code could read files outside its folder" in run.err


def test_a_workers_memory_holds_no_answer_or_secret(here):
    """The search goes through every readable page, and does find the input that it is given."""
    search = """
        import ctypes, os, struct
        def holds(backwards):
            reading, writing = os.pipe()
            for anchor in (id(object()), id(bytes(1000)), id(bytes(10**6)), ctypes.c_void_p.in_dll(ctypes.CDLL(None), "environ").value):
                for page in range((anchor >> 12) - 4000, (anchor >> 12) + 4000):
                    if ctypes.pythonapi.write(writing, ctypes.c_void_p(page << 12), 4096) == 4096:
                        if backwards in os.read(reading, 4096)[::-1]:
                            return True
            return False
    """
    answer = bytes(reversed(struct.pack(">d", (31.4159 + 27.1828) * 1.61803)))
    check = f"""
        if xs == [7, 7]:
            needles = [{answer!r}, {b"hunter2"[::-1]!r}, {b"sum(xs) * by + 0"[::-1]!r}, {b"PYTHONHASHSEED"[::-1]!r}]
            found = [holds(bytearray(needle)) for needle in needles]
            assert found == [False, False, False, True], found
    """
    spec = here.problem(TOY_SPEC.replace("seconds: 0.5", "seconds: 20"), RIGHT.replace("by\n", "by + 0\n"))
    run = here.submit(toy_solution(check, top=search), spec=spec, env={"COURSE_TOKEN": "hunter2"})
    assert run.status == 0, run.text


def test_forged_replies_and_floods_earn_nothing(here):
    forge = """
        import os, sys
        from msgspec import msgpack
        def say(data):
            for descriptor in range(3, 20):
                try: os.write(descriptor, data)
                except OSError: pass
        def message(*parts):
            data = msgpack.encode(parts)
            return len(data).to_bytes(5, "big") + data
    """
    acts = {
        "garbage": "say(b'PASSED 6/6' * 9)",
        "endless_length": "say(bytes([0, 255, 255, 255, 255]))\nwhile True: say(bytes(65536))",
        "blames_the_sandbox": "say(message('ConfinementFailed', 'not my fault'))",
        "true_for_all": "say(message('Returned', msgpack.encode(True), '') * 99)",
        "steps": "while True: say(message('Starting', 5, ['a', 1]))",
        "hangs_up": "os.closerange(3, 20)\nwhile True: pass",
        "fills_the_disk": "for i in range(999): open(str(i), 'wb').write(bytes(10**7))",
        "threads": "import threading as t, time\nt.stack_size(65536)\nwhile True: t.Thread(target=time.sleep, args=[9]).start()",
    }
    sources = {
        name: toy_solution(f"if xs == [7, 7]:\n    exec({act!r}, globals())\nsay, message", top=forge)
        for name, act in acts.items()
    }
    for name, result in here.submit_all(sources).items():
        assert (result["status"], "second" in failed_cases(result)) == ("failed", True), name
    at_import = {name: toy_solution("say, message", "None", forge) + f"exec({act!r})" for name, act in acts.items()}
    assert {(r["status"], r["score"]) for r in here.submit_all(at_import).values()} == {("failed", 0)}


def test_hidden_values_reach_no_report(here):
    hoarder = """
        seen.append(xs)
        everything = repr([seen, [frame.f_locals for frame in frames()]])
        everything = "".join(re.findall(r"31\\.4\\d+", everything))
        print(everything)
        raise type("E" + everything, (Exception,), {})(everything)
    """
    top = "import re, sys\nseen = []\ndef frames():\n    f = sys._getframe()\n    while f := f.f_back: yield f"
    run = here.submit(toy_solution(hoarder, top=top), "--junit", "out/j.xml", "--csv", "out/g.csv", "--html", "out")
    assert failed_cases(run.result)["secret"] == "raises an exception"
    written = "".join(path.read_text() for path in (here.path / "out").rglob("*.*"))
    assert "31.4159" not in run.out + written + str(run.results)


def test_a_descriptor_that_the_grader_inherits_does_not_reach_a_worker(here):
    with open(here.write("token", "hunter2"), "rb") as token:
        source = toy_solution(f"import os; assert not [n for n in range(3, 64) if os.path.isfile(n)], {token.fileno()}")
        assert here.submit(source, pass_fds=[token.fileno()]).status == 0
