import pytest
import spacy
from spacy.tokens import DocBin

from polyseme.encoders.senses import bundled_encoder
from polyseme.errors import PolysemeError
from polyseme.readings.tagging import tag

TEXT = "The United States agreed to sign at last. She was born in Zalog. Roast the lamb."


def pipeline(**config):
    nlp = spacy.blank("en")
    names = {"The United States": "GPE", "Zalog": "GPE", "University of Chicago": "ORG"}
    patterns = [{"pattern": name, "label": label} for name, label in names.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("polyseme", config={"fast": True, **config})
    return nlp


def test_tokens_and_entities_get_readings_and_keep_their_labels():
    doc = pipeline()(TEXT)
    assert [(e.text, e.label_, e._.reading) for e in doc.ents] == [
        ("The United States", "GPE", "metonymic"),
        ("Zalog", "GPE", "literal"),
    ]
    assert [t.text for t in doc if t._.reading] == ["United", "States", "Zalog", "lamb"]
    lamb = doc.spans["polyseme"][-1]
    assert (lamb._.dot_type, lamb._.reading_name) == ("animeat", "meat")
    assert lamb._.reading_probabilities["metonymic"] > 0.5


def test_an_entity_does_not_take_the_reading_of_a_word_inside_it():
    doc = pipeline(dot_type="locorg")("He left the University of Chicago and ate lamb.")
    assert doc.ents[0]._.reading is None
    assert [span.text for span in doc.spans["polyseme"]] == ["Chicago"]


def test_batches_saved_pipelines_and_saved_docs_agree(tmp_path):
    nlp = pipeline()
    nlp.to_disk(tmp_path)
    docs = list(spacy.load(tmp_path).pipe(["", TEXT, "Nothing here."], batch_size=2))
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    empty, doc, plain = stored.get_docs(nlp.vocab)
    assert [t._.reading for t in doc] == [t._.reading for t in nlp(TEXT)]
    assert len(empty.spans["polyseme"]) == len(plain.spans["polyseme"]) == 0


def test_after_a_trained_recogniser(english):
    nlp = spacy.load(english)
    before = [(e.text, e.label_) for e in nlp(TEXT).ents]
    nlp.add_pipe("polyseme", config={"fast": True})
    doc = nlp(TEXT)
    assert [(e.text, e.label_) for e in doc.ents] == before
    assert doc.ents[0]._.reading == "metonymic"


def test_the_default_adds_senses_and_leaves_the_doc_as_it_was(english):
    def parse(doc):
        return [(t.text, t.is_sent_start, t.ent_iob_, t.ent_type_) for t in doc]

    text = "France signed the treaty.\n\nThe cows slept near New York."
    nlp = spacy.load(english)
    before = parse(nlp(text))
    nlp.add_pipe("polyseme")
    doc = nlp(text)
    assert parse(doc) == before
    every = {span.text: span for span in doc.spans["polyseme_all"]}
    assert list(every) == ["France", "treaty", "cows", "New York"]
    assert (every["cows"]._.sense, every["cows"][0]._.supersense) == ("anm", "animal")
    assert [(e._.reading, e._.kind) for e in doc.ents] == [
        ("metonymic", "metonymy"),
        ("literal", "metonymy"),
    ]
    assert list(doc.spans["polyseme"]) == [span for span in every.values() if span._.dot_type]
    assert len(DocBin(docs=[doc], store_user_data=True).to_bytes())


def test_each_sentence_is_read_once_and_entities_stay_whole(monkeypatch):
    encoder, read = bundled_encoder().sentences, []
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda text, _: read.append(text) or encode(text))
    nlp = pipeline(fast=False)
    nlp.get_pipe("entity_ruler").add_patterns([{"pattern": "Gone with the Wind", "label": "ART"}])
    doc = nlp(f"{TEXT} We saw Gone with the Wind.")
    assert len(read) == 4
    spans = [span.text for span in doc.spans["polyseme_all"]]
    assert {"United States", "Zalog", "Gone with the Wind"} <= set(spans)
    assert tag(doc, all=True).column("noun") == tag([doc], all=True).column("noun") == spans
    assert tag(doc[-7:], all=True).column("start") == [7]


def test_the_pipelines_language_is_used_or_refused():
    nlp = spacy.blank("de")
    nlp.add_pipe("polyseme")
    doc = nlp("Die Hunde bellen.")
    (dogs,) = doc.spans["polyseme_all"]
    assert (dogs._.supersense, dogs._.synset) == ("animal", None)
    nlp = spacy.blank("fi")
    nlp.add_pipe("polyseme")
    with pytest.raises(PolysemeError, match="language 'fi'"):
        nlp("Koirat haukkuvat.")
