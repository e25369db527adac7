"""A save keeps who may read a file, and never adds to them."""

import errno
import os
import shutil
import struct
import tempfile
from pathlib import Path

import longaxis as lx
import pytest
from expectations import refused
from systems import remove_calls, run

ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
USER, READER, GROUP = 1234, 2345, 5678

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")


def _acl(reader, group, other=0):
    """With one named user, in the kernel's form."""
    entries = [(1, 6, -1), (2, reader, READER), (4, group, -1), (16, 6, -1), (32, other, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)


def _set(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        assert error.errno == errno.EOPNOTSUPP
        pytest.skip(f"this file system has no {name}")


def _mode(path):
    return path.stat().st_mode & 0o777


@pytest.fixture
def path():
    """In a folder that other users can reach, unlike pytest's."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o777)
    lx.save(folder / "x.npy", lx.arange(5))
    yield folder / "x.npy"
    shutil.rmtree(folder)


def _become_user():
    os.setgroups([])
    os.setgid(USER)
    os.setuid(USER)


def _save(path, missing=(), as_user=False):
    remove_calls(*missing)
    if as_user:
        _become_user()
    lx.save(path, lx.arange(2))
    assert lx.load(path).tolist() == [0, 1]


def _create(path):
    lx.create_file(path, lx.int8, (2,), overwrite=True)


@pytest.mark.parametrize("replace", [_save, _create])
def test_the_acl_and_the_extended_attributes_are_kept(path, replace):
    attributes = {ACCESS: _acl(reader=4, group=0), "user.origin": b"lab\0 7", "user.empty": b""}
    for name, value in attributes.items():
        _set(path, name, value)
    run(replace, path)
    assert {name: os.getxattr(path, name) for name in attributes} == attributes


def test_a_default_acl_applies_only_to_a_new_path(path):
    path.chmod(0o640)
    _set(path.parent, DEFAULT, _acl(reader=4, group=0))
    lx.save(path, lx.arange(2))
    assert ACCESS not in os.listxattr(path) and _mode(path) == 0o640
    lx.save(path.with_stem("new"), lx.arange(2))
    assert os.getxattr(path.with_stem("new"), ACCESS) == _acl(reader=4, group=0)


def test_an_acl_that_cannot_be_set_leaves_the_file_to_its_owner(path):
    _set(path, ACCESS, _acl(reader=4, group=0))
    run(_save, path, ["fsetxattr"])
    assert _mode(path) == 0o600


def test_so_does_a_default_acl_that_cannot_be_removed(path):
    path.chmod(0o640)
    _set(path.parent, DEFAULT, _acl(reader=4, group=0))
    run(_save, path, ["fremovexattr"])
    assert _mode(path) == 0o600


@pytest.mark.parametrize("missing", [["fchmod"], ["fchmod", "link"]], ids=str)
def test_a_draft_is_private_from_its_first_moment(path, missing):
    path.chmod(0o600)
    run(_save, path, missing)
    assert _mode(path) == 0o600


@as_root
@pytest.mark.parametrize(("before", "after"), [(0o640, 0o600), (0o604, 0o600), (0o664, 0o644)])
def test_a_group_that_cannot_be_kept_passes_no_rights_to_another(path, before, after):
    os.chown(path, USER, GROUP)
    path.chmod(before)
    run(_save, path, [], True)
    assert (path.stat().st_gid, _mode(path)) == (USER, after)


@as_root
def test_nor_does_it_through_an_acl(path):
    os.chown(path, USER, GROUP)
    _set(path, ACCESS, _acl(reader=4, group=4))
    run(_save, path, [], True)
    assert os.getxattr(path, ACCESS) == _acl(reader=4, group=0)


def _be_refused(path, cause):
    if os.geteuid() == 0:
        _become_user()
    with refused(lx.Status.IO_ERROR, path, cause):
        lx.save(path, lx.arange(2))
    assert lx.load(path).shape == (5,)


def test_a_read_only_file_is_refused(path):
    path.chmod(0o444)
    run(_be_refused, path, "Permission denied")


@as_root
def test_a_file_that_a_sticky_folder_protects_is_refused_first(path):
    path.chmod(0o666)
    path.parent.chmod(0o1777)
    run(_be_refused, path, "sticky")
