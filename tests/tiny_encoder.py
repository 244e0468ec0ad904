"""A small encoder with random weights: enough to test everything but accuracy."""

import string


def save_tiny_encoder(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    pieces = [*string.ascii_lowercase, *string.digits, *string.punctuation]
    words = ["the", "was", "we", "ate", "in", "of", "or", "lamb", "duck", "goat", "stew", "field"]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *pieces]
    tokens = list(dict.fromkeys(tokens + [f"##{piece}" for piece in pieces]))
    BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(
        folder
    )
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    return str(folder)
