"""``Doc2Vec`` against gensim's, at gensim's settings: speed in training and inference, and quality.

python bench/doc2vec.py DATA

Training is the whole constructor, on a list of documents. Inference is of the test texts: gensim
has only one text a call, and ct2vec is timed that way too. The score is the share of a test text's
ten nearest training texts that have its label.
"""

import argparse
import sys
from pathlib import Path

import gensim
import numpy as np
from gensim.utils import simple_preprocess
from headline import headline
from running import add_common_arguments, print_table, run_parts, spread
from sklearn.preprocessing import normalize
from texts import Labelled, timed

import ct2vec

SECTION = "Doc2Vec"
MODES = {
    "DM, the default": {},
    "DBOW": {"dm": 0},
    "DBOW with words": {"dm": 0, "dbow_words": 1},
    "DM, hierarchical softmax": {"hs": 1, "negative": 0},
}


def measure(kind, data, documents, new, **settings):
    model, training = timed(kind, documents, **settings)
    inferred, single = timed(lambda: [model.infer_vector(words) for words in new])
    found = {"training": training, "single": single, "batch": single}
    if kind is ct2vec.Doc2Vec:
        found["batch"] = timed(model.infer_vectors, new, workers=settings["workers"])[1]
    vectors = {id(data.texts): model.dv.vectors, id(data.test_texts): inferred}
    return found | {"score": data.score(lambda texts: normalize(vectors[id(texts)]))}


def race(runs, args):
    data, rows = Labelled(args.data, args.name), []
    words, new = ([*map(simple_preprocess, each)] for each in (data.texts, data.test_texts))
    documents = [ct2vec.TaggedDocument(each, [number]) for number, each in enumerate(words)]
    for mode in (list(MODES)[number] for number in args.modes):
        rounds = [
            [
                measure(kind, data, documents, new, workers=args.threads, seed=seed, **MODES[mode])
                for kind in (gensim.models.Doc2Vec, ct2vec.Doc2Vec)
            ]
            for seed in range(1, args.seeds + 1)
        ]
        training, single, batch = (
            [theirs[part] / ours[part] for theirs, ours in rounds]
            for part in ("training", "single", "batch")
        )
        scores = np.mean([[run["score"] for run in pair] for pair in rounds], axis=0)
        cells = *map(spread, (training, single, batch)), *(f"{score:.1f}" for score in scores)
        rows.append([mode, *cells])
        print(rows[-1], file=sys.stderr, flush=True)
        if not MODES[mode]:
            headline("Train Doc2Vec", "gensim", training, SECTION)
    header = ["Mode", "Training", "`infer_vector`", "`infer_vectors`"]
    print_table([*header, "gensim's score", "ct2vec's score"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder; docs/results.md has its layout")
    parser.add_argument("--name", default="20ng")
    parser.add_argument("--modes", nargs="+", type=int, default=range(len(MODES)), help="from 0")
    add_common_arguments(parser, sets=False)
    run_parts(parser, race)
