"""Texts whose words fall into topics, and ways to train on them and compare the results."""

import subprocess
import sys

import numpy as np

import ct2vec

TRAIN = [sys.executable, "-m", "ct2vec.cli._train"]
SMALL = {"vector_size": 12, "min_count": 1, "sample": 0, "workers": 1}
METHODS = {
    "default": {"epochs": 4},
    "tuned": {"recipe": "tuned", "epochs": 2, "ct_epochs": 2},
    "subwords": {"min_n": 2, "max_n": 3, "bucket": 500, "epochs": 2, "ct_epochs": 2},
    "paper": {"recipe": "paper", "epochs": 2, "ct_epochs": 2},
    "magnitude": {"recipe": "paper", "update": "magnitude", "epochs": 2, "ct_epochs": 2},
    "full-gradient": {"method": "full-gradient", "epochs": 2, "ct_epochs": 2},
    "skipgram": {"sg": 1, "negative": 5, "epochs": 4},
    "cbow": {"sg": 0, "hs": 1, "negative": 0, "epochs": 4},
}


def sentences(topics="abc", count=1500, seed=0):
    """Each sentence keeps to one topic, whose words are a0 to a9, say."""
    random = np.random.default_rng(seed)
    return [
        [f"{topic}{number}" for number in random.integers(10, size=8)]
        for topic in random.choice(list(topics), count)
    ]


def text_file(path, *arguments, **keywords):
    path.write_text("".join(" ".join(words) + "\n" for words in sentences(*arguments, **keywords)))
    return path


def train(corpus, **keywords):
    return ct2vec.train(corpus, **SMALL | keywords)


def purity(vectors, topics):
    """The share of the topics' words whose nearest neighbour is of the same topic."""
    words = [word for word in vectors.index_to_key if word[0] in topics]
    return np.mean([vectors.most_similar(word, topn=1)[0][0][0] == word[0] for word in words])


def matrices(model):
    return {key: matrix.tobytes() for key, matrix in model._parameters.matrices.items()}


def command(*arguments, before=(), **options):
    line = [*before, *TRAIN, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=120, **options)
