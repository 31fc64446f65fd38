import pytest

from ct2vec._core import train as core


@pytest.fixture
def kernels(monkeypatch):
    """Forces each in turn. A test for each would repeat the reference, which is slow."""

    def each():
        for name in core.kernel_names():
            monkeypatch.setenv("CT2VEC_KERNEL", name)
            yield name

    return each
