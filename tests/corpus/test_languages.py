import pytest

from polyseme.corpus.languages import detect_language

TEXTS = {
    "en": ["", "Sara", "Serve salmon.", "Berlin protested.", "Cows\x00\x1b sleep\ud83d", "w1 w2 3"],
    "de": ["Die Hunde bellen.", "Ich esse Lamm.", "Berlin protestierte.", "DIE SCHULE BRENNT"],
    "es": ["Compré pan", "La escuela cerró.", "El gato duerme."],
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
