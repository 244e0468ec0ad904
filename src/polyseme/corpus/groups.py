"""An index's documents, grouped by their source or by a field such as genre."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from polyseme.corpus.index import Index
from polyseme.errors import PolysemeError
from polyseme.tables import Row, Table, some_of, tidy

ALL, SOURCE, MISSING = "all", "source", "(none)"


@dataclass(frozen=True, eq=False)
class Groups:
    """`names` has each document's group, by the document's id."""

    field: str
    names: pl.Series

    @classmethod
    def of(cls, index: Index, field: str = SOURCE) -> "Groups":
        field = tidy(field).lower()  # as the index has them, whatever the table's header was
        if field == SOURCE:  # far quicker than reading every document's fields
            parts = pl.concat(shard.documents for shard in index.shards)
            table = parts.unique("id", keep="first", maintain_order=True)
        else:
            table = index.document_table
        if field not in table.columns:
            fields = ", ".join(fields_of(index))
            raise PolysemeError(f"{index.path} has no document field {field!r}. It has: {fields}")
        names = table[field].cast(pl.String).replace({ALL: f"{ALL} ({field})", "": MISSING})
        return cls(field, names.fill_null(MISSING))

    def having(self, name: object) -> np.ndarray:
        """For each document, whether it is in this group."""
        found = (self.names.is_in([str(name), tidy(str(name))])).to_numpy()
        if not found.any():
            known = self.names.unique().sort().to_list()
            near = dict.fromkeys([*difflib.get_close_matches(str(name)[:200], known), *known])
            raise PolysemeError(
                f"No document has the {self.field} {name!r}. There are: {some_of(list(near))}"
            )
        return found

    def added_to(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Rows that have a `document`, with its `group`."""
        return rows.with_columns(group=self.names.gather(rows["document"]))

    def split(self, rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
        """The rows of all groups together, and then of each."""
        parts = self.added_to(rows).partition_by("group", as_dict=True)
        return {ALL: rows} | {name: parts[name,] for (name,) in sorted(parts)}

    def table(self, columns: dict[str, type], rows: Iterable[Row]) -> Table:
        """Of rows with their group under `source`. Another field gets a column, named in `by`."""
        own = self.field
        if own != SOURCE:
            columns = columns | {"by": str}
            own = f"document_{own}" if own in columns else own
        names = {name: own if name == SOURCE else name for name in columns}
        return Table(
            {names[name]: kind for name, kind in columns.items()},
            ({names[n]: own if n == "by" else row[n] for n in names} for row in rows),
        )


def documents_with(index: Index, fields: Mapping[str, object]) -> np.ndarray:
    """For each document, whether it has all these values."""
    kept = np.ones(index.documents, bool)
    for name, value in fields.items():
        kept &= Groups.of(index, name).having(value)
    return kept


def fields_of(index: Index) -> list[str]:
    """What its documents can be grouped by."""
    return [SOURCE, *index.document_table.drop("id", "name", SOURCE, "tokens").columns, "name"]
