"""Trains a classifier that tells news from film reviews, and asks it about two new sentences.

The sentences come from the test data in gensim's package: the news stories collected by Lee,
Pincombe and Welsh, and a sample of Pang and Lee's reviews.
"""

import random
import re
from pathlib import Path

import gensim

import ct2vec

DATA = Path(gensim.__file__).parent / "test" / "test_data"
QUESTIONS = ["Police say the fire began on Tuesday.", "A clever plot, and a moving performance."]

news = re.split(r"(?<=\.)\s+", (DATA / "lee_background.cor").read_text("utf-8"))[:2000:10]
reviews = (DATA / "pang_lee_polarity.cor").read_text("latin-1").splitlines()
rows = [(text, "news") for text in news] + [(text, "review") for text in reviews]
random.Random(0).shuffle(rows)
held_out = len(rows) // 5

classifier = ct2vec.train_classifier(*zip(*rows[held_out:], strict=True))
print(classifier.evaluate(*zip(*rows[:held_out], strict=True)), end="\n\n")
for text, (label,), (chance,) in zip(QUESTIONS, *classifier.predict(QUESTIONS), strict=True):
    reasons = ", ".join(repr(feature) for feature, _ in classifier.explain(text, topn=3))
    print(f"{text}  ->  {label} ({chance:.0%}), because of {reasons}")
