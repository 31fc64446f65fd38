"""A classifier laid out for speed, and its predictions for batches of texts on several threads."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.dictionary import Matrix
from ct2vec._classifying.parameters import ClassifierParameters, aligned_matrix, decoded
from ct2vec._classifying.rule import prepared
from ct2vec._core import classify as core
from ct2vec._errors import InputError
from ct2vec._machine.cores import usable_cores
from ct2vec._row_blocks import non_finite_rows
from ct2vec._storage.tensors import damaged

# The rows of the commonest words' n-grams are added up beforehand, into a table of this size.
_SUMMED_BYTES = 64 << 20
# A process that shares a mapped matrix makes no table of more than one part in so many of it.
_PRIVATE_SHARE = 8
# What one thread takes at a time. A smaller batch is not worth starting a thread for.
_BLOCK_NANOSECONDS = 2_000_000

Predictions = tuple[NDArray[np.int32], Matrix]


def smallest_form(parameters: ClassifierParameters, *, is_shared: bool) -> ClassifierParameters:
    """Folded, if that takes much less memory. ``is_shared`` says that the inputs are mapped."""
    folded_bytes = 4 * len(parameters.inputs) * parameters.score_count
    share = _PRIVATE_SHARE if is_shared and isinstance(parameters.inputs, np.ndarray) else 2
    return parameters.folded() if share * folded_bytes <= parameters.inputs.nbytes else parameters


class Predictor:
    """``name`` is what a message calls the classifier."""

    def __init__(self, parameters: ClassifierParameters, name: str, *, is_shared: bool) -> None:
        self.name, self.label_count = name, len(parameters.labels)
        is_coded = not isinstance(parameters.inputs, np.ndarray)
        if is_coded and 2 * parameters.score_count <= parameters.inputs.shape[1]:
            parameters = parameters.folded()
        inputs, outputs = decoded(parameters.inputs), parameters.outputs
        self.parameters, self._recipe = replace(parameters, inputs=inputs), parameters.recipe
        """As it predicts with them."""
        is_shared &= not is_coded
        # A mapped matrix is not read through. A score that is not finite shows its damage.
        if non_finite_rows(outputs) or (not is_shared and non_finite_rows(inputs)):
            raise self.not_finite()
        children = None
        if parameters.loss == "hs":
            children, outputs = parameters.tree(), np.roll(outputs[::-1], -1, axis=0)
        room = min(_SUMMED_BYTES, inputs.nbytes // _PRIVATE_SHARE) if is_shared else _SUMMED_BYTES
        sums, counts = _word_sums(parameters, inputs, room)
        self.core = core.Predictor(
            parameters.dictionary.table,
            inputs.view(np.uint8),
            sums.view(np.uint8),
            counts,
            parameters.loss,
            outputs,
            children,
            parameters.prior_scores(self._recipe) if self._recipe else None,
            *(self._recipe.link if self._recipe else ()),
        )
        # Rough times, to cut a batch into blocks.
        dictionary, width = parameters.dictionary, inputs.shape[1]
        lengths = dictionary.max_n and dictionary.max_n - dictionary.min_n + 1
        self._character_time = (dictionary.word_ngrams / 5 + lengths) * (10 + width / 2)
        self._text_time = 100 + self.label_count * (1 + width / 30)

    def predict(
        self, texts: core.Texts, reading: int, k: int, threshold: float, workers: int | None
    ) -> Predictions:
        """For each text, the numbers of its ``k`` best labels, and their probabilities.

        A place without a label has -1 and 0. ``workers`` is checked, or None for the usable cores.
        """
        count = len(texts)
        labels, probabilities = np.empty((count, k), np.int32), np.empty((count, k), np.float32)
        fill = partial(self.core.predict, texts, reading, threshold, labels, probabilities)
        if self._recipe:
            fill = partial(
                self._fill_from_raw, self._recipe.edition, texts, threshold, labels, probabilities
            )
        time = texts.size * self._character_time + count * self._text_time
        try:
            if (blocks := min(count, int(time / _BLOCK_NANOSECONDS))) < 2:
                fill(0, count)
            else:
                _in_blocks(fill, count, blocks, workers or _cores_of(os.getpid()))
        except FloatingPointError:
            raise self.not_finite() from None
        return labels, probabilities

    def _fill_from_raw(
        self,
        edition: int,
        texts: core.Texts,
        threshold: float,
        labels: NDArray[np.int32],
        probabilities: Matrix,
        start: int,
        stop: int,
    ) -> None:
        split = core.Texts(prepared(texts.encoded(start, stop), edition))
        places = labels[start:stop], probabilities[start:stop]
        self.core.predict(split, core.AS_TEXT, threshold, *places, 0, len(split))

    def not_finite(self) -> InputError:
        return damaged(self.name, "it holds nan or inf, or numbers so large that a score is one")


@lru_cache(maxsize=1)
def _cores_of(_process: int) -> int:
    """Counting them takes as long as a hundred texts."""
    return usable_cores()


def _in_blocks(fill: Callable[[int, int], None], count: int, blocks: int, threads: int) -> None:
    """The calling thread takes blocks too, and between them Ctrl-C lands."""
    waiting = deque(pairwise(count * block // blocks for block in range(blocks + 1)))

    def work() -> None:
        try:
            with suppress(IndexError):
                while True:
                    fill(*waiting.popleft())
        finally:
            waiting.clear()

    with ThreadPoolExecutor(threads, "ct2vec-predict") as pool:
        helpers = [pool.submit(work) for _ in range(min(threads, blocks) - 1)]
        work()
    for helper in helpers:
        helper.result()


def _word_sums(
    parameters: ClassifierParameters, inputs: Matrix, room: int
) -> tuple[Matrix, NDArray[np.uint32]]:
    dictionary, width = parameters.dictionary, inputs.shape[1]
    count = min(dictionary.word_count, room // (4 * width)) if dictionary.max_n else 0
    sums, counts = aligned_matrix(count, width), np.zeros(count, np.uint32)
    sums.fill(0)
    words = core.Texts(dictionary.words(count))
    dictionary.table.add_rows(words, core.AS_WORD, inputs.view(np.uint8), sums, counts)
    return sums, counts
