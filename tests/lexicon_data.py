"""Small vectors and lexicons, for the tests of reading and of specialising."""

import numpy as np

import ct2vec
from ct2vec._lexicons import ATTRACTING, Request, load_lexicon, pairs


def random_vectors(words, size=24, seed=0):
    vectors = ct2vec.KeyedVectors(size)
    vectors.add_vectors(words, np.random.default_rng(seed).standard_normal((len(words), size)))
    return vectors


def saved(folder, content, name="lexicon.txt"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load(words, lexicon=(), **keywords):
    return load_lexicon(Request.of(lexicon, **keywords), words, uses_antonyms=True)


def links(words, lexicon, *relations):
    """The lexicon's pairs, each once as "a b" in the order of ``words``."""
    found = lexicon.pairs_of(*relations or ATTRACTING)
    return {f"{words[a]} {words[b]}" for a, b in zip(*pairs.split(found), strict=True) if a < b}
