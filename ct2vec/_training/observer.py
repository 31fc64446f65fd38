"""How the command line, the log and callbacks follow a run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ct2vec._backends.protocol import Totals
from ct2vec._corpus import Vocabulary
from ct2vec._lexicons import Coverage
from ct2vec._model.model import Epoch, Model


@dataclass(frozen=True, kw_only=True)
class Progress:
    phase: str
    epoch: int
    epochs: int
    fraction: float
    """Of all the epochs' words."""
    rate: float
    loss: float
    tokens_per_second: float


class Observer:
    """Ignores every event. All of them come on the thread that started the run."""

    def counting(self, tokens: int) -> None:
        """The scan has read ``tokens`` words so far."""

    def counted(self, vocabulary: Vocabulary, tokens: int, lines: int) -> None:
        """The text has ``tokens`` uses of the words of ``vocabulary``, on so many ``lines``."""

    def started_from(self, name: str, known: int, words: int) -> None:
        """The model or vectors called ``name`` gave ``known`` of the ``words`` their start."""

    def resumed(self, name: str, epochs: float) -> None:
        """The checkpoint called ``name`` has been through ``epochs`` already."""

    def matched(self, coverage: Iterable[Coverage]) -> None:
        """The lexicons have been read, and their words looked up in the vocabulary."""

    def training_began(self, model: Model) -> None:
        """The first epoch is next."""

    def phase_began(self, name: str, shared_writes: Callable[[], float]) -> None:
        """``shared_writes`` counts the part of the writes that threads can contend for."""

    def epoch_began(self, model: Model) -> None:
        """No thread is training yet."""

    def progressed(self, progress: Progress) -> None:
        """Comes several times a second."""

    def working(self, task: str, fraction: float) -> None:
        """Some work outside the epochs has come so far."""

    def summed(self, totals: Totals) -> None:
        """An epoch's sums, of which its record has only the means."""

    def epoch_ended(self, model: Model, epoch: Epoch) -> None:
        """The threads have stopped, and the model holds all their changes."""

    def training_ended(self, model: Model) -> None:
        """The model is final."""


Observers = Iterable[Observer]
