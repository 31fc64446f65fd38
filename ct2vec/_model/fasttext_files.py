"""A whole model from fastText's ``.bin``, and what such a file keeps of a model's training."""

from dataclasses import replace

import numpy as np

from ct2vec._corpus.vocabulary import LINE_END_WORD, rows_in
from ct2vec._errors import InputError, SettingsError
from ct2vec._files import StrPath, display_name
from ct2vec._files.reading import peek
from ct2vec._machine.memory import check_memory
from ct2vec._model.choices import restore_settings
from ct2vec._model.parameters import Parameters
from ct2vec._model.saving import Saved, checked_vocabulary, open_model
from ct2vec._model.settings import Settings
from ct2vec._model.word_rows import WordRows
from ct2vec._row_blocks import row_blocks
from ct2vec._storage.tensors import damaged
from ct2vec._vectors.formats import VectorFile
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_reading import FastTextFile, is_fasttext, open_fasttext
from ct2vec._vectors.formats.fasttext_writing import Training

# fastText's, which its files do not record.
ALPHA, NS_EXPONENT = 0.05, 0.5
_MAX_INT = 2**31 - 1


def open_any_model(path: StrPath) -> Saved:
    """``open_model``, or the model in fastText's ``.bin``, without the word for a line end."""
    if is_fasttext(peek(path, fields.HEADER.size)):
        return fasttext_model(open_fasttext(path), display_name(path), keeps_line_end=False)
    return open_model(path)


def fasttext_model(file: FastTextFile, name: str, *, keeps_line_end: bool) -> Saved:
    """In memory. fastText's tree is not ours, so a model of that loss starts with nodes of 0."""
    settings, size = settings_of(file.header, name), file.header.dim
    rows = np.flatnonzero([keeps_line_end or word != LINE_END_WORD for word in file.words])
    words, own = [file.words[row] for row in rows.tolist()], settings._architecture
    vectors = VectorFile(words, np.zeros((0, size), np.float32), "fasttext", file.counts[rows])
    try:
        parameters = Parameters(checked_vocabulary(vectors), size)
    except ValueError as error:
        raise InputError(
            f"{name} cannot be trained further, as {error}; use it as vectors"
        ) from None
    if subwords := file.subwords:
        ngrams = replace(subwords.ngrams, encoding="utf-8")
        parameters.word_rows[own] = WordRows.of(words, ngrams, subwords.buckets_in_use())
    advice = f"to query {name}, open it with load_vectors and mmap=True"
    check_memory(parameters.bytes_for([(own, "inputs"), (own, "outputs")]), advice)
    inputs = parameters.add_zeros(own, "inputs")
    copies = [(inputs[: len(words)], file.own_rows, rows)]
    if subwords:
        buckets = parameters.word_rows[own].buckets.astype(np.intp)
        copies.append((inputs[len(words) :], subwords.matrix, buckets))
    if not settings.hs:
        copies.append((parameters.add_zeros(own, "outputs"), file.outputs, rows))
    for target, source, chosen in copies:
        for part in row_blocks(target):
            target[part] = source[chosen[part]]
    if not parameters.are_finite():
        raise damaged(name, "it holds nan or inf")
    if (
        subwords and subwords.ngrams != ngrams
    ):  # the words get other n-grams, and keep their vectors
        composed = file.vectors(subwords.ngrams.encoding)[0].rows[rows]
        parameters.write(own, np.arange(len(words)), composed, None)
    vectors.rows = parameters.vectors(own, centered=False)
    return Saved(vectors, parameters, settings, {"history": []})


def training_of(file: VectorFile, parameters: Parameters, settings: Settings) -> Training:
    """For the vectors of a model. Any further words in ``file`` get outputs of 0."""
    own, words = settings._architecture, parameters.vocabulary.words
    outputs, own_rows = parameters.matrices.get((own, "outputs")), None
    if file.words != words and outputs is not None:
        sources = rows_in(words, file.words)
        outputs = np.where(sources[:, None] >= 0, outputs[sources], np.float32(0))
    elif file.words == words and not settings.center and parameters.fused is None:
        own_rows = parameters.rows(own)[: len(words)]
    return Training(_header_of(settings), outputs, own_rows)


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


def _header_of(settings: Settings) -> fields.Header:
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
