"""Pictures of a model: all its alternations, the nouns of one, and the senses of a noun."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import altair as alt
import numpy as np

from polyseme.alternations.model import Model
from polyseme.alternations.profile import Profile, profile
from polyseme.alternations.ranking import rank
from polyseme.alternations.regularity import list_alternations
from polyseme.charts.style import INK, PALETTE, inline, styled
from polyseme.lexicon.meta_senses import Alternation
from polyseme.tables import Row, Table

MAP_SENSES = 60
_NOUNS = 100
_STATUS = {True: "listed in the wordnet", False: "new"}
# Blue and orange are left to the readings, which share a page with these.
_STATUS_COLOUR = alt.Color("status:N", title=None).scale(
    domain=list(_STATUS.values()), range=["#3b5368", PALETTE[5]]
)
_SHADES = ["#e3edf5", "#9cc5e2", "#3d8fc4", "#0b5590", "#06264a"]
_UNATTESTED = "#f7f6f3"
_LABEL_HEIGHT, _LETTER_WIDTH, _LABEL_GAP = 12, 6, 6
_PADDING = 10
_MARGIN = 45  # the room that names may take beyond the right edge

Link = Callable[[str], str]


def alternation_map(
    alternations: Table | None = None,
    *,
    model: Model | None = None,
    cell: int = 15,
    link: Link | None = None,
) -> Any:
    """Every pair of meta senses, shaded by regularity. Senses that alternate stand together.

    `alternations` are rows of `list_alternations`, by default all. Of a large inventory, the 60
    senses that alternate most are drawn. `link` gives the address of an alternation's page.
    """
    model = model or Model.open()
    table = list_alternations(model=model) if alternations is None else alternations
    found, names = {row["alternation"]: row for row in table}, model.senses.names
    codes = _arranged(model, table)
    cells = [
        {"row": names[one], "column": names[other]}
        | _cell(pair := Alternation.of(one, other), found.get(str(pair)), model)
        | ({"url": link(str(pair))} if link else {})
        for one in codes
        for other in codes
        if one != other
    ]
    order = alt.Scale(domain=[names[code] for code in codes], paddingInner=0.08)
    axis = {"domain": False, "ticks": False, "labelPadding": 5, "labelLimit": 130}
    most = max([2, *table.column("regularity")])
    shade = alt.Color("regularity:Q", title="Regularity (times chance)")
    shade = shade.scale(type="log", domain=[1, most], clamp=True, range=_SHADES, interpolate="lab")
    ticks = [n for n in (1, 2, 3, 5, 10, 20, 50, 100) if n <= most]
    chart = alt.Chart(inline(cells)).encode(
        x=alt.X("column:N", title=None, scale=order).axis(orient="top", labelAngle=-55, **axis),
        y=alt.Y("row:N", title=None, scale=order).axis(**axis),
        color=shade.legend(values=ticks, format="d", gradientLength=190),
        tooltip=_tooltip(name="Alternation", words="Nouns", times="Regularity", such_as="Such as"),
        **_linked(link),
    )
    size = cell * len(codes)
    chart = chart.mark_rect(cornerRadius=2, invalid="show").properties(width=size, height=size)
    return styled(chart).configure_scale(invalid={"color": {"value": _UNATTESTED}})


def alternation_nouns(
    alternation: str | Alternation,
    nouns: Table | None = None,
    *,
    model: Model | None = None,
    size: int = 440,
    link: Link | None = None,
) -> Any:
    """Nouns by the probabilities of an alternation's two senses, named where there is room.

    `nouns` are rows of `rank`, by default its first 100. `link` gives the address of a noun's page.
    """
    model = model or Model.open()
    pair = model.senses.alternation(alternation)
    ranked = rank(pair, model=model, top=_NOUNS) if nouns is None else nouns
    points = [
        {key: row[key] for key in ("word", "p_first", "p_second", "frequency")}
        | {"status": _STATUS[row["listed"]]}
        | ({"url": link(row["word"])} if link else {})
        for row in ranked
        if row["score"] is not None
    ]
    first, second = (f"Probability of {model.senses.names[code]}" for code in pair)
    places = np.array([(point["p_first"], point["p_second"]) for point in points]).reshape(-1, 2)
    low = np.floor(places.min(initial=0.9) * 10) / 10
    high = max(np.ceil(places.max(initial=0) * 10) / 10, low + 0.1)
    scale, axis = alt.Scale(domain=[low, high], padding=_PADDING, nice=False), alt.Axis(tickCount=6)
    place = {
        "x": alt.X("p_first:Q", title=first, scale=scale, axis=axis),
        "y": alt.Y("p_second:Q", title=second, scale=scale, axis=axis),
    }
    pixels = (places - low) / (high - low) * (size - 2 * _PADDING) + _PADDING
    shape = alt.Shape("status:N", title=None).scale(
        domain=list(_STATUS.values()), range=["circle", "triangle-up"]
    )
    tooltip = _tooltip(
        word="Noun", status="Both senses", p_first=first, p_second=second, frequency="Mentions"
    )
    marks = alt.Chart(inline(points)).mark_point(filled=True, size=60, opacity=0.85)
    marks = marks.encode(
        **place, color=_STATUS_COLOUR, shape=shape, tooltip=tooltip, **_linked(link)
    )
    labels = alt.Chart(inline(_labelled(points, pixels, size))).mark_text(
        align=alt.ExprRef("datum.side < 0 ? 'right' : 'left'"),
        dx=alt.ExprRef(f"datum.side * {_LABEL_GAP}"),
        color=INK,
        aria=False,
    )
    layers = alt.layer(labels.encode(**place, text="word:N"), marks)
    return styled(layers.properties(width=size, height=size))


def noun_senses(noun: str | Profile, *, model: Model | None = None, width: int = 260) -> Any:
    """The probability of each of a noun's listed or likely meta senses."""
    senses = (profile(noun, model=model) if isinstance(noun, str) else noun).senses
    bars = [
        {"name": row["name"], "probability": row["probability"], "status": _STATUS[row["known"]]}
        for row in senses
    ]
    base = alt.Chart(inline(bars)).encode(
        x=alt.X("probability:Q", title="Probability", scale={"domain": [0, 1]}).axis(tickCount=5),
        y=alt.Y("name:N", title=None, sort=None).axis(domain=False, ticks=False, labelPadding=6),
    )
    values = base.mark_text(align="left", dx=4, color=INK, aria=False).encode(
        text=alt.Text("probability:Q", format=".2f")
    )
    layers = alt.layer(base.mark_bar(height=16).encode(color=_STATUS_COLOUR), values)
    return styled(layers.properties(width=width, height=30 * len(bars)))


