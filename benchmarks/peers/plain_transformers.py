"""Masked-slot vectors as most people would write it: float32, batches of 32 in the file's order."""

import json
import sys
from itertools import islice
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

NAME = "FacebookAI/roberta-base"

tokenizer, model = AutoTokenizer.from_pretrained(NAME), AutoModel.from_pretrained(NAME).eval()
rows = map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines())
vectors = []
while batch := list(islice(rows, 32)):
    texts = [r["text"][: r["start"]] + tokenizer.mask_token + r["text"][r["end"] :] for r in batch]
    inputs = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
    with torch.inference_mode():
        states = model(**inputs).last_hidden_state
    vectors.append(states[inputs["input_ids"] == tokenizer.mask_token_id])
print(torch.cat(vectors).shape)
