"""Figures 1 and 2 of Boleda et al."""

from typing import Any

import altair as alt

from polyseme.charts.style import PALETTE, inline, styled
from polyseme.tables import Table

_PARAMETERS = {
    "space": "space",
    "weighting": "vector elements",
    "meta_senses": "meta sense centroid",
    "alternations": "alternation centroid",
}


def parameter_effects(variants: Table, *, papers_range: tuple[float, float]) -> Any:
    """Each variant's MAP under each parameter's settings, over the range that the paper reports."""
    scale = alt.Scale(zero=False, padding=10)
    band = (
        alt.Chart(inline([{"low": papers_range[0], "high": papers_range[1]}]))
        .mark_rect(color=PALETTE[1], opacity=0.2)
        .encode(y=alt.Y("low:Q", scale=scale, title="MAP"), y2="high:Q")
    )
    panels = [
        band
        + alt.Chart(inline(variants), width=170, height=240)
        .mark_point(color=PALETTE[0], size=45)
        .encode(
            x=alt.X(f"{field}:N", title=title, axis={"labelAngle": 0}),
            y=alt.Y("map:Q", title="MAP"),
        )
        for field, title in _PARAMETERS.items()
    ]
    title = "Points: our 24 variants. Band: the range of the paper's."
    return styled(alt.hconcat(*panels, title=title).resolve_scale(y="shared"))


def precision_by_coherence(alternations: Table) -> Any:
    base = alt.Chart(inline(alternations), width=720, height=440).encode(
        y=alt.Y("ap:Q", title="average precision", scale={"zero": False, "padding": 20}),
        x=alt.X("coherence:Q", title="coherence κ"),
    )
    labels = base.mark_text(dx=5, align="left", fontSize=9, color="#444").encode(
        text="alternation:N"
    )
    return styled(base.mark_circle(color=PALETTE[0], size=45, opacity=1) + labels)
