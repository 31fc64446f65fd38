"""The kernel's source and its arguments: a model on the GPU, and launches on runs of text."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import resources
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.cuda.device import Device
from ct2vec._backends.cuda.runs import Runs
from ct2vec._backends.protocol import Totals
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._model.parameters import MatrixKey, Parameters
from ct2vec._model.tree import Counts

NAME = "skipgram"
MATRICES: tuple[MatrixKey, ...] = (("skipgram", "inputs"), ("skipgram", "outputs"))
TABLE_BYTES_PER_WORD = 20
_LANES = 32


def source(negative: int) -> str:
    """The number of negatives is compiled in, because it sets the size of the shared memory."""
    constants = {
        "LANES": _LANES,
        "NEGATIVE": negative,
        "BATCH_WORDS": core.BATCH_WORDS,
        "MAX_SENTENCE": core.MAX_SENTENCE,
        "BLOCK_INPUTS": core.BLOCK_INPUTS,
    }
    folder = resources.files("ct2vec._backends.cuda")
    return "".join(
        [f"constexpr int {name} = {value};\n" for name, value in constants.items()]
        + [(folder / name).read_text(encoding="utf-8") for name in ("draws.cu", "skipgram.cu")]
    )


@dataclass(frozen=True, eq=False)
class Tables:
    """What the kernel looks up for each word."""

    decays: NDArray[np.float32]
    keep: NDArray[np.uint32]
    noise: NDArray[np.uint32]

    @classmethod
    def of(cls, step: Step, counts: Counts, noise_weights: NDArray[np.float64]) -> Self:
        keep = step.keep_probabilities(counts) * np.iinfo(np.uint32).max
        return cls(step.decays(counts), keep.astype(np.uint32), core.build_alias(noise_weights))


class DeviceModel:
    """A copy of ``parameters``, which trains apart from them until it is brought home."""

    def __init__(
        self, device: Device, kernel: Any, parameters: Parameters, step: Step, tables: Tables
    ) -> None:
        self._device, self._kernel = device, kernel
        self._home = [parameters.matrices[key] for key in MATRICES]
        words = len(self._home[0])
        gains = np.ones(words, np.float32) if step.word_gains is None else step.word_gains
        per_word = [*self._home, gains, tables.decays, tables.keep, tables.noise]
        if any(len(each) != words for each in per_word):  # the kernel trusts every index
            raise ValueError("the GPU was given tables for another vocabulary")
        self._arrays = [device.upload(each) for each in per_word]
        drawing = step.window, step.shrink, step.shuffle, step.negative_reuse
        self._numbers = [np.int32(each) for each in (words, parameters.size, *drawing)]

    def start(self, runs: Runs, warps: int) -> Callable[[], Totals]:
        """Launch the kernel. The function that is returned waits for it."""
        device, sums = self._device, np.zeros(3, np.float64)
        piece: list[NDArray[Any]] = [runs.ids, runs.starts, runs.stops, runs.seeds, runs.rates]
        work = [
            *map(device.upload, piece),
            np.int32(len(runs.starts)),
            device.upload(np.zeros(1, np.uint32)),
            device.upload(sums),
        ]
        device.launch(self._kernel, warps, _LANES, *self._arrays, *self._numbers, *work)

        def finish() -> Totals:
            device.download(work[-1], sums)
            work.clear()
            return Totals(int(sums[0]), float(sums[1]), int(sums[2]))

        return finish

    def bring_home(self) -> None:
        for copy, matrix in zip(self._arrays, self._home, strict=False):
            self._device.download(copy, matrix)
