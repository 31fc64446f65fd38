"""The recipe texts against TF-IDF, the plain mean and gensim's Doc2Vec, and the speed of embed.

python bench/texts.py DATA --wiki wiki-17m.txt

No label is trained on. The score is the share of a test text's ten nearest training texts that have
its label. The part `embedding` needs model2vec.
"""

import argparse
import lzma
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from headline import headline
from running import add_common_arguments, print_table, run_parts, spread
from scipy.sparse import issparse
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer

import ct2vec

SECTION = "Whole texts"


class Labelled:
    def __init__(self, data, name):
        (self.labels, self.texts), (self.test_labels, self.test_texts) = (
            _read(data / "classify" / f"{name}.{part}.tsv.xz") for part in ("train", "test")
        )

    def score(self, embed):
        """``embed`` gives rows of length 1."""
        old, new, shares = embed(self.texts), embed(self.test_texts), []
        for start in range(0, len(self.test_texts), 500):
            cosines = new[start : start + 500] @ old.T
            cosines = cosines.toarray() if issparse(cosines) else cosines
            nearest = np.argpartition(-cosines, 10, axis=1)[:, :10]
            shares.append(self.labels[nearest] == self.test_labels[start : start + 500, None])
        return 100 * np.concatenate(shares).mean()


def _read(path):
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        labels, texts = zip(*(line.rstrip("\n").split("\t", 1) for line in file), strict=True)
    return np.array(labels), list(texts)


def timed(work, *arguments, **options):
    start = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - start


def mean_of(wv):
    return lambda texts: wv.embed(texts, normalize=True)


def tf_idf(texts):
    return TfidfVectorizer(sublinear_tf=True).fit(texts).transform


def neighbours(runs, args):
    rows = []
    for name in args.names:
        data, seeds = Labelled(args.data, name), range(1, args.seeds + 1)
        row = [name, f"{data.score(tf_idf(data.texts)):.1f}"]
        for options in {"tokenize": "words"}, {"recipe": "texts"}:
            models = (
                ct2vec.train(data.texts, workers=args.threads, seed=seed, **options)
                for seed in seeds
            )
            row.append(spread([data.score(mean_of(m.wv)) for m in models], middle=statistics.mean))
        print(row, file=sys.stderr)
        rows.append(row)
    print_table(["Texts", "TF-IDF", "The mean of the default's vectors", "The recipe"], rows)


def training(runs, args):
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument
    from gensim.utils import simple_preprocess

    rows = []
    for name in args.names:
        texts, ours, ratios = Labelled(args.data, name).texts, [], []
        documents = [TaggedDocument(simple_preprocess(text), [n]) for n, text in enumerate(texts)]
        for _ in range(args.seeds):
            ours.append(timed(ct2vec.train, texts, recipe="texts", workers=args.threads)[1])
            theirs = timed(Doc2Vec, documents, dm=0, epochs=20, workers=args.threads)[1]
            ratios.append(theirs / ours[-1])
        rows.append([name, spread(ours), spread(ratios)])
    print_table(["Texts", "The recipe, s", "Times as fast as gensim's DBOW for 20 epochs"], rows)


def sentences(runs, args):
    lines = (args.data / "similarity/stsb-dev.tsv").read_text("utf-8").splitlines()
    first, second, ratings = zip(*(line.split("\t") for line in lines), strict=True)

    def score(embed):
        a, b = embed(list(first)), embed(list(second))
        cosines = np.ravel((a.multiply(b) if issparse(a) else a * b).sum(axis=1))
        return 100 * spearmanr(cosines, np.array(ratings, float)).statistic

    paragraphs = args.wiki.read_text("utf-8").splitlines()
    rows = [["TF-IDF", f"{score(tf_idf(paragraphs)):.1f}"]]
    rows.append(["TF-IDF, fitted on the test", f"{score(tf_idf([*first, *second])):.1f}"])
    for name, recipe in ("The mean of the default's vectors", None), ("The recipe", "texts"):
        models = (
            ct2vec.train(args.wiki, recipe=recipe, workers=args.threads, seed=seed + 1)
            for seed in range(args.seeds)
        )
        rows.append([name, spread([score(mean_of(m.wv)) for m in models], middle=statistics.mean)])
    print_table(["Vectors", "Spearman × 100"], rows)


def embedding(runs, args):
    from model2vec import StaticModel

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    rows = []
    for name in args.names:
        texts = Labelled(args.data, name).texts
        wv = ct2vec.train(texts, recipe="texts", epochs=1, text_epochs=1).wv
        with tempfile.TemporaryDirectory() as folder:
            wv.save(file := Path(folder, "v.ctv"))
            export = ["convert", file, Path(folder, "static"), "--format", "sentence-transformers"]
            subprocess.run([sys.executable, "-m", "ct2vec", *export], check=True)
            theirs = StaticModel.from_pretrained(Path(folder, "static"))
        ours, ratios = [], []
        for _ in range(args.seeds):
            ours.append(timed(wv.embed, texts)[1])
            ratios.append(timed(theirs.encode, texts, max_length=None)[1] / ours[-1])
        rows.append([name, spread(1e6 * each / len(texts) for each in ours), spread(ratios)])
        if name == args.names[0]:
            headline("Embed raw texts, on one core", "model2vec", ratios, SECTION)
    print_table(["Texts", "µs a text", "Times as fast as model2vec"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder; docs/results.md has its layout")
    parser.add_argument("--names", nargs="+", default=["banking77", "20ng"])
    parser.add_argument("--wiki", type=Path, help="the text of the part `sentences`")
    add_common_arguments(parser, sets=False)
    run_parts(parser, neighbours, training, sentences, embedding)
