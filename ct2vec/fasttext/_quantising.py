"""Makes a classifier small: prunes its rows, trains them again, and codes them."""

import io
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.centroids import quantised, row_norms
from ct2vec._classifying.dictionary import Matrix
from ct2vec._classifying.fasttext_files import dictionary_of, label_spellings, parameters_of
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._training.bags import label_model, start_outputs
from ct2vec._training.observer import Observer
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_parsing import StoredModel, parse_model
from ct2vec._vectors.formats.fasttext_quantised import QuantisedMatrix
from ct2vec._vectors.formats.fasttext_sparse import SparseMatrix
from ct2vec._vectors.formats.fasttext_writing import write_stored_model
from ct2vec.fasttext._arguments import Arguments
from ct2vec.fasttext._labelled_lines import read_examples
from ct2vec.fasttext._supervised import fit_labels

_OUTPUT_WIDTH = 2  # whatever dsub is, as in fastText
_PRUNED_PAIR_BYTES = 8


def quantise(model: StoredModel, arguments: Arguments, *observers: Observer) -> StoredModel:
    """``observers`` follow the retraining."""
    if arguments.retrain and not arguments.input:
        raise SettingsError(f"{option('retrain')} needs {option('input')}, the text to train on")
    if arguments.retrain and not arguments.cutoff:
        raise SettingsError(f"{option('retrain')} has no effect without {option('cutoff')}")
    _check_classifier(model)
    if 0 < arguments.cutoff < len(model.inputs):
        model = _pruned(model, _by_worth(model)[: arguments.cutoff])
        if arguments.retrain:
            model = _retrained(model, arguments, observers)

    def coded(matrix: Matrix, width: int) -> QuantisedMatrix:
        return quantised(matrix, width, arguments.thread, codes_norms=arguments.qnorm)

    if isinstance(sparse := model.inputs, SparseMatrix):
        inputs = coded(sparse.rows, arguments.dsub)
        norm_codes = None if inputs.norm_codes is None else inputs.norm_codes[sparse.places]
        inputs = replace(inputs, codes=inputs.codes[sparse.places], norm_codes=norm_codes)
    else:
        inputs = coded(sparse[:], arguments.dsub)
    outputs = coded(model.outputs[:], _OUTPUT_WIDTH) if arguments.qout else model.outputs
    if inputs.codes.size >= 2**31:
        advice = f"give a {option('cutoff')}, or raise {option('dsub')}"
        raise SettingsError(f"{inputs.codes.size:,} codes are too many for a .ftz; {advice}")
    content = io.BytesIO()
    write_stored_model(content, replace(model, content=b"", inputs=inputs, outputs=outputs))
    return replace(parse_model(model.name, content.getbuffer()), label_prefix=model.label_prefix)


def cutoff_for(model: StoredModel, arguments: Arguments, size: int) -> int:
    """The most rows with which the quantised file has at most ``size`` bytes."""
    columns, labels = model.header.dim, label_spellings(model)

    def row_bytes(width: int) -> int:
        return -(-columns // width) + arguments.qnorm

    tables = fields.CODED_SHAPE.size + fields.QUANTISER.size + 4 * fields.CENTROIDS * columns
    tables += arguments.qnorm * (fields.QUANTISER.size + 4 * fields.CENTROIDS)
    start = fields.SIGNATURE, fields.HEADER, fields.SIZES, fields.PRUNED, *[fields.QUANTISED] * 2
    fixed = sum(each.size for each in start) + tables
    fixed += sum(len(label) + fields.ENTRY_END.size for label in labels)
    if arguments.qout:
        fixed += tables + len(labels) * row_bytes(_OUTPUT_WIDTH)
    else:
        fixed += fields.SHAPE.size + len(labels) * 4 * columns
    words = dictionary_of(model).words(model.word_count)
    entries = np.array([*(len(w) + fields.ENTRY_END.size for w in words), _PRUNED_PAIR_BYTES])
    costs = entries[np.minimum(_by_worth(model), len(words))] + row_bytes(arguments.dsub)
    return int(np.searchsorted(costs.cumsum(), size - fixed, "right"))


def _check_classifier(model: StoredModel) -> None:
    if isinstance(model.inputs, QuantisedMatrix):
        raise InputError(f"{model.name} is quantised already; use the .bin that it was made from")
    if model.header.model != fields.SUPERVISED:
        raise InputError(f"{model.name} is a model of word vectors; only classifiers are quantised")


def _by_worth(model: StoredModel) -> NDArray[np.intp]:
    """The row of ``</s>``, and then the others by falling norm, without those of zeros."""
    if isinstance(inputs := model.inputs, SparseMatrix):
        norms = row_norms(inputs.rows)[inputs.places]
    else:
        norms = row_norms(inputs[:])
    if 0 <= (line_end := dictionary_of(model).table.find(b"</s>")) < model.word_count:
        norms[line_end] = np.inf
    return np.argsort(-norms, kind="stable")[: max(np.count_nonzero(norms), 1)]


def _pruned(model: StoredModel, rows: NDArray[np.intp]) -> StoredModel:
    count, inputs = model.word_count, model.inputs
    words, ngrams = np.sort(rows[rows < count]), rows[rows >= count]
    entries = np.append(words, np.arange(count, len(model.counts)))
    spellings = model.spellings.split(b"\0")
    return replace(
        model,
        spellings=b"".join(spellings[entry] + b"\0" for entry in entries.tolist()),
        word_count=len(words),
        counts=model.counts[entries],
        kept_buckets=(ngrams - count).astype(np.uint32),
        inputs=(inputs if isinstance(inputs, SparseMatrix) else inputs[:])[
            np.append(words, ngrams)
        ],
    )


def _retrained(
    stored: StoredModel, arguments: Arguments, observers: tuple[Observer, ...]
) -> StoredModel:
    old = parameters_of(stored)
    if len(old.labels) < 2:
        raise InputError(f"{stored.name} has one label, so leave out {option('retrain')}")
    examples, _ = read_examples(arguments.input, old.dictionary, len(old.labels), arguments.thread)
    model = label_model(old.label_counts, len(old.inputs), stored.header.dim, arguments.seed)
    rows = model._parameters.rows("cbow", "features")
    rows[:] = old.inputs[:]
    start_outputs(model, old.outputs, old.loss)
    return replace(stored, inputs=rows, outputs=fit_labels(model, examples, arguments, observers))
