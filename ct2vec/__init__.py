"""Train, load, query, score and specialise word vectors.

The names in ``__all__`` are the public interface. Every module below this one is private.
"""

from ct2vec._errors import (
    DivergenceError,
    Error,
    InputError,
    InputWarning,
    MissingExtraError,
    OutputError,
    SettingsError,
)
from ct2vec._evaluation.results import Comparison, Difference, Score, SectionScore
from ct2vec._evaluation.word_scores import compare_vectors, evaluate_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec._vectors.spelling import UnknownWordError

__all__ = [
    "Comparison",
    "Difference",
    "DivergenceError",
    "Error",
    "InputError",
    "InputWarning",
    "KeyedVectors",
    "MissingExtraError",
    "OutputError",
    "Score",
    "SectionScore",
    "SettingsError",
    "UnknownWordError",
    "compare_vectors",
    "evaluate_vectors",
    "load_vectors",
]
