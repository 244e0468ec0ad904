"""Shares of each noun, or rates of each class, by source."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import altair as alt

from polyseme.charts.style import colours, inline, styled
from polyseme.errors import PolysemeError
from polyseme.tables import Row

_SHAPES = ("circle", "square", "diamond", "triangle-up", "cross")
_RARE = 0.03  # a sense with less in every source is not drawn
_GLOSS_CHARACTERS = 60


def shares_chart(table: Iterable[Row], *, width: int = 260) -> Any:
    """The rows of `shares` or `rates` as points with their intervals, in a panel for each noun.

    A source of one document has no interval, and its points are pale. Of senses and synsets, the
    five commonest are drawn.
    """
    given = list(table)
    is_rate = any("per_1000_words" in row for row in given)
    by_panel = defaultdict(list)
    for row in given:
        if is_rate or row["share"] is not None:
            by_panel[row.get("noun"), row.get("dot_type") or row.get("kind")].append(row)
    rows = [point for key, own in by_panel.items() for point in _points(own, _title(*key, own))]
    if not rows:
        raise PolysemeError("There are no shares to draw.")
    sources, names, panels = (
        list(dict.fromkeys(row[key] for row in rows)) for key in ("source", "name", "panel")
    )
    # The two main readings keep their shapes from one dot type to the next.
    place = {row["name"]: row["place"] for row in rows}
    shapes = [_SHAPES[place[name] % len(_SHAPES)] for name in names]
    bands = alt.Axis(grid=True, tickBand="extent", ticks=False, labelPadding=8)
    legend = alt.Legend(columns=1 if max(map(len, names)) > 25 else 6)
    base = alt.Chart().encode(
        y=alt.Y("source:N", title=None, sort=sources[:1] + sorted(sources[1:]), axis=bands),
        yOffset=alt.YOffset("place:O"),
        color=alt.Color("name:N", title=None, legend=legend).scale(
            domain=names, range=colours(len(names))
        ),
    )
    measure, number = ("Per 1,000 words", ".3~r") if is_rate else ("Share of mentions", ".0%")
    axis = alt.Axis(format=number, tickCount=5, title=f"{measure}, with 95% interval")
    most = max(row["high"] or row["share"] for row in rows) if is_rate else 1
    scale = alt.Scale(domain=[0, most or 1], nice=True)
    intervals = base.mark_rule().encode(x=alt.X("low:Q", axis=axis, scale=scale), x2="high:Q")
    value = alt.Tooltip("share:Q", format=number, title=measure)
    points = base.mark_point(filled=True, size=40).encode(
        opacity=alt.condition("isValid(datum.low)", alt.value(1), alt.value(0.3)),
        x=alt.X("share:Q", axis=axis, scale=scale),
        shape=alt.Shape("name:N", title=None, scale=alt.Scale(domain=names, range=shapes)),
        tooltip=["source:N", "name:N", value, "mentions:Q"],
    )
    layers = alt.layer(intervals, points, data=inline(rows))
    height = (5 * max(row["place"] for row in rows) + 14) * len(sources)
    header = alt.Header(labelFontSize=13, labelFontWeight="bold")
    facet = alt.Facet("panel:N", title=None, sort=panels, header=header)
    return styled(layers.properties(width=width, height=height).facet(facet, columns=3))


def _group(row: Row) -> str:
    return row[row.get("by", "source")]


def _name(row: Row) -> str:
    if "reading_name" in row:
        return row["reading_name"]
    if "synset" not in row:
        return row["sense_name"]
    gloss = row["gloss"] or f"{row['sense_name']}, not in the wordnet"
    return textwrap.shorten(gloss, _GLOSS_CHARACTERS, placeholder="…")


def _title(noun: str | None, group: str | None, rows: list[Row]) -> str:
    title = f"{noun} ({group})" if noun and group else str(noun or group)
    whole = next((row for row in rows if _group(row) == "all"), None)
    size = f", {whole['mentions']:,} mentions" if whole else ""
    return title + size + " in a sample" * any(row.get("sampled") for row in rows)


def _points(rows: list[Row], panel: str) -> Iterator[Row]:
    named = [row for row in rows if "reading" in row or row["share"] >= _RARE]
    names = [name for name in dict.fromkeys(map(_name, rows)) if name in set(map(_name, named))]
    names = names if "reading" in rows[0] else names[: len(_SHAPES)]
    is_rate = "per_1000_words" in rows[0]
    keys = ("per_1000_words", "rate_low", "rate_high") if is_rate else ("share", "low", "high")
    for row in rows:
        if _name(row) in names:
            yield dict(zip(("share", "low", "high"), map(row.get, keys), strict=True)) | {
                "source": _group(row),
                "name": _name(row),
                "place": names.index(_name(row)),
                "mentions": row["mentions"],
                "panel": panel,
            }
