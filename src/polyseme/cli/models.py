"""Commands that turn an index into a space or a model, and that read an inventory."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from polyseme.cli import options
from polyseme.cli.output import emit
from polyseme.space.contexts import ContextKind, Contexts
from polyseme.storage import check_output
from polyseme.tables import read_lines, read_words

app = typer.Typer()

InventoryOption = Annotated[
    str,
    Option(
        metavar="NAME|PATH",
        help="corelex or lexnames (the bundled WordNet 3.0), a WordNet folder, a WN-LMF file, "
        "an Open Multilingual Wordnet .tab file, or a table of word and sense.",
    ),
]
Classes = Annotated[
    str,
    Option(
        metavar="NAME|PATH",
        help="How to group a wordnet's synsets: corelex, lexnames or a table of your own anchors.",
    ),
]
MinCount = Annotated[
    int | None, Option(min=1, help="Fewest mentions of a noun. Default: to suit the corpus's size.")
]


@app.command()
def space(
    index: options.IndexArgument,
    output: options.Output,
    contexts: Annotated[
        list[ContextKind] | None,
        Option(help="What a column is; gramlex by default. May be repeated."),
    ] = None,
    max_path: Annotated[int, Option(min=1, max=3, help="Longest dependency path.")] = 3,
    window: Annotated[int, Option(min=1, max=50, help="Words on either side.")] = 5,
    columns: Annotated[
        int, Option(min=1, max=5_000_000, help="Most frequent contexts kept.")
    ] = 10_000,
    weighting: Annotated[
        Literal["raw", "loglikelihood", "ppmi"], Option(help="What a cell holds.")
    ] = "ppmi",
    svd: Annotated[
        int | None, Option(min=1, max=2000, help="Reduce to this many dimensions.")
    ] = None,
    export: Annotated[Literal["npz", "word2vec"], Option(help="The format to write.")] = "npz",
    words: Annotated[Path | None, Option(help="A list of the nouns to count.")] = None,
    encoding: options.Encoding = "utf-8",
    min_count: MinCount = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Count nouns in their contexts, weight the counts and export the vectors."""
    from polyseme.corpus.index import as_index
    from polyseme.executor import Executor
    from polyseme.space.export import build_spaces

    asked: list[ContextKind] = contexts or ["gramlex"]
    build_spaces(
        as_index(index),
        output,
        [Contexts(kind, max_path, window, columns) for kind in dict.fromkeys(asked)],
        words=read_words(words, encoding=encoding) if words else None,
        min_count=min_count,
        weighting=weighting,
        format=export,
        dimensions=svd,
        seed=seed,
        executor=Executor(jobs, scheduler),
        overwrite=overwrite,
    )


@app.command()
def build(
    index: options.IndexArgument,
    output: options.Output,
    inventory: InventoryOption = "corelex",
    classes: Classes = "corelex",
    encoding: options.Encoding = "utf-8",
    senses: Annotated[
        int,
        Option(min=2, max=200, help="With `--inventory induced`, how many meta senses to find."),
    ] = 39,
    min_count: MinCount = None,
    monosemous: Annotated[
        bool, Option("--monosemous", help="Learn from one-sense nouns only, as the paper does.")
    ] = False,
    shares: Annotated[
        bool,
        Option("--shares/--no-shares", help="Measure each noun's shares on a tagged sample."),
    ] = True,
    neural: Annotated[
        bool, Option("--neural", help="Add four pretrained English models' vectors of each noun.")
    ] = False,
    encoder: Annotated[
        list[str] | None, Option(metavar="NAME", help="Add this sentence encoder's vectors.")
    ] = None,
    credit: Annotated[
        Path | None, Option(help="A text on the corpus's makers, for the card.")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    overwrite: options.Overwrite = False,
    format: options.Format = "table",
) -> None:
    """Fit the scorers and the audit to a corpus.

    `--inventory induced` needs no wordnet, nor does `tagged`, the default in German, French and
    Spanish.
    """
    from polyseme.alternations.building.build import WITHOUT_WORDNET, build_model
    from polyseme.alternations.building.features import SENTENCE_ENCODERS, TOKEN_EMBEDDINGS
    from polyseme.executor import Executor
    from polyseme.lexicon.inventory import load_inventory

    model = build_model(
        index,
        output,
        inventory=inventory
        if inventory in WITHOUT_WORDNET
        else load_inventory(inventory, classes=classes, encoding=encoding),
        induced_senses=senses,
        min_count=min_count,
        monosemous=monosemous,
        shares=shares,
        encoders=[*(SENTENCE_ENCODERS if neural else ()), *(encoder or ())],
        token_embeddings=TOKEN_EMBEDDINGS if neural else (),
        credit="".join(read_lines(credit, encoding)) if credit else "",
        seed=seed,
        executor=Executor(jobs, scheduler),
        overwrite=overwrite,
    )
    emit(model.summary(), format, shown=model.summary().columns[:-1])


@app.command("inventory")
def show_inventory(
    nouns: Annotated[list[str] | None, Argument(help="Nouns to look up.")] = None,
    inventory: InventoryOption = "corelex",
    classes: Classes = "corelex",
    encoding: options.Encoding = "utf-8",
    output: Annotated[
        Path | None, Option("--output", "-o", help="Save the whole table of senses as Parquet.")
    ] = None,
    overwrite: options.Overwrite = False,
    format: options.Format = "table",
) -> None:
    """Show an inventory's meta senses, or the senses that it lists for some nouns."""
    from polyseme.lexicon.inventory import load_inventory

    if output:
        check_output(output, None, overwrite=overwrite)
    loaded = load_inventory(inventory, classes=classes, encoding=encoding)
    if output:
        loaded.save(output, overwrite=overwrite)
    emit(loaded.lookup(nouns) if nouns else loaded.summary(), format)
