"""A classifier as a model whose vocabulary is its labels, and whose features predict them."""

from typing import Any

import numpy as np

from ct2vec._backends.step import Bags, Step
from ct2vec._classifying.dictionary import Dictionary
from ct2vec._classifying.parameters import ClassifierParameters, Loss
from ct2vec._corpus import Vocabulary
from ct2vec._model.model import Model
from ct2vec._model.parameters import Parameters
from ct2vec._model.settings import Settings
from ct2vec._model.tree import Counts

_NOISE_EXPONENT = 0.5  # fastText's


def label_model(label_counts: Counts, feature_count: int, size: int, seed: int) -> Model:
    """Its features start at zero."""
    vocabulary = Vocabulary(list(range(len(label_counts))), label_counts)
    parameters = Parameters(vocabulary, size, feature_count=feature_count)
    parameters.add_zeros("cbow", "inputs")
    parameters.add_zeros("cbow", "features")
    return Model(parameters, Settings(vector_size=size, seed=seed))


def label_step(loss: Loss, negative: int = 5) -> Step:
    """fastText's step under ``loss``."""
    if loss in ("softmax", "ova"):
        bags = Bags(loss="ova", targets="all") if loss == "ova" else Bags(loss="softmax")
    else:
        bags = Bags(loss="sampled")
    return Step(
        architectures=("cbow",),
        bags=bags,
        tree_gain=float(loss == "hs"),
        negative=negative * (loss == "ns"),
        noise_exponent=_NOISE_EXPONENT,
    )


def classifier_parameters(
    model: Model, dictionary: Dictionary, labels: tuple[Any, ...], loss: Loss
) -> ClassifierParameters:
    """It shares the model's features. Under ``hs``, the labels' counts must fall."""
    parameters = model._parameters
    count = len(labels)
    if loss == "hs":
        # A tree's branch 0 has the probability sigmoid(score), and fastText's branch 1 does.
        outputs = np.zeros((count, parameters.size), np.float32)
        outputs[:-1] = -parameters.rows("cbow", "nodes")[::-1]
    elif ("cbow", "outputs") in parameters.matrices:
        outputs = parameters.rows("cbow", "outputs")
    else:  # the rows are the scores
        outputs = np.eye(count, dtype=np.float32)
    inputs, counts = parameters.rows("cbow", "features"), parameters.vocabulary.counts
    return ClassifierParameters(dictionary, inputs, outputs, labels, counts, loss)
