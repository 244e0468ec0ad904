"""The examples in docstrings run in a folder that has a small `corpus/` and its `corpus.index`."""

import shutil

import pytest


@pytest.fixture(scope="session")
def example_folder(tmp_path_factory):
    from planted_senses import planted_index

    folder = tmp_path_factory.mktemp("examples")
    planted_index(folder).path.rename(folder / "corpus.index")
    return folder


@pytest.fixture(autouse=True)
def _in_example_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path") / "example"
        shutil.copytree(request.getfixturevalue("example_folder"), folder)
        request.getfixturevalue("monkeypatch").chdir(folder)
