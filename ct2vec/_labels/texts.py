"""The training texts, split into words and kept in a scratch file, with their labels."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.labelled import Label, LabelledTexts
from ct2vec._classifying.rule import prepared_lines
from ct2vec._core.classify import Texts
from ct2vec._core.text import WordTable
from ct2vec._corpus.scratch import ID_BYTES, Scratch
from ct2vec._errors import InputError, warn
from ct2vec._files import StrPath

Numbers = NDArray[np.int64]

_LINE_END_CHARACTERS = len(" </s>")
_FEWEST_TEXTS_TO_JUDGE = 200


@dataclass(frozen=True, eq=False)
class TrainingTexts:
    lines: memoryview
    cuts: list[int]
    """The places in ``lines`` between which it is read at once."""
    characters: Numbers
    """Of each text, as a prediction counts them."""
    words: list[bytes]
    """By falling count."""
    word_counts: Numbers
    labels: tuple[Label, ...]
    """In ascending order."""
    target_starts: Numbers
    targets: NDArray[np.uint32]
    """The numbers of each text's labels."""

    @classmethod
    def read(
        cls,
        source: LabelledTexts,
        edition: int,
        scratch_dir: StrPath | None,
        counting: Callable[[int], object],
    ) -> Self:
        table, numbers = WordTable(), dict[Label, int]()
        targets, lengths, characters = array("I"), array("q", [0]), array("q")
        cuts, empty, tokens = [0], 0, 0
        with closing(Scratch(scratch_dir)) as scratch:
            for texts, labels in source.batches():
                lines = prepared_lines(texts, edition)
                sizes = _characters_of(lines)
                if not sizes.all():
                    labels = [some for some, size in zip(labels, sizes, strict=True) if size]
                    lines = b"".join(line + b"\n" for line in lines.split(b"\n") if line)
                    empty += len(sizes) - len(labels)
                characters.extend((sizes[sizes > 0] + _LINE_END_CHARACTERS).tolist())
                lengths.extend(map(len, labels))
                targets.extend([numbers.setdefault(x, len(numbers)) for x in chain(*labels)])
                counting(tokens := tokens + len(table.tokenize(lines, False)[0]))
                if lines:
                    lines = b" " * (-len(lines) % ID_BYTES) + lines
                    scratch.append(np.frombuffer(lines, np.uint32))
                    cuts.append(cuts[-1] + len(lines))
            if not numbers:
                raise InputError("no labelled text has a word; check that they are the right ones")
            content = memoryview(scratch.mapped())
        if empty:
            warn(f"skipped {empty:,} of {empty + len(characters):,} rows, since they have no text")
        names = tuple(sorted(numbers, key=lambda label: (isinstance(label, str), label)))
        _check_labels(names, len(characters))
        ranks = np.argsort([numbers[name] for name in names]).astype(np.uint32)
        counts, words = table.counts()[1:], table.spellings_from(1).split(b"\0")
        order = np.argsort(-counts, kind="stable")
        return cls(
            content,
            cuts,
            np.asarray(characters),
            [words[number] for number in order.tolist()],
            counts[order],
            names,
            np.cumsum(lengths),
            ranks[np.asarray(targets)],
        )

    def __len__(self) -> int:
        return len(self.characters)

    @property
    def has_several_labels(self) -> bool:
        """Whether any text has."""
        return len(self.targets) > len(self)

    def batches(self) -> Iterator[Texts]:
        return (Texts.lines(bytes(self.lines[a:b])) for a, b in pairwise(self.cuts))

    def targets_of(self, chosen: Numbers) -> tuple[Numbers, NDArray[np.uint32]]:
        """Where each of these texts' targets start, with the end, and the targets."""
        firsts = self.target_starts[chosen]
        lengths = self.target_starts[chosen + 1] - firsts
        starts = np.concatenate([[0], np.cumsum(lengths)])
        return starts, self.targets[
            np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths)
        ]


def _characters_of(lines: bytes) -> Numbers:
    content = np.frombuffer(lines, np.uint8)
    ends = np.flatnonzero(content == ord("\n"))
    if not lines.isascii():
        ends -= np.searchsorted(np.flatnonzero(content & 0xC0 == 0x80), ends)
    return np.diff(ends, prepend=-1) - 1


def _check_labels(labels: tuple[Label, ...], text_count: int) -> None:
    if len(labels) == 1:
        raise InputError(
            f"every text has the label {labels[0]!r}; give texts of two labels or more"
        )
    if len(labels) > 0.9 * text_count >= _FEWEST_TEXTS_TO_JUDGE:
        warn(
            f"{text_count:,} texts have {len(labels):,} different labels, such as {labels[0]!r}; "
            "check that those are the labels, and not ids or texts"
        )
    spellings: dict[str, Label] = {}
    for label in labels:
        if (other := spellings.setdefault(str(label), label)) is not label:
            raise InputError(f"{other!r} and {label!r} are both labels; give them all one type")
    spellings.clear()
    for label in labels:
        if (other := spellings.setdefault(str(label).strip().casefold(), label)) is not label:
            warn(f"{other!r} and {label!r} are two labels; if they mean one, spell them alike")
            return
