"""The `polyseme` command: arguments in, tables out."""

import gc
import logging
import os
import sys

import typer

from polyseme.cli import (
    corpus,
    evaluate,
    examples,
    explorer,
    gaps,
    induce,
    models,
    queries,
    shares,
    tag,
)
from polyseme.errors import PolysemeError, printable

app = typer.Typer(
    help="Regular polysemy: which nouns alternate, which reading a mention has, "
    "and where a wordnet lacks a sense. Try: polyseme word lamb",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (queries, gaps, examples, tag, shares, corpus, models, induce, explorer):
    app.add_typer(module.app)
app.add_typer(evaluate.app, name="evaluate")


class _AsText(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


def main() -> None:
    gc.set_threshold(10_000)  # or a fifth of reading a wordnet goes on looking for garbage
    # Rows are UTF-8 whatever the locale, which on Windows is not what a redirect gets.
    # A file's name need not be.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    handler = logging.StreamHandler()
    handler.setFormatter(_AsText())
    messages = logging.getLogger("polyseme")
    messages.addHandler(handler)
    messages.setLevel(logging.INFO)
    try:
        app()
    except BrokenPipeError:
        # Python flushes standard output on exit, which would raise again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PolysemeError, OSError) as error:
        sys.exit(printable(f"Error: {error}"))
    finally:
        gc.freeze()  # or Python spends a third of a second on Numba's objects as it exits
