import errno
import os
from pathlib import Path

import pytest

from dqn_snake.files import FileInUse, explain, replacing, write_whole


def refuse(path, *_):
    raise PermissionError(errno.EACCES, "Permission denied", str(path))


def test_a_read_only_folder_is_not_blamed_on_an_open_program(tmp_path, monkeypatch):
    # By hand, since permissions do not bind the superuser.
    monkeypatch.setattr(os, "access", lambda *_: False)
    for method in ("open", "unlink"):
        monkeypatch.setattr(Path, method, refuse)
    with pytest.raises(PermissionError) as raised:
        write_whole(tmp_path / "a.csv", b"new")
    assert not isinstance(raised.value, FileInUse)
    assert explain(raised.value) == f"{tmp_path / 'a.csv'}: the folder {tmp_path} is read-only"


def test_a_file_held_open_is_named_and_left_whole(tmp_path, monkeypatch):
    write_whole(tmp_path / "a.csv", b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(FileInUse, match="open in another program"):
        write_whole(tmp_path / "a.csv", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("number", "ours"), [(errno.ENOSPC, True), (errno.EPIPE, False)])
def test_only_the_files_own_errors_carry_its_name(tmp_path, number, ours):
    with pytest.raises(OSError) as raised, replacing(tmp_path / "a.csv"):
        raise OSError(number, os.strerror(number))
    assert ("a.csv" in explain(raised.value)) == ours
