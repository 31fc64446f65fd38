"""Small texts for the tests of gensim's interface."""

import numpy as np


def topic_sentences(count=600, seed=0, name="{}{}".format):
    """Each sentence has 12 words of one of four topics, whose words have falling frequencies."""
    random = np.random.default_rng(seed)
    shares = 1 / np.arange(2, 22)
    return [
        [name("abcd"[number % 4], rank) for rank in random.choice(20, 12, p=shares / shares.sum())]
        for number in range(count)
    ]


def topic_precision(wv):
    """The share of the words' three nearest neighbours that are of their own topic."""
    pairs = [(word, near) for word in wv.index_to_key for near, _ in wv.most_similar(word, topn=3)]
    return np.mean([word[0] == near[0] for word, near in pairs])


SENTENCES = topic_sentences()
SMALL = {"vector_size": 12, "workers": 1, "min_count": 1, "sample": 0}
MODES = [{"sg": sg, "hs": hs, "negative": 5 * (1 - hs)} for sg in (0, 1) for hs in (0, 1)]


def train_more(model, sentences=SENTENCES, epochs=1, **keywords):
    return model.train(sentences, total_examples=len(sentences), epochs=epochs, **keywords)
