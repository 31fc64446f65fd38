"""Turns the state in a pickle of release 0.1.0 or 0.2.0 into today's.

Each function is called by a ``__setstate__``, and leaves a state of today as it is.
"""

import pkgutil
import sys
from types import ModuleType
from typing import Any

import numpy as np

from ct2vec._storage.migrations.files import upgraded_attributes

State = dict[str, Any]


class _Fields:
    """Takes the place of a class that is gone, and only holds its attributes."""


def _class_in_old_module(name: str) -> Any:
    if name == "FastTextKeyedVectors":
        return pkgutil.resolve_name(f"ct2vec:{name}")
    if name not in ("Weights", "SubwordWeights", "InputRows"):
        raise AttributeError(name)
    return _Fields


# A pickle finds a class by the name of its module.
for _name in ("weights", "subword_weights", "subword_vectors"):
    _module = sys.modules[f"ct2vec._gensim.{_name}"] = ModuleType(f"ct2vec._gensim.{_name}")
    vars(_module)["__getattr__"] = _class_in_old_module


def vectors_state(state: State) -> State:
    if "expandos" not in state:
        counts = state.pop("_counts", None)
        state["expandos"] = {} if counts is None else {"count": counts}
        state["vectors_lockf"] = np.ones(1, np.float32)
    if isinstance(old := state.get("_inputs"), _Fields):
        rows = pkgutil.resolve_name("ct2vec._vectors.subwords:InputRows")
        state["_inputs"] = rows(*map(vars(old).get, ("words", "own", "shown", "center")))
    return state


def alignment_state(state: State) -> State:
    """It had only the cosines of its words, which were in the order of their frequency."""
    if "_scores" in state:
        return state
    ranks = np.arange(1, state["shared"] + 1)[:, None].repeat(2, axis=1)
    moves = np.maximum(2 - 2 * state["_cosines"], 0)
    scores = pkgutil.resolve_name("ct2vec._vectors.change:scores")(moves, ranks)
    return state | {"_ranks": ranks, "_counts": [None, None], "_scores": scores}


def parameters_state(state: State) -> State:
    """Rows were padded with zeros."""
    size, matrices = state["size"], state["matrices"].items()
    unpadded = {key: np.ascontiguousarray(m[:, :size]) for key, m in matrices if m.shape[1] > size}
    return state | {"matrices": state["matrices"] | unpadded}


def model_state(state: State) -> State:
    if "_parameters" not in state:
        return state
    # The rule for splitting text was among the parameters, and is now with the vectors.
    tokenizer = state["_parameters"].__dict__.pop("tokenizer", None)
    return state | {"parameters": state["_parameters"], "attributes": {}, "tokenizer": tokenizer}


def word2vec_state(state: State) -> State:
    """The arrays of a ``Word2Vec`` were its model, and its ``Weights`` had any other matrices."""
    if (weights := state.pop("_weights", None)) is not None and len(weights.parameters.vocabulary):
        parameters, is_fused = weights.parameters, getattr(weights, "is_fused", False)
        vars(parameters).pop("tokenizer", None)
        if is_fused:
            parameters.fused = np.zeros((len(parameters.vocabulary), parameters.size), np.float32)
        ngrams: State = next((vars(rows.ngrams) for rows in parameters.word_rows.values()), {})
        settings = pkgutil.resolve_name("ct2vec:Settings")(
            method="ct" if is_fused or state["recipe"] in ("tuned", "paper") else "word2vec",
            vector_size=parameters.size,
            window=parameters.position_count // 2 or 1,
            positions=bool(parameters.position_count),
            sg=weights.architecture == "skipgram",
            center=bool(parameters.centers),
            fusion=is_fused,
            **{name: ngrams[name] for name in ngrams.keys() - {"encoding"}},
        )
        state["_model"] = pkgutil.resolve_name("ct2vec:Model")(parameters, settings, state["wv"])
    return upgraded_attributes(state) if "device" in state else state
