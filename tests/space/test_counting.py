import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import conllu

from polyseme import Contexts, PolysemeError, build_index, count_space
from polyseme.space import tally
from polyseme.space.contexts import MAX_CONTEXTS_PER_MENTION
from polyseme.space.counting import count_spaces

WORDS = [("cod", "NOUN"), ("eel", "NOUN"), ("eat", "VERB"), ("raw", "ADJ"), (",", "PUNCT")]


@st.composite
def trees(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 8)) + 1)))
    heads = {node: draw(st.sampled_from(order[:place] or [0])) for place, node in enumerate(order)}
    words = [draw(st.sampled_from(WORDS)) for _ in order]
    relations = [draw(st.sampled_from(["obj", "amod", "conj"])) for _ in order]
    return [(w, w, pos, heads[n + 1], relations[n]) for n, (w, pos) in enumerate(words)]


def paths(sentence, node, length, visited=()):
    head = sentence[node][3] - 1
    steps = [(head, "↑" + sentence[node][4])] if head >= 0 else []
    steps += [(n, "↓" + word[4]) for n, word in enumerate(sentence) if word[3] - 1 == node]
    for other, step in steps if length else ():
        if other not in visited and sentence[other][2] != "PUNCT":
            yield (step,), sentence[other][1]
            for path, lemma in paths(sentence, other, length - 1, (*visited, node)):
                yield (step, *path), lemma


def naive(sentences, contexts):
    counts = Counter()
    for sentence in sentences:
        words = [n for n, word in enumerate(sentence) if word[2] != "PUNCT"]
        for place, node in enumerate(words):
            noun, kind = sentence[node][1], contexts.kind
            if sentence[node][2] != "NOUN":
                continue
            if kind == "window":
                near = words[max(place - contexts.window, 0) : place + contexts.window + 1]
                counts.update((noun, (), sentence[n][1]) for n in near if n != node)
            else:
                for path, lemma in paths(sentence, node, contexts.max_path):
                    counts[
                        noun, () if kind == "lex" else path, "" if kind == "gram" else lemma
                    ] += 1
    return counts


def cells(space):
    matrix = space.matrix.tocoo()
    return {
        (space.nouns[row], *space.columns[column]): value
        for row, column, value in zip(*matrix.coords, matrix.data, strict=True)
    }


def indexed(folder, sentences, **options):
    (folder / "c.conllu").write_text(conllu(sentences))
    return build_index(folder / "c.conllu", folder / "index", overwrite=True, **options)


@settings(max_examples=25)
@given(st.lists(trees(), min_size=1, max_size=12), st.integers(1, 3))
def test_counts_equal_a_naive_reference_whatever_the_shard_size(sentences, reach):
    sentences = [[("cod", "cod", "NOUN", 2, "obj"), ("eat", "eat", "VERB", 0, "root")], *sentences]
    kinds = [Contexts(kind, reach, reach) for kind in ("gram", "lex", "gramlex", "window")]
    narrowed = []
    for shard_tokens in (5, 1000):
        with tempfile.TemporaryDirectory() as folder:
            index = indexed(Path(folder), sentences, shard_tokens=shard_tokens)
            *spaces, narrow = count_spaces(index, [*kinds, Contexts(columns=4)], ["cod", "eel"])
        assert [cells(space) for space in spaces] == [naive(sentences, kind) for kind in kinds]
        narrowed.append((narrow.columns, cells(narrow)))
    assert narrowed[0] == narrowed[1]


def test_a_tally_too_large_for_one_part_is_still_exact(monkeypatch):
    monkeypatch.setattr(tally, "_PART_SIZE", 1024)
    runs = np.random.default_rng(0).zipf(1.1, (7, 9000)) % 50_000
    tallies = tally.Tally(), tally.Tally()
    for run in runs:
        for each in tallies:
            each.add(tally.count_keys(run.copy()))
    parts, expected = list(tallies[0].parts(2)), Counter(runs.ravel().tolist())
    assert len(parts) > 5
    assert [pair for part in parts for pair in zip(*part, strict=True)] == sorted(expected.items())
    best = sorted(expected, key=lambda key: (-expected[key], key))[:700]
    assert tallies[1].most_frequent(700, 2).tolist() == best


UD = [
    ("Eat", "eat", "VERB", 0, "root"),
    ("legs", "leg", "NOUN", 1, "obj"),
    ("of", "of", "ADP", 4, "case"),
    ("lamb", "lamb", "NOUN", 2, "nmod"),
]
SPACY = [UD[0], (*UD[1][:4], "dobj"), (*UD[2][:3], 2, "prep"), (*UD[3][:3], 3, "pobj")]


@pytest.mark.parametrize("sentence", [UD, SPACY])
def test_both_label_sets_give_the_same_readable_contexts(tmp_path, sentence):
    space = count_space(indexed(tmp_path, [sentence]), Contexts("syntax", 1), ["leg", "lamb"])
    described = {
        (space.nouns[r], space.columns[c].describe())
        for r, c in zip(*space.matrix.nonzero(), strict=True)
    }
    assert {("leg", "object of eat"), ("leg", "~ of lamb"), ("lamb", "leg of ~")} < described
    assert len(described) == 5


def test_a_phrase_has_the_contexts_outside_it(tmp_path):
    sentence = [
        UD[0],
        ("Sweet", "sweet", "ADJ", 3, "amod"),
        ("potatoes", "potato", "NOUN", 1, "obj"),
    ]
    space = count_space(
        indexed(tmp_path, [sentence]), Contexts("lex"), ["sweet potato", "potato", "hot potato"]
    )
    assert space.frequency.tolist() == [1, 1, 0]
    assert set(cells(space)) == {
        ("sweet potato", (), "eat"),
        ("potato", (), "eat"),
        ("potato", (), "sweet"),
    }


def test_thousands_of_dependents_give_a_bounded_number_of_contexts(tmp_path):
    index = indexed(tmp_path, [[UD[0], *[("cod", "cod", "NOUN", 1, "obj")] * 3000]])
    assert count_space(index).matrix.sum() == 3000 * MAX_CONTEXTS_PER_MENTION


def test_an_unparsed_corpus_gives_windows_and_says_why_not_paths(tmp_path):
    index = indexed(tmp_path, [[(*word[:3], "_", "_") for word in UD]] * 3)
    assert cells(count_space(index, Contexts("window", window=1)))["lamb", (), "of"] == 3
    with pytest.raises(PolysemeError, match="not parsed"):
        count_space(index)
