import warnings

import pytest

import ct2vec


@pytest.fixture(autouse=True)
def _no_unexpected_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error", ct2vec.InputWarning)
        yield


@pytest.fixture
def saved(tmp_path):
    """Saves bytes under a name that says nothing of their layout."""

    def save(content, name="vectors"):
        path = tmp_path / name
        path.write_bytes(content)
        return path

    return save
