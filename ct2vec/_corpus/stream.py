"""The encoded text that every epoch and thread reads."""

import hashlib
import mmap
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.scratch import ID_BYTES

_DIGEST_STEP = 1 << 22


class DrawnIds(Protocol):
    """An epoch's ids that exist only once they are asked for. A slice always gives the same."""

    @property
    def stride(self) -> int:
        """The places of each sentence, with its line ends. A slice holds whole sentences."""

    def __len__(self) -> int: ...

    def __getitem__(self, part: slice) -> NDArray[np.uint32]: ...


EpochIds = NDArray[np.uint32] | DrawnIds


class TokenStream:
    """Known words as their row numbers, with one LINE_END after each sentence.

    No sentence is empty. ``ids`` is read-only, and maps a file that goes when it does.
    ``counts`` says how often this text has each word, and ``token_count`` is their sum.
    """

    def __init__(self, mapped: mmap.mmap | bytes, counts: NDArray[np.int64]) -> None:
        self.ids: NDArray[np.uint32] = np.frombuffer(mapped, np.uint32)
        self.counts = counts
        self.token_count = int(counts.sum())
        self.sentence_count = len(self.ids) - self.token_count
        self._mapped = mapped if isinstance(mapped, mmap.mmap) else None

    def ids_for(self, seed: int, epoch: int) -> EpochIds:
        """Those that an epoch trains on. A text's are the same every time."""
        return self.ids

    def digest(self) -> str:
        """A fingerprint of the ids, the same on every machine."""
        digest = hashlib.sha256()
        for start in range(0, len(self.ids), _DIGEST_STEP):
            digest.update(self.ids[start : start + _DIGEST_STEP].astype("<u4", copy=False).data)
            self.release(start, start + _DIGEST_STEP)
        return digest.hexdigest()

    def release(self, start: int = 0, stop: int | None = None) -> None:
        """Stop counting ``ids[start:stop]`` in this process's memory. They stay readable."""
        start, stop, _ = slice(start, stop).indices(len(self.ids))
        if self._mapped is not None and start < stop and hasattr(mmap, "MADV_DONTNEED"):
            first = start * ID_BYTES // mmap.PAGESIZE * mmap.PAGESIZE
            self._mapped.madvise(mmap.MADV_DONTNEED, first, stop * ID_BYTES - first)
