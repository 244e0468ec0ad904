"""Usage, the audit and stimuli, each as a command and as a Python call."""

from collections.abc import Iterator

from harness import Case, Inputs, polyseme, python

from polyseme import Index

SAMPLE = {"small": 200, "large": 2000}


def cases(inputs: Inputs) -> Iterator[Case]:
    sample, (first, *_, last) = SAMPLE[inputs.size], Index.open(inputs.index).sources
    drawn, nouns = ("--sample", str(sample)), ["water", "school", "paper"]
    jobs = {
        "shares --of synsets": (
            ["shares", "water", "--of", "synsets", *drawn],
            f"shares('water', index, of='synsets', sample={sample})",
        ),
        "shares --type": (
            ["shares", "--type", "locorg", *drawn],
            f"rates(index, 'locorg', sample={sample})",
        ),
        "shares --between": (
            ["shares", *nouns, "--between", first, last, *drawn],
            f"compare_shares(index, {[first, last]}, {nouns}, sample={sample})",
        ),
        "examples --reading": (
            ["examples", "--kind", "metonymy", "--reading", "metonymic"],
            "examples(None, index, p.Having(reading='metonymic', kind='metonymy'))",
        ),
        "gaps --index": (["gaps", "--top", "5"], "find_gaps(top=5, index=index)"),
        "match --index": (
            ["match", "plant-food", "homonyms", "-n", "5"],
            "match_nouns('plant-food', 'homonyms', 5, index=index)",
        ),
    }
    for name, (arguments, call) in jobs.items():
        yield Case(name, polyseme(*arguments, "--index", inputs.index))
        code = f"import sys, polyseme as p; index = sys.argv[1]; p.{call}"
        yield Case(f"{name} (Python)", python(code, inputs.index))
