from xml.etree import ElementTree

import altair as alt
import pytest

from polyseme import InputError, Model, charts, list_alternations, rank
from polyseme.charts.style import colours, inline, styled, to_svg


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def data(chart):
    return max(chart.to_dict()["datasets"].values(), key=len)


@pytest.fixture(scope="module")
def model(planted_folder):
    return Model.open(planted_folder / "model")


def test_the_map_shades_both_cells_of_a_pair_and_draws_pairs_with_no_noun(model):
    table = list_alternations(model=model)
    chart = charts.alternation_map(table[1:], model=model)
    shade = {(cell["row"], cell["column"]): cell["regularity"] for cell in data(chart)}
    for row in table:
        one, other = row["name"].split(" / ")
        expected = None if row is table[0] else row["regularity"]
        assert shade[one, other] == shade[other, one] == expected
    marks = ElementTree.fromstring(to_svg(chart)).find(
        ".//{*}g[@class='mark-rect role-mark marks']"
    )
    assert len(marks) == 4 * 3


def test_nouns_stand_at_their_probabilities_with_new_ones_told_apart(model):
    ranked = rank("animal-food", model=model, top=100)
    chart = charts.alternation_nouns("food-animal", model=model)
    assert [(p["word"], p["p_first"], p["status"] == "new") for p in data(chart)] == [
        (row["word"], row["p_first"], not row["listed"]) for row in ranked
    ]
    named = set(texts(to_svg(chart)))
    assert {"Probability of animal", "Probability of food"} <= named
    assert 0 < len(named & set(ranked.column("word"))) < len(ranked)


def test_a_word_that_the_model_lacks_is_left_out(model):
    ranked = rank("animal-food", model=model, words=["unicorn"])
    assert "unicorn" not in to_svg(charts.alternation_nouns("animal-food", ranked, model=model))


def test_a_chart_is_saved_as_svg_or_png_and_replaces_nothing(tmp_path):
    chart = charts.noun_senses("lamb")
    charts.save_chart(chart, tmp_path / "lamb.svg")
    charts.save_chart(chart, tmp_path / "lamb.PNG")
    assert {"animal", "food"} <= set(texts((tmp_path / "lamb.svg").read_text()))
    assert (tmp_path / "lamb.PNG").read_bytes().startswith(b"\x89PNG")
    for name, cause in (("lamb.svg", "already exists"), ("lamb.gif", "must end in")):
        with pytest.raises(InputError, match=cause):
            charts.save_chart(chart, tmp_path / name)


def test_a_notebook_shows_an_edited_chart_with_no_script_and_markup_as_text():
    rows = inline([{"word": "</script><b>&\x01"}])
    chart = styled(alt.Chart(rows).mark_text().encode(text="word:N")).properties(title="Mine")
    shown = chart._repr_mimebundle_(include=None, exclude=None)
    assert "text/html" not in shown
    assert set(texts(shown["image/svg+xml"])) == {"</script><b>&\ufffd", "Mine"}


@pytest.mark.parametrize(
    "compose", [alt.Chart.copy, alt.layer, alt.hconcat, lambda chart: chart.facet("word:N")]
)
def test_styling_keeps_every_part_of_a_chart_and_leaves_the_original_alone(compose):
    plain = compose(alt.Chart(inline([{"word": "lamb"}])).mark_text().encode(text="word:N"))
    plain = plain.properties(title="Mine")
    chart = styled(plain)
    assert isinstance(chart, type(plain))
    assert chart.to_dict() | {"config": None} == plain.to_dict() | {"config": None}
    assert "text/html" in plain._repr_mimebundle_()
    assert "text/html" not in chart._repr_mimebundle_()


def test_no_colour_is_repeated_among_as_many_senses_as_can_be_induced():
    assert len(set(colours(100))) == 100
    rows = [
        dict.fromkeys(("share", "low", "high", "mentions"), 1)
        | {
            "noun": noun,
            "dot_type": noun,
            "source": "all",
            "reading": "literal",
            "reading_name": name,
        }
        for noun, name in (("lamb", "animal"), ("school", "building"))
    ]
    scale = charts.shares_chart(rows).to_dict()["spec"]["layer"][0]["encoding"]["color"]["scale"]
    assert len(set(scale["range"])) == len(scale["domain"]) == 2
