import pytest

from polyseme.corpus.languages import detect_language
from polyseme.corpus.parsing import pipeline

TEXTS = {
    "en": [
        *("", "Sara", "Serve salmon.", "Berlin protested.", "In a café.", "Order a crème brûlée."),
        *("Cows\x00\x1b sleep\ud83d", "w1 w2 3"),
    ],
    "de": ["Die Hunde bellen.", "Ich esse Lamm.", "Berlin protestierte.", "DIE SCHULE BRENNT"],
    "es": ["Compré pan", "Compré pan.", "La escuela cerró.", "El gato duerme."],
    "fr": ["Je mange du poulet.", "J'aime le pain.", "L’école est fermée."],
    "it": ["Ieri sera abbiamo mangiato il pollo con le patate."],
    "ru": ["Собаки лают."],
    "zh": ["我们昨天吃了羊肉。"],
}


@pytest.mark.parametrize(
    ("language", "text"), [(language, text) for language, own in TEXTS.items() for text in own]
)
def test_a_few_words_are_enough(language, text):
    assert detect_language(text) == language


def test_a_pipeline_is_renewed_for_the_words_that_it_meets_and_not_those_it_has(monkeypatch):
    monkeypatch.setattr(pipeline, "_MAX_STRINGS", 20)
    parser = pipeline.load_parser("blank:xx")
    assert len(parser.nlp.vocab.strings) > 20
    assert pipeline.load_parser("blank:xx") is parser
    parser.parse([" ".join(f"word{number}" for number in range(30))])
    assert pipeline.load_parser("blank:xx") is not parser
