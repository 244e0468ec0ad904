"""Saved folders and files, which appear whole or not at all."""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# The same checksum as zlib's, several times quicker.
from zlib_ng.zlib_ng import crc32

from polyseme.errors import InputError, StrPath, as_path

# Each rises on its own, when an earlier release would misread what is saved. Other kinds are at 1.
FORMAT_VERSIONS = {"index": 2, "model": 1, "tagger": 1}
MANIFEST = "manifest.json"
CHANGED = "damaged folder: this file has changed since it was saved"
BUNDLED = Path(__file__).parent / "data"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from writing `path`. The system frees the lock if this run is killed."""
    from filelock import FileLock, Timeout

    _check_writable(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(_beside(path, "lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(path, "another run is writing here; wait for it to end") from None
    try:
        yield
    finally:
        lock.release()


def check_output(path: StrPath, kind: str | None, *, overwrite: bool) -> None:
    """Refuse an output that is unwritable or would destroy something. A file has no `kind`."""
    path = as_path(path, "output")
    _check_writable(path.resolve())
    if not path.exists() or (kind and path.is_dir() and not any(path.iterdir())):
        return
    if not overwrite:
        raise InputError(path, "already exists; choose another name or pass --overwrite")
    if not (path.is_file() if kind is None else _stated(path, "kind") == kind):
        wanted = f"a polyseme {kind}" if kind else "a file"
        raise InputError(path, f"is not {wanted}, so it is never replaced; choose another name")
    # An index also holds the shards of interrupted runs, and tidies up after itself.
    if kind and kind != "index" and (added := _added_files(path)):
        raise InputError(
            path, f"holds {added[0]}, which replacing it would delete; move that first"
        )


@contextmanager
def saving(
    path: StrPath, kind: str, manifest: Mapping[str, Any], *, overwrite: bool = False
) -> Iterator[Path]:
    """Yield an empty folder to fill, which then takes the place of `path` with its manifest."""
    path = as_path(path, "output").resolve()
    with locked(path), naming(path):
        draft, previous = _beside(path, "partial"), _beside(path, "previous")
        _recover(path)
        check_output(path, kind, overwrite=overwrite)
        for leftover in (draft, previous):
            shutil.rmtree(leftover, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
            written = sorted(draft.rglob("*"))
            files = {
                f.relative_to(draft).as_posix(): fingerprint(f) for f in written if f.is_file()
            }
            sync(*written)
            write_manifest(draft, kind, {**manifest, "files": files})
            if path.exists():
                path.rename(previous)
            draft.rename(path)
            sync(path.parent)
        finally:
            _recover(path)
            shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(previous, ignore_errors=True)


@contextmanager
def replacing(path: StrPath, *, durable: bool = True) -> Iterator[Path]:
    """Yield a name to write to, which then takes the place of the file `path` in one step.

    Unless `durable`, it does not wait for the disk, which suits work that is checked before use.
    """
    path = as_path(path, "output").resolve()
    draft = _beside(path, f"{os.urandom(4).hex()}.partial")
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if durable:
                sync(draft)
            elif hasattr(os, "posix_fadvise"):
                with draft.open("rb") as file:  # starts the write that a later `sync` waits for
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            draft.replace(path)
            if durable:
                sync(path.parent)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def naming(path: StrPath) -> Iterator[None]:
    """The system's faults in writing, such as a full disk, as errors that name the place."""
    try:
        yield
    except OSError as error:
        if not error.strerror or isinstance(error, FileNotFoundError | BrokenPipeError):
            raise
        raise InputError(path, f"cannot be written: {error.strerror.lower()}") from error


def sync(*paths: Path) -> None:
    """Wait until files, and the names in folders, would survive a power cut."""
    for path in paths:
        if os.name == "nt" and path.is_dir():
            continue  # Windows cannot open a folder
        opened = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(opened)
        except OSError as error:
            if error.errno != errno.EINVAL:  # some network folders cannot be synced
                raise
        finally:
            os.close(opened)


def write_manifest(folder: Path, kind: str, manifest: Mapping[str, Any]) -> None:
    stamped = {**manifest, "kind": kind, "format_version": FORMAT_VERSIONS.get(kind, 1)}
    with replacing(folder / MANIFEST) as draft:
        text = json.dumps(stamped, indent=1, ensure_ascii=False) + "\n"
        draft.write_text(text, "utf-8", "backslashreplace")


def read_manifest(folder: StrPath, kind: str, *, checksums: bool = True) -> dict[str, Any]:
    """The manifest of a saved folder, once every file that it lists is found intact.

    Without `checksums` only sizes are compared, for folders too large to read at each opening.
    """
    folder = as_path(folder, kind)
    _recover(folder.resolve())
    if not folder.is_dir():
        raise InputError(folder, f"no such {kind}: there is no folder of this name")
    if not (folder / MANIFEST).is_file():
        raise InputError(folder, f"not a finished polyseme {kind}: it has no {MANIFEST}")
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest["kind"] != kind:
            raise InputError(
                folder, f"this is a polyseme {manifest['kind']}, not the {kind} needed"
            )
        if manifest["format_version"] > (newest := FORMAT_VERSIONS.get(kind, 1)):
            raise InputError(
                folder,
                f"saved in format {manifest['format_version']} by a newer polyseme; "
                f"this one reads up to format {newest}, so upgrade it",
            )
        for name, expected in manifest["files"].items():
            verify(folder / name, expected, checksum=checksums)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(folder / MANIFEST, f"damaged manifest ({error!r})") from error
    return manifest


def fingerprint(file: Path) -> dict[str, int]:
    crc, block = 0, memoryview(bytearray(1 << 18))  # small enough to stay in the CPU's cache
    with file.open("rb", buffering=0) as stream:
        while size := stream.readinto(block):
            crc = crc32(block[:size], crc)
    return {"bytes": file.stat().st_size, "crc32": crc}


def verify(file: Path, expected: Mapping[str, int], *, checksum: bool = True) -> None:
    if not file.is_file():
        raise InputError(file, "damaged folder: this file is missing")
    if file.stat().st_size != expected["bytes"] or (checksum and fingerprint(file) != expected):
        raise InputError(file, CHANGED)


def _check_writable(path: Path) -> None:
    """Everything is written beside its place first, so it is the folder that must allow it."""
    folder = next((above for above in path.parents if os.path.lexists(above)), path)
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\n")
    except OSError as error:
        raise InputError(folder, f"cannot be written: {str(error.strerror).lower()}") from error


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}.{suffix}")


def _recover(path: Path) -> None:
    """Put the old folder back if a run died between the two renames that replace it."""
    if path.name and not path.exists() and _beside(path, "previous").is_dir():
        _beside(path, "previous").rename(path)


def _stated(folder: Path, key: str) -> Any:
    try:
        return json.loads((folder / MANIFEST).read_bytes())[key]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _added_files(folder: Path) -> list[str]:
    """What the user has put in a saved folder. Hidden files are the file manager's."""
    own = {MANIFEST, *(_stated(folder, "files") or ())}
    files = (file for file in folder.rglob("[!.]*") if file.is_file())
    return sorted({file.relative_to(folder).as_posix() for file in files} - own)
