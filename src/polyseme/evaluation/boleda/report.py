"""The report on ranking nouns: Boleda et al.'s tables and figures, ours beside theirs."""

import logging
from collections.abc import Sequence

import numpy as np
from scipy.stats import pearsonr

from polyseme.alternations.building.vocabulary import choose_nouns, common_nouns
from polyseme.alternations.model import Model, as_model
from polyseme.charts.replication import parameter_effects, precision_by_coherence
from polyseme.corpus.index import Index, as_index
from polyseme.errors import InputError, StrPath
from polyseme.evaluation.boleda.ablation import ablations, scorer_table
from polyseme.evaluation.boleda.experiment import (
    PAPERS_BEST,
    Replication,
    papers_baselines,
    replicate,
)
from polyseme.evaluation.boleda.protocol import MIN_MENTIONS, ROLES, Protocol, Vocabulary
from polyseme.evaluation.report import Report
from polyseme.executor import Executor
from polyseme.lexicon.inventory import Inventory, as_inventory
from polyseme.space.counting import count_mentions
from polyseme.storage import BUNDLED, check_output
from polyseme.tables import Row, Table, read_table, table_of

_PAPERS = BUNDLED / "papers"
_PAPERS_RANGE = (0.35, 0.399)
_SAMPLE_WORDS = 4

log = logging.getLogger(__name__)


def evaluate_alternations(
    index: Index | StrPath,
    output: StrPath,
    *,
    model: Model | StrPath | None = None,
    inventory: Inventory | StrPath | None = None,
    samples: int = 5,
    min_mentions: int = MIN_MENTIONS,
    ablation: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
    overwrite: bool = False,
) -> Table:
    """Replicate the paper on a corpus and write report.html with its tables as CSV.

    The learned scorer of `model`, by default the bundled one, is measured on the same items.
    `ablation` also refits it on this corpus in five reduced settings. Returns the headline rows.
    """
    check_output(output, "report", overwrite=overwrite)
    index, executor = as_index(index), executor or Executor()
    if not index.parsed:
        raise InputError(
            index.path, "the corpus is not parsed, and the paper's spaces need a parse"
        )
    inventory, model = as_inventory(inventory), as_model(model)
    nouns = choose_nouns(index, inventory, None, executor)
    frequency = count_mentions(index, nouns, executor=executor)
    common = common_nouns(index, nouns, executor)
    vocabulary = Vocabulary(nouns, frequency, inventory.known(nouns), inventory.senses, common)
    protocol = Protocol(vocabulary, samples, seed, min_mentions)
    result = replicate(index, protocol, executor)

    scorers = papers_baselines(protocol)
    scorers["CAM, the paper's best variant"] = result.variants[PAPERS_BEST]
    scorers[f"CAM, our best ({', '.join(result.best)})"] = result.variants[result.best]
    if ablation:
        scorers |= ablations(index, protocol, inventory, executor)
    if model.senses == inventory.senses:
        scorers[_described(model)] = model.scorer()
    else:
        log.info("The model has other meta senses than the inventory, so it is left out.")
    headline = scorer_table(protocol, scorers)
    settings = {
        "samples": samples,
        "min_mentions": min_mentions,
        "seed": seed,
        "tokens": index.tokens,
    }
    _report(result, headline, index, inventory).save(output, settings, overwrite=overwrite)
    return headline


def _report(result: Replication, headline: Table, index: Index, inventory: Inventory) -> Report:
    report = Report("Ranking nouns by alternation")
    report.paragraph(
        f"Boleda, Padó & Utt (2012) replicated on {index.tokens:,} tokens with {inventory.name}, "
        f"over {result.protocol.samples} samples of items. Intervals are 95% and resample the "
        "alternations."
    )
    _add_replication(report, result)
    report.heading("Beyond the paper")
    report.paragraph(
        "map is the paper's task, vocabulary_map ranks all frequent listed nouns, and hidden_first "
        "finds a two-sense noun's second type from its first. CAM learns from one-sense nouns, "
        "learned scorers from other nouns' entries. Held-out lemmas played no part in tuning."
    )
    report.table("scorers", headline)
    report.table("items", result.protocol.item_table(), shown=False)
    return report


def _described(model: Model) -> str:
    settings, inputs = model.manifest["settings"], model.manifest["inputs"]
    return (
        f"learned: the model ({inputs['tokens']:,} tokens; "
        f"{'one-sense' if settings['monosemous'] else 'all'} nouns; "
        f"{len(settings['pretrained']) or 'no'} pretrained models)"
    )


