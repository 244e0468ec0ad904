"""The command that audits a wordnet."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from polyseme.cli import options
from polyseme.cli.output import emit
from polyseme.errors import InputError, PolysemeError
from polyseme.storage import check_output
from polyseme.tables import Row, Table

if TYPE_CHECKING:
    from polyseme.alternations.model import Model

app = typer.Typer()
log = logging.getLogger(__name__)


@app.command()
def gaps(
    nouns: Annotated[list[str] | None, Argument(help="Audit just these nouns.")] = None,
    has: Annotated[
        str | None, Option(metavar="SENSE", help="A sense that it has; any; or none, for no entry.")
    ] = None,
    missing: Annotated[str | None, Option(metavar="SENSE", help="The sense that it lacks.")] = None,
    top: options.Top = None,
    every_verdict: Annotated[
        bool, Option("--all", help="Add senses filed under a nearby type, and mere associations.")
    ] = False,
    against: Annotated[
        Path | None, Option(metavar="WORDNET", help="Leave out what this wordnet already has.")
    ] = None,
    accept: Annotated[
        bool, Option("--accept", help="Record the gaps of the NOUNS as accepted.")
    ] = False,
    export: Annotated[
        Path | None, Option(help="Write the accepted gaps as a WN-LMF extension of --against.")
    ] = None,
    decisions: Annotated[
        Path, Option(help="The file of decisions, which the explorer shares.")
    ] = Path("decisions.jsonl"),
    model: options.ModelOption = None,
    index: options.OptionalIndex = None,
    overwrite: options.Overwrite = False,
    format: options.Format = "table",
) -> None:
    """Senses that the corpus supports and the wordnet lacks. CSV and JSONL give all evidence."""
    from polyseme.alternations.audit.gaps import find_gaps
    from polyseme.alternations.model import as_model

    opened = as_model(model)
    if accept and not nouns:
        raise PolysemeError("--accept needs the nouns whose gaps you accept.")
    if export:
        check_output(export, None, overwrite=overwrite)
        if (has or missing or top) and not accept:
            raise PolysemeError("--export takes all accepted gaps, or those of the nouns named.")
        if against is None:
            raise PolysemeError("--export needs --against: the WN-LMF wordnet that it extends.")
    if accept or not export:
        table = find_gaps(
            nouns or None,
            model=opened,
            has=has,
            missing=missing,
            top=top if nouns else options.rows_shown(top, format),
            every_verdict=every_verdict,
            index=index,
            against=None if export else against,
        )
    if accept:
        _accept(table, decisions)
    if export and against:
        from polyseme.alternations.audit.export import export_gaps

        accepted = _accepted(decisions, nouns, opened, index)
        emit(export_gaps(accepted, export, against, model=opened, overwrite=overwrite), format)
        log.info(f"Wrote {export}. Its definitions are drafts, and its hypernyms proposals.")
        return
    if format == "table":
        table = Table(table.types, (_named(row, opened.senses.names) for row in table))
    shown = ["word", "known", "missing", "score", *["verdict"] * every_verdict, "siblings"]
    emit(table, format, shown=[*shown, "citations" if index else "evidence"])


def _named(gap: Row, names: Mapping[str, str]) -> Row:
    known = [names[code] for code in gap["known"]]
    listed = [*known[:2], "…"] if len(known) > 2 else known or "(no entry)"
    return gap | {
        "known": listed,
        "missing": names[gap["missing"]],
        "siblings": gap["siblings"][:3],
    }


def _accept(gaps: Table, path: Path) -> None:
    from polyseme.alternations.audit.decisions import Decisions

    for gap in gaps:
        Decisions(path).decide(gap, "accepted")
    log.info(f"Accepted {len(gaps)}, in {path}.")


def _accepted(path: Path, nouns: list[str] | None, model: "Model", index: Path | None) -> list[Row]:
    from polyseme.alternations.audit.decisions import Decisions
    from polyseme.alternations.audit.gaps import cited
    from polyseme.alternations.citing import optional_index
    from polyseme.alternations.lookup import find_noun

    asked = {find_noun(model, noun) or noun for noun in nouns or ()}
    rows = [gap for gap in Decisions(path).accepted() if not asked or gap["word"] in asked]
    if not rows:
        cause = f"no gap{' of these nouns' * bool(asked)} is accepted here"
        raise InputError(path, f"{cause}; use the explorer's audit, or `gaps NOUN --accept`")
    corpus = optional_index(index)
    return [cited(gap, model, corpus) if corpus and not gap["citations"] else gap for gap in rows]
