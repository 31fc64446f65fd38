"""Stands in for the little of CuPy that ct2vec uses. Kernels run on the processor, by host_card.h.

It is stricter than CuPy: a kernel gets only living arrays of its own card.
"""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from weakref import WeakValueDictionary

import numpy as np

ALIGNMENT = 256
SHIM = Path(__file__).parent / "cuda" / "host_card.h"
# A fortified longjmp refuses to go to another stack.
COMPILE = ["c++", "-std=c++17", "-O1", "-U_FORTIFY_SOURCE", "-shared", "-fPIC", "-include", SHIM]


class OutOfMemoryError(MemoryError):
    pass


class CompileException(Exception):
    pass


@cache
def _library(source, name):
    with tempfile.TemporaryDirectory() as folder:
        line = [*COMPILE, "-x", "c++", "-", "-o", f"{folder}/kernel.so"]
        code = f"{source}\nEXPORT_LAUNCH({name})\n"
        done = subprocess.run(line, input=code, capture_output=True, text=True)
        if done.returncode:
            raise CompileException(done.stderr)
        return ctypes.CDLL(f"{folder}/kernel.so")


class _Device:
    def __init__(self, cupy, index):
        self._cupy, self._index = cupy, index

    def __enter__(self):
        self._cupy.current = self._index

    def __exit__(self, *_):
        self._cupy.current = None

    @property
    def mem_info(self):
        return self._cupy.free_bytes, 2 * self._cupy.free_bytes


class _Array:
    """It starts as NaN, and is aligned as on a card."""

    def __init__(self, shape, dtype, card):
        length = int(np.prod(shape)) * dtype.itemsize
        memory = np.full(length + ALIGNMENT, 0xFF, np.uint8)
        memory = memory[-memory.ctypes.data % ALIGNMENT :][:length]
        self.values, self.card = memory.view(dtype).reshape(shape), card
        self.data = SimpleNamespace(ptr=memory.ctypes.data)

    def set(self, array):
        assert (array.shape, array.dtype) == (self.values.shape, self.values.dtype)
        self.values[...] = array

    def get(self, out):
        assert (out.shape, out.dtype) == (self.values.shape, self.values.dtype)
        assert out.flags.c_contiguous
        out[...] = self.values


class _Kernel:
    def __init__(self, cupy, source, name):
        self._cupy, self._code = cupy, (source, name)
        self.kernel = SimpleNamespace(ptr=id(self))

    def compile(self):
        return _library(*self._code)

    def __call__(self, grid, block, arguments, stream):
        (struct,), card = arguments, self._cupy.current
        fields = zip(struct.dtype.names, struct.item(), strict=True)
        for name, address in fields:
            if address > 1 << 40:  # no count is so large
                assert self._cupy.arrays[address].card == card == stream.card, name
        self._cupy.launches.append(SimpleNamespace(card=card, blocks=grid[0]))
        value = ctypes.c_void_p(struct.ctypes.data)
        status = self.compile().launch(*grid, *block, value, struct.nbytes)
        assert not status, ["", "wrong arguments", "the lanes diverged"][status]


class HostCupy:
    """The module. Its attributes describe the machine, and record what was done on it."""

    def __init__(self):
        self.cards, self.free_bytes, self.largest_array = 2, 10**10, 10**10
        self.facts = {"name": b"Stand-in", "multiProcessorCount": 4, "major": 9, "minor": 0}
        self.current, self.launches, self.allocations = None, [], []
        self.arrays = WeakValueDictionary()
        self.cuda = SimpleNamespace(
            Device=lambda index: _Device(self, index),
            runtime=SimpleNamespace(
                getDeviceCount=lambda: self.cards, getDeviceProperties=lambda _: self.facts
            ),
            driver=SimpleNamespace(occupancyMaxActiveBlocksPerMultiprocessor=lambda *_: 16),
            Stream=self._stream,
            get_current_stream=self._stream,
            memory=SimpleNamespace(OutOfMemoryError=OutOfMemoryError),
            compiler=SimpleNamespace(CompileException=CompileException),
        )

    def _stream(self, non_blocking=False):
        return SimpleNamespace(card=self.current, synchronize=lambda: None)

    def get_default_memory_pool(self):
        return SimpleNamespace(free_bytes=lambda: 0)

    def empty(self, shape, dtype):
        assert self.current is not None
        if np.prod(shape) * dtype.itemsize > self.largest_array:
            raise OutOfMemoryError
        array = _Array(shape, dtype, self.current)
        self.arrays[array.data.ptr] = array
        self.allocations.append(array.values.shape)
        return array

    def RawKernel(self, source, name):
        return _Kernel(self, source, name)
