"""Parses a text file, a paragraph a line, with stock spaCy on every core and without NER."""

import os
import sys
from pathlib import Path

import spacy

if __name__ == "__main__":
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    lines = filter(str.strip, Path(sys.argv[1]).read_text("utf-8").splitlines())
    print(sum(len(doc) for doc in nlp.pipe(lines, n_process=os.cpu_count())))
