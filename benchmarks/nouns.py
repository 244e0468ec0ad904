"""Counting, building and the questions that a model answers."""

from collections.abc import Iterator

from harness import Case, Inputs, peer, polyseme, python

OPEN = "import sys, polyseme as p; index = p.Index.open(sys.argv[1]); "


def cases(inputs: Inputs) -> Iterator[Case]:
    index, out = inputs.index, inputs.out
    query = peer("polars_edges.py", inputs.corpus), "one-off Polars query, one edge"
    loop = peer("counter_edges.py", inputs.corpus), "`Counter` loop, one edge"
    space = polyseme("space", index, "-o", out, "--weighting", "raw")
    three = [f"--contexts={kind}" for kind in ("gram", "lex", "gramlex")]
    one_edge = OPEN + "p.count_space(index, p.Contexts(max_path=1))"
    yield Case("space, one edge", [*space, "--max-path", "1"], *query, target=3)
    yield Case("space, one edge (Python)", python(one_edge, index), *query, target=3)
    yield Case("space, the paper's three", [*space, *three], *loop, target=1)
    build = polyseme("build", index, "-o", out)
    yield Case("build --no-shares", [*build, "--no-shares"], *query, target=1 / 15)
    yield Case("build, with shares", build)
    if inputs.size == "small":
        yield Case(
            "build (Python)", python(OPEN + "p.build_model(index, sys.argv[2])", index, out), *query
        )

    grep = ["grep", "-rcP", r"\twater\tNOUN\t", inputs.corpus], "`grep -c` over the files"
    examples = polyseme("examples", "water", "--index", index)
    yield Case("examples", examples, *grep)
    yield Case("examples --context", [*examples, "--context", "bare singular"], *grep)
    yield Case("examples (Python)", python(OPEN + "p.concordance('water', index)", index), *grep)
    yield Case("word --index", polyseme("word", "water", "--index", index), *grep)
    if inputs.size == "large":
        yield Case(
            "evaluate alternations",
            polyseme("evaluate", "alternations", "--index", index, "-o", out),
            *loop,
        )
        yield from queries()


def queries() -> Iterator[Case]:
    """On the bundled model."""
    numpy = python("import numpy"), "`import numpy`"
    for name, arguments, call, target in (
        ("word", ["lamb"], "profile('lamb')", 1 / 5),
        ("rank", ["animal-food"], "rank('animal-food', top=30)", 1 / 5),
        ("alternations", [], "list_alternations()", None),
        ("gaps", [], "find_gaps(top=30)", None),
        ("inventory", ["lamb"], "load_inventory().lookup(['lamb'])", None),
    ):
        yield Case(name, polyseme(name, *arguments), *numpy, target=target)
        yield Case(f"{name} (Python)", python(f"import polyseme; polyseme.{call}"), *numpy)
    yield Case(
        "rank, every noun as JSONL", polyseme("rank", "anm-fod", "--format", "jsonl"), *numpy
    )
