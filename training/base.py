"""What is taken from pretrained models: a pruned tokenizer, and vectors for WordNet's glosses."""

import gzip
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import torch
from sklearn.linear_model import Ridge
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from training import corpus, wordnet
from training.paths import SHARED, WORK

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GLOSS_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PIECES = 47_000
DIMENSIONS = 256
_SPECIAL = 4  # the pieces that open the vocabulary
# Corpora often come as "China 's plan , then", which should read as ordinary text does.
_TOKENISED_SPACE = r" (?=(?:[,.;:!?)%]|['’]s|n't)(?: |$))|(?<=\() "
_BRIDGING_GLOSSES = 2500
_WORD_LISTS = ("wn-data-fra", "wn-data-spa", "wn-wikt-deu")


@cache
def tokenizer() -> tuple[Tokenizer, np.ndarray]:
    """The tokenizer with only the pieces that four languages use, and their original numbers."""
    file, numbers = WORK / "tokenizer.json", WORK / "pieces.npy"
    if not numbers.exists():
        whole = Tokenizer.from_pretrained(ENCODER)
        whole.no_padding()
        settings = json.loads(whole.to_str())
        vocabulary = settings["model"]["vocab"]
        use = np.zeros(len(vocabulary))
        for words in _word_counts():
            total = words.total()
            encoded = whole.encode_batch_fast(list(words), add_special_tokens=False)
            for encoding, count in zip(encoded, words.values(), strict=True):
                use[encoding.ids] += count / total
        # With every letter kept, any word of these scripts can still be spelled.
        use[[len(piece) == 1 and piece < "\u0460" for piece, _ in vocabulary]] = np.inf
        use[:_SPECIAL] = np.inf
        kept = np.sort(np.argsort(-use, kind="stable")[:PIECES])
        settings["model"]["vocab"] = [[vocabulary[n][0], round(vocabulary[n][1], 3)] for n in kept]
        # With no added tokens, a user's "<s>" is not cut out as one.
        settings |= {"added_tokens": [], "truncation": None, "post_processor": None}
        closing = {"type": "Replace", "pattern": {"Regex": _TOKENISED_SPACE}, "content": ""}
        settings["normalizer"] = {
            "type": "Sequence",
            "normalizers": [settings["normalizer"], closing],
        }
        file.write_text(json.dumps(settings, ensure_ascii=False, separators=(",", ":")))
        np.save(numbers, kept)
    return Tokenizer.from_file(str(file)), np.load(numbers)


def _word_counts() -> Iterator[Counter[str]]:
    english: Counter[str] = Counter()
    for source in ("wikipedia_simple", "wikipedia_2015", "news_onestop", "speech_europarl"):
        english.update(" ".join(corpus.texts(source, list(range(40_000))).values()).split())
    yield from (english, english)
    yield Counter(" ".join(wordnet.table()["lemma"]).split())
    for source in corpus.NOVELS.values():
        yield Counter(" ".join(corpus.novel_sentences(source)[::4]).split())
    for name in _WORD_LISTS:
        with gzip.open(SHARED / "lexicon" / f"{name}.tab.gz", "rt", encoding="utf-8") as lines:
            yield Counter(word for line in lines for word in line.split("\t")[-1].split())


def gloss_vectors(synsets: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A vector for each synset, and a linear map with its bias from the encoder's space to theirs.

    The map lets a mention be compared with glosses from the first step of training.
    """
    file = WORK / "glosses.npz"
    if not file.exists():
        texts = list(map(_described, synsets))
        vectors = _sentence_vectors(GLOSS_ENCODER, texts)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        vectors -= vectors.mean(axis=0)
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIMENSIONS:]
        step = len(texts) // _BRIDGING_GLOSSES
        bridge = Ridge(alpha=10).fit(_sentence_vectors(ENCODER, texts[::step]), vectors[::step])
        np.savez(file, vectors, bridge.coef_, bridge.intercept_)
    vectors, weights, bias = np.load(file).values()
    return vectors, weights, bias


def _described(name: str) -> str:
    synset = wordnet.synsets()[name]
    above = "".join(f" ({wordnet.synsets()[h].lemmas[0]})" for h in synset.hypernyms[:1])
    return f"{', '.join(synset.lemmas[:3])}{above}: {synset.gloss}"


@torch.inference_mode()
def _sentence_vectors(name: str, texts: Sequence[str]) -> np.ndarray:
    model = AutoModel.from_pretrained(name)
    pieces = AutoTokenizer.from_pretrained(name)(texts, truncation=True, max_length=32)["input_ids"]
    vectors = np.empty((len(texts), model.config.hidden_size), np.float32)
    lengths = np.array(list(map(len, pieces)))
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for rows in np.array_split(alike, 1 + len(alike) // 32):
            states = model(torch.tensor([pieces[row] for row in rows])).last_hidden_state
            vectors[rows] = states.mean(dim=1).numpy()
    return vectors
