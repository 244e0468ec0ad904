"""Romeo et al.'s method as a scikit-learn script: CORPUS_FOLDER K MEMBER..."""

import sys
from pathlib import Path

from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.random_projection import SparseRandomProjection

folder, k, members = Path(sys.argv[1]), int(sys.argv[2]), {word.lower() for word in sys.argv[3:]}
windows = []
for path in sorted(folder.glob("*.conllu")):
    with path.open(encoding="utf-8") as lines:
        words, mentions = [], []
        for line in lines:
            cells = line.split("\t", 4)
            if len(cells) == 5 and cells[3] != "PUNCT" and cells[0].isdigit():
                lemma = cells[2].lower()
                if lemma in members:
                    lemma = "dot"
                    if cells[3] in ("NOUN", "PROPN"):
                        mentions.append(len(words))
                words.append(lemma)
            elif line == "\n":
                if len(words) >= 5:
                    windows += [words[max(i - 5, 0) : i] + words[i + 1 : i + 6] for i in mentions]
                words, mentions = [], []

counts = CountVectorizer(analyzer=list, dtype="float32").fit_transform(windows)
vectors = SparseRandomProjection(4000, density=4 / 4000, random_state=0).fit_transform(counts)
labels = KMeans(k, n_init=10, random_state=0).fit_predict(vectors)
print(len(labels), "mentions")
