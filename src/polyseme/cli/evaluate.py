"""The `evaluate` group. Each command stands beside the feature that it measures."""

import typer

app = typer.Typer(help="Replicate the papers, or score a tagger.", no_args_is_help=True)
