"""A whole model from fastText's ``.bin``, and what such a file says of a model's training."""

import os

import numpy as np

from ct2vec._corpus import Vocabulary
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import InputError, SettingsError
from ct2vec._files import StrPath, display_name, is_remote, open_input
from ct2vec._files.tensors import damaged
from ct2vec._machine.memory import check_memory
from ct2vec._model.choices import restore_settings
from ct2vec._model.parameters import Architecture, Parameters
from ct2vec._model.saving import Saved, map_model
from ct2vec._model.settings import Settings
from ct2vec._model.word_rows import WordRows
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_reading import FastTextFile, is_fasttext, open_fasttext

# fastText's, which its files do not record.
ALPHA, NS_EXPONENT = 0.05, 0.5
_MAX_INT = 2**31 - 1


def map_any_model(path: StrPath) -> Saved:
    """``map_model``, or for fastText's ``.bin`` a copy in memory."""
    if os.path.isfile(path) or is_remote(os.fspath(path)):  # a pipe can be read only once
        with open_input(path) as file:
            head = file.read(fields.HEADER.size)
        if is_fasttext(head):
            return _saved(open_fasttext(path), display_name(path))
    return map_model(path)


def settings_of(header: fields.Header, name: str) -> Settings:
    """Those of the fastText file ``name``. Its two other losses become negative sampling."""
    has_tree = header.loss == fields.HIERARCHICAL_SOFTMAX
    has_ngrams = header.bucket > 0 and header.minn <= header.maxn
    values = {
        "vector_size": header.dim,
        "window": header.ws,
        "epochs": header.epoch,
        "min_count": header.min_count,
        "sample": header.t,
        "bucket": header.bucket,
        "sg": header.model == fields.SKIPGRAM,
        "hs": has_tree,
        "min_n": header.minn,
        "negative": 0 if has_tree else header.neg,
        "max_n": header.maxn * has_ngrams,
    }
    try:
        return restore_settings(values | {"alpha": ALPHA, "ns_exponent": NS_EXPONENT})
    except SettingsError as error:
        raise InputError(
            f"{name} has settings that ct2vec cannot train with ({error}); use it as vectors"
        ) from None


def header_of(settings: Settings) -> fields.Header:
    return fields.Header(
        dim=settings.vector_size,
        ws=settings.window,
        epoch=settings.epochs + settings.ct_epochs,
        min_count=min(settings.min_count, _MAX_INT),
        neg=settings.negative,
        loss=fields.NEGATIVE_SAMPLING if settings.negative else fields.HIERARCHICAL_SOFTMAX,
        model=fields.SKIPGRAM if settings.sg else fields.CBOW,
        minn=settings.min_n,
        t=settings.sample,
    )


def parameters_from(file: FastTextFile, settings: Settings, name: str) -> Parameters:
    """Without ``</s>``, which is no word here, and so without a tree, of which it is a leaf."""
    rows = np.flatnonzero([word != LINE_END_WORD for word in file.words])
    words, counts = [file.words[row] for row in rows.tolist()], file.counts[rows]
    if len(set(words)) < max(len(words), 2):
        raise InputError(f"{name} has under two words, or repeats one; use it as vectors")
    if counts.min() < 0 or counts.sum(dtype=np.float64) > 2.0**62:
        raise damaged(name, "its counts are out of range")
    parameters = Parameters(Vocabulary(words, counts), settings.vector_size)
    own: Architecture = "skipgram" if settings.sg else "cbow"
    if subwords := file.subwords:
        parameters.word_rows[own] = WordRows.of(words, subwords.ngrams, subwords.buckets_in_use())
    check_memory(
        2 * parameters.bytes_for([(own, "inputs"), (own, "outputs")]),  # the caller copies them
        f"to query {name}, open it with load_vectors, which maps it",
    )
    inputs = parameters.add_zeros(own, "inputs")
    copies = [(inputs[: len(words)], file.own_rows, rows)]
    if subwords:
        buckets = parameters.word_rows[own].buckets.astype(np.intp)
        copies.append((inputs[len(words) :], subwords.matrix, buckets))
    if settings.negative:
        copies.append((parameters.add_zeros(own, "outputs"), file.outputs, rows))
    for target, source, chosen in copies:
        for part in row_blocks(target):
            target[part] = source[chosen[part]]
    if not parameters.are_finite():
        raise damaged(name, "it holds nan or inf")
    return parameters


def _saved(file: FastTextFile, name: str) -> Saved:
    settings = settings_of(file.header, name)
    parameters = parameters_from(file, settings, name)
    vectors = parameters.vectors("skipgram" if settings.sg else "cbow", centered=False)
    return Saved(parameters, settings, {"history": []}, vectors)
