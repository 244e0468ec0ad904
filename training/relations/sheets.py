"""Sheets of each noun's senses: `python -m training.relations.sheets`.

The answers are in `labels/relations`. A line has the noun, a colon, and an entry for each sense
that the sheet shows: `3=p` opens a family of senses, `3=m1` comes from sense 1 by metonymy, and
`3=f1` by metaphor. Senses of different families are homonyms.
"""

from itertools import compress

from training import wordnet
from training.labelling.sheets import SHEETS

_SHEET_CHARACTERS = 85_000


def main() -> None:
    sheets = [""]
    for lemma, names in sorted(wordnet.senses().items()):
        synsets = [wordnet.synsets()[name] for name in names]
        common = [lemma in synset.lemmas for synset in synsets]
        if sum(common) > 1 and lemma.isalpha():
            lines = (f" {n} {own.supersense}: {own.gloss[:85]}" for n, own in enumerate(synsets, 1))
            sheets += [""] * (len(sheets[-1]) > _SHEET_CHARACTERS)
            sheets[-1] += "\n".join([lemma, *compress(lines, common), ""])
    for number, sheet in enumerate(sheets):
        (SHEETS / f"relations-{number:02}.txt").write_text(sheet)


if __name__ == "__main__":
    main()
