"""The dictionary and the classifier in a fastText file."""

from dataclasses import replace

import numpy as np

from ct2vec._classifying.dictionary import MAX_WORD_NGRAM, Dictionary, Matrix
from ct2vec._classifying.parameters import ClassifierParameters, Loss, decoded
from ct2vec._errors import InputError
from ct2vec._storage.tensors import damaged
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_parsing import StoredModel
from ct2vec._vectors.formats.fasttext_quantised import QuantisedMatrix
from ct2vec._vectors.formats.fasttext_sparse import SparseMatrix

_LOSSES: dict[int, Loss] = {
    fields.HIERARCHICAL_SOFTMAX: "hs",
    fields.NEGATIVE_SAMPLING: "ns",
    fields.SOFTMAX: "softmax",
    fields.ONE_VS_ALL: "ova",
}


def dictionary_of(model: StoredModel) -> Dictionary:
    header = model.header
    has_buckets = header.bucket > 0 and (model.kept_buckets is None or len(model.kept_buckets) > 0)
    min_n = max(header.minn, 1)
    is_classifier = header.model == fields.SUPERVISED
    word_ngrams = max(header.word_ngrams, 1) if has_buckets and is_classifier else 1
    if word_ngrams > MAX_WORD_NGRAM:
        raise InputError(
            f"{model.name} has n-grams of up to {word_ngrams:,} words, and the limit is "
            f"{MAX_WORD_NGRAM}; train it with a smaller wordNgrams"
        )
    return Dictionary(
        model.spellings,
        model.word_count,
        header.bucket,
        min_n,
        header.maxn if has_buckets and min_n <= header.maxn else 0,
        word_ngrams,
        model.kept_buckets,
        model.label_prefix.encode(),
    )


def features_of(model: StoredModel) -> tuple[Dictionary, Matrix | QuantisedMatrix]:
    """The input rows that take memory, and the dictionary that finds them."""
    dictionary, inputs = dictionary_of(model), model.inputs
    if isinstance(inputs, SparseMatrix):
        return replace(dictionary, kept_buckets=inputs.buckets, has_spare_row=True), inputs.rows
    return dictionary, inputs


def label_spellings(model: StoredModel) -> list[bytes]:
    count = len(model.counts) - model.word_count
    return model.spellings.rsplit(b"\0", count + 1)[-count - 1 : -1]


def parameters_of(model: StoredModel) -> ClassifierParameters:
    """Its labels lose their prefix, and its input matrix is still that of ``model``."""
    if model.header.model != fields.SUPERVISED:
        raise InputError(
            f"{model.name} is a fastText model of word vectors, and has no labels to predict; "
            "use a supervised one, or open this with ct2vec.load_vectors"
        )
    counts = model.counts[model.word_count :].copy()
    if not len(counts):
        raise InputError(
            f"{model.name} is a classifier without a label; train it on lines that have labels, "
            f"such as {fields.LABEL_PREFIX}spam"
        )
    if counts.min() < 0 or counts.sum(dtype=np.float64) > 2.0**62:
        raise damaged(model.name, "the counts of its labels are out of range")
    labels = tuple(
        label.decode("utf-8", "surrogateescape").removeprefix(model.label_prefix)
        for label in label_spellings(model)
    )
    outputs, loss = np.array(decoded(model.outputs)), _LOSSES[model.header.loss]
    return ClassifierParameters(*features_of(model), outputs, labels, counts, loss)
