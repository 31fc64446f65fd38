"""Checks that all ranks have the same text, since each reads only its own stretch of its copy.

A long text is compared by its length and by samples, or every rank would have to read all of it.
"""

import hashlib
import numbers
import os
from collections.abc import Collection, Sequence, Sized
from itertools import islice
from typing import Any

import numpy as np

from ct2vec._cluster.team import Team
from ct2vec._corpus import EncodedCorpus, Reading
from ct2vec._corpus.file_names import check_readable
from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name
from ct2vec._graphs.reading import GraphReading

_SAMPLES = 256
_SAMPLE_BYTES = 1 << 16


def check_same_text(team: Team, reading: Reading) -> None:
    if team.size == 1:
        return
    paths = reading.paths
    for path in paths:
        check_readable(path, is_alone=len(paths) == 1, is_divided=True)
    samples = max(_SAMPLES // max(len(paths), 1), 2)
    own = [_file_digest(path, samples) for path in paths] or [_corpus_digest(reading.corpus)]
    if isinstance(reading, GraphReading):
        own = [reading.walks._digest()]
    roots = team.broadcast(own)
    if own == roots:
        return
    name = reading.name
    if len(own) == len(roots) > 1:
        name = display_name(next(p for p, a, b in zip(paths, own, roots, strict=True) if a != b))
    raise InputError(
        f"{name} is not the same here as on rank 0; give every rank the same whole text, "
        "and they will divide it"
    )


def _file_digest(path: StrPath, samples: int) -> str:
    if not os.path.isfile(path):  # a remote file, which is the same for all
        return os.fspath(path)
    size = os.path.getsize(path)
    digest = hashlib.sha256(b"%d," % size)
    with open(path, "rb") as file:
        for start in _spread(-(-size // _SAMPLE_BYTES), samples):
            file.seek(start * _SAMPLE_BYTES)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()


def _corpus_digest(corpus: Any) -> str:
    items = corpus.ids if isinstance(corpus, EncodedCorpus) else corpus
    if not isinstance(items, Sized):  # which reading refuses
        return ""
    if isinstance(items, Sequence | np.ndarray):
        sample = [items[at] for at in _spread(len(items), _SAMPLES)]
    else:
        sample = list(islice(corpus, _SAMPLES))
    return hashlib.sha256(ascii((len(items), [*map(_described, sample)])).encode()).hexdigest()


def _described(item: object) -> object:
    """In a way that is the same in every process, as a set's order and an address are not."""
    if isinstance(item, str | bytes | numbers.Number):
        return str(item)
    return sorted(map(str, item)) if isinstance(item, Collection) else None


def _spread(length: int, count: int) -> list[int]:
    """Up to ``count`` places below ``length``, with the first and the last."""
    return list(map(int, np.linspace(0, length - 1, min(count, length)).round()))
