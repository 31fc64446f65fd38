import shutil
import sys

import pytest
from host_cupy import HostCupy

import ct2vec
from ct2vec._backends.cuda.card import Card


@pytest.fixture
def stand_in(monkeypatch):
    """Puts the processor in the place of CuPy and its cards."""
    if sys.platform != "linux" or not shutil.which("c++"):
        pytest.skip("the stand-in for a card needs Linux and a C++ compiler")
    monkeypatch.setitem(sys.modules, "cupy", cupy := HostCupy())
    return cupy


@pytest.fixture
def real_card():
    try:
        return Card(0)
    except ct2vec.Error as error:
        pytest.skip(f"needs a real card: {error}")


@pytest.fixture(params=["stand_in", "real_card"])
def card(request):
    """A test that takes this runs on both."""
    request.getfixturevalue(request.param)
    return Card(0)
