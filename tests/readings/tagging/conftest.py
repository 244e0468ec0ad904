import pytest
from tiny_encoder import save_tiny_encoder

from polyseme.corpus.indexing import build_index

# Each source's documents, as the number of times that a chicken is cooked and that one runs.
DOCUMENTS = {"recipes": [(9, 1)] * 12, "farming": [(1, 4)] * 10, "leaflet": [(2, 2)]}
COOKED = "Serve the roasted chicken with sauce and rice ."
RUNNING = "The wild chicken ran across the farm yard ."


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def kitchen(tmp_path_factory):
    """An index with known numbers of each reading of "chicken"."""
    folder = tmp_path_factory.mktemp("kitchen")
    for source, documents in DOCUMENTS.items():
        lines = []
        for number, (cooked, running) in enumerate(documents):
            lines.append(f"# newdoc id = {source}{number}")
            for copy, sentence in enumerate([COOKED] * cooked + [RUNNING] * running):
                for place, word in enumerate([*sentence.split(), f"{number}/{copy}"], 1):
                    tag = "NOUN" if word == "chicken" else "X"
                    lines.append("\t".join([str(place), word, word, tag, *"______"]))
                lines.append("")
        (folder / f"{source}.conllu").write_text("\n".join(lines) + "\n")
    return build_index(sorted(folder.glob("*.conllu")), folder / "index", shard_tokens=500)
