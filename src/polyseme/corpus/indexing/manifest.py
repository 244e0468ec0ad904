"""Adds up what the shards say into an index's manifest, and tells the user what was amiss."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from polyseme.corpus.formats.files import CorpusFile, identity
from polyseme.corpus.index import Index
from polyseme.errors import InputError, PolysemeError

logger = logging.getLogger(__name__)

Facts = dict[str, Any]

_COUNTS = ("documents", "sentences", "tokens", "missing_lemmas", "skipped_sentences")


def as_current(index: Index) -> Facts:
    """An index's manifest in today's format. Format 1 had absolute paths, and no language."""
    runs = []
    for run in index.manifest["runs"]:
        inputs = [dict(known) for known in run["inputs"]]
        for known in inputs:
            if "path" in known:
                known |= identity(Path(path) if (path := known.pop("path")) else None)
        runs.append({"settings": without_folders(run["settings"]), "inputs": inputs})
    return index.manifest | {"runs": runs, "language": index.language}


def without_folders(settings: Facts) -> Facts:
    return settings | {"pipeline": settings["pipeline"] and Path(settings["pipeline"]).name}


def extended(old: Facts | None, shards: Sequence[Facts], run: Facts) -> Facts:
    """The manifest of `old` with these shards after its own. It has no lemma files yet."""
    old = old or {}
    manifest: Facts = {name: old.get(name, 0) for name in _COUNTS}
    manifest["parsed"] = old.get("parsed", False) or any(shard["parsed"] for shard in shards)
    sources, entries = dict.fromkeys(old.get("sources", [])), list(old.get("shards", []))
    files = {entry["file"]: old["files"][entry["file"]] for entry in entries}
    document, counted = None, False  # the document that is open, and whether it has a sentence
    for shard in shards:
        continued = document if shard["continues"] else None
        first = manifest["documents"] - (shard["continues"] and counted)
        for name in _COUNTS:
            manifest[name] += shard[name]
        manifest["documents"] = first + shard["documents"]
        sources |= dict.fromkeys([*(continued or ())[1:2], *shard["sources"]])
        if shard["tokens"]:
            entry = {name: shard[name] for name in ("file", "tokens", "lemmas")}
            entries.append(entry | {"first_document": first, "continued": continued})
            files[shard["file"]] = shard["fingerprint"]
        counted = counted or shard["continues"]
        if shard["last_document"]:
            document, counted = shard["last_document"], shard["last_document_used"]
    runs = [*old.get("runs", []), run]
    return manifest | {"sources": list(sources), "runs": runs, "shards": entries, "files": files}


def review(
    manifest: Facts, shards: Sequence[Facts], files: Sequence[CorpusFile], skip_bad: bool
) -> None:
    """Refuse input that would give a silently empty model, and report on the rest."""

    def total(name: str) -> int:
        return sum(shard[name] for shard in shards)

    if first := next((shard["first_fault"] for shard in shards if shard["first_fault"]), None):
        logger.warning(
            f"Skipped {total('skipped_sentences'):,} bad sentence(s). The first: {first}"
        )
    for file in files:
        if file.skipped:
            logger.warning(f"Skipped {file.skipped:,} bad row(s). The first: {file.first_fault}")
    sources = set(manifest["sources"])
    for file in files:
        if file.source not in sources:
            refuse_empty(file, skip_bad and total("tokens") > 0)
    _review_tags(shards, files, total("tokens"), total("nouns"), total("unknown_tokens"))
    if missing := total("missing_lemmas"):
        logger.warning(f"{missing:,} token(s) have no lemma, so it is taken from their form.")
    if not all(shard["parsed"] for shard in shards if shard["tokens"]):
        which = "Part of the corpus" if manifest["parsed"] else "The corpus"
        logger.warning(f"{which} is not parsed, so it gives window contexts only.")
    if resumed := sum(shard.get("resumed", False) for shard in shards):
        logger.info(f"Went on from {resumed:,} shard(s) that an earlier run had finished.")


def refuse_empty(file: CorpusFile, skip: bool) -> None:
    cause = "this file is empty" if file.size == 0 else "no tokens were found in it"
    if not skip:
        raise InputError(str(file), cause)
    logger.warning(f"Skipped {file}: {cause}.")


def _review_tags(
    shards: Sequence[Facts], files: Sequence[CorpusFile], tokens: int, nouns: int, unknown: int
) -> None:
    tags: Counter[str] = sum((Counter(shard["unknown_tags"]) for shard in shards), Counter())
    commonest = ", ".join(f"{tag!r:.30}" for tag, _ in tags.most_common(10))
    advice = (
        f"{unknown:,} of {tokens:,} tokens have tags that are not known (the commonest: "
        f"{commonest}). Say what they mean, as in --tag 'NOUN=N.*' --tag 'VERB=V.*', or check "
        "--columns."
    )
    if set(tags) == {"_"}:
        advice = f"{unknown:,} of {tokens:,} tokens have no part of speech. Tag the text first."
    names = str(files[0]) + (" and the other files" if len(files) > 1 else "")
    if unknown and (not nouns or (2 * unknown > tokens and 100 * nouns < tokens)):
        raise PolysemeError(f"{names}: {'hardly any' if nouns else 'no'} nouns found. {advice}")
    # One file in an unknown tag set must not hide among many that are fine.
    if any(10 * shard["unknown_tokens"] > shard["tokens"] for shard in shards):
        logger.warning(advice)
    elif not nouns:
        logger.warning(f"{names}: no nouns found.")
