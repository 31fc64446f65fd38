"""Tells people how a run is going: in lines, or with a bar in a terminal or a notebook."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import timedelta
from functools import partial
from typing import TextIO

from ct2vec._corpus import Vocabulary
from ct2vec._lexicons import Coverage
from ct2vec._lexicons.report import coverage_line
from ct2vec._model.model import Epoch, Model
from ct2vec._model.recipes import recipe_of
from ct2vec._model.settings import Settings
from ct2vec._printable import printable
from ct2vec._training.observer import Observer, Progress

_SECONDS_BETWEEN_LINES = 30
_SECONDS_BETWEEN_REDRAWS = 0.25

Say = Callable[[str], object]
# Takes a line of status, and the part of the work that is done if that is known.
Draw = Callable[[str, float | None], object]


def headline(settings: Settings, hardware: str) -> str:
    if recipe_of(settings):
        detail = f"{settings.recipe} recipe"
    else:
        objectives = {"hierarchical softmax": settings.hs, "negative sampling": settings.negative}
        used = " and ".join(name for name, on in objectives.items() if on)
        detail = f"{'skip-gram' if settings.sg else 'CBOW'}, {used}"
    return f"Method: {settings.method} ({detail}); {hardware}"


def printer(out: TextIO) -> Say:
    """A reader that goes away, as ``head`` does, must not take the training with it."""

    def say(line: str) -> None:
        with suppress(OSError):
            print(line, file=out, flush=True)

    return say


@contextmanager
def progress_display(out: TextIO) -> Iterator["Lines"]:
    """A bar where one can be drawn, and otherwise a line now and then."""
    # Importing rich takes as long as a short run, so a plain file or pipe does without it.
    if not out.isatty() and not type(out).__module__.startswith("ipykernel"):
        yield Lines(printer(out))
        return
    from rich import console, progress

    screen = console.Console(file=out, highlight=False, markup=False)
    bar = progress.Progress(
        progress.BarColumn(bar_width=None),
        progress.TextColumn("{task.description}", markup=False),
        console=screen,
        transient=True,
    )
    task = bar.add_task("counting", total=None)

    def update(status: str, fraction: float | None) -> None:
        total = None if fraction is None else 1
        bar.update(task, description=status, total=total, completed=fraction)

    if not screen.is_jupyter:
        with bar:
            yield _Bar(screen.print, update)
        return

    # rich animates a notebook only through ipywidgets, but any notebook can replace an output.
    from IPython.display import Pretty, display

    output = display(bar, display_id=True)

    def redraw(status: str, fraction: float | None) -> None:
        update(status, fraction)
        output.update(bar)

    try:
        yield _Bar(partial(print, flush=True), redraw)
    finally:
        output.update(Pretty(""))


def reporter(level: int, out: TextIO) -> AbstractContextManager[Observer]:
    """The observer for word2vec's ``-debug`` level."""
    if level == 2:
        return progress_display(out)
    return nullcontext(
        Observer() if level < 1 else (Details if level > 2 else Summary)(printer(out))
    )


class Summary(Observer):
    """Says what the run starts from."""

    def __init__(self, say: Say) -> None:
        self._say = say

    def say(self, line: str) -> None:
        self._say(printable(line))

    def counted(self, vocabulary: Vocabulary, tokens: int, lines: int) -> None:
        self.say(f"Vocab size: {len(vocabulary) + 1}")  # with </s>, as in the output
        self.say(f"Words in train file: {tokens}")

    def matched(self, coverage: Iterable[Coverage]) -> None:
        for each in coverage:
            self.say(coverage_line(each))

    def started_from(self, name: str, known: int, words: int) -> None:
        self.say(f"Starting from {name}: {known:,} words are known, and {words - known:,} are new")

    def resumed(self, name: str, epochs: float) -> None:
        self.say(f"Resuming from {name}, after {round(epochs, 2):g} epoch{'s' * (epochs != 1)}")


class Lines(Summary):
    """Adds a line for each epoch, and one of status when it has been quiet for a while."""

    def __init__(self, say: Say) -> None:
        super().__init__(say)
        self._last_shown = time.monotonic()
        self._first: tuple[float, float] | None = None  # a time, and the fraction done by then

    def say(self, line: str) -> None:
        super().say(line)
        self._last_shown = time.monotonic()

    def show(self, status: str, fraction: float | None) -> None:
        if time.monotonic() - self._last_shown >= _SECONDS_BETWEEN_LINES:
            self.say(status)

    def counting(self, tokens: int) -> None:
        self.show(f"counting: {tokens:,} words", None)

    def working(self, task: str, fraction: float) -> None:
        self.show(f"{fraction:4.0%}  {task}", fraction)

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


class Details(Lines):
    """Adds how much the threads contend."""

    def phase_began(self, name: str, shared_writes: Callable[[], float]) -> None:
        self.say(f"Writes to shared rows, {name}: {shared_writes():.1%}")


class _Bar(Lines):
    def __init__(self, say: Say, draw: Draw) -> None:
        super().__init__(say)
        self._draw = draw
        self._last_drawn = float("-inf")

    def show(self, status: str, fraction: float | None) -> None:
        if time.monotonic() - self._last_drawn >= _SECONDS_BETWEEN_REDRAWS:
            self._draw(status, fraction)
            self._last_drawn = time.monotonic()
