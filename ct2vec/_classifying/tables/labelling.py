"""One thread reads rows and writes them, in order, while others predict, format and compress."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ct2vec._classifying.classifier import Classifier
from ct2vec._classifying.tables.parquet_writing import parquet_writer
from ct2vec._classifying.tables.reading import kind_by_name, read_rows
from ct2vec._classifying.tables.rows import Labelled, Layout, Rows
from ct2vec._classifying.tables.text_writing import text_writer
from ct2vec._core.classify import Texts
from ct2vec._corpus.text_files import unchanging
from ct2vec._errors import InputError, option


class Totals(NamedTuple):
    read: int = 0
    written: int = 0
    unlabelled: int = 0
    share_done: float | None = None


@dataclass(frozen=True)
class Labelling:
    classifier: Classifier
    paths: Sequence[str]
    column: str | None
    separator: str | None
    encoding: str
    added: tuple[str, str]
    """The headings of the label and of its probability."""
    keep: Mapping[int, float | None]
    """Unless empty, only rows with one of these labels are written: by its number, with at least
    that probability, or for None as the likeliest."""

    def run(self, output: str, threads: int, on_progress: Callable[[Totals], None]) -> Totals:
        with ExitStack() as stack:
            batches = stack.enter_context(closing(self._batches()))
            wanted = kind_by_name(output)
            empty = wanted if wanted and wanted.kind != "parquet" else Layout("json")
            first = next(batches, Rows("", empty, Texts([]), []))
            writer: Any = stack.enter_context(
                parquet_writer(output, self.added)
                if wanted and wanted.kind == "parquet"
                else text_writer(output, first, self.added)
            )
            pool = ThreadPoolExecutor(threads, "ct2vec-classify")
            stack.callback(pool.shutdown, cancel_futures=True)

            def work(rows: Rows) -> tuple[Any, Totals]:
                labelled, unlabelled = self._labelled(rows)
                counts = len(rows.texts), len(labelled.kept), unlabelled
                return writer.prepare(labelled), Totals(*counts, rows.share_read)

            totals = Totals()
            for prepared, more in _in_order(pool, work, chain([first], batches), threads):
                writer.write(prepared)
                totals = Totals(
                    totals.read + more.read,
                    totals.written + more.written,
                    totals.unlabelled + more.unlabelled,
                    more.share_done,
                )
                on_progress(totals)
        return totals

    def _batches(self) -> Generator[Rows, None, None]:
        """Each says how much of all the files has been read."""
        sizes = [os.path.getsize(path) if os.path.isfile(path) else 0 for path in self.paths]
        first, before, total = None, 0, sum(sizes)
        for path, size in zip(self.paths, sizes, strict=True):
            with unchanging(path):
                for rows in read_rows(path, self.column, self.separator, self.encoding):
                    first = first or (rows.name, rows.layout)
                    if rows.layout != first[1]:
                        raise InputError(
                            f"{rows.name} has another format or other columns than {first[0]}; "
                            "classify it apart"
                        )
                    self._check_headings_are_free(rows)
                    share = rows.share_read if total else None
                    rows.share_read = share and (before + share * size) / total
                    yield rows
            before += size

    def _check_headings_are_free(self, rows: Rows) -> None:
        taken = rows.values if rows.layout.kind == "json" else [rows.layout.headings]
        for heading, keyword in zip(
            self.added, ("label_column", "probability_column"), strict=True
        ):
            if any(heading in row for row in taken):
                raise InputError(
                    f"{rows.name} has a column {heading!r} already; "
                    f"give the new one another name with {option(keyword)}"
                )

    def _labelled(self, rows: Rows) -> tuple[Labelled, int]:
        """With the number of rows that got no label."""
        numbers, probabilities = self.classifier._numbers(rows.texts, self._places(), 0.0, 1)
        is_kept = np.full(len(numbers), not self.keep)
        for label, least in self.keep.items():
            if least is None:
                is_kept |= numbers[:, 0] == label
            else:
                is_kept |= ((numbers == label) & (probabilities >= np.float32(least))).any(axis=1)
        kept = np.flatnonzero(is_kept)
        labels = self.classifier._names[numbers[kept, 0]].tolist()
        return Labelled(rows, kept, labels, probabilities[kept, 0]), int((numbers[:, 0] < 0).sum())

    def _places(self) -> int:
        """How far down a row's labels one can be that decides whether it is kept."""
        least = min((each for each in self.keep.values() if each is not None), default=None)
        parameters = self.classifier._parameters
        if least is None:
            return 1
        add_up_to_one = parameters.loss in ("softmax", "hs") and least > 1e-3
        return min(int(1.05 / least) if add_up_to_one else 2**31, len(parameters.labels))


def _in_order(
    pool: ThreadPoolExecutor, work: Callable[[Rows], Any], batches: Iterator[Rows], ahead: int
) -> Iterator[Any]:
    """Unlike the pool's own ``map``, it reads only so far ``ahead``."""
    running: deque[Future[Any]] = deque()
    for rows in batches:
        running.append(pool.submit(work, rows))
        while len(running) > ahead or (running and running[0].done()):
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
