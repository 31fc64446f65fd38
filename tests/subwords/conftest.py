import shlex
import warnings

import pytest

import ct2vec
from ct2vec.cli import _main


@pytest.fixture(autouse=True)
def _in_a_folder_without_warnings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error", ct2vec.InputWarning)
        yield


@pytest.fixture
def command(capsys):
    """Runs a command line, and gives (status, output, messages)."""

    def run(line):
        with warnings.catch_warnings():
            warnings.simplefilter("always", ct2vec.InputWarning)
            return _main.main(shlex.split(line)), *capsys.readouterr()

    return run
