"""A classifier of ct2vec's own recipe as fastText's ``.ftz``, for the pipelines that read one.

fastText drops unused buckets only from a quantised file, so each number is coded in a byte. It
takes the mean of a text's rows, which gives the same order of labels, and the probabilities of a
text of the usual length.
"""

import numpy as np

from ct2vec._classifying.centroids import quantised
from ct2vec._classifying.parameters import ClassifierParameters, decoded
from ct2vec._errors import OutputError, option, warn
from ct2vec._machine.cores import usable_cores
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_parsing import StoredModel


def as_fasttext(parameters: ClassifierParameters, name: str) -> StoredModel:
    """``name`` is that of the file to be written."""
    if not (recipe := parameters.recipe):
        raise OutputError(
            f"cannot write {name}: this classifier came from a fastText file; copy that one, or "
            "choose a name that ends in .ct2vec"
        )
    labels = [f"{fields.LABEL_PREFIX}{label}" for label in parameters.labels]
    if any("\0" in label for label in labels):
        raise OutputError(f"cannot write {name}: a label holds a NUL, which fastText cannot store")
    if recipe.edition:
        warn(
            f"fastText splits at spaces alone, so give {name} texts in lower case with punctuation "
            f"split off, or train on texts as it will get them, with {option('tokenize')} spaces"
        )
    dictionary, inputs = parameters.dictionary, decoded(parameters.inputs)
    # A file holds no knee, so it gets the line that the likely labels are on.
    slope, bias = recipe.link.upper_slope, recipe.link.bias
    bias = recipe.link.knee + slope * (bias - recipe.link.knee)
    outputs = parameters.outputs * np.float32(recipe.usual_gain * slope)
    if bias:  # the mean of a constant column is that constant
        level = float(np.abs(inputs).mean()) or 1.0
        inputs = np.pad(inputs, ((0, 0), (0, 1)), constant_values=level)
        outputs = np.pad(outputs, ((0, 0), (0, 1)), constant_values=bias / level)
    header = fields.Header(
        dim=inputs.shape[1],
        min_count=1,
        word_ngrams=dictionary.word_ngrams,
        loss=fields.ONE_VS_ALL if parameters.loss == "ova" else fields.SOFTMAX,
        model=fields.SUPERVISED,
        bucket=dictionary.bucket,
        minn=dictionary.min_n,
        maxn=dictionary.max_n,
    )
    spelt = b"".join(label.encode("utf-8", "surrogateescape") + b"\0" for label in labels)
    counts = np.concatenate([np.ones(dictionary.word_count, np.int64), parameters.label_counts])
    return StoredModel(
        name,
        b"",
        header,
        dictionary.spellings + spelt,
        dictionary.word_count,
        counts,
        int(counts.sum()),
        dictionary.kept_buckets,
        quantised(inputs, 1, usable_cores(), codes_norms=True),
        outputs,
    )
