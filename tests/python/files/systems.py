"""Runs a function in a process of its own, on a system that lacks some calls or has some mounts."""

import ctypes
import errno
import inspect
import os
import platform
import struct
import subprocess
import sys

import pytest

# On x86-64, and on AArch64, which lacks the older calls.
CALLS = {
    "exchange": ([316], [276]),
    "fallocate": ([285], [47]),
    "fchmod": ([91], [52]),
    "fchown": ([93], [55]),
    "fremovexattr": ([199], [16]),
    "fsetxattr": ([190], [7]),
    "fstatfs": ([138], [44]),
    "fsync": ([74], [82]),
    "link": ([86, 265], [37]),
    "rename": ([82, 264, 316], [38, 276]),
    "sync_file_range": ([277], [84]),
    "xattr": (range(188, 200), range(5, 17)),
}


def remove_calls(*names, error=errno.ENOSYS):
    """Makes them fail from now on, by a seccomp filter."""
    load_number, jump_if_equal, give = 0x20, 0x15, 0x06
    fail, allow = 0x50000 | error, 0x7FFF0000
    steps = [(load_number, 0, 0, 0)]
    for name in names:
        for number in CALLS[name][platform.machine() == "aarch64"]:
            steps += [(jump_if_equal, 0, 1, number), (give, 0, 0, fail)]
    steps.append((give, 0, 0, allow))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    assert prctl(no_new_privileges, *map(ctypes.c_long, (1, 0, 0, 0))) == 0
    assert prctl(set_seccomp, ctypes.c_long(by_filter), program) == 0


def start(function, *arguments, launcher=(), **options):
    """`function` is one of a test module's, and the arguments are literals or paths."""
    literals = [os.fspath(each) if isinstance(each, os.PathLike) else each for each in arguments]
    name = function.__name__
    program = f"from {inspect.getmodule(function).__name__} import {name}; {name}(*{literals!a})"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [*launcher, sys.executable, "-B", "-c", program]
    return subprocess.Popen(command, env=environment, **options)


def run(function, *arguments, launcher=()):
    assert start(function, *arguments, launcher=launcher).wait() == 0


def run_with_mounts(script, folder, function):
    """`script` makes mounts in `folder`, which only `function(folder)` then sees."""
    shell = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-ec"]
    setup = f'(cd "$0"; {script})'
    trial = subprocess.run([*shell, setup, folder], capture_output=True, text=True)
    if trial.returncode != 0:
        pytest.skip(f"this user may not make such mounts: {trial.stderr.strip()}")
    run(function, folder, launcher=[*shell, setup + '; exec "$@"', folder])


def bytes_written():
    with open("/proc/self/io") as counts:
        return int(dict(line.split(": ") for line in counts)["wchar"])
