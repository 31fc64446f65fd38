import pytest
from labelled_texts import tickets

import ct2vec


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def classifier():
    return ct2vec.train_classifier(*tickets())
