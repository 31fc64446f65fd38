import shutil
import sys

import pytest
from host_cupy import HostCupy

import ct2vec
from ct2vec._backends.cuda.device import Device


@pytest.fixture
def stand_in(monkeypatch):
    """Puts the processor in the place of CuPy and its GPUs."""
    if sys.platform != "linux" or not shutil.which("c++"):
        pytest.skip("the stand-in for a GPU needs Linux and a C++ compiler")
    monkeypatch.setitem(sys.modules, "cupy", cupy := HostCupy())
    return cupy


@pytest.fixture
def real_device():
    try:
        return Device(0)
    except ct2vec.Error as error:
        pytest.skip(f"needs a real GPU: {error}")


@pytest.fixture(params=["stand_in", "real_device"])
def device(request):
    """A test that takes this runs on both."""
    request.getfixturevalue(request.param)
    return Device(0)
