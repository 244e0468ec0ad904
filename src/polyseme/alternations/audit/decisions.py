"""A maintainer's decisions on the audit's gaps, kept in a file."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Literal, get_args

from filelock import FileLock, Timeout

from polyseme.errors import InputError, PolysemeError, StrPath, as_path
from polyseme.storage import replacing
from polyseme.tables import Row, Table, read_jsonl, tidy, write_jsonl

Decision = Literal["accepted", "rejected", "undecided"]
DECISIONS = ACCEPTED, REJECTED, UNDECIDED = get_args(Decision)
MAX_NOTE_CHARACTERS = 2000
COLUMNS = {
    **dict.fromkeys(("word", "missing", "decision", "note", "time", "alternation", "name"), str),
    "score": float,
    **dict.fromkeys(("evidence", "siblings", "synsets", "citations"), list[str]),
}
_LOCK_SECONDS = 20


class Decisions:
    """Which rows of `find_gaps` were accepted or rejected. The file is made on first use.

    It has a line of JSON for every decision ever taken, and the last on a gap counts. Nothing is
    held in memory, so several programs can share one file.
    """

    def __init__(self, path: StrPath) -> None:
        self.path = as_path(path).resolve()
        self._history()

    def decide(
        self,
        gap: Mapping[str, Any],
        decision: Decision | None = None,
        note: str | None = None,
        *,
        seen: Mapping[str, str] | None = None,
    ) -> Row:
        """Save a decision on a row of `find_gaps`, a note, or both. What is not given is kept.

        `seen` is the `decision` and `note` that you last read. If someone has changed them since,
        their decision stands, and your note is added to theirs. The saved row comes back.

        >>> gap, decisions = {"word": "fig", "missing": "fod"}, Decisions("decisions.jsonl")
        >>> first = decisions.decide(gap, "accepted", "like date")
        >>> decisions.decide(gap, note="rare", seen={"note": ""})["note"]
        'like date / rare'
        """
        if decision not in (*DECISIONS, None):
            raise PolysemeError(f"A decision is one of {', '.join(DECISIONS)}, not {decision!r}.")
        if len(note or "") > MAX_NOTE_CHARACTERS:
            raise PolysemeError(f"A note can have up to {MAX_NOTE_CHARACTERS:,} characters.")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), _LOCK_SECONDS):
                history = self._history()
                last = _latest(history).get(_key(gap), {})
                now = _state(last)
                before = now | dict(seen or {})
                stands = decision is None or before["decision"] != now["decision"]
                row = {name: gap.get(name, last.get(name)) for name in COLUMNS} | {
                    "decision": now["decision"] if stands else decision,
                    "note": _merged(before["note"], now["note"], note),
                    "time": datetime.now(UTC).isoformat(timespec="seconds"),
                }
                # Replacing the file, unlike appending to it, cannot leave half a line.
                with replacing(self.path) as draft, draft.open("w", encoding="utf-8") as file:
                    write_jsonl([*history, row], file)
        except Timeout:
            raise InputError(self.path, "another program is writing here; try again") from None
        return row

    def table(self) -> Table:
        """The present decision on each gap that has one or a note, with its evidence then."""
        rows = _latest(self._history()).values()
        kept = (row for row in rows if row["decision"] != UNDECIDED or row.get("note"))
        return Table(COLUMNS, ({name: row.get(name) for name in COLUMNS} for row in kept))

    def accepted(self) -> Table:
        """The rows of `table` that `export_gaps` should get."""
        return Table(COLUMNS, (row for row in self.table() if row["decision"] == ACCEPTED))

    def review(self, gaps: Table) -> Table:
        """The rows of `find_gaps`, each with its `decision` and `note`."""
        latest = _latest(self._history())
        rows = (gap | _state(latest.get(_key(gap), {})) for gap in gaps)
        return Table(gaps.types | {"decision": str, "note": str}, rows)

    def __repr__(self) -> str:
        return f"<Decisions in {self.path}>"

    def _history(self) -> list[Row]:
        if self.path.is_dir():
            raise InputError(self.path, "this is a folder; decisions are kept in a file")
        rows = list(read_jsonl(self.path)) if self.path.exists() else []
        for line, row in rows:
            named = isinstance(row.get("word"), str) and isinstance(row.get("missing"), str)
            if not named or row.get("decision") not in DECISIONS:
                cause = f'"word", "missing" and a "decision" ({", ".join(DECISIONS)}) are needed'
                raise InputError(self.path, f"not a decision: {cause}", line)
        return [row for _, row in rows]


def _state(row: Row) -> dict[str, str]:
    return {"decision": row.get("decision", UNDECIDED), "note": str(row.get("note") or "")}


def _merged(seen: str, theirs: str, mine: str | None) -> str:
    """The note to keep when `seen` was edited into `mine`, and meanwhile into `theirs`."""
    if mine is None:
        return theirs
    seen, theirs, mine = tidy(seen), tidy(theirs), tidy(mine)
    if mine == seen:
        return theirs
    if theirs == seen or theirs in mine:
        return mine
    return theirs if mine in theirs else f"{theirs} / {mine}"


def _key(gap: Mapping[str, Any]) -> tuple[str, str]:
    return gap["word"], gap["missing"]


def _latest(history: list[Row]) -> dict[tuple[str, str], Row]:
    return {_key(row): row for row in history}
