"""Reading and writing files of word vectors, as a list of words beside a matrix."""

from ct2vec._vectors.formats.layouts import Layout, VectorFile, layout_for
from ct2vec._vectors.formats.reading import inspect_vectors, read_vectors
from ct2vec._vectors.formats.writing import check_words, write_projector, write_vectors

__all__ = [
    "Layout",
    "VectorFile",
    "check_words",
    "inspect_vectors",
    "layout_for",
    "read_vectors",
    "write_projector",
    "write_vectors",
]
