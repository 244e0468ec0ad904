"""The report of the replication of Romeo et al.: their tables and figures beside ours."""

from collections import Counter
from collections.abc import Iterable, Sequence

from polyseme.charts.senses import cluster_splits, reading_bars, score_lines
from polyseme.encoders.huggingface import DEFAULT_ENCODER
from polyseme.evaluation.report import Report
from polyseme.evaluation.romeo import paper
from polyseme.evaluation.romeo.scoring import LABELS, SIGNIFICANT, SenseEvaluation
from polyseme.tables import Row, Table

_METHODS = {
    "paper": "our replication, with Random Indexing over five words on either side; no "
    "pretraining. The paper's own figures are headed “published”",
    "window": "the three words on either side, each as the nouns that it takes; no pretraining",
    "syntax": "those and the dependency contexts; no pretraining but the corpus's parser",
    "encoder": "the span vectors of the bundled sense encoder, which has learned from sense and "
    "reading labels; seeds vary only its clustering",
    "masked": "the masked slot in the pretrained {encoder}; seeds vary only its clustering",
}


def sense_report(result: SenseEvaluation) -> Report:
    """A report to `save`. Details are shown for the first clusterer, and saved for all."""
    report = Report("Romeo et al. (2013) replicated")
    for section in (_overview, _hypothesis, _gold, _scores, _clusters, _underspecified, _splits):
        section(report, result)
    report.table("runs", result.scores(), shown=False)
    return report


def verdict(result: SenseEvaluation) -> str:
    """Whether the hypothesis that more than two clusters fit better survives, in words."""
    methods: dict[str, list[str]] = {}
    for method in result.settings["methods"]:
        rows = _shown(result, result.hypothesis(), method=method)
        better = [f"k = {row['k']}" for row in rows if row["fit"] == "better"]
        outcome = f"survives for {' and '.join(better)}" if better else "does not survive"
        methods.setdefault(outcome, []).append(method)
    outcomes = "; ".join(f"{outcome} ({', '.join(own)})" for outcome, own in methods.items())
    return (
        "The paper's hypothesis is that more than two clusters fit better. Corrected for chance "
        f"and averaged over dot types, with {result.settings['clusterers'][0]}, it {outcomes}."
    )


def _overview(report: Report, result: SenseEvaluation) -> None:
    settings = result.settings
    encoder = settings["encoder"] or DEFAULT_ENCODER
    report.paragraph(
        f"Clusters were fitted on {settings['index']['tokens']:,} tokens "
        f"({settings['index']['name']}), with no labels or examples, and with the seeds "
        f"{', '.join(map(str, settings['seeds']))}. The gold mentions, labelled by Martínez "
        "Alonso, Pedersen and Bel (2013) and their crowd workers, were then assigned by cosine."
    )
    for method in settings["methods"]:
        report.paragraph(f"{method}: {_METHODS[method].format(encoder=encoder)}.")
    report.heading("Mean V-measure")
    report.paragraph(
        "Means over dot types and seeds; 95% intervals resample the gold mentions. Chance is the "
        "mean of random clusterings with the same cluster sizes, and the adjusted score is 0 "
        "there."
    )
    report.table("all_rows", _overview_table(result, "all", ("chance", "adjusted", "published")))
    report.paragraph(
        "The other methods' settings were chosen on the even rows, so the odd rows are their test. "
        "The gain is over the paper's method here."
    )
    report.table("odd_rows", _overview_table(result, "odd", ("adjusted", "gain")))
    report.table("summary", result.summary(), shown=False)


def _overview_table(result: SenseEvaluation, part: str, columns: Sequence[str]) -> Table:
    rows = [
        {**row, "V": _with_interval(row, "v_measure"), "gain": _with_interval(row, "gain")}
        for row in _where(result.summary(), rows=part)
    ]
    return Table(("method", "clusterer", "k", "V", "seed_sd", *columns), rows)


def _hypothesis(report: Report, result: SenseEvaluation) -> None:
    report.heading("Do more than two clusters fit better?")
    report.paragraph(verdict(result))
    report.paragraph("The gain is in adjusted V-measure over k = 2, with a paired 95% interval.")
    report.table("hypothesis", result.hypothesis())
    report.chart(score_lines(_shown(result, result.by_dot_type()), "adjusted", "Adjusted V"))


def _gold(report: Report, result: SenseEvaluation) -> None:
    report.heading("Table 1: agreement among the crowd workers")
    report.table("table1", result.agreement())
    report.heading("Figure 1: readings in the gold standard")
    report.paragraph("The paper's figure is drawn from these same labels.")
    counts = Counter((name, row.vote) for name, rows in result.gold.items() for row in rows)
    rows = [{"dot_type": name, "reading": r, "mentions": n} for (name, r), n in counts.items()]
    report.chart(reading_bars(rows))


