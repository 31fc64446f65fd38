"""The processes that share a run. This team has one member, and ``MpiTeam`` has any number."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from numpy.typing import NDArray

T = TypeVar("T")
Array = TypeVar("Array", bound=NDArray[Any])


class Team:
    """Every rank makes the same calls in the same order, inside ``failing_together``."""

    rank = 0
    size = 1
    bytes_sent = 0
    """Of arrays, by this rank."""

    @property
    def is_root(self) -> bool:
        """Whether this is the rank that prints and writes."""
        return self.rank == 0

    @contextmanager
    def failing_together(self) -> Iterator[None]:
        """If any rank raises inside, they all do."""
        yield

    def check(self) -> None:
        """Raise if another rank has failed. A rank calls this when it likes, during long work."""

    @contextmanager
    def exchange(self) -> Iterator[None]:
        """Wait for all the ranks. The methods on arrays are called only in here."""
        yield

    def allgather(self, value: T) -> list[T]:
        """Each rank's small ``value``."""
        return [value]

    def broadcast(self, value: T) -> T:
        """Rank 0's ``value``, of any size."""
        return value

    def gather(self, value: T) -> Iterator[T]:
        """For rank 0, each rank's ``value``, of any size, one at a time. The others get none."""
        yield value

    def allreduce(self, array: Array) -> Array:
        """The sum over the ranks."""
        return array

    def alltoall(self, parts: Array) -> Array:
        """Hand ``parts[r]`` to rank r, and return the part that each rank handed to this one."""
        return parts

    def allgather_into(self, part: NDArray[Any], parts: NDArray[Any]) -> None:
        """Fill ``parts[r]`` with rank r's ``part``."""
        parts[0] = part
