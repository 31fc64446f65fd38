"""Stands in for the little of CuPy that ct2vec uses. Kernels run on the host, by host_device.h.

It is stricter than CuPy: arrays stay on their own GPU, and arguments have the kernel's very types.
"""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np

SHIM = Path(__file__).parent / "cuda" / "host_device.h"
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
    def __init__(self, shape, dtype, device):
        self.values, self.device = np.empty(shape, dtype), device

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

    def compile(self):
        return _library(*self._code)

    def __call__(self, grid, block, arguments):
        values, codes, device = [], [], self._cupy.current
        for each in arguments:
            is_array = isinstance(each, _Array)
            assert each.device == device if is_array else isinstance(each, np.generic)
            dtype = each.values.dtype if is_array else each.dtype
            values.append(
                np.array(each.values.ctypes.data, np.uintp) if is_array else np.array(each)
            )
            codes.append(ord("P") * is_array << 16 | ord(dtype.kind) << 8 | dtype.itemsize)
        self._cupy.launches.append(SimpleNamespace(device=device, blocks=grid[0]))
        addresses = (ctypes.c_void_p * len(values))(*(each.ctypes.data for each in values))
        codes = (ctypes.c_int * len(codes))(*codes)
        status = self.compile().launch(*grid, *block, len(values), addresses, codes)
        assert not status, ["", "wrong arguments", "the lanes diverged"][status]


class HostCupy:
    """The module. Its attributes describe the machine, and record what was done on it."""

    def __init__(self):
        self.devices, self.free_bytes, self.largest_array = 2, 10**10, 10**10
        self.facts = {"name": b"Stand-in", "multiProcessorCount": 4, "major": 7, "minor": 5}
        self.current, self.launches = None, []
        self.cuda = SimpleNamespace(
            Device=lambda index: _Device(self, index),
            runtime=SimpleNamespace(
                getDeviceCount=lambda: self.devices, getDeviceProperties=lambda _: self.facts
            ),
            memory=SimpleNamespace(OutOfMemoryError=OutOfMemoryError),
            compiler=SimpleNamespace(CompileException=CompileException),
        )

    def get_default_memory_pool(self):
        return SimpleNamespace(free_bytes=lambda: 0)

    def empty(self, shape, dtype):
        assert self.current is not None
        if np.prod(shape) * dtype.itemsize > self.largest_array:
            raise OutOfMemoryError
        return _Array(shape, dtype, self.current)

    def RawKernel(self, source, name):
        return _Kernel(self, source, name)
