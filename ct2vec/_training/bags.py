"""A classifier as a model whose vocabulary is its labels, and whose features predict them."""

from typing import Any

import numpy as np

from ct2vec._backends.step import Bags, Step
from ct2vec._classifying.dictionary import Dictionary
from ct2vec._classifying.parameters import ClassifierParameters, Loss
from ct2vec._corpus import Vocabulary
from ct2vec._model.model import Model
from ct2vec._model.parameters import Matrix, Parameters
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
    inputs, counts = model._parameters.rows("cbow", "features"), model._parameters.vocabulary.counts
    outputs = classifier_outputs(model, loss)
    return ClassifierParameters(dictionary, inputs, outputs, labels, counts, loss)


def classifier_outputs(model: Model, loss: Loss) -> Matrix:
    parameters = model._parameters
    if loss == "hs":
        # fastText lists the nodes from the last to the root, and scores the other branch of each.
        return np.pad(-parameters.rows("cbow", "nodes")[::-1], ((0, 1), (0, 0)))
    if ("cbow", "outputs") in parameters.matrices:
        return parameters.rows("cbow", "outputs")
    return np.eye(parameters.size, dtype=np.float32)  # the rows are the scores


def start_outputs(model: Model, outputs: Matrix, loss: Loss) -> None:
    """Give the model the ``outputs`` of a classifier."""
    if loss == "hs":
        model._parameters.add_zeros("cbow", "nodes")[:] = -outputs[-2::-1]
    else:
        model._parameters.add_zeros("cbow", "outputs")[:] = outputs
