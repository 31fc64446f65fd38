"""A team of MPI ranks. Only a distributed run imports this module.

MPI cannot cancel a collective call, so each one follows a barrier that shows that no rank has
failed. A rank that fails sends the others its error and goes straight to the next barrier. They all
leave that barrier with an exception, and with no call left open.
"""

import os
import pickle
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from mpi4py import MPI
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ct2vec._cluster.team import Array, T, Team
from ct2vec._errors import Error, SettingsError

world = MPI.COMM_WORLD

_VALUE, _FAILURE = 1, 2  # tags
_PIECE_BYTES = 1 << 26  # MPI counts in 32 bits, so anything that may be large goes in pieces

# MPI's own waiting spins, which starves the other ranks wherever they outnumber the cores.
_EAGER_SECONDS = 2e-4
_NAP_SHARE = 1 / 8  # of the wait so far
_LONGEST_NAP = 0.05


class MpiTeam(Team):
    def __init__(self, communicator: object) -> None:
        if not isinstance(communicator, MPI.Intracomm) or not communicator:
            raise SettingsError("comm takes an mpi4py communicator, such as MPI.COMM_WORLD")
        self._given = communicator
        self.rank, self.size = communicator.rank, communicator.size
        self._all_know = False

    @contextmanager
    def failing_together(self) -> Iterator[None]:
        # A copy keeps these messages apart from the caller's own.
        self._comm, copied = self._given.Idup()
        _wait(copied, naps=True)
        try:
            # The merge's products are small, and the idle threads of a BLAS spin.
            with threadpool_limits(1, "blas"):
                yield
            self._barrier()
        except BaseException as error:
            if not self._all_know:
                self._barrier(error)
            raise
        finally:
            self._comm.Free()

    def check(self) -> None:
        if self._comm.Iprobe(tag=_FAILURE):
            self._barrier()

    def _barrier(self, error: BaseException | None = None) -> None:
        """Wait for every rank. Unless this one has an ``error``, raise the first other one's."""
        with self._or_abort():
            notices = []
            if error is not None:
                others = set(range(self.size)) - {self.rank}
                notices = [self._comm.isend(self._told(error), to, _FAILURE) for to in others]
            failed = np.zeros(self.size, np.int32)
            failed[self.rank] = error is not None
            _wait(self._comm.Iallreduce(MPI.IN_PLACE, failed), naps=True)
            senders = [rank for rank in np.flatnonzero(failed).tolist() if rank != self.rank]
            errors = [self._comm.recv(source=rank, tag=_FAILURE) for rank in senders]
            _wait(*notices)
        self._all_know = bool(failed.any())
        if errors and error is None:
            raise errors[0]

    def _told(self, error: BaseException) -> Error:
        """The error as other ranks raise it. It is short, so sending it needs no receiver yet."""
        kind = type(error) if type(error).__module__ == Error.__module__ else Error
        cause = str(error) if isinstance(error, Error) else repr(error)
        told = kind(f"rank {self.rank}: {cause[:1000]}")
        assert isinstance(told, Error)
        return told

    @contextmanager
    def _or_abort(self) -> Iterator[None]:
        """Inside a collective call, the only way out for all is to end the job."""
        try:
            yield
        except BaseException as error:
            if self.is_root or not isinstance(error, KeyboardInterrupt):
                cause = traceback.format_exception_only(error)[-1].strip()
                print(f"ct2vec: rank {self.rank} aborts: {cause}", file=sys.stderr, flush=True)
            self._comm.Abort(1)

    @contextmanager
    def exchange(self) -> Iterator[None]:
        self._barrier()
        with self._or_abort():
            yield

    def allgather(self, value: T) -> list[T]:
        own = np.frombuffer(pickle.dumps(value), np.uint8)
        with self.exchange():
            lengths = np.empty((self.size, 1), np.int64)
            self.allgather_into(np.array([len(own)], np.int64), lengths)
            padded = np.empty((self.size, lengths.max()), np.uint8)
            self.allgather_into(np.resize(own, lengths.max()), padded)
        return [pickle.loads(each.data) for each in padded]

    def broadcast(self, value: T) -> T:
        content = bytearray(pickle.dumps(value) if self.is_root else b"")
        length = self.allgather(len(content))[0]
        content = content or bytearray(length)
        with self.exchange():
            for piece in _pieces(content):
                _wait(self._comm.Ibcast(piece))
        return value if self.is_root else pickle.loads(content)

    def gather(self, value: T) -> Iterator[T]:
        content = bytearray(b"" if self.is_root else pickle.dumps(value))
        lengths = self.allgather(len(content))
        if self.is_root:
            yield value
        del value
        for sender in range(1, self.size):
            if self.is_root:
                content = bytearray(lengths[sender])
            with self.exchange():
                for piece in _pieces(content) if self.rank in (0, sender) else ():
                    if self.is_root:
                        _wait(self._comm.Irecv(piece, sender, _VALUE))
                    else:
                        _wait(self._comm.Isend(piece, 0, _VALUE))
            if self.is_root:
                yield pickle.loads(content)

    def allreduce(self, array: Array) -> Array:
        sums = array.copy()
        for piece in _pieces(sums):
            _wait(self._comm.Iallreduce(MPI.IN_PLACE, np.frombuffer(piece, sums.dtype)))
        self.bytes_sent += 2 * array.nbytes * (self.size - 1) // self.size
        return sums

    def alltoall(self, parts: Array) -> Array:
        received: Array = np.empty_like(parts)
        _wait(self._comm.Ialltoall(parts, received))
        self.bytes_sent += parts[1:].nbytes
        return received

    def allgather_into(self, part: NDArray[Any], parts: NDArray[Any]) -> None:
        _wait(self._comm.Iallgather(part, parts))
        self.bytes_sent += parts[1:].nbytes


def _pieces(content: bytearray | NDArray[Any]) -> list[memoryview]:
    whole = np.frombuffer(content, np.uint8).data
    return [whole[at : at + _PIECE_BYTES] for at in range(0, len(whole), _PIECE_BYTES)]


def _wait(*requests: MPI.Request, naps: bool = False) -> None:
    """Data moves only while it is polled, so ``naps`` is for waits on ranks that are still busy."""
    start = time.monotonic()
    while not MPI.Request.Testall(requests):
        if naps and (waited := time.monotonic() - start) > _EAGER_SECONDS:
            time.sleep(min(waited * _NAP_SHARE, _LONGEST_NAP))
        elif hasattr(os, "sched_yield"):
            os.sched_yield()
