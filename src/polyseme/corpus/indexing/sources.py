"""Finds the files of a corpus, tells their formats and names their sources."""

import logging
import os
import re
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
from polyseme.errors import InputError, StrPath, as_path
from polyseme.storage import MANIFEST, fingerprint
from polyseme.tables.files import WORKBOOK_SUFFIXES, suffix_of, uncompressed

logger = logging.getLogger(__name__)

_PAPERWORK = re.compile(r"(readme|licen[cs]e|copying|changelog|contributing)([-_.].*)?", re.I)
_TOKEN_ELEMENT = re.compile(rb"<bncDoc|<(\w+:)?w[\s>]")
_XML_HEADER_BYTES = 1 << 20


def find_files(paths: Sequence[StrPath], format: str | None) -> list[CorpusFile]:
    """The files named, and those in the folders named, each once."""
    files: dict[Path | None, CorpusFile] = {}
    for path in (as_path(path, "corpus") for path in paths):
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
    return _without_copies(files)


def not_yet_indexed(
    files: Sequence[CorpusFile], inputs: Sequence[Mapping[str, Any]]
) -> list[CorpusFile]:
    """The files that are not among an index's `inputs`, going by their names and contents."""
    places = {known["place"] for known in inputs}
    contents = {(known["name"], known["bytes"], known["crc32"]) for known in inputs}
    names, new = {known["name"] for known in inputs} - {None}, []
    for file in files:
        own = file.record()
        if file.path and own["name"] in names:
            # Format 1 has the fingerprints of files as they were stored.
            if (own["name"], *fingerprint(file.path).values()) in contents or (
                suffix_of(file.path) not in WORKBOOK_SUFFIXES
                and (own["name"], *file.measured().values()) in contents
            ):
                continue
            if own["place"] in places:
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


def _without_copies(files: Mapping[Path | None, CorpusFile]) -> list[CorpusFile]:
    """A file and its compressed copy are one. Names in `files` are resolved."""
    kept: dict[Path | None, CorpusFile] = {}
    for path, file in files.items():
        twin = kept.setdefault(path and uncompressed(path), file)
        if twin is not file:
            if twin.measured() != file.measured():
                raise InputError(str(file), f"differs from {twin}; name the one to read")
            logger.info(f"Passed over {file}, which is a copy of {twin}.")
    return list(kept.values())


def _in_folder(folder: Path, format: str | None) -> list[CorpusFile]:
    paths = list(_walk(folder))
    formats = {path: _format(path) for path in paths}
    # Treebanks come with a README and a licence, and with their own text under the same names.
    texts = [
        p for p in paths if not _PAPERWORK.fullmatch(p.name) or formats[p] not in (None, "text")
    ]
    if format:
        chosen = [path for path in texts if formats[path] == format] or texts
    else:
        known = [p for p in texts if formats[p] and (formats[p] != "bnc" or _has_tokens(p))]
        chosen = [path for path in known if formats[path] not in RAW_FORMATS] or known
        stems = {uncompressed(path).stem for path in chosen}
        if raw := [path for path in known if uncompressed(path).stem not in stems]:
            raise InputError(
                folder,
                f"has both annotated files ({chosen[0].name}) and raw text ({raw[0].name}). Choose "
                f"with --from {formats[chosen[0]]} or --from {formats[raw[0]]}, or name the files "
                "to have them all read",
            )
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


def _has_tokens(path: Path) -> bool:
    with CorpusFile(path, "bnc").open() as stream:
        return bool(_TOKEN_ELEMENT.search(stream.read(_XML_HEADER_BYTES)))


def _format(path: Path) -> str | None:
    return SUFFIXES.get(suffix_of(path))


def _stem(file: CorpusFile) -> str:
    if file.path:
        return uncompressed(file.path).stem
    return "docs" if file.format == "docs" else "stdin"
