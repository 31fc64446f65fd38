"""Texts with their labels, from two lists, two columns of a table, or fastText's labelled lines."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass
from itertools import islice, tee
from typing import Any

import numpy as np

from ct2vec._classifying.sources import as_text, named_files, text_batches
from ct2vec._core.classify import Texts
from ct2vec._corpus.cells import Placed, is_empty, with_lists_read
from ct2vec._corpus.columns import chosen_column, is_column, values_of
from ct2vec._corpus.file_names import expanded
from ct2vec._corpus.token_lists import described
from ct2vec._errors import InputError, SettingsError, option, warn
from ct2vec._files.records import checked_separator, read_records

Label = str | int | float | bool
Labels = tuple[Label, ...]
Batch = tuple[list[bytes], list[Labels]]

_BATCH_TEXTS, _BATCH_BYTES = 1 << 13, 1 << 20
_TEXTS_AT_ONCE = 256
_MARKED_LABEL = re.compile(rb"(?<![^ \t-\r\0])__label__([^ \t-\r\0]+)")


@dataclass(frozen=True)
class LabelledTexts:
    """The arguments of ``train_classifier`` and ``evaluate`` that say what to read."""

    texts: Any
    labels: Any = None
    column: str | int | None = None
    label_column: str | int | None = None
    separator: str | None = None
    encoding: str = "utf-8"

    def batches(self) -> Iterator[Batch]:
        """The texts in UTF-8. Rows without a label are left out, and counted in a warning."""
        texts: list[bytes] = []
        labels: list[Labels] = []
        count = unlabelled = size = 0
        for text, some in self._rows():
            count += 1
            if not some:
                unlabelled += 1
                continue
            texts.append(text or b"")
            labels.append(some)
            if (size := size + len(text or b"")) >= _BATCH_BYTES or len(texts) >= _BATCH_TEXTS:
                yield texts, labels
                texts, labels, size = [], [], 0
        if unlabelled == count:
            raise InputError(self._no_labels() if count else "there are no texts; give some")
        if unlabelled:
            warn(f"skipped {unlabelled:,} of {count:,} rows, since they have no label")
        if texts:
            yield texts, labels

    def check_start(self) -> None:
        """Raises what reading the first row would."""
        next(iter(self._rows()), None)

    def _no_labels(self) -> str:
        if self.labels is not None or self.label_column is not None:
            return "no text has a label; check that the right column or list was given"
        return (
            f"no text has a label; give a list of them, or name a table's {option('column')} and "
            f"{option('label_column')}, or mark them in each line, as in __label__spam"
        )

    def _rows(self) -> Iterable[tuple[bytes | None, Labels]]:
        if self.label_column is None and self.labels is None:
            return ((text, _marked_labels(text)) for text in self._texts())
        if self.label_column is None:
            return self._paired(self.labels)
        if self.labels is not None:
            raise SettingsError(f"give the labels or {option('label_column')}, and not both")
        if self.column is None or self.column == self.label_column:
            raise SettingsError(
                f"{option('label_column')} needs {option('column')}, the other one, with the texts"
            )
        if (files := named_files(self.texts, self.column)) is not None:
            return self._of_files(files)
        return self._paired(chosen_column(self.texts, self.label_column))

    def _texts(self) -> Iterator[bytes | None]:
        for batch in text_batches(self.texts, self.column, self.separator, self.encoding):
            for start in range(0, len(batch), _TEXTS_AT_ONCE):
                yield from batch.encoded(start, min(start + _TEXTS_AT_ONCE, len(batch)))

    def _paired(self, source: Any) -> Iterator[tuple[bytes | None, Labels]]:
        labels, texts = label_rows(source), self.texts
        is_listed = isinstance(texts, list | tuple) and named_files(texts, self.column) is None
        if (is_listed or is_column(texts)) and len(texts) != len(labels):
            raise _unequal(len(texts), len(labels))
        rest, count = self._texts(), 0
        for some, text in zip(labels, rest, strict=False):
            count += 1
            yield text, some
        if (count := count + sum(1 for _ in rest)) != len(labels):
            raise _unequal(count, len(labels))

    def _of_files(self, files: Any) -> Iterator[tuple[bytes | None, Labels]]:
        columns = [str(self.column), str(self.label_column)]
        separator = checked_separator(self.separator)
        for path in expanded(files):
            records, again = tee(read_records(path, columns, self.encoding, separator))
            placed: Iterator[Placed] = (
                (f"{each.origin} {{}}".format, each.number, each.cells[1]) for each in again
            )
            rows = zip(records, with_lists_read(placed), strict=True)
            while some := list(islice(rows, _TEXTS_AT_ONCE)):
                texts = Texts([as_text(r.cells[0], f"{r.place}: the text") for r, _ in some])
                labels = [labels_in(cell[2], f"{r.place}: the label") for r, cell in some]
                yield from zip(texts.encoded(0, len(some)), labels, strict=True)


def label_rows(source: Any) -> list[Labels]:
    """The labels of each text."""
    is_table = hasattr(source, "columns") or isinstance(source, Mapping | set)
    if (
        is_table
        or isinstance(source, str | bytes | os.PathLike)
        or not isinstance(source, Iterable)
    ):
        raise InputError(
            f"labels is a {type(source).__name__}; give a list or a column with each text's label, "
            f"or name a column of the table with {option('label_column')}"
        )
    cells = list(values_of(source, "labels"))
    if hasattr(source, "nnz") or _are_marks(cells):
        raise InputError(
            "labels is a matrix of zeros and ones; give a list of labels for each text"
        )
    return [
        (cell,) if type(cell) is int else labels_in(cell, number)
        for number, cell in enumerate(cells, 1)
    ]


def labels_in(cell: Any, place: str | int) -> Labels:
    """A list is several. ``place`` is that of the cell for a message, or else its number."""
    if isinstance(cell, str):
        return () if is_empty(cell) else (cell.item() if isinstance(cell, np.str_) else cell,)
    is_list = isinstance(cell, Iterable) and not isinstance(cell, bytes | Mapping)
    found = []
    for item in cell if is_list else [cell]:
        label = item.item() if isinstance(item, np.generic) else item
        if isinstance(label, Label) and not is_empty(label):
            found.append(label)
        elif not is_empty(label):
            name = place if isinstance(place, str) else f"label {place}"
            raise InputError(f"{name} is {described(label)}; give strings or numbers")
    return tuple(dict.fromkeys(found))


def _are_marks(cells: list[Any]) -> bool:
    """Whether each text has a 0 or a 1 for every label, as scikit-learn's binarisers give."""
    if not all(isinstance(cell, Sized) and not isinstance(cell, str | bytes) for cell in cells):
        return False
    if len(lengths := set(map(len, cells))) != 1 or min(lengths) < 2:
        return False
    return all(isinstance(x, Label | np.generic) and x in (0, 1) for cell in cells for x in cell)


def _marked_labels(text: bytes | None) -> Labels:
    names = dict.fromkeys(_MARKED_LABEL.findall(text or b""))
    return tuple(name.decode("utf-8", "surrogateescape") for name in names)


def _unequal(texts: int, labels: int) -> InputError:
    return InputError(
        f"there are {texts:,} texts and {labels:,} labels; give each text a label, or None"
    )
