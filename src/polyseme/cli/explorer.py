"""The explorer's command."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from polyseme.cli import options
from polyseme.cli.tag import EncoderCopy

app = typer.Typer()


@app.command()
def serve(
    model: options.ModelOption = None,
    index: options.OptionalIndex = None,
    taggers: Annotated[
        list[Path] | None,
        Option("--tagger", help="A folder made by `train`, `distill` or `induce`. Repeatable."),
    ] = None,
    decisions: Annotated[
        Path, Option(help="The file that keeps the audit's decisions, made on the first one.")
    ] = Path("decisions.jsonl"),
    fast: Annotated[
        bool, Option("--fast", help="Offer only the small bundled tagger, not the neural one.")
    ] = False,
    encoder: EncoderCopy = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, Option(help="The address to listen on. Whoever reaches it can read and decide.")
    ] = "127.0.0.1",
    allowed_hosts: Annotated[
        list[str] | None,
        Option("--allow-host", metavar="NAME", help="A further name for this machine. Repeatable."),
    ] = None,
    browser: Annotated[
        bool, Option(help="Open the page in a browser, when run from a terminal.")
    ] = True,
) -> None:
    """Explore alternations, nouns, the audit and readings in a browser, with no network."""
    from polyseme.explorer.server import serve

    serve(
        model=model,
        index=index,
        taggers=taggers or (),
        decisions=decisions,
        fast=fast,
        encoder=encoder,
        port=port,
        host=host,
        allowed_hosts=allowed_hosts or (),
        browser=browser and sys.stderr.isatty(),
    )
    # An ordinary exit would first finish any passage that is still being tagged.
    os._exit(0)
