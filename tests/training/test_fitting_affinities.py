"""A synset that was never labelled gets the dot type of its kin."""

import pytest

from polyseme.encoders.senses import bundled_encoder
from training import affinities, own, schema, wordnet


@pytest.mark.usefixtures("wordnet")
def test_an_unlabelled_noun_follows_its_kin():
    examples = [e for e in own.written("modern-written") if e.language == "en"][::8]
    arrays = affinities.fitted(bundled_encoder(), examples)
    for noun, dot_type in {
        "dunnock": "animeat",
        "carboy": "contcont",
        "tegucigalpa": "locorg",
    }.items():
        assert not any(noun in example.text.lower() for example in examples)
        row, name = schema.synset_rows()[wordnet.senses()[noun][0]], int(dot_type == "locorg")
        by_class = arrays["class_affinities"][name, schema.synset_classes()[row]]
        odds = arrays["synset_affinities"][row] + by_class
        assert odds.argmax() == arrays["label_families"][schema.LABELS.index(f"{dot_type}.literal")]
