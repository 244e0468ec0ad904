"""Pictures of induced senses, and of how well they match people's labels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import altair as alt

from polyseme.charts.style import colours, inline, styled
from polyseme.lexicon.dot_types import LITERAL, METONYMIC, UNDERSPECIFIED
from polyseme.tables import Row

if TYPE_CHECKING:
    from polyseme.readings.induction.induced import InducedTagger

_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left")
_READING = alt.Color("reading:N", title=None).scale(domain=[LITERAL, METONYMIC, UNDERSPECIFIED])
_PERCENT = alt.Axis(format="%", tickCount=5)


def sense_map(tagger: "InducedTagger", *, width: int | str = 560) -> Any:
    """A sample of the mentions on their two principal components; hovering shows the sentence."""
    points = [{**row, "sentence": _marked(row)} for row in tagger.points()]
    shown = ("x", "y", "sense", "sentence", "source")
    axis, scale = alt.Axis(labels=False, ticks=False, grid=False), {"nice": False, "padding": 8}
    chart = alt.Chart(inline({key: row[key] for key in shown} for row in points)).encode(
        x=alt.X("x:Q", title="First principal component", axis=axis, scale=scale),
        y=alt.Y("y:Q", title="Second principal component", axis=axis, scale=scale),
        color=_sense_colour(tagger),
        shape=alt.Shape("sense:N", title="Sense").scale(
            domain=list(tagger.readings), range=list(_SHAPES)
        ),
        tooltip=["sense:N", "sentence:N", "source:N"],
    )
    title = f"{len(points):,} mentions of {tagger.dot_type.name}"
    marks = chart.mark_point(filled=True, size=32, opacity=0.7, aria=False)
    return styled(marks.properties(width=width, height=420, title=title, description=title))


def member_shares(tagger: "InducedTagger", *, width: int | str = 420) -> Any:
    """Each sense's share of each member noun, as stacked bars."""
    place = {sense: number for number, sense in enumerate(tagger.readings)}
    rows = [{**row, "place": place[row["sense"]]} for row in tagger.members()]
    first = sorted((row for row in rows if not row["place"]), key=lambda row: -row["share"])
    chart = alt.Chart(inline(rows)).encode(
        x=alt.X("share:Q", title="Share of mentions", axis=_PERCENT, scale={"domain": [0, 1]}),
        y=alt.Y("member:N", title=None, sort=[row["member"] for row in first]),
        color=_sense_colour(tagger),
        order="place:Q",
        tooltip=["member:N", "sense:N", "mentions:Q", alt.Tooltip("share:Q", format=".0%")],
    )
    clustered = sum(row["mentions"] for row in rows)
    title = f"{clustered:,} mentions of {tagger.dot_type.name}"
    return styled(chart.mark_bar().properties(width=width, height=alt.Step(16), title=title))


def reading_bars(rows: Sequence[Row]) -> Any:
    """Romeo et al.'s Figure 1, from rows of `dot_type`, `reading` and `mentions`."""
    chart = alt.Chart(inline(rows)).encode(
        x=alt.X("dot_type:N", title=None, axis={"labelAngle": 0}),
        xOffset="reading:N",
        y=alt.Y("mentions:Q", title="Mentions"),
        color=_READING,
    )
    return styled(chart.mark_bar().properties(width=480, height=220))


def score_lines(rows: Sequence[Row], score: str, title: str) -> Any:
    """A score against k, as in their Figure 2: a panel for each `method`, a line a `dot_type`."""
    methods = list(dict.fromkeys(row["method"] for row in rows))
    chart = alt.Chart(inline(rows)).encode(
        x=alt.X("k:O", axis={"labelAngle": 0}),
        y=alt.Y(f"{score}:Q", title=title),
        color=alt.Color("dot_type:N", title=None),
    )
    panel = chart.mark_line(point=True).properties(width=150, height=200)
    return styled(panel.facet(column=alt.Column("method:N", title=None, sort=methods)))


def cluster_splits(clusters: Sequence[Row], flows: Sequence[Row]) -> Any:
    """How mentions move between clusters as k grows, a panel for each `dot_type`.

    `clusters` has `k`, `cluster`, `reading` and `mentions`; `flows` has `k`, `cluster`, `next_k`,
    `next_cluster` and `mentions`.
    """
    dot_types = dict.fromkeys(row["dot_type"] for row in clusters)
    panels = [
        _splits(*([row for row in rows if row["dot_type"] == name] for rows in (clusters, flows)))
        for name in dot_types
    ]
    titled = (panel.properties(title=name) for panel, name in zip(panels, dot_types, strict=True))
    return styled(alt.hconcat(*titled))


def _splits(clusters: list[Row], flows: list[Row]) -> Any:
    """An alluvial diagram: a stack of clusters for each k, with bands between the stacks."""
    ks = sorted({row["k"] for row in clusters})
    gap = sum(row["mentions"] for row in clusters) / len(ks) * 0.15
    blocks, tops, heights = [], {}, dict.fromkeys(ks, 0.0)
    for row in sorted(clusters, key=lambda row: (row["k"], row["cluster"], row["reading"])):
        k, column = row["k"], ks.index(row["k"])
        if (k, row["cluster"]) not in tops:
            heights[k] += gap / (k - 1) * bool(heights[k])
            tops[k, row["cluster"]] = heights[k]
        span = {"y": heights[k], "y2": heights[k] + row["mentions"]}
        blocks.append({"reading": row["reading"], "x": column - 0.15, "x2": column + 0.15, **span})
        heights[k] = span["y2"]
    bands, leaving, arriving = [], dict(tops), dict(tops)
    for number, row in enumerate(flows):
        for free, end, shift in (
            (leaving, (row["k"], row["cluster"]), 0.15),
            (arriving, (row["next_k"], row["next_cluster"]), -0.15),
        ):
            span = {"y": free[end], "y2": free[end] + row["mentions"]}
            bands.append({"band": number, "x": ks.index(end[0]) + shift, **span})
            free[end] = span["y2"]
    axis = alt.Axis(
        values=list(range(len(ks))), labelExpr=f"'k = ' + {ks}[datum.value]", grid=False
    )
    x = alt.X("x:Q", title=None, axis=axis, scale={"nice": False})
    y = alt.Y("y:Q", axis=None, scale={"reverse": True, "nice": False})
    areas = alt.Chart(inline(bands)).mark_area(color="#777777", opacity=0.25)
    stacks = alt.Chart(inline(blocks)).mark_rect()
    return alt.layer(
        areas.encode(x=x, y=y, y2="y2:Q", detail="band:N"),
        stacks.encode(x=x, x2="x2:Q", y=y, y2="y2:Q", color=_READING),
    ).properties(width=160, height=240)


def _sense_colour(tagger: "InducedTagger") -> Any:
    return alt.Color("sense:N", title="Sense").scale(
        domain=list(tagger.readings), range=colours(len(tagger.readings))
    )


def _marked(row: Row) -> str:
    text, start, end = row["text"], row["start"], row["end"]
    return f"{text[:start]}[{text[start:end]}]{text[end:]}"
