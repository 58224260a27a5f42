"""The system calls that a worker may make. Every other one fails."""

import ctypes
import errno
import os
import resource
import struct
from functools import cache

from grader.sandbox import signals
from grader.sandbox.confinement import libc

_ALLOWED = """read write readv writev pread64 pwrite64 close close_range lseek dup dup2 dup3 pipe pipe2 sendfile
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync umask brk mmap munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigtimedwait rt_sigsuspend sigaltstack
    restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid getgroups
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getsockopt preadv pwritev preadv2 pwritev2 fadvise64 getresuid getresgid getpgrp"""
# Landlock does not cover these. They succeed and do nothing, so that shutil.copy works.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat flock listxattr llistxattr flistxattr"
# The C library tries older calls when told that these do not exist.
_ABSENT = "clone3 openat2 copy_file_range fchmodat2"
# F_SETLK, F_SETLKW and their F_OFD forms. No other process shares the scratch folder, so SQLite needs no real lock,
# and one on a library's file could hold up, or signal to, another process.
_IGNORED_LOCKS = (6, 7, 37, 38)

_OWN_LIMITS = [getattr(resource, f"RLIMIT_{name}") for name in ("DATA", "AS", "STACK", "CORE", "FSIZE", "NOFILE")]

_ALLOW, _ERRNO, _KILL, _MASKED_EQUAL = 0x7FFF0000, 0x00050000, 0x80000000, 7
_CLONE_THREAD, _FICLONE, _WORD = 0x10000, 0x40049409, 0xFFFFFFFF
_OWN_PID = 0x5EC0FFEE  # replaced in each worker, so that the filter is compiled once


def _conditional() -> list[tuple[str, list[tuple[int, int, int]]]]:
    """Calls that are allowed if, for each (index, mask, value), that argument under the mask has the value."""
    rules = [("clone", [(0, _CLONE_THREAD, _CLONE_THREAD)])]
    # It may read any limit of its own. It may set none that would pass for the computer's doing, as CPU time would.
    rules += [("prlimit64", [(0, _WORD, 0), (2, 2**64 - 1, 0)])]
    rules += [("prlimit64", [(0, _WORD, 0), (1, _WORD, kind)]) for kind in _OWN_LIMITS]
    for name, index in (("kill", 1), ("tgkill", 2)):
        rules += [(name, [(0, _WORD, _OWN_PID), (index, _WORD, number)]) for number in (0, *signals.OWN)]
    # asyncio needs a connected pair. A datagram pair could be sent elsewhere.
    rules += [("socketpair", [(0, _WORD, 1), (1, 0xF, 1)])]
    # Duplicating, flags and asking about locks, but not F_SETOWN, which would signal another process.
    rules += [("fcntl", [(1, _WORD, command)]) for command in (0, 1, 2, 3, 4, 5, 36, 1030)]
    # TCGETS, TIOCGWINSZ, FIONBIO, FIONCLEX, FIOCLEX
    rules += [("ioctl", [(1, _WORD, command)]) for command in (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)]
    # Early Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        rules += [(name, [(flags, os.O_TRUNC, 0)])]
        rules += [(name, [(flags, os.O_ACCMODE, mode)]) for mode in (os.O_WRONLY, os.O_RDWR)]
    return rules


@cache
def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libseccomp.so.2")
    except OSError as error:
        raise OSError(f"the system library libseccomp is not installed, or cannot be loaded ({error})") from None


def call_number(name: str) -> int:
    """Negative for a call that this processor does not have."""
    return int(_library().seccomp_syscall_resolve_name(name.encode()))


def compile_filter(*, may_truncate: bool) -> bytes:
    """`may_truncate` says that something else stops a worker from truncating others' files by name."""
    library = _library()
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(ctypes.c_uint32(_ERRNO | errno.EPERM)))

    def add(name: str, action: int, conditions: list[tuple[int, int, int]]) -> None:
        number = call_number(name)
        tests = b"".join(struct.pack("IIQQ", index, _MASKED_EQUAL, mask, value) for index, mask, value in conditions)
        if number >= 0 and library.seccomp_rule_add_array(
            context, ctypes.c_uint32(action), number, len(conditions), tests
        ):
            raise OSError(f"libseccomp refused the rule for {name}")

    for names, action in ((_ALLOWED, _ALLOW), (_IGNORED, _ERRNO), (_ABSENT, _ERRNO | errno.ENOSYS)):
        for name in names.split():
            add(name, action, [])
    for name, conditions in _conditional():
        add(name, _ALLOW, conditions)
    for command in _IGNORED_LOCKS:
        add("fcntl", _ERRNO, [(1, _WORD, command)])
    add("fallocate", _ERRNO | errno.EOPNOTSUPP, [])  # the C library then writes the blocks itself
    add("ioctl", _ERRNO | errno.EOPNOTSUPP, [(1, _WORD, _FICLONE)])  # `Path.copy` then copies the bytes
    if may_truncate:
        add("truncate", _ALLOW, [])
    library.seccomp_attr_set(context, 2, ctypes.c_uint32(_KILL))  # for another processor's calls
    library.seccomp_attr_set(context, 8, 2)  # a tree of calls, not a list, where libseccomp can; it loads faster
    reading, writing = os.pipe()
    library.seccomp_export_bpf(context, writing)
    os.close(writing)
    with open(reading, "rb") as pipe:
        return pipe.read()


def install(program: bytes) -> None:
    code = ctypes.create_string_buffer(program.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid())))
    libc.call("prctl", 22, 2, struct.pack("HP", len(program) // 8, ctypes.addressof(code)), 0, 0)
