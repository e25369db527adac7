"""Whatever stops a save, the old file stays whole."""

import errno
import os
import signal
import subprocess
import sys

import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches, refused

# A gigabyte, which the disk has room for, but cannot take before the first report of progress.
ENDLESS = "lx.broadcast_to(lx.arange(1000), (2**17, 1000))"


@pytest.fixture(params=["x.npy", "x.npz", "x.safetensors"])
def path(request, folder):
    path = folder / request.param
    lx.save(path, lx.arange(5))
    return path


def _assert_untouched(path):
    assert lx.load(path).tolist() == [0, 1, 2, 3, 4]
    assert list(path.parent.iterdir()) == [path]


def _run(program, path):
    # Python ignores SIGXFSZ, which most hosts do not.
    start = "import os, resource, signal, sys, longaxis as lx; path = sys.argv[1]\n"
    start += "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
    return subprocess.run([sys.executable, "-c", start + program, path], capture_output=True)


def _has_unnamed_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError as error:
        assert error.errno == errno.EOPNOTSUPP
        return False
    return True


def test_a_kill_midway(path):
    kill = "lambda *_: os.kill(os.getpid(), signal.SIGKILL)"
    assert (
        _run(f"with lx.progress({kill}): lx.save(path, {ENDLESS})", path).returncode
        == -signal.SIGKILL
    )
    assert lx.load(path).tolist() == [0, 1, 2, 3, 4]
    assert len(list(path.parent.iterdir())) == (1 if _has_unnamed_files(path.parent) else 2)


def test_a_cancel_midway(path):
    with refused(lx.Status.CANCELLED), lx.progress(lambda *_: True):
        lx.save(path, eval(ENDLESS))
    _assert_untouched(path)


@pytest.mark.parametrize(
    "call",
    [
        "lx.save(path, lx.ones((10**6,)))",
        "lx.create_file(path + '.npy', lx.int8, (10**6,))",
        "lx.set_spill_directory(os.path.dirname(path)); lx.set_memory_limit(0); lx.ones((10**6,))",
    ],
)
def test_a_file_size_limit(path, call):
    ran = _run(f"resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))\n{call}", path)
    assert ran.returncode == 1 and b"file-size limit of 50000 bytes" in ran.stderr
    _assert_untouched(path)


def test_a_save_over_the_file_that_the_array_is_mapped_from(path):
    x = lx.load(path, None if path.suffix == ".npz" else "r")
    lx.save(path, x[::-1])
    assert_matches(x, np.arange(5))
    assert_matches(lx.load(path), np.arange(5)[::-1])


def test_a_save_keeps_links_and_permissions(path):
    link = path.with_stem("link")
    link.symlink_to(path.name)
    path.chmod(0o640)
    lx.save(link, lx.arange(2))
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640
    assert lx.load(path).tolist() == [0, 1]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_save_keeps_the_owner_and_the_group(path):
    os.chown(path, 1234, 5678)
    lx.save(path, lx.arange(2))
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_a_path_need_not_be_text(folder):
    path = os.fsencode(folder) + b"/caf\xe9.npz"
    lx.save(path, lx.arange(2))
    assert lx.load(path).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("file", "name", "compress", "cause"),
    [
        ("x.npy", "x", False, "holds no names"),
        ("x.SafeTensors", "x", True, "no compression"),
        ("x.safetensors", "__metadata__", False, "__metadata__"),
        ("x.npz", "x" * 4097, False, 4096),
        ("x.npz", "caf\udce9", False, "UTF-8"),
    ],
    ids=lambda each: ascii(each)[:20],
)
def test_what_a_format_cannot_hold_is_refused(folder, file, name, compress, cause):
    with refused(lx.Status.INVALID_ARGUMENT, cause):
        lx.save_all(folder / file, {name: lx.arange(2)}, compress)
    assert list(folder.iterdir()) == []


def test_no_other_format_is_written_under_the_name_of_params(folder):
    path, x = folder / "net.params", lx.arange(2)
    for write, *rest in ((lx.save, x), (lx.save_all, {"x": x}), (lx.create_file, lx.int8, (2,))):
        with refused(lx.Status.UNSUPPORTED, "read but not written"):
            write(path, *rest)
    assert list(folder.iterdir()) == []
