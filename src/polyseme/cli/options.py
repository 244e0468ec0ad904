"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

FormatName = Literal["table", "jsonl", "csv"]
_SCREENFUL = 30

Format = Annotated[FormatName, Option("--format", help="How to print rows.")]
Output = Annotated[Path, Option("--output", "-o", help="Where to save the result.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an existing output.")]
Encoding = Annotated[
    str, Option(metavar="NAME", help="Of your text files, such as cp1252 or utf-16.")
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="Seed for everything random.")]
IndexArgument = Annotated[Path, Argument(help="A folder made by `polyseme index`.")]
IndexOption = Annotated[Path, Option("--index", help="A folder made by `polyseme index`.")]
OptionalIndex = Annotated[
    Path | None, Option("--index", help="A corpus index to take example sentences from.")
]
ModelOption = Annotated[
    Path | None,
    Option("--model", help="A folder made by `polyseme build`. Default: the bundled English one."),
]
Jobs = Annotated[int | None, Option("--jobs", "-j", min=1, help="Cores to use. Default: all.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler, over a shared folder.")
]
Top = Annotated[
    int | None, Option(min=1, help=f"Rows to print. Default: {_SCREENFUL} in a table, else all.")
]


def rows_shown(top: int | None, format: FormatName) -> int | None:
    return top or (_SCREENFUL if format == "table" else None)
