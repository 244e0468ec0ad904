"""The look that all charts share, and how they are saved."""

from pathlib import Path
from typing import Any

import altair as alt
import vl_convert

from polyseme.errors import InputError, StrPath
from polyseme.storage import check_output, replacing

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#777777")
INK = "#2b3138"


def styled(chart: Any) -> Any:
    """The finished form of a chart; call it last, on the outermost one."""
    return chart.configure(
        font="Helvetica, Arial, sans-serif",
        axis={"labelFontSize": 11, "titleFontSize": 12, "gridColor": "#ececec"},
        legend={"labelFontSize": 11, "titleFontSize": 12, "orient": "bottom"},
        range={"category": list(PALETTE)},
        view={"stroke": None},
    )


def inline(rows: Any) -> Any:
    """Rows as chart data, carried inside the chart so that it needs no file or server."""
    return alt.InlineData(values=list(rows))


def to_svg(chart: Any) -> str:
    return vl_convert.vegalite_to_svg(chart.to_dict(validate=False))


def check_figure(path: StrPath, *, overwrite: bool) -> None:
    if Path(path).suffix.lower() not in (".svg", ".png"):
        raise InputError(path, "a figure's name must end in .svg or .png")
    check_output(path, None, overwrite=overwrite)


def save_chart(chart: Any, path: StrPath, *, overwrite: bool = False) -> None:
    """Save as SVG or, at print resolution, as PNG."""
    check_figure(path, overwrite=overwrite)
    svg, suffix = to_svg(chart), Path(path).suffix.lower()
    with replacing(path) as draft:
        draft.write_bytes(svg.encode() if suffix == ".svg" else vl_convert.svg_to_png(svg, scale=3))
