"""Tells the kinds of corpus apart."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from ct2vec._corpus.encoded import EncodedCorpus, open_encoded
from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name
from ct2vec._files.reading import peek
from ct2vec._storage.tensors import is_safetensors

Corpus = StrPath | Sequence[StrPath] | Iterable[Any] | EncodedCorpus
"""A path or a list of paths, lists or an array of tokens, texts, a table, or an encoded text."""


def corpus_paths(corpus: Corpus) -> list[StrPath]:
    """The files that ``corpus`` names: none if it is token lists. No iterator is consumed."""
    if isinstance(corpus, str | os.PathLike):
        return [corpus]
    if isinstance(corpus, list | tuple) and all(isinstance(x, str | os.PathLike) for x in corpus):
        return list(corpus)
    return []


def opened_if_encoded(corpus: Corpus) -> Corpus:
    """The ``EncodedCorpus`` in the file that ``corpus`` names, or else ``corpus`` itself."""
    paths = corpus_paths(corpus)
    encoded = [path for path in paths if is_safetensors(peek(path))]
    if encoded and len(paths) > 1:
        raise InputError(
            f"{display_name(encoded[0])} is an encoded corpus, which takes no other text beside "
            "it; encode all the texts together"
        )
    return open_encoded(encoded[0]) if encoded else corpus
