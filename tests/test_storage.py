import errno
import json
import os
import tempfile

import pytest

from polyseme.errors import InputError
from polyseme.storage import check_output, locked, read_manifest, replacing, saving


def save(path, text="one", kind="model", **options):
    with saving(path, kind, {"seed": 3}, **options) as folder:
        (folder / "part.txt").write_text(text)


def test_an_output_is_replaced_only_when_asked(tmp_path):
    save(tmp_path / "m")
    with pytest.raises(InputError, match="--overwrite"):
        save(tmp_path / "m", "two")
    assert (tmp_path / "m/part.txt").read_text() == "one"
    save(tmp_path / "m", "two", overwrite=True)
    assert (tmp_path / "m/part.txt").read_text() == "two"
    assert read_manifest(tmp_path / "m", "model")["seed"] == 3


def test_a_folder_of_anything_else_is_never_replaced(tmp_path):
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/draft.tex").write_text("years of work")
    save(tmp_path / "index", kind="index")
    for name in ("thesis", "index"):
        with pytest.raises(InputError, match="never replaced"):
            save(tmp_path / name, overwrite=True)


def test_files_that_the_user_added_are_not_lost(tmp_path):
    save(tmp_path / "m")
    (tmp_path / "m/notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt"):
        save(tmp_path / "m", overwrite=True)


def test_a_failed_run_leaves_the_old_folder_whole(tmp_path):
    save(tmp_path / "m")
    with pytest.raises(OSError), saving(tmp_path / "m", "model", {}, overwrite=True) as folder:
        (folder / "part.txt").write_text("half")
        raise OSError("disk full")
    assert read_manifest(tmp_path / "m", "model")["seed"] == 3
    assert not list(tmp_path.glob("*partial"))


def test_a_run_killed_between_its_renames_loses_nothing(tmp_path):
    save(tmp_path / "m")
    (tmp_path / "m").rename(tmp_path / ".m.previous")
    assert read_manifest(tmp_path / "m", "model")["seed"] == 3


def test_two_runs_cannot_write_one_output(tmp_path):
    with locked(tmp_path / "m"), pytest.raises(InputError, match="another run"):
        save(tmp_path / "m")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda m: (m / "part.txt").write_text("onE"), "has changed"),
        (lambda m: (m / "part.txt").unlink(), "missing"),
        (lambda m: (m / "manifest.json").write_text("{"), "damaged manifest"),
        (lambda m: (m / "manifest.json").unlink(), "not a finished"),
        (
            lambda m: (m / "manifest.json").write_text(
                json.dumps({"kind": "model", "format_version": 99})
            ),
            "newer polyseme",
        ),
    ],
)
def test_a_damaged_folder_is_refused_with_the_reason(tmp_path, damage, reason):
    save(tmp_path / "m")
    damage(tmp_path / "m")
    with pytest.raises(InputError, match=reason):
        read_manifest(tmp_path / "m", "model")


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    (tmp_path / "f").write_text("old")
    with pytest.raises(OSError), replacing(tmp_path / "f") as draft:
        draft.write_text("ne")
        raise OSError("disk full")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("f", "old")]


def test_files_and_folders_are_synced_before_and_after_the_rename(tmp_path, monkeypatch):
    synced = {}

    def record(fd):
        synced.setdefault(os.fstat(fd).st_ino, (tmp_path / "m").exists())

    monkeypatch.setattr(os, "fsync", record)
    save(tmp_path / "m")
    names = ["m/part.txt", "m/manifest.json", "m", "."]
    assert [synced[(tmp_path / name).stat().st_ino] for name in names] == [False] * 3 + [True]


def test_an_unwritable_output_is_refused_before_the_work(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file: cannot be written"):
        check_output(tmp_path / "file/deep/m", "model", overwrite=False)

    def read_only(**_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(tempfile, "TemporaryFile", read_only)
    with pytest.raises(InputError, match=f"{tmp_path.name}: cannot be written: read-only"):
        check_output(tmp_path / "new/m", "model", overwrite=False)


def test_a_full_disk_names_the_output(tmp_path):
    with pytest.raises(InputError, match=r"f: .*no space left"), replacing(tmp_path / "f"):
        raise OSError(errno.ENOSPC, "No space left on device")
