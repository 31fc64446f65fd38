"""Small tables with subwords, and fastText's files built field by field."""

import struct

import numpy as np
from gensim.models.fasttext import FastTextKeyedVectors, ft_ngram_hashes

import ct2vec
from ct2vec._vectors.conversion import as_vectors

STEMS = {"a": ["walk", "jump", "hike"], "b": ["read", "writ", "sing"], "c": ["чита", "пиш", "рису"]}
ENDINGS = ["", "s", "ed", "ing", "er"]
WORDS = [stem + ending for stems in STEMS.values() for stem in stems for ending in ENDINGS]
UNSEEN = ["walkers", "rereading", "читать"]
FOREIGN = "ωψχ"  # which shares no n-gram with any of those


def text(count=400, seed=0):
    """Each sentence keeps to the forms of three stems."""
    random = np.random.default_rng(seed)
    return [
        [str(random.choice(STEMS[topic])) + str(random.choice(ENDINGS)) for _ in range(8)]
        for topic in random.choice(list(STEMS), count)
    ]


def trained(**keywords):
    usual = {"vector_size": 12, "sample": 0, "workers": 1, "max_n": 5, "bucket": 50_000}
    return ct2vec.train(text(), **usual | {"sg": 1, "epochs": 5} | keywords)


def random_pair(seed=0, size=6):
    """The same random table as ct2vec's and as gensim's. Every bucket has a row."""
    theirs = FastTextKeyedVectors(size, 2, 4, 300)
    theirs.index_to_key = list(WORDS)
    theirs.key_to_index = {word: row for row, word in enumerate(WORDS)}
    random = np.random.default_rng(seed)
    theirs.init_post_load(random.standard_normal((len(WORDS) + 300, size), np.float32))
    return as_vectors(theirs), theirs


def fasttext_file(words=("</s>", "ika", "über"), *, old=False, labels=(), **changes):
    """The bytes, and the input matrix. ``changes`` replace fields by name."""
    dim, bucket, count = 3, 7, len(words)
    inputs = np.random.default_rng(0).standard_normal((count + bucket, dim), np.float32)
    inputs.flags.writeable = False
    entries = [(word, 0) for word in words] + [(label, 1) for label in labels]
    dictionary = b"".join(
        (word if isinstance(word, bytes) else word.encode()) + struct.pack("<xqb", 9 - n % 9, kind)
        for n, (word, kind) in enumerate(entries)
    )
    header = {"dim": dim, "ws": 4, "epoch": 2, "min_count": 1, "neg": 3, "word_ngrams": 1}
    header |= {"loss": 2, "model": 2, "bucket": bucket, "minn": 2, "maxn": 3, "rate": 100}
    fields = {
        "magic": ("i", 793712314),
        "version": ("i", 12),
        **{name: ("i", value) for name, value in header.items()},
        "t": ("d", 0.5),
        "entries": ("i", len(entries)),
        "count": ("i", count),
        "labels": ("i", len(labels)),
        "tokens": ("q", 99),
        "pruned": ("q", -1),
        "dictionary": (f"{len(dictionary)}s", dictionary),
        "quantised": ("B", 0),
        "rows": ("q", len(inputs)),
        "columns": ("q", dim),
        "inputs": (f"{inputs.nbytes}s", inputs.tobytes()),
        "qout": ("B", 0),
        "output_rows": ("q", count),
        "output_columns": ("q", dim),
        "outputs": (f"{4 * count * dim}s", (-inputs[:count]).tobytes()),
    }
    assert changes.keys() <= fields.keys()
    newer = ("magic", "version", "pruned", "quantised", "qout") if old else ()
    packed = (
        struct.pack(f"<{kind}", changes.get(name, value))
        for name, (kind, value) in fields.items()
        if name not in newer
    )
    return b"".join(packed), inputs


def mean_of(inputs, word, own_row=None):
    """What fastText gives ``word`` in a file from ``fasttext_file``."""
    rows = [len(inputs) - 7 + bucket for bucket in ft_ngram_hashes(word, 2, 3, 7)]
    return inputs[rows + ([] if own_row is None else [own_row])].mean(axis=0)
