"""How a corpus is to be read."""

import re
from dataclasses import dataclass

from polyseme.corpus.formats.files import FORMATS
from polyseme.corpus.limits import MAX_SHARD_TOKENS
from polyseme.corpus.tags import Patterns
from polyseme.errors import PolysemeError
from polyseme.tables.files import check_encoding

DEFAULT_PIPELINE = "en_core_web_sm"


@dataclass(frozen=True)
class Options:
    """The arguments of `build_index` that decide what an index holds."""

    format: str | None
    columns: tuple[str, ...] | None
    encoding: str
    tags: Patterns
    skip_bad: bool
    language: str | None
    pipeline: str | None
    text_column: str
    lines: bool
    shard_tokens: int

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise PolysemeError(f"No format {self.format!r}; choose from {', '.join(FORMATS)}")
        if self.language is not None and not re.fullmatch("[a-z]{2,3}", self.language):
            raise PolysemeError(f"A language is a code such as en or de, not {self.language!r}")
        if not 1 <= self.shard_tokens <= MAX_SHARD_TOKENS:
            raise PolysemeError(f"A shard holds from 1 to {MAX_SHARD_TOKENS:,} tokens")
        check_encoding(self.encoding)
