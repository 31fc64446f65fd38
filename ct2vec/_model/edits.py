"""Carries a user's edits of ``model.wv`` back into the parameters that it was read from."""

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import Vocabulary
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import SettingsError
from ct2vec._model.growth import add_words
from ct2vec._model.parameters import Architecture, Matrix, Parameters
from ct2vec._row_blocks import non_finite_rows, row_blocks
from ct2vec._vectors.keyed_vectors import KeyedVectors

_ADVICE = "undo that, or keep the vectors alone with model.wv.save"


def take_edits(
    parameters: Parameters,
    architecture: Architecture,
    vectors: KeyedVectors,
    *,
    centered: bool,
    is_training: bool,
) -> None:
    """Make ``parameters`` give ``vectors``. Words that they lack are added, unless they train."""
    parameters.tokenizer = vectors._tokenizer
    words = parameters.vocabulary.words
    if vectors.index_to_key is words and parameters.is_inputs(architecture, vectors.vectors):
        if not is_training:  # else the loop's own check will find it, at less cost
            _check_finite(vectors)
        _take_counts(parameters, vectors, slice(None))
        return
    known = len(words)
    center = parameters.center(architecture) if centered else None
    sources = _take_words(parameters, vectors, is_training=is_training)
    words = parameters.vocabulary.words
    is_edited = len(words) > known
    for part in row_blocks(parameters.rows(architecture)[: len(words)]):
        wanted = vectors.vectors[sources[part]].astype(np.float32, copy=False)
        rows = np.arange(len(words))[part]
        changed = (wanted != parameters.read(architecture, rows, center)).any(axis=1)
        parameters.write(architecture, rows[changed], wanted[changed], center)
        is_edited |= bool(changed.any())
    if is_edited and center is not None:
        # The mean has moved with the edit, and must not take the other words along.
        parameters.centers = {**parameters.centers, architecture: center}


def take_fused_edits(
    parameters: Parameters, fused: Matrix, vectors: KeyedVectors, *, is_training: bool
) -> bool:
    """Make ``vectors`` the fused ones, and say whether they were others.

    The matrices stay as they are. Continuing adds what they learn to the fused vectors.
    """
    parameters.tokenizer = vectors._tokenizer
    sources = _take_words(parameters, vectors, is_training=is_training)
    if vectors.vectors is fused and np.array_equal(sources, np.arange(len(fused))):
        return False
    parameters.fused = vectors.vectors[sources].astype(np.float32, copy=False)
    return not np.array_equal(parameters.fused, fused)


def _take_words(
    parameters: Parameters, vectors: KeyedVectors, *, is_training: bool
) -> NDArray[np.intp]:
    """Take the new words and the counts. Return each of the model's words' row in ``vectors``."""
    _check(parameters, vectors)
    if not is_training and len(vectors) > len(parameters.vocabulary):
        old = set(parameters.vocabulary.words)
        new = [word for word in vectors.index_to_key if word not in old]
        add_words(parameters, Vocabulary(new, np.zeros(len(new), np.int64)))
    sources = np.array([vectors.key_to_index[word] for word in parameters.vocabulary.words])
    _take_counts(parameters, vectors, sources)
    return sources


def _take_counts(
    parameters: Parameters, vectors: KeyedVectors, sources: NDArray[np.intp] | slice
) -> None:
    own, edited = parameters.vocabulary.counts, vectors._counts
    if edited is not None and not np.may_share_memory(own, edited):
        parameters.vocabulary = Vocabulary(parameters.vocabulary.words, edited[sources].clip(0))


def _check(parameters: Parameters, vectors: KeyedVectors) -> None:
    if vectors.vectors.shape != (len(vectors), parameters.size):
        raise SettingsError(f"model.wv no longer has the shape of its model; {_ADVICE}")
    if lost := [word for word in parameters.vocabulary.words if word not in vectors.key_to_index]:
        raise SettingsError(f"model.wv has lost the model's word {lost[0]!r}; {_ADVICE}")
    if LINE_END_WORD in vectors.key_to_index:
        raise SettingsError(
            f"model.wv has gained {LINE_END_WORD}, which ends a sentence; {_ADVICE}"
        )
    _check_finite(vectors)


def _check_finite(vectors: KeyedVectors) -> None:
    if odd := non_finite_rows(vectors.vectors):
        word = vectors.index_to_key[odd[0]]
        raise SettingsError(f"model.wv has nan or inf in the vector of {word!r}; {_ADVICE}")
