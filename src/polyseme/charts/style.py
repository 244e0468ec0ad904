"""The look that all charts share, and how they are saved."""

import colorsys
import re
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert

from polyseme.errors import InputError, StrPath
from polyseme.storage import check_output, replacing

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#777777")
INK = "#2b3138"
_TEXT = {"labelLimit": 0, "labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": "normal"}
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _ShownOffline:
    """Altair's own display loads scripts from the web, and runs any </script> in the data."""

    def _repr_mimebundle_(self: Any, *args: Any, **options: Any) -> dict[str, Any]:
        return {
            "application/vnd.vegalite.v6+json": self.to_dict(validate=False),
            "image/svg+xml": to_svg(self),
        }


class Chart(_ShownOffline, alt.Chart): ...


class LayerChart(_ShownOffline, alt.LayerChart): ...


class FacetChart(_ShownOffline, alt.FacetChart): ...


class HConcatChart(_ShownOffline, alt.HConcatChart): ...


def styled(chart: Any) -> Any:
    """The finished form of a chart; call it last, on the outermost one."""
    kind: Any = next(k for k in _ShownOffline.__subclasses__() if issubclass(k, type(chart)))
    parts = chart.resolve_references()["properties"].keys() & dir(chart)
    return kind(**{name: chart[name] for name in parts}).configure(
        font="Helvetica, Arial, sans-serif",
        axis={**_TEXT, "gridColor": "#ececec"},
        legend={**_TEXT, "orient": "bottom"},
        range={"category": list(PALETTE)},
        view={"stroke": None},
    )


def colours(count: int) -> list[str]:
    """The palette and then, if that is too few, hues that are far from the one before."""
    more = (colorsys.hls_to_rgb(n * 0.382, 0.3 + n % 3 / 7, 0.6) for n in range(count))
    return [*PALETTE, *("#" + bytes(int(255 * v) for v in rgb).hex() for rgb in more)][:count]


def inline(rows: Any) -> Any:
    """Rows as chart data, carried inside the chart so that it needs no file or server."""
    return alt.InlineData(values=list(rows))


def to_svg(chart: Any) -> str:
    return vl_convert.vegalite_to_svg(_drawable(chart.to_dict(validate=False)))


def _drawable(part: Any) -> Any:
    """Without the characters that XML forbids, on which the renderer aborts the process."""
    if isinstance(part, dict):
        return {key: _drawable(value) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(_drawable, part))
    return _NOT_XML.sub("\ufffd", part) if isinstance(part, str) else part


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