def _cell(pair: Alternation, row: Row | None, model: Model) -> Row:
    row = row or {"words": 0, "regularity": None, "members": []}
    return {
        "name": model.senses.describe(pair),
        "words": row["words"],
        "regularity": row["regularity"],
        "times": row["regularity"] and f"{row['regularity']:.1f} times chance",
        "such_as": ", ".join(row["members"][:5]),
    }


def _arranged(model: Model, alternations: Iterable[Row]) -> list[str]:
    """The codes to draw, in an order that puts the regular pairs near the diagonal."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    senses = model.senses
    closeness = np.zeros((len(senses.codes),) * 2)
    for row in alternations:
        first, second = senses.columns(Alternation(*row["alternation"].split("-")))
        closeness[first, second] = closeness[second, first] = row["regularity"]
    kept = np.sort(np.argsort(-closeness.sum(axis=0), kind="stable")[:MAP_SENSES])
    if len(kept) > 2:
        distances = squareform(1 / (1 + closeness[np.ix_(kept, kept)]), checks=False)
        kept = kept[leaves_list(linkage(distances, "average", optimal_ordering=True))]
    return [senses.codes[column] for column in kept]


def _labelled(points: Sequence[Row], centres: np.ndarray, size: int) -> list[Row]:
    """The points whose names cover no point and no earlier name, with the `side` to write on."""
    taken = np.hstack([centres - 3, centres + 3])
    labelled = []
    for point, (x, y) in zip(points, centres, strict=True):
        for side in (1, -1):
            near = x + side * _LABEL_GAP
            left, right = sorted((near, near + side * _LETTER_WIDTH * len(point["word"])))
            box = np.array([left, y - _LABEL_HEIGHT / 2, right, y + _LABEL_HEIGHT / 2])
            covered = ((taken[:, :2] < box[2:]) & (taken[:, 2:] > box[:2])).all(axis=1)
            if left >= 0 and right <= size + _MARGIN and not covered.any():
                taken = np.vstack([taken, box])
                labelled.append(point | {"side": side})
                break
    return labelled


def _tooltip(**titles: str) -> list[Any]:
    return [
        alt.Tooltip(field=field, type="nominal", title=title) for field, title in titles.items()
    ]


def _linked(link: Link | None) -> dict[str, str]:
    return {"href": "url:N"} if link else {}
