"""One GPU. Every call into CuPy is here, and each failure leaves as one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import SettingsError, option
from ct2vec._extras import needs_extra

_TURING = 75
USE_THE_PROCESSOR = f"set {option('device')} to cpu"
SHRINK_THE_MODEL = f"lower {option('vector_size')}, raise {option('min_count')}"


class Device:
    """Its work is done in the order asked for, and only ``download`` waits for it."""

    def __init__(self, index: int) -> None:
        with needs_extra("cuda"):
            import cupy

        self._cupy: Any = cupy
        try:
            count = cupy.cuda.runtime.getDeviceCount()
        except RuntimeError as error:
            raise SettingsError(
                f"no NVIDIA GPU with a driver for CUDA 12 was found ({_cause(error)}); "
                f"check with nvidia-smi, or {USE_THE_PROCESSOR}"
            ) from error
        self.name = f"cuda:{index}"
        if index >= count:
            names = [*(f"cuda:{each}" for each in range(count)), "cpu"]
            raise SettingsError(
                f"there is no GPU {self.name}; set {option('device')} to {' or '.join(names)}"
            )
        self._device = cupy.cuda.Device(index)
        with self._in_use():
            facts = cupy.cuda.runtime.getDeviceProperties(index)
        self.product: str = facts["name"].decode(errors="replace")
        self.multiprocessors: int = facts["multiProcessorCount"]
        if 10 * facts["major"] + facts["minor"] < _TURING:
            raise SettingsError(
                f"{self.name} ({self.product}) is older than Turing, compute capability 7.5; "
                f"use a newer GPU, or {USE_THE_PROCESSOR}"
            )

    def free_bytes(self) -> int:
        with self._in_use():
            return int(self._device.mem_info[0] + self._cupy.get_default_memory_pool().free_bytes())

    def compile(self, source: str, name: str) -> Any:
        with self._in_use():
            kernel = self._cupy.RawKernel(source, name)
            kernel.compile()
        return kernel

    def upload(self, array: NDArray[Any]) -> Any:
        with self._in_use():
            copy = self._cupy.empty(array.shape, array.dtype)
            copy.set(np.ascontiguousarray(array))
        return copy

    def download(self, copy: Any, array: NDArray[Any]) -> None:
        with self._in_use():
            copy.get(out=array)

    def launch(self, kernel: Any, blocks: int, threads: int, *arguments: Any) -> None:
        """Each argument is an upload, or a NumPy scalar of the kernel's very type."""
        with self._in_use():
            kernel((blocks,), (threads,), arguments)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        try:
            with self._device:
                yield
        except self._cupy.cuda.memory.OutOfMemoryError as error:
            raise SettingsError(
                f"{self.name} ran out of memory; {SHRINK_THE_MODEL}, or {USE_THE_PROCESSOR}"
            ) from error
        except (RuntimeError, self._cupy.cuda.compiler.CompileException) as error:
            raise SettingsError(
                f"{self.name} failed ({_cause(error)}); {USE_THE_PROCESSOR}"
            ) from error


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
