"""Joins several sets of vectors, word by word."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ct2vec._checks import checked_choice
from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._vectors import search
from ct2vec._vectors.alignment import align_vectors, is_unaligned
from ct2vec._vectors.conversion import as_vectors, check_same_kind, is_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors

_ROWS_AT_ONCE = 8192


def combine_vectors(
    parts: Sequence[KeyedVectors],
    method: Literal["concatenate", "average"] = "concatenate",
    *,
    words: Literal["shared", "all"] = "shared",
    normalize: bool = False,
    align: bool = True,
) -> KeyedVectors:
    """Concatenate or average sets of vectors, matched by word, in the order of the first.

    Args:
        parts: Two or more sets of vectors.
        method: ``"concatenate"``, or ``"average"`` for parts of equal dimensions.
        words: ``"shared"`` keeps the words that every part has. With ``"all"``, a part that lacks a
            word gives zeros to a concatenation and nothing to an average, unless it can compose the
            word from subwords.
        normalize: Whether each vector is scaled to length 1 first, so that the parts weigh the
            same.
        align: Whether, for an average, a part with other axes than the first is rotated onto it, as
            separate trainings need. That is so if they share ten words, whose mean cosine is under
            three quarters of what the rotation makes it.

    Returns:
        New vectors, which have no subwords.

    Raises:
        InputError: The parts have no word in common, or their sizes cannot be averaged.
        SettingsError: An option is unknown, or there are under two parts.

    Example:
        >>> both = ct2vec.combine_vectors([old, new], normalize=True)
    """
    checked_choice("method", method, Literal["concatenate", "average"])
    checked_choice("words", words, Literal["shared", "all"])
    if isinstance(parts, str) or is_vectors(parts) or len(parts := list(parts)) < 2:
        raise SettingsError("give a list of two or more sets of vectors to combine")
    parts = [as_vectors(part, f"part {number}") for number, part in enumerate(parts, 1)]
    check_same_kind(parts)
    sizes = [part.vector_size for part in parts]
    if method == "average" and len(set(sizes)) > 1:
        raise InputError(
            f"cannot average vectors of {' and '.join(map(str, sizes))} dimensions; "
            "concatenate them instead"
        )
    if words == "all":
        kept = list(dict.fromkeys(word for part in parts for word in part.index_to_key))
    else:
        listed = [part.key_to_index for part in parts[1:]]
        kept = [word for word in parts[0].index_to_key if all(word in each for each in listed)]
    if kept in ([], ["</s>"]):  # every word2vec file has that mark
        raise InputError("the vectors have no word in common; check their language and case")

    if method == "average" and align:
        parts = [parts[0], *(_aligned(part, parts[0], n) for n, part in enumerate(parts[1:], 2))]
    if any(part.has_subwords for part in parts):
        warn("combined vectors have no subwords, so a word that they do not list has no vector")

    starts = [0] * len(parts) if method == "average" else np.cumsum([0, *sizes[:-1]]).tolist()
    matrix = np.zeros((len(kept), starts[-1] + sizes[-1]), np.float32)
    holders = np.zeros((len(kept), 1), np.float32)
    for part, start in zip(parts, starts, strict=True):
        places = np.flatnonzero(list(map(part._has_vector, kept)))
        holders[places] += 1
        for chunk in np.array_split(places, len(places) // _ROWS_AT_ONCE + 1):
            vectors = part._vectors_of([kept[place] for place in chunk.tolist()])
            columns = slice(start, start + part.vector_size)
            matrix[chunk, columns] += search.unit(vectors) if normalize else vectors
    if method == "average":
        matrix /= holders
    combined, rules = KeyedVectors._wrap(kept, matrix), {part._tokenizer.name for part in parts}
    return combined._with_rule(parts[0]._tokenizer) if len(rules) == 1 else combined


def _aligned(part: KeyedVectors, first: KeyedVectors, number: int) -> KeyedVectors:
    if not is_unaligned(part, first):
        return part
    alignment = align_vectors(part, first)
    warn(
        f"sets 1 and {number} were not aligned, so set {number} was rotated before the average, "
        f"which took the mean cosine of a word's vectors from {alignment.cosine_before:.2f} to "
        f"{alignment.cosine_after:.2f}"
    )
    return alignment.wv