def _add_replication(report: Report, result: Replication) -> None:
    variants, by_alternation = result.variant_table(), _alternation_table(result)
    report.heading("Findings")
    report.table("findings", _findings(result, variants, by_alternation))
    report.heading("Table 4: sample items")
    report.table("table4", _sample_items(result.protocol))
    report.heading("Figure 1: the effect of the parameters")
    report.chart(parameter_effects(variants, papers_range=_PAPERS_RANGE))
    report.table("parameters", result.parameter_table())
    report.table("variants", variants)
    report.heading("Table 5: average precision by alternation")
    report.paragraph(f"For the paper's best variant: {', '.join(PAPERS_BEST)}.")
    report.table("table5", by_alternation)
    report.heading("Figure 2: average precision and coherence")
    report.chart(precision_by_coherence(by_alternation))
    report.heading("Table 6: alternations that do better than their coherence predicts")
    report.table("table6", _better_than_coherent(result.protocol, by_alternation))


def _published(name: str, columns: Sequence[str]) -> list[dict[str, str]]:
    return [cells for _, cells in read_table(_PAPERS / f"boleda-{name}.tsv", columns)]


def _alternation_table(result: Replication) -> Table:
    published = {
        row["alternation"]: float(row["ap"]) for row in _published("table5", ["alternation", "ap"])
    }
    coherence = result.protocol.coherence(result.variants[PAPERS_BEST])
    rows: list[Row] = [
        {
            "alternation": str(pair),
            "ap": float(result.precision[PAPERS_BEST][number]),
            "paper_ap": published.get(str(pair)),
            "coherence": float(coherence[number]),
            **{name: float(values[number]) for name, values in result.baselines.items()},
        }
        for number, pair in enumerate(result.protocol.alternations)
    ]
    return table_of(sorted(rows, key=lambda row: -row["ap"]))


def _findings(result: Replication, variants: Table, alternations: Table) -> Table:
    ap, frequency, random = (
        np.array(alternations.column(name)) for name in ("ap", "frequency", "random")
    )
    shared = [(row["ap"], row["paper_ap"]) for row in alternations if row["paper_ap"]]
    maps = variants.column("map")
    correlation = pearsonr(ap, alternations.column("coherence"))
    one_sense = float(result.baselines["one sense"].mean())
    above_frequency, above_random = (
        sum(p < 0.01 for p in variants.column(name)) for name in ("p_vs_frequency", "p_vs_random")
    )
    like_the_paper = float(np.corrcoef(np.array(shared).T)[0, 1]) if len(shared) > 2 else None
    rows = [
        ("alternations that qualify", len(alternations), 60),
        ("of which in the paper", len(shared), 60),
        ("random baseline, MAP", float(random.mean()), 0.313),
        ("frequency baseline, MAP", float(frequency.mean()), 0.291),
        ("one of the two meta senses alone, MAP", one_sense, None),
        ("best variant, MAP", max(maps), 0.399),
        ("the paper's best variant, MAP", float(ap.mean()), 0.399),
        ("its standard deviation over alternations", float(ap.std(ddof=1)), 0.119),
        ("worst variant, MAP", min(maps), 0.35),
        ("variants above frequency at p < .01", above_frequency, 24),
        ("variants above random at p < .01", above_random, 23),
        ("share of alternations above frequency", float((ap > frequency).mean()), 49 / 60),
        ("share above both baselines", float(((ap > frequency) & (ap > random)).mean()), 44 / 60),
        ("correlation of AP with κ", float(correlation.statistic), 0.743),
        ("its p value", float(correlation.pvalue), "< 0.001"),
        ("correlation of our AP with the paper's", like_the_paper, None),
    ]
    columns = ("finding", "ours", "paper")
    return Table(columns, [dict(zip(columns, row, strict=True)) for row in rows])


def _sample_items(protocol: Protocol) -> Table:
    names = [str(pair) for pair in protocol.alternations]
    name = "anm-fod" if "anm-fod" in names else names[0]
    items = [
        row for row in protocol.item_table() if row["alternation"] == name and not row["sample"]
    ]
    published = {row["role"]: row["words"] for row in _published("table4", ["role", "words"])}
    return table_of(
        {
            "role": role,
            f"ours ({name})": [
                f"{row['word']} ({row['types']})" for row in items if row["role"] == role
            ][:_SAMPLE_WORDS],
            "paper (anm-fod)": published[role],
        }
        for role in ROLES
    )


def _better_than_coherent(protocol: Protocol, alternations: Table) -> Table:
    ap, coherence = np.array(alternations.column("ap")), alternations.column("coherence")
    excess = ap - np.polyval(np.polyfit(coherence, ap, 1), coherence)
    targets = {str(pair): rows[0, 0, :_SAMPLE_WORDS] for pair, rows in protocol.items.items()}
    published = _published("table6", ["alternation", "words"])
    return table_of(
        {
            "alternation": (name := alternations.rows[number]["alternation"]),
            "targets": [protocol.vocabulary.nouns[row] for row in targets[name]],
            "paper_alternation": theirs["alternation"],
            "paper_targets": theirs["words"],
        }
        for number, theirs in zip(np.argsort(-excess), published, strict=False)
    )
