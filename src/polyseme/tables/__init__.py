"""Rows in and out: the files that people save, and the tables that polyseme gives back."""

from polyseme.tables.files import open_bytes, read_lines, suffix_of
from polyseme.tables.reading import json_row, read_jsonl, read_parquet, read_table
from polyseme.tables.table import (
    Row,
    Table,
    as_text,
    some_of,
    table_of,
    tidy,
    write_csv,
    write_jsonl,
)
from polyseme.tables.words import WORD_HEADERS, read_words

__all__ = [
    "WORD_HEADERS", "Row", "Table", "as_text", "json_row", "open_bytes", "read_jsonl",
    "read_lines", "read_parquet", "read_table", "read_words", "some_of", "suffix_of",
    "table_of", "tidy", "write_csv", "write_jsonl",
]  # fmt: skip