def _scores(report: Report, result: SenseEvaluation) -> None:
    report.heading("Table 2: scores by dot type")
    report.paragraph(
        "Homogeneity (hom), completeness (com) and V-measure, with the paper's in brackets. Above "
        f"chance counts the seeds with p < {SIGNIFICANT} against random clusterings. A star is "
        "the paper's mark for a score above its random baseline."
    )
    scores = sorted(_shown(result, result.by_dot_type()), key=lambda row: row["k"])
    rows: dict[tuple[int, str], Row] = {}
    for row in scores:
        key = row["k"], row["dot_type"]
        cells = rows.setdefault(key, {"k": row["k"], "dot type": row["dot_type"]})
        if row["method"] == "paper":
            homogeneity, completeness, v, starred = paper.SCORES[key]
            cells["hom"] = f"{row['homogeneity']:.4f} ({homogeneity:.4f})"
            cells["com"] = f"{row['completeness']:.4f} ({completeness:.4f})"
            cells["V"] = f"{row['v_measure']:.4f} ({v:.4f}{'*' * starred})"
            cells["above chance"] = row["above_chance"]
        else:
            cells[f"V, {row['method']}"] = row["v_measure"]
    report.table("table2", Table(list(cells), rows.values()))
    report.table("by_dot_type", result.by_dot_type(), shown=False)
    report.heading("Figure 2: homogeneity as k grows")
    published = [
        {"method": "published", "k": k, "dot_type": name, "homogeneity": figures[0]}
        for (k, name), figures in paper.SCORES.items()
    ]
    report.chart(score_lines(published + scores, "homogeneity", "Homogeneity"))


def _clusters(report: Report, result: SenseEvaluation) -> None:
    published: list[Row] = [
        {"method": "published", "dot_type": name, "cluster": cluster, "frequent": words.split()}
        | dict(zip(LABELS, paper.CONFUSION[name][cluster], strict=True))
        for name in paper.CONFUSION
        for cluster, words in enumerate(paper.FREQUENT_WORDS[name])
    ]
    clusters = published + _shown(result, result.confusion(), k=3, seed=result.settings["seeds"][0])
    report.heading("Table 3: readings in each cluster at k = 3")
    report.paragraph(
        "Literal / metonymic / underspecified, for the first seed. Cluster numbers mean nothing "
        "from one column to the next."
    )
    table3 = [{**row, "cell": " / ".join(str(row[x]) for x in LABELS)} for row in clusters]
    report.table("table3", _side_by_side(table3))
    report.heading("Table 4: the most frequent contexts in each cluster at k = 3")
    words = [row for row in clusters if row["method"] in ("published", "paper")]
    report.table("table4", _side_by_side([{**r, "cell": ", ".join(r["frequent"])} for r in words]))
    report.table("confusion", result.confusion(), shown=False)


def _underspecified(report: Report, result: SenseEvaluation) -> None:
    report.heading("Where the underspecified mentions fall at k = 3")
    report.paragraph(
        "Their shares by the commonest reading of the cluster that they are in, over all seeds. "
        "The last column is the first share if they fell as all mentions do."
    )
    table = result.underspecified()
    columns = [name for name in table.columns if name not in ("clusterer", "k")]
    report.table("underspecified_k3", Table(columns, _shown(result, table, k=3)))
    report.table("underspecified", table, shown=False)


def _splits(report: Report, result: SenseEvaluation) -> None:
    report.heading("How clusters split from k = 2 to 3 to 6")
    report.paragraph("Blocks are clusters and bands the gold mentions, for the first seed.")
    confusion, splits = result.confusion(), result.splits()
    for method in result.settings["methods"]:
        first = {"method": method, "seed": result.settings["seeds"][0]}
        clusters = [
            {**row, "reading": label, "mentions": row[label]}
            for row in _shown(result, confusion, **first)
            for label in LABELS
        ]
        report.paragraph(f"The {method} method:")
        report.chart(cluster_splits(clusters, _shown(result, splits, **first)))
    report.table("splits", splits, shown=False)


def _side_by_side(cells: list[Row]) -> Table:
    rows: dict[tuple[str, int], Row] = {}
    for cell in sorted(cells, key=lambda cell: (cell["dot_type"], cell["cluster"])):
        place = {"dot type": cell["dot_type"], "cluster": cell["cluster"]}
        rows.setdefault((cell["dot_type"], cell["cluster"]), place)[cell["method"]] = cell["cell"]
    methods = dict.fromkeys(cell["method"] for cell in cells)
    return Table(["dot type", "cluster", *methods], rows.values())


def _where(rows: Iterable[Row], /, **wanted: object) -> list[Row]:
    return [row for row in rows if wanted.items() <= row.items()]


def _shown(result: SenseEvaluation, rows: Iterable[Row], **wanted: object) -> list[Row]:
    return _where(rows, clusterer=result.settings["clusterers"][0], **wanted)


def _with_interval(row: Row, name: str) -> str:
    if row[name] is None:
        return ""
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    return f"{value:.3f} [{low:.3f}, {high:.3f}]"
