"""The `evaluate` group, with its commands for models. Those for taggers stand beside `tag`."""

from typing import Annotated

import typer
from typer import Option

from polyseme.cli import options
from polyseme.cli.models import Classes, InventoryOption
from polyseme.cli.output import emit

app = typer.Typer(
    help="Replicate the papers, or score a tagger or an inventory.", no_args_is_help=True
)

_SHOWN = (
    "scorer", "lemmas", "map", "map_low", "map_high",
    "vocabulary_map", "hidden_first", "hidden_top_3",
)  # fmt: skip


@app.command()
def alternations(
    index: options.IndexOption,
    output: options.Output,
    model: options.ModelOption = None,
    inventory: InventoryOption = "corelex",
    classes: Classes = "corelex",
    encoding: options.Encoding = "utf-8",
    samples: Annotated[
        int, Option(min=1, max=1000, help="How many times to sample the items.")
    ] = 5,
    min_mentions: Annotated[int, Option(min=1, help="Fewest mentions of an item.")] = 50,
    ablation: Annotated[
        bool, Option("--ablation", help="Also refit the learned scorer in five reduced settings.")
    ] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    overwrite: options.Overwrite = False,
    format: options.Format = "table",
) -> None:
    """Replicate Boleda et al. on a corpus: one HTML report, with its items and tables as CSV."""
    from polyseme.evaluation.boleda.report import evaluate_alternations
    from polyseme.executor import Executor
    from polyseme.lexicon.inventory import load_inventory

    headline = evaluate_alternations(
        index,
        output,
        model=model,
        inventory=load_inventory(inventory, classes=classes, encoding=encoding),
        samples=samples,
        min_mentions=min_mentions,
        ablation=ablation,
        seed=seed,
        executor=Executor(jobs, scheduler),
        overwrite=overwrite,
    )
    emit(headline, format, shown=_SHOWN)


@app.command("inventory")
def compare_inventory(
    model: options.ModelOption = None,
    inventory: InventoryOption = "corelex",
    classes: Classes = "corelex",
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = 0,
    format: options.Format = "table",
) -> None:
    """How well a model's meta senses, such as induced ones, agree with an inventory's."""
    from polyseme.evaluation.boleda.inventories import compare_inventories
    from polyseme.lexicon.inventory import load_inventory

    reference = load_inventory(inventory, classes=classes, encoding=encoding)
    emit(compare_inventories(model, reference, seed=seed), format)
