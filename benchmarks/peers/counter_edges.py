"""One-edge dependency counts for nouns, as a plain loop over CoNLL-U files."""

import sys
from collections import Counter
from pathlib import Path


def count(sentence, counts):
    for lemma, is_noun, head, relation in sentence:
        if head and relation != "punct":
            above = sentence[head - 1]
            if is_noun:
                counts[lemma, relation, True, above[0]] += 1
            if above[1]:
                counts[above[0], relation, False, lemma] += 1


def main():
    counts, sentence = Counter(), []
    for path in sorted(Path(sys.argv[1]).glob("*.conllu")):
        with path.open(encoding="utf-8") as file:
            for line in file:
                if line == "\n":
                    count(sentence, counts)
                    sentence = []
                elif line[0] != "#":
                    cells = line.split("\t")
                    sentence.append(
                        (cells[2].lower(), cells[3] in ("NOUN", "PROPN"), int(cells[6]), cells[7])
                    )
    print(len(counts), counts.total())


main()
