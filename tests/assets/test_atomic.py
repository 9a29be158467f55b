import errno
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from assets import atomic_file, write_atomic
from render.scene import MultiplaneError

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and fork")

KILLS = """
import os, random, signal, sys, time
from assets import load_scene, save_scene
from render.scene import EntityData, LayerData, Scene

file, chance = sys.argv[1], random.Random(0)
scenes = [
    Scene(layers=(LayerData("a", entities=(EntityData("e", name=letter * 200_000),)),))
    for letter in "xy"
]
save_scene(scenes[0], file)
for _ in range(100):
    started, starting = os.pipe()
    if not (child := os.fork()):
        os.write(starting, b".")
        while True:
            for scene in scenes:
                save_scene(scene, file)
    os.read(started, 1)
    time.sleep(chance.uniform(0, 0.015))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    assert load_scene(file) in scenes
save_scene(scenes[0], file)
"""


@posix
def test_a_hundred_kills_in_mid_save_leave_a_whole_file(tmp_path, pytestconfig):
    command = [sys.executable, "-c", KILLS, tmp_path / "a.scene.json"]
    subprocess.run(command, cwd=pytestconfig.rootpath, check=True, timeout=120)
    assert [file.name for file in tmp_path.iterdir()] == ["a.scene.json"]


def test_folders_are_made_and_nothing_else_is_left(tmp_path):
    write_atomic(tmp_path / "new" / "a", b"1")
    write_atomic(tmp_path / "new" / "a", b"2")
    assert [(file.name, file.read_bytes()) for file in (tmp_path / "new").iterdir()] == [
        ("a", b"2")
    ]


@posix
def test_links_are_followed_and_permissions_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to("real")
    write_atomic(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)


@pytest.mark.parametrize(
    ("number", "cause"),
    [(errno.ENOSPC, "the disk is full"), (errno.EROFS, "read-only"), (errno.EACCES, "read-only")],
)
def test_a_failing_disk_leaves_the_old_file(number, cause, tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(number, os.strerror(number))

    file = tmp_path / "a"
    file.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(MultiplaneError, match=f"a: cannot write it: .*{cause}"):
        write_atomic(file, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_an_error_in_the_block_writes_nothing(tmp_path):
    with pytest.raises(KeyError), atomic_file(tmp_path / "a") as stream:
        stream.write(b"half")
        raise KeyError
    assert not list(tmp_path.iterdir())


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(MultiplaneError, match="it is a folder"):
        write_atomic(tmp_path, b"")


def test_a_folder_that_really_is_read_only_keeps_its_file(tmp_path):
    file = tmp_path / "a"
    file.write_bytes(b"old")
    tmp_path.chmod(0o555)
    try:
        with suppress(PermissionError):
            (tmp_path / "probe").touch()
            pytest.skip("this user may write in any folder")
        with pytest.raises(MultiplaneError, match=r"a: cannot write it: .*read-only"):
            write_atomic(file, b"new")
    finally:
        tmp_path.chmod(0o755)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_write_leaves_the_scratch_file_of_one_that_is_under_way(tmp_path):
    with atomic_file(tmp_path / "a") as stream:
        stream.write(b"slow")
        write_atomic(tmp_path / "b", b"quick")
    assert sorted(file.read_bytes() for file in tmp_path.iterdir()) == [b"quick", b"slow"]


def test_a_file_that_another_program_holds_is_tried_again(tmp_path, monkeypatch):
    def held(*_):
        raise PermissionError(errno.EACCES, "used by another process")

    pauses = []
    write_atomic(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr("time.sleep", pauses.append)
    with pytest.raises(MultiplaneError, match="another program has it open"):
        write_atomic(tmp_path / "a", b"new")
    assert len(pauses) > 3 and [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
