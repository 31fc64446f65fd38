"""Reading and writing files of word vectors, as a list of words beside a matrix."""

from ct2vec._vectors.formats.fit_words import check_words
from ct2vec._vectors.formats.layouts import Layout, VectorFile, layout_for
from ct2vec._vectors.formats.projector import write_projector
from ct2vec._vectors.formats.reading import inspect_vectors, read_vectors
from ct2vec._vectors.formats.writing import warn_if_subwords_are_lost, write_file, write_vectors

__all__ = [
    "Layout",
    "VectorFile",
    "check_words",
    "inspect_vectors",
    "layout_for",
    "read_vectors",
    "warn_if_subwords_are_lost",
    "write_file",
    "write_projector",
    "write_vectors",
]
