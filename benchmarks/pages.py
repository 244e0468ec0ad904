"""The explorer's pages. As a script, it starts a server and prints their median time.

python benchmarks/pages.py [--index INDEX] [--tagger DIR] [--while-tagging] [--after PATH] PATH...
"""

import argparse
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlencode
from urllib.request import urlopen

from harness import Case, Command, Inputs, polyseme

# Each is asked for once, so that no page comes from a cache.
NOUNS = (
    *("lamb", "chicken", "book", "water", "school", "France", "bottle", "idea", "time", "door"),
    *("report", "glass", "church", "high school", "United States"),
)
PASSAGE = "The lambs grazed by the river, and we ate roast chicken with a glass of wine. "
RATES, SENTENCES = "/rates?class=metonymy", "/sentences?class=metonymy&reading=metonymic"
MILLION_TOKENS = 1_000_000


def cases(inputs: Inputs) -> Iterator[Case]:
    nouns = [f"/word/{quote(noun)}" for noun in NOUNS]
    noun_page = pages(inputs.index, *nouns)
    if inputs.size == "small":
        yield Case("page: noun", noun_page, self_timed=True)
    else:
        smaller = pages(million_index(inputs), *nouns), "the same on 1M tokens"
        yield Case("page: noun", noun_page, *smaller, target=1 / 3, self_timed=True)
    busy = pages(inputs.index, "--while-tagging", *nouns)
    yield Case("page: noun, while tagging", busy, noun_page, "the same, idle", self_timed=True)
    for name, paths in {
        "overview": ["/"],
        "alternation": [f"/alternation/{pair}" for pair in ("anm-fod", "fod-plt", "art-com")],
        "search": [f"/suggest?q={start}" for start in ("l", "la", "lam")],
        "noun in one context": [f"{path}?context=bare+singular" for path in nouns[:5]],
        "shares by source": [f"/shares/{noun}?tagger=fast" for noun in ("school", "book")],
        "audit": ["/audit"],
        "text, fast": ["/text?" + urlencode({"text": PASSAGE * 100, "tagger": "fast"})],
        "text, every noun": ["/text?" + urlencode({"text": PASSAGE * 100})],
        "a noun's senses": [f"/uses/{noun}" for noun in ("water", "school", "time")],
        "rates": [RATES],
        "sentences of a class": [SENTENCES],
        "sentences behind a rate": ["--after", RATES, SENTENCES],
    }.items():
        yield Case(f"page: {name}", pages(inputs.index, *paths), self_timed=True)
    tagger = inputs.work / "induced"
    induce = polyseme("induce", "animeat", "--index", inputs.index, "-o", tagger, "--overwrite")
    senses = pages(inputs.index, "--tagger", tagger, "/senses/induced")
    yield Case("page: induced senses", senses, self_timed=True, prepare=induce)


def pages(index: Path, *arguments: str | Path) -> Command:
    return [sys.executable, __file__, "--index", index, *arguments]


def million_index(inputs: Inputs) -> Path:
    """An index of the first million tokens of the corpus's largest file."""
    index, sample = inputs.work / "million.index", inputs.work / "million.conllu"
    if not index.exists():
        largest = max(inputs.corpus.glob("*.conllu"), key=lambda file: file.stat().st_size)
        with largest.open("rb") as lines, sample.open("wb") as kept:
            tokens = 0
            for line in lines:
                kept.write(line)
                tokens += line[:1].isdigit()
                if tokens >= MILLION_TOKENS and line.isspace():
                    break
        subprocess.run(polyseme("index", sample, "-o", index), check=True, capture_output=True)
    return index


def seconds(url: str, text: str | None = None) -> float:
    start = time.perf_counter()
    with urlopen(url, text and urlencode({"text": text, "tagger": "neural"}).encode()) as response:
        response.read()
    return time.perf_counter() - start


def start_tagging(site: str) -> threading.Thread:
    def tag_until_the_server_ends() -> None:
        with suppress(OSError):
            seconds(f"{site}/text", PASSAGE * 2000)

    seconds(f"{site}/text", PASSAGE)
    job = threading.Thread(target=tag_until_the_server_ends, daemon=True)
    job.start()
    time.sleep(1)
    return job


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--index", action="append", default=[])
    parser.add_argument("--tagger", action="append", default=[])
    parser.add_argument("--while-tagging", action="store_true")
    parser.add_argument("--after", help="a page to open first, untimed")
    given = parser.parse_args()
    options = [f"--{name}={path}" for name in ("index", "tagger") for path in vars(given)[name]]
    command = polyseme("serve", "--port=0", *options)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"(http://\S+)/", line) for line in server.stderr)
            site = next(filter(None, addresses))[1]
            if given.after:
                seconds(site + given.after)
            job = start_tagging(site) if given.while_tagging else None
            median = statistics.median(seconds(site + path) for path in given.paths)
            if job and not job.is_alive():
                sys.exit("The tagging ended before the pages were timed.")
            print(median)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
