import numpy as np
import pytest

from polyseme import Table
from polyseme.lexicon.dot_types import READINGS, DotType
from polyseme.readings.taggers.members import MemberTagger
from polyseme.readings.usage.tagged_lines import tag_concordance


class Echo(MemberTagger):
    """Gives each mention the reading that it spells."""

    dot_type, readings = DotType("test", ("lamb",), "animal", "meat"), READINGS

    def probabilities(self, mentions):
        rows = [[0.7 if r == mention.noun else 0.1 for r in READINGS] for mention in mentions]
        return np.array(rows).reshape(-1, len(READINGS))


def lines(readings):
    rows = [
        {"text": reading, "start": 0, "end": len(reading), "source": "s", "document": str(number)}
        for number, reading in enumerate(readings)
    ]
    return Table(("text", "start", "end", "source", "document"), rows)


def test_shares_leave_out_the_other_mentions():
    tagged = tag_concordance(lines(["literal"] * 30 + ["metonymic"] * 10 + ["other"] * 5), Echo())
    assert (tagged.lines[30]["reading_name"], tagged.lines[30]["probability"]) == ("meat", 0.7)
    assert tagged.shares.column("count") == [30, 10, 0, 5]
    assert tagged.shares.column("share") == [0.75, 0.25, 0, None]
    assert (tagged.shares[0]["low"], tagged.shares[0]["high"]) == pytest.approx(
        (0.6, 0.87), abs=0.04
    )


def test_no_lines_give_no_shares():
    assert tag_concordance(lines([]), Echo()).shares.column("share") == [None] * 4
