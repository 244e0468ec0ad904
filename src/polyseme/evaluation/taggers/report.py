"""A tagger's scores as an HTML report."""

from polyseme.evaluation.report import Report
from polyseme.evaluation.taggers.scoring import ALL, COLUMNS, MAIN_COLUMNS
from polyseme.tables import Table

_SECTIONS = (
    (
        "Accuracy",
        "The baseline always gives the set's most frequent reading. Low and high bound the "
        "accuracy at 95%. On sets with two labels, underspecified counts as metonymic.",
        ("mentions", "accuracy", "low", "high", "baseline_accuracy"),
    ),
    (
        "F1 and V-measure",
        "Macro-F1 is the mean over the readings that the set has. The baseline's V-measure is 0. "
        "The AUC says how well metonymic mentions are ranked above literal ones; chance is .5.",
        ("macro_f1", "baseline_macro_f1", "v_measure", "metonymic_auc"),
    ),
    (
        "Calibration",
        "Lower is better. The calibration error is the mean gap between confidence and accuracy. "
        "The baseline's Brier score is that of giving every mention the set's own proportions.",
        ("calibration_error", "brier", "baseline_brier"),
    ),
    (
        "Recall",
        "The part of each reading's mentions that the tagger gets right.",
        tuple(name for name in COLUMNS if name.startswith("recall_")),
    ),
    (
        "Beside the expert",
        "Both accuracies are against the vote, on the rows that neither the vote nor the expert "
        "calls underspecified. The AUC says how well that reading's probability finds the rows "
        "that the expert calls so.",
        ("clear_accuracy", "expert_clear_accuracy", "underspecified_auc"),
    ),
)


def tagger_report(scores: Table) -> Report:
    """The report for the table that `evaluate_tagger` gives."""
    report = Report("A tagger against labelled mentions")
    if senses := [row for row in scores if row["measure"]]:
        report.heading("Senses")
        report.paragraph(
            "The baseline always gives WordNet's first sense. Low and high bound the accuracy at "
            "95%. Any of a mention's sense keys is right, and no answer is wrong."
        )
        report.table("senses", Table((*COLUMNS[:1], *COLUMNS[2:9], "calibration_error"), senses))
    for heading, text, columns in _SECTIONS:
        overall = (row for row in scores if row["lemma"] == ALL and not row["measure"])
        if rows := [row for row in overall if any(row[name] is not None for name in columns)]:
            report.heading(heading)
            report.paragraph(text)
            report.table(heading.lower().replace(" ", "-"), Table(("set", *columns), rows))
    if frequent := [row for row in scores if row["lemma"] != ALL and row["mentions"] >= 5]:
        report.heading("By lemma")
        report.paragraph("Lemmas with five mentions or more. scores.csv has all of them.")
        shown = [c for c in MAIN_COLUMNS if c not in ("subset", "measure", "low", "high")]
        report.table("lemmas", Table(shown, frequent))
    report.table("scores", scores, shown=False)
    return report
