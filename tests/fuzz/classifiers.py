"""Feeds the reader damaged classifiers for a number of seconds: classifiers.py SECONDS [FIRST_SEED]

Whatever opens is asked about odd texts and random bytes. A file may be refused with a
``ct2vec.Error``. Anything else ends the run and names the seed.
"""

import os
import pickle
import struct
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from classifier_files import made_up_classifier, odd_text

import ct2vec
from ct2vec import fasttext

NUMBERS = [0, 1, 2, 3, -1, -2, 8, 9, 100, 101, 256, 2**16, 2**31 - 1, -(2**31), 0x7FC00000]


def damage(random, content):
    """Most sizes are in the header and just after the dictionary, so those places are favoured."""
    content = bytearray(content)
    labels_end = content.rfind(b"\0\0\0\0\0\1", 0, 4000) + 6
    for _ in range(random.integers(4)):
        places = [
            4 * random.integers(23),
            labels_end + random.integers(40),
            random.integers(len(content) + 1),
        ]
        at = places[random.integers(3)]
        new = struct.pack("<i", random.choice(NUMBERS)) if random.integers(3) else random.bytes(1)
        replaced = random.choice([len(new), 0, len(content)], p=[0.9, 0.05, 0.05])
        content[at : at + replaced] = new
    return content


def use(random, path, texts):
    mmap, k = bool(random.integers(2)), int(random.choice([1, 3, -1]))
    with suppress(ct2vec.Error):
        classifier = ct2vec.load_classifier(path, mmap=mmap)
        _, probabilities = pickle.loads(pickle.dumps(classifier)).predict(texts, k)
        assert ((probabilities >= 0) & (probabilities < 1.1)).all()
    with suppress(ct2vec.Error):
        model = fasttext.load_model(path, mmap=mmap)
        (
            model.f.getArgs(),
            model.get_labels(True, "replace"),
            model.get_subwords(texts[0], "replace"),
        )
        with np.errstate(all="ignore"):
            model.get_sentence_vector(texts[0]), model.get_nearest_neighbors("a", 2, "replace")
        model.f.multilinePredict(texts, k, 0.1, "replace")
        return True
    return False


def main(seconds, first_seed=0):
    seed, opened, end = first_seed, 0, time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "damaged")
        while time.monotonic() < end:
            random = np.random.default_rng(seed)
            os.environ["CT2VEC_KERNEL"] = "plain" * (seed % 2)
            content, words, labels = made_up_classifier(seed)
            path.unlink(missing_ok=True)  # the last one may still be mapped
            path.write_bytes(damage(random, content))
            noise = random.choice([*b" a<\x80\x80\xbf\xe2\xf0\xff"], random.integers(3000))
            texts = [odd_text(random, words, labels), random.bytes(500), bytes(noise.tolist())]
            try:
                opened += use(random, path, texts)
            except Exception as error:
                error.add_note(f"with seed {seed}")
                raise
            seed += 1
    print(f"{seed - first_seed:,} classifiers, most of them damaged, of which {opened:,} ran")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
