"""Lays a model out anew, for other words or settings, without changing what its rows mean."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import Vocabulary
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files.packed_words import are_integers
from ct2vec._machine.memory import check_memory
from ct2vec._model.parameters import ARCHITECTURES, MatrixKey, Parameters, Role
from ct2vec._model.settings import Settings
from ct2vec._model.tree import Counts, Tree
from ct2vec._model.word_rows import WordRows, ngrams_of

MEMORY_ADVICE = f"lower {option('vector_size')}, or raise {option('min_count')}"


def new_parameters(
    vocabulary: Vocabulary, settings: Settings, old: Parameters | None = None
) -> Parameters:
    """Laid out for ``settings``, with no matrix yet. The n-grams of ``old`` keep their rows."""
    parameters = Parameters(vocabulary, settings.vector_size)
    parameters.position_count = 2 * settings.window * settings.positions
    if ngrams := ngrams_of(settings):
        if are_integers(vocabulary.words):
            raise SettingsError(f"integer keys have no subwords; set {option('max_n')} to 0")
        known = next(iter(old.word_rows.values()), None) if old else None
        kept = known.buckets if known and known.ngrams == ngrams else None
        architectures = ARCHITECTURES if settings.has_two_models else (settings._architecture,)
        word_rows = WordRows.of(vocabulary.words, ngrams, kept)
        parameters.word_rows = dict.fromkeys(architectures, word_rows)
    return parameters


def own_matrices(settings: Settings) -> set[MatrixKey]:
    """Those that gensim's classes show."""
    used: dict[Role, int] = {"inputs": 1, "outputs": settings.negative, "nodes": settings.hs}
    return {(settings._architecture, role) for role, on in used.items() if on}


def carry_over(
    old: Parameters,
    new: Parameters,
    keys: Collection[MatrixKey],
    counts: Counts,
    add: Callable[[Parameters, MatrixKey], object],
) -> None:
    """Give ``new``, whose first words are those of ``old``, the matrices ``keys``.

    ``add`` makes a matrix, and the rows that ``old`` has of it are then copied in. A model that
    ``old`` lacks starts as a copy of its other one. ``counts`` place the new words in the tree.
    """
    check_memory(new.bytes_for(keys), MEMORY_ADVICE)
    owners = {architecture for architecture, _ in old.matrices}
    for key in sorted(keys):
        add(new, key)
        source = key[0] if key[0] in owners else min(owners, default=key[0])
        if (source, key[1]) in old.matrices:
            new.extend_from(old, source, key)
    if any(role == "nodes" for _, role in keys) and len(counts) > 1:
        new.tree = grow_tree(old.tree, counts) if old.tree else Tree.huffman(new.vocabulary.counts)


def rebuilt(old: Parameters, settings: Settings, vocabulary: Vocabulary) -> Parameters:
    """``old`` for ``settings`` and ``vocabulary``. Whatever is new starts as having no effect."""
    own, (words, counts) = settings._architecture, (vocabulary.words, vocabulary.counts)
    order = None
    if words[: len(old.vocabulary)] != old.vocabulary.words:
        rows = dict(zip(words, range(len(words)), strict=True))
        order = np.array([rows.pop(word, -1) for word in old.vocabulary.words], np.intp)
        old = _selected(old, np.flatnonzero(order >= 0))
        order = np.array([*order[order >= 0], *rows.values()], np.intp)
        vocabulary = Vocabulary([words[row] for row in order.tolist()], counts[order])
    new = new_parameters(vocabulary, settings, old)
    is_flipped = all(each != own for each, _ in old.matrices)
    new.centers = {own if is_flipped else each: center for each, center in old.centers.items()}
    new.rare_counts, new.fused_from, new.tags = old.rare_counts, old.fused_from, old.tags
    if old.fused is not None:
        new.fused = np.pad(old.fused, ((0, len(words) - len(old.fused)), (0, 0)))
    keys = {(each if settings.has_two_models else own, role) for each, role in old.matrices}
    keys = {
        key for key in keys if key[1] != "positions" or (key[0] == "cbow" and settings.positions)
    }
    keys |= own_matrices(settings)
    carry_over(old, new, keys, vocabulary.counts, _add_neutral)
    return new if order is None else _selected(new, np.argsort(order))


def _add_neutral(parameters: Parameters, key: MatrixKey) -> None:
    matrix = parameters.add_zeros(*key)
    if key[1] == "positions":
        matrix[:] = 1
    elif key[1] == "inputs":
        matrix[len(parameters.vocabulary) :] = parameters.centers.get(key[0], 0)


def _selected(old: Parameters, rows: NDArray[np.intp]) -> Parameters:
    """Only the words in ``rows``, in that order. A tree that loses a word is dropped."""
    words = [old.vocabulary.words[row] for row in rows.tolist()]
    new = replace(old, vocabulary=Vocabulary(words, old.vocabulary.counts[rows]), matrices={})
    new.word_rows = {
        key: WordRows.of(words, w.ngrams, w.buckets) for key, w in old.word_rows.items()
    }
    new.fused, new.tree = None if old.fused is None else old.fused[rows], None
    if old.tree and len(rows) == len(old.vocabulary):
        children = old.tree.children.copy()
        children[children < 0] = ~np.argsort(rows)[~children[children < 0]]
        new.tree = Tree.from_children(children)
    for key, matrix in old.matrices.items():
        target = new.add_zeros(*key)
        if key[1] in ("inputs", "outputs"):
            target[: len(rows)], target[len(rows) :] = matrix[rows], matrix[len(old.vocabulary) :]
        elif key[1] == "positions" or new.tree:
            target[:] = matrix
    return new


def grow_tree(tree: Tree, counts: Counts) -> Tree:
    """``counts`` are those of the new text: first for the tree's words, then for the new ones.

    The new words get a Huffman tree of their own, which hangs beside one old word, the host. So the
    old nodes keep their numbers, and the old paths stay, though the host's gains a last step.
    """
    old = len(tree.children) + 1
    if len(counts) == old:
        return tree
    # The host is as deep as a Huffman tree would put one word with all the new words' uses.
    wanted_depth = np.log2(counts.sum() / max(counts[old:].sum(), 1))
    distances = np.abs(np.diff(tree.path_starts) + 1 - wanted_depth)
    host = int(np.lexsort((counts[:old], distances))[0])

    fork = old - 1
    if len(counts) == old + 1:
        below, new_words = np.empty((0, 2), np.int32), ~old
    else:
        own = Tree.huffman(counts[old:]).children
        below, new_words = np.where(own < 0, own - old, own + fork + 1), fork + 1
    above = np.where(tree.children == ~host, fork, tree.children)
    children = np.concatenate([above, [[~host, new_words]], below], dtype=np.int32)
    try:
        return Tree.from_children(children)
    except ValueError as error:
        raise InputError(
            f"the model cannot take new words, since {error}; start from its vectors instead"
        ) from error
