import pytest
from planted_senses import MEMBERS, planted_index

from polyseme.readings.induction.induce import induce


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    return planted_index(tmp_path_factory.mktemp("planted"))


@pytest.fixture(scope="session")
def induced(planted):
    """Its senses c0, c1 and c2 are those of the farm, the kitchen and the studio."""
    return induce(MEMBERS, planted)
