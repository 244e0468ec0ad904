"""Finds the files of a corpus, tells their formats and names their sources."""

import logging
import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from polyseme.corpus.formats.files import (
    FORMATS,
    RAW_FORMATS,
    STDIN,
    SUFFIXES,
    CorpusFile,
    storable,
)
from polyseme.errors import InputError, StrPath
from polyseme.storage import MANIFEST, fingerprint
from polyseme.tables.files import DECOMPRESSORS, suffix_of

logger = logging.getLogger(__name__)


def find_files(paths: Sequence[StrPath], format: str | None) -> list[CorpusFile]:
    """The files named, and those in the folders named, each once."""
    files: dict[Path | None, CorpusFile] = {}
    for path in map(Path, paths):
        if str(path) == STDIN:
            found = [CorpusFile(None, format or "conll")]
        elif not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a very long name)
            raise InputError(path, "no such file or folder")
        elif path.is_dir():
            found = _in_folder(path, format)
        elif named := format or _format(path):
            found = [CorpusFile(path, named)]
        else:
            with CorpusFile(path, "").open():  # which refuses a PDF and its like by name
                cause = f"its name does not tell its format; pass --from {'|'.join(FORMATS)}"
            raise InputError(path, cause)
        for file in found:
            files.setdefault(file.path and file.path.resolve(), file)
    return list(files.values())


def not_yet_indexed(
    files: Sequence[CorpusFile], inputs: Sequence[Mapping[str, Any]]
) -> list[CorpusFile]:
    """The files that are not among an index's `inputs`, going by their names and contents."""
    paths = {known["path"] for known in inputs if known["path"]}
    contents = {(Path(i["path"]).name, i["bytes"], i["crc32"]) for i in inputs if i["path"]}
    names, new = {name for name, _, _ in contents}, []
    for file in files:
        path = file.record()["path"]
        if path and file.path and Path(path).name in names:
            if (Path(path).name, *fingerprint(file.path).values()) in contents:
                continue
            if path in paths:
                cause = "has changed since it was indexed; index everything anew with --overwrite"
                raise InputError(str(file), cause)
        new.append(file)
    if len(new) < len(files):
        logger.info(f"Passed over {len(files) - len(new):,} file(s) that the index has already.")
    return new


def name_sources(files: Sequence[CorpusFile], taken: Collection[str]) -> None:
    """A source is a file's name less its suffixes, with its folder or a number if that recurs."""
    names = [_stem(file) for file in files]
    uses, used = Counter([*names, *taken]), set(taken)
    copies: Counter[str] = Counter()
    for file, name in zip(files, names, strict=True):
        if uses[name] > 1 and file.path:
            name = f"{file.path.resolve().parent.name}/{name}"
        name = file.source = storable(name).replace("\n", " ")
        while file.source in used:
            copies[name] += 1
            file.source = f"{name}-{copies[name] + 1}"
        used.add(file.source)


def _in_folder(folder: Path, format: str | None) -> list[CorpusFile]:
    """Treebanks come with their own text and a README, so annotated files exclude raw ones."""
    paths = list(_walk(folder))
    formats = {path: _format(path) for path in paths}
    if format:
        chosen = [path for path in paths if formats[path] == format] or paths
    else:
        known = [p for p in paths if formats[p] and (formats[p] != "bnc" or _is_bnc(p))]
        chosen = [path for path in known if formats[path] not in RAW_FORMATS] or known
    if not chosen:
        cause = f"no corpus files in this folder (none ends in {', '.join(SUFFIXES)})"
        raise InputError(folder, f"{cause}; pass --from" if paths else "this folder is empty")
    if others := sorted(set(paths) - set(chosen)):
        examples = ", ".join(repr(path.name) for path in others[:3])
        logger.warning(
            f"{folder}: left out {len(others):,} file(s) of another kind, such as {examples}. "
            "Name a file to have it read."
        )
    return [CorpusFile(path, format or str(formats[path])) for path in chosen]


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__MACOSX":
            continue
        if not path.is_dir():
            yield path
        elif not ((path / MANIFEST).exists() and (path / "shards").is_dir()):
            yield from _walk(path, above | {real})


def _is_bnc(path: Path) -> bool:
    with CorpusFile(path, "bnc").open() as stream:
        return b"<bncDoc" in stream.read(4096)


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path


def _format(path: Path) -> str | None:
    return SUFFIXES.get(suffix_of(path))


def _stem(file: CorpusFile) -> str:
    if file.path:
        return _unpacked(file.path).stem
    return "docs" if file.format == "docs" else "stdin"
