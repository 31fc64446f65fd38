"""What ``ct2vec-train`` prints as it goes: a bar on a terminal, and plain lines elsewhere."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, TextIO

from ct2vec._corpus import Vocabulary
from ct2vec._lexicons import Coverage
from ct2vec._model.model import Epoch, Model
from ct2vec._training.observer import Observer, Progress
from ct2vec.cli._display import coverage_line, printable

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def reporter(level: int, out: TextIO) -> Iterator[Observer]:
    """The observer for word2vec's ``-debug`` level."""
    if level < 2:
        yield _Counts(out) if level == 1 else Observer()
    elif level > 2:
        yield _Details(out)
    elif not out.isatty():
        yield _Lines(out)
    else:
        from rich import console, progress

        with progress.Progress(
            progress.BarColumn(bar_width=None),
            progress.TextColumn("{task.description}", markup=False),
            console=console.Console(file=out, highlight=False, markup=False),
            transient=True,
        ) as bar:
            yield _Bar(out, bar)


class _Counts(Observer):
    def __init__(self, out: TextIO) -> None:
        self._out = out

    def say(self, line: str) -> None:
        print(line, file=self._out, flush=True)

    def counted(self, vocabulary: Vocabulary, tokens: int) -> None:
        self.say(f"Vocab size: {len(vocabulary) + 1}")  # with </s>, as in the output
        self.say(f"Words in train file: {tokens}")

    def matched(self, coverage: Iterable[Coverage]) -> None:
        for each in coverage:
            self.say(printable(coverage_line(each)))

    def started_from(self, name: str, known: int, words: int) -> None:
        self.say(f"Starting from {name}: {known:,} words are known, and {words - known:,} are new")

    def resumed(self, name: str, epochs: float) -> None:
        self.say(f"Resuming from {name}, after {round(epochs, 2):g} epoch{'s' * (epochs != 1)}")


class _Lines(_Counts):
    def __init__(self, out: TextIO) -> None:
        super().__init__(out)
        self._last_line = time.monotonic()
        self._first: tuple[float, float] | None = None  # a time, and the fraction done by then

    def say(self, line: str) -> None:
        super().say(line)
        self._last_line = time.monotonic()

    def show(self, status: str, fraction: float | None) -> None:
        if time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self.say(status)

    def counting(self, tokens: int) -> None:
        self.show(f"counting: {tokens:,} words", None)

    def progressed(self, progress: Progress) -> None:
        now = time.monotonic()
        start, first_fraction = self._first = self._first or (now, progress.fraction)
        left = "?"
        if progress.fraction > first_fraction:
            pace = (now - start) / (progress.fraction - first_fraction)
            left = str(timedelta(seconds=round(pace * (1 - progress.fraction))))
        self.show(
            f"{progress.fraction:4.0%}  rate {progress.rate:.4f}  loss {progress.loss:.3f}  "
            f"{progress.tokens_per_second / 1e6:.2f}M words/s  {left} left",
            progress.fraction,
        )

    def epoch_ended(self, model: Model, epoch: Epoch) -> None:
        cbow = "" if epoch.loss_cb is None else f" (CBOW {epoch.loss_cb:.3f})"
        self.say(
            f"Epoch {epoch.epoch}, {epoch.phase}: loss {epoch.loss:.3f}{cbow}, "
            f"{epoch.seconds:.1f} s, {epoch.tokens / epoch.seconds / 1e6:.2f}M words/s"
        )


class _Details(_Lines):
    def phase_began(self, name: str, shared_writes: Callable[[], float]) -> None:
        self.say(f"Writes to shared rows, {name}: {shared_writes():.1%}")


class _Bar(_Lines):
    def __init__(self, out: TextIO, bar: "rich.progress.Progress") -> None:
        super().__init__(out)
        self._bar = bar
        self._task = bar.add_task("counting", total=None)

    def say(self, line: str) -> None:
        self._bar.console.print(line)

    def show(self, status: str, fraction: float | None) -> None:
        total = None if fraction is None else 1
        self._bar.update(self._task, description=status, total=total, completed=fraction)
