"""Feeds the loaders damaged files for a number of seconds: saved_files.py SECONDS [FIRST_SEED]

A file may be refused with a ``ct2vec.Error``. Anything else ends the run and names the seed.
"""

import sys
import tempfile
import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
from forged_models import mutate, opens, rewritten
from subword_tables import fasttext_file
from topic_runs import METHODS, sentences, train

import ct2vec

KINDS = {".ctc": "ct2vec-corpus", ".phrases": "ct2vec-phrases"}
SPLICES = [b" ", b"\n", b"\r", b"\0", b"\xff", b"-", b"9" * 12, b"e99", b"nan", b'"', b",", b"[]"]


def originals(folder):
    """Files of ct2vec's own, of today and of each release, and a vectors file of each layout."""
    tests = Path(__file__).parents[1]
    stored = ("*.ct2vec", "*.word2vec", "*.model", "*.checkpoint", "*.ctv", "*.ctc", "*.phrases")
    models = [path for pattern in stored for path in sorted(tests.rglob(pattern))]
    text = [*sentences(count=20), *[["ika", "tako"]] * 5]
    phrases = ct2vec.Phrases(text, min_count=1, threshold=0.1)
    for name, each in {
        "text.ctc": ct2vec.read_corpus(text),
        "counted.phrases": phrases,
        "frozen.phrases": phrases.freeze(),
        "Word2Vec": ct2vec.Word2Vec(text, vector_size=3, hs=1, workers=1),
        "Doc2Vec": ct2vec.Doc2Vec([ct2vec.TaggedDocument(w, [1, w[0]]) for w in text], None, 3),
        "FastText": ct2vec.FastText(text, vector_size=3, bucket=20, recipe="fused", workers=1),
    }.items():
        each.save(folder / name)
        models.append(folder / name)
    for name, settings in METHODS.items():
        model = train([*sentences(count=20), ["ika", "tako"]], vector_size=3, **settings)
        model.save(folder / name)
        models.append(folder / name)
    model = train([*sentences(count=20), ["ika", "tako"]], vector_size=3, max_n=4, bucket=20)
    model.save(folder / "subwords")
    models.append(folder / "subwords")
    model.wv.save(folder / "native with subwords")
    model.wv._write(folder / "fasttext", "fasttext")
    (folder / "old fasttext").write_bytes(fasttext_file(old=True)[0])
    model = ct2vec.load_model(models[-2])
    model.wv.save(folder / "native")
    model.wv.save_word2vec_format(folder / "text")
    model.wv.save_word2vec_format(folder / "glove", write_header=False)
    model.wv.save_word2vec_format(folder / "binary", binary=True)
    return models, sorted(set(folder.iterdir()) - set(models))


def forge(random, path, original):
    def change(metadata, tensors):
        for _ in range(random.integers(1, 4)):
            # One change can take away what the next would change.
            with suppress(AttributeError, LookupError, TypeError, ValueError):
                mutate(random, metadata, tensors)

    rewritten(path, change, original, KINDS.get(original.suffix, "ct2vec-model"))


def scramble(random, path, original):
    content = bytearray(original.read_bytes())
    for _ in range(random.integers(1, 4)):
        at = int(len(content) * random.random() ** 2)  # headers are at the start
        new = SPLICES[random.integers(len(SPLICES))] if random.integers(2) else random.bytes(1)
        content[at : at + random.choice([0, len(new), len(new), len(content)])] = new
    path.write_bytes(content)


def main(seconds, first_seed=0):
    warnings.simplefilter("ignore", ct2vec.InputWarning)
    warnings.simplefilter("ignore", RuntimeWarning)  # a query on numbers such as 1e30 overflows
    with tempfile.TemporaryDirectory() as name:
        models, vectors = originals(Path(name))
        path, outcomes, end = Path(name, "damaged"), Counter(), time.monotonic() + seconds
        while time.monotonic() < end:
            seed = first_seed + outcomes.total()
            random = np.random.default_rng(seed)
            damage, files = (forge, models) if seed % 2 else (scramble, models + 6 * vectors)
            path.unlink(missing_ok=True)  # the last one may still be mapped
            damage(random, path, files[random.integers(len(files))])
            try:
                outcomes[opens(path)] += 1
            except Exception as error:
                error.add_note(f"with seed {seed}")
                raise
    print(f"{outcomes.total():,} damaged files, of which {outcomes[True]:,} opened as models")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
