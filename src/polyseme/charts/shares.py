"""The readings' shares of each noun, by source."""

from collections.abc import Iterable
from typing import Any

import altair as alt

from polyseme.charts.style import colours, inline, styled
from polyseme.errors import PolysemeError
from polyseme.tables import Row


def shares_chart(table: Iterable[Row], *, width: int = 260) -> Any:
    """The rows of `shares` as points with their intervals, in a panel for each noun.

    A source of one document has no interval, and its points are pale.
    """
    known = [row for row in table if row["share"] is not None]
    sizes = {(row["noun"], row["dot_type"]): row for row in known if row["source"] == "all"}
    rows = [_point(row, sizes.get((row["noun"], row["dot_type"]))) for row in known]
    if not rows:
        raise PolysemeError("There are no shares to draw.")
    sources, names, panels = (
        list(dict.fromkeys(row[key] for row in rows)) for key in ("source", "name", "panel")
    )
    # The two main readings keep their shapes from one dot type to the next.
    readings = list(dict.fromkeys(row["reading"] for row in rows))
    place = {row["name"]: readings.index(row["reading"]) for row in rows}
    shapes = [_SHAPES[place[name] % len(_SHAPES)] for name in names]
    bands = alt.Axis(grid=True, tickBand="extent", ticks=False, labelPadding=8)
    base = alt.Chart().encode(
        y=alt.Y("source:N", title=None, sort=sources[:1] + sorted(sources[1:]), axis=bands),
        yOffset=alt.YOffset("reading:N", sort=readings),
        color=alt.Color("name:N", title=None).scale(domain=names, range=colours(len(names))),
    )
    axis = alt.Axis(format="%", tickCount=5, title="Share of mentions, with 95% interval")
    scale = alt.Scale(domain=[0, 1])
    intervals = base.mark_rule().encode(x=alt.X("low:Q", axis=axis, scale=scale), x2="high:Q")
    points = base.mark_point(filled=True, size=40).encode(
        opacity=alt.condition("isValid(datum.low)", alt.value(1), alt.value(0.3)),
        x=alt.X("share:Q", axis=axis, scale=scale),
        shape=alt.Shape("name:N", title=None, scale=alt.Scale(domain=names, range=shapes)),
        tooltip=["source:N", "name:N", alt.Tooltip("share:Q", format=".1%"), "mentions:Q"],
    )
    layers = alt.layer(intervals, points, data=inline(rows))
    panel = layers.properties(width=width, height=(5 * len(readings) + 9) * len(sources))
    header = alt.Header(labelFontSize=13, labelFontWeight="bold")
    return styled(
        panel.facet(alt.Facet("panel:N", title=None, sort=panels, header=header), columns=3)
    )


_SHAPES = ("circle", "square", "diamond", "triangle-up", "cross")


def _point(row: Row, whole: Row | None) -> Row:
    kept = {key: row[key] for key in ("source", "reading", "share", "low", "high", "mentions")}
    size = f", {whole['mentions']:,} mentions" if whole else ""
    return kept | {"name": row["reading_name"], "panel": f"{row['noun']} ({row['dot_type']}){size}"}
