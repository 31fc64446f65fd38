"""Makes room in a model for new words, without changing what any of its rows or nodes means."""

from dataclasses import replace

import numpy as np

from ct2vec._corpus import Vocabulary
from ct2vec._errors import InputError
from ct2vec._model.parameters import Parameters
from ct2vec._model.tree import Counts, Tree
from ct2vec._model.word_rows import WordRows


def add_words(parameters: Parameters, new: Vocabulary) -> None:
    """Give ``new`` words rows of zeros, after those of the others."""
    old = replace(parameters, matrices=dict(parameters.matrices))
    words = old.vocabulary.words + new.words
    counts = np.concatenate([old.vocabulary.counts, new.counts])
    if parameters.tree is not None:
        parameters.tree = grow_tree(parameters.tree, counts)
    parameters.vocabulary = Vocabulary(words, counts)
    parameters.word_rows = {
        architecture: WordRows.of(words, rows.ngrams, rows.buckets)
        for architecture, rows in old.word_rows.items()
    }
    if parameters.fused is not None:
        parameters.fused = np.pad(parameters.fused, ((0, len(new)), (0, 0)))
    for key in list(parameters.matrices):
        parameters.add_zeros(*key)
        parameters.extend_from(old, key[0], key)
        del old.matrices[key]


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
