"""Raw messages on a few topics, and a made-up teacher that knows which words mean the same."""

import zlib

import numpy as np

# A message uses one of a topic's two sets of words, so the corpus alone cannot join the sets.
TOPICS = [
    ("card wallet plastic visa chip", "debit credit mastercard contactless pin"),
    ("transfer payment sending wire remit", "deposit incoming beneficiary iban swift"),
    ("password login unlock forgotten reset", "passcode authenticate locked access verify"),
    ("exchange currency euros dollars rate", "foreign abroad convert pounds travel"),
]
FILLERS = "please hello my the is not and why help today can you with i a it".split()  # noqa: SIM905


def messages(count=800, seed=0):
    """The texts, and for each its topic and its set of words."""
    random = np.random.default_rng(seed)
    kinds = np.column_stack([random.integers(4, size=count), random.integers(2, size=count)])
    texts = []
    for topic, side in kinds:
        words = [*random.choice(TOPICS[topic][side].split(), 3), *random.choice(FILLERS, 9)]
        texts.append(" ".join(random.permutation(words)).capitalize() + "?")
    return texts, kinds


def precision(wv, by=lambda kinds: 2 * kinds[:, 0] + kinds[:, 1], top=10, change=str):
    """The share of new messages' nearest old ones that are of their kind."""
    (old, old_kinds), (new, new_kinds) = messages(), messages(100, seed=1)
    cosines = wv.embed(list(map(change, new)), normalize=True) @ wv.embed(old, normalize=True).T
    return (by(old_kinds)[np.argsort(-cosines)[:, :top]] == by(new_kinds)[:, None]).mean()


class Encoder:
    """A text's vector is the mean of its words'. A word lies near its topic, if it has one."""

    def __init__(self, topics=None, size=16):
        self.size, self.texts = size, []
        self.topics = topics or {
            word: topic for topic, sides in enumerate(TOPICS) for word in " ".join(sides).split()
        }

    def encode(self, texts):
        self.texts += texts
        return np.array([np.mean(list(map(self._word, text.split())), axis=0) for text in texts])

    def _word(self, word):
        own = 0.3 * self._random(word)
        return own + self._random(f"#{self.topics[word]}") if word in self.topics else own

    def _random(self, name):
        return np.random.default_rng(zlib.crc32(name.encode())).standard_normal(self.size)
