"""A graph of communities, for the tests that train on one."""

import numpy as np


def communities(nodes=120, groups=4):
    """Its edges. The nodes of a community have the same remainder by ``groups``."""
    ids = np.arange(nodes)
    chances = np.where(ids[:, None] % groups == ids % groups, 0.35, 0.01)
    return np.argwhere(np.triu(np.random.default_rng(0).random(chances.shape) < chances, 1))


def purity(wv, groups=4):
    """The share of the nodes whose nearest one is in their community."""
    pairs = [(key, wv.most_similar(key, topn=1)[0][0]) for key in wv.index_to_key]
    return np.mean([int(a) % groups == int(b) % groups for a, b in pairs])
