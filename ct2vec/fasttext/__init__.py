"""fastText's Python module, with its names, shapes and types: ``from ct2vec import fasttext``."""

from ct2vec.fasttext import FastText
from ct2vec.fasttext.FastText import (
    BOW,
    EOS,
    EOW,
    load_model,
    tokenize,
    train_supervised,
    train_unsupervised,
)

__all__ = [
    "BOW",
    "EOS",
    "EOW",
    "FastText",
    "load_model",
    "tokenize",
    "train_supervised",
    "train_unsupervised",
]
