"""Small sets of vectors for the tests of queries, scores and their commands."""

import numpy as np

import ct2vec


def vectors_of(rows, kind=ct2vec.KeyedVectors):
    """From a dict of each word's numbers."""
    matrix = np.array(list(rows.values()), np.float32)
    vectors = kind(matrix.shape[1])
    vectors.add_vectors(list(rows), matrix)
    return vectors


def random_rows(seed, count=60, size=8):
    """Words w0, w1, ... with vectors of very different lengths."""
    generator = np.random.default_rng(seed)
    matrix = generator.normal(size=(count, size)) * generator.uniform(0.1, 10, (count, 1))
    return {f"w{row}": vector for row, vector in enumerate(matrix)}


def at_angles(**degrees):
    """Unit vectors on a circle, so that each cosine is known."""
    radians = {word: np.radians(angle) for word, angle in degrees.items()}
    return vectors_of({word: [np.cos(angle), np.sin(angle)] for word, angle in radians.items()})


def written(path, text):
    path.write_bytes(text.encode())
    return path
