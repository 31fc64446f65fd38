"""Training classifiers: ct2vec's recipe and fastText's settings, against fastText and TF-IDF.

python bench/classify.py DATA --vectors wiki-17m.ctv

It needs fastText's module. fastText gets the texts in lower case with punctuation split off, and
shuffled, and that work is not counted in its time. ct2vec's recipe gets them raw.
"""

import argparse
import lzma
import os
import re
import statistics
import sys
import tempfile
from contextlib import contextmanager
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from headline import headline
from running import (
    add_common_arguments,
    add_peer_seeds,
    peak_memory_of,
    print_table,
    run_parts,
    spread,
)
from texts import Labelled, timed

import ct2vec
from ct2vec import fasttext as our_fasttext

SECTION = "Training classifiers"
SEVEN = ("trec", "atis", "r8", "banking77", "sst2", "imdb", "20ng")
USUAL_TUNING = {"epoch": 25, "lr": 1.0}
# Each set's candidates for "tuned". The better on the test texts counts, which favours fastText.
TUNINGS = dict.fromkeys(SEVEN, (USUAL_TUNING, USUAL_TUNING | {"wordNgrams": 2})) | {
    "languages": (USUAL_TUNING | {"minn": 2, "maxn": 4, "dim": 64},),
    "cooking": (  # as in fastText's tutorial, since one-vs-all diverges at a rate of 1
        USUAL_TUNING | {"wordNgrams": 2},
        USUAL_TUNING | {"wordNgrams": 2, "loss": "ova", "lr": 0.5},
    ),
}
RACES = {
    "imdb": {"wordNgrams": 2, "lr": 0.5},
    "languages": {"minn": 2, "maxn": 4, "dim": 16, "lr": 1.0, "epoch": 10},
}


def read(data, name):
    """The training texts and their lists of labels, and the same for the test."""
    if name != "cooking":
        found = Labelled(data, name)
        lists = ([[label] for label in each.tolist()] for each in (found.labels, found.test_labels))
        return tuple(zip((found.texts, found.test_texts), lists, strict=True))
    parts = []
    for part in "train", "test":
        with lzma.open(data / f"classify/cooking.{part}.txt.xz", "rt", encoding="utf-8") as file:
            lines = list(file)
        texts = [re.sub(r"__label__\S+", "", line).strip() for line in lines]
        parts.append((texts, [re.findall(r"__label__(\S+)", line) for line in lines]))
    return tuple(parts)


@contextmanager
def fasttext_files(*parts):
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{number}.txt" for number in range(len(parts))]
        for path, (texts, labels) in zip(paths, parts, strict=True):
            with open(path, "w", encoding="utf-8") as file:
                for n in np.random.default_rng(0).permutation(len(texts)):
                    marks = ("__label__" + label.replace(" ", "_") for label in labels[n])
                    print(*marks, *re.findall(r"\w+|[^\w\s]", texts[n].lower()), file=file)
        yield paths


def fasttext_run(module, paths, count, **settings):
    """With under ten threads, fastText leaves a part of its matrix unset, and may meet NaN there.

    A matrix with buckets is so large that it gets fresh pages of zeros. For any other, glibc is
    told to clear what it allocates, which it can only be as a process starts.
    """
    os.environ["MALLOC_PERTURB_"] = "0" if settings.keys() & {"wordNgrams", "maxn"} else "255"
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(_fasttext_run, (module.__name__, paths, count, settings))


def _fasttext_run(module, paths, count, settings):
    """A line whose label is new counts as a miss."""
    train = import_module(module).train_supervised
    model, seconds = timed(train, paths[0], verbose=0, **settings)
    scored, precision, _ = model.test(paths[1])
    return {"accuracy": 100 * precision * scored / count, "seconds": seconds}


def tf_idf_accuracy(train, test):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    pairs = [(text, label) for text, some in zip(*train, strict=True) for label in some]
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC())
    given = model.fit(*zip(*pairs, strict=True)).predict(test[0])
    return 100 * np.mean([label in some for label, some in zip(given, test[1], strict=True)])


def recipe(runs, args):
    import fasttext

    rows, columns, ratios = [], [], []
    for name in args.names:
        train, test = read(args.data, name)
        ours, theirs = [], [[] for _ in TUNINGS[name]]
        with fasttext_files(train, test) as paths:
            for seed in range(1, args.seeds + 1):
                model, seconds = timed(
                    ct2vec.train_classifier, *train, seed=seed, workers=args.threads
                )
                score = model.evaluate(*test)
                ours.append((100 * score.accuracy, score.calibration_error, seconds))
                for found, settings in zip(theirs, TUNINGS[name], strict=True):
                    options = settings | {"thread": args.threads, "seed": seed}
                    if seed <= args.peer_seeds:
                        found.append(fasttext_run(fasttext, paths, len(test[0]), **options))
        tuned = max(theirs, key=lambda found: statistics.mean(run["accuracy"] for run in found))
        accuracies, errors, times = np.transpose(ours)
        peer = [statistics.mean(run[key] for run in tuned) for key in ("accuracy", "seconds")]
        baseline = tf_idf_accuracy(train, test)
        figures = [baseline, peer[0], accuracies.mean(), errors.mean(), peer[1], times.mean()]
        rows.append(_row(name, figures, spread(accuracies, middle=np.mean)))
        print(rows[-1], file=sys.stderr, flush=True)
        if name in SEVEN:
            columns.append(figures)
            ratios.append((peer[1], times))
    if len(columns) == len(SEVEN):
        means = np.mean(columns, axis=0)
        rows.append(_row("Mean of the seven", means, f"{means[2]:.1f}"))
        whole = sum(peer for peer, _ in ratios) / sum(times for _, times in ratios)
        headline("Train an accurate classifier", "fastText, tuned", whole, SECTION)
    header = ["Texts", "TF-IDF", "fastText, tuned", "The recipe", "Calibration error"]
    print_table([*header, "fastText, s", "The recipe, s"], rows)


def _row(name, figures, accuracy):
    baseline, peer, _, error, peer_seconds, seconds = figures
    cells = f"{baseline:.1f}", f"{peer:.1f}", accuracy, f"{error:.3f}"
    return [name, *cells, f"{peer_seconds:.1f}", f"{seconds:.2f}"]


def same_settings(runs, args):
    import fasttext

    rows = []
    for name, settings in RACES.items():
        train, test = read(args.data, name)
        with fasttext_files(train, test) as paths:
            rounds = [
                [
                    fasttext_run(m, paths, len(test[0]), thread=args.threads, seed=seed, **settings)
                    for m in (fasttext, our_fasttext)
                ]
                for seed in range(1, args.seeds + 1)
            ]
        ratios = [theirs["seconds"] / ours["seconds"] for theirs, ours in rounds]
        accuracies = np.mean([[run["accuracy"] for run in pair] for pair in rounds], axis=0)
        flags = " ".join(f"-{key} {value:g}" for key, value in settings.items())
        rows.append([f"{name}, `{flags}`", *(f"{a:.1f}" for a in accuracies), spread(ratios)])
        if name == "imdb":
            headline("Train fastText's classifier", "fastText", ratios, SECTION)
    print_table(["Texts and settings", "fastText", "ct2vec", "Times as fast"], rows)


def few_labels(runs, args):
    """With ten training texts for each label."""
    vectors, rows = ct2vec.load_vectors(args.vectors), []
    for name in SEVEN:
        (texts, labels), test = read(args.data, name)
        labels, scores = np.ravel(labels), []
        for seed in range(args.seeds):
            order = np.random.default_rng(seed).permutation(len(texts))
            some = np.concatenate([order[labels[order] == each][:10] for each in np.unique(labels)])
            train = [texts[n] for n in some], labels[some]
            models = (ct2vec.train_classifier(*train, vectors=each) for each in (None, vectors))
            scores.append([100 * model.evaluate(*test).accuracy for model in models])
        rows.append([name, *(f"{mean:.1f}" for mean in np.mean(scores, axis=0))])
    print_table(["Texts", "Alone", "With vectors"], rows)


def growth(runs, args):
    """IMDB's texts ten times over, so that the features are the same."""
    rows = []
    with fasttext_files(read(args.data, "imdb")[0]) as (path,):
        for copies in 1, 10:
            Path(more := f"{path}.more").write_bytes(Path(path).read_bytes() * copies)
            own = ["train-classifier", more, "-q", "--output", f"{path}.ct2vec"]
            theirs = ["supervised", "-input", more, "-output", path, "-dim", "10", "-verbose", "0"]
            row = [f"{25_000 * copies:,}"]
            for command in own, [*theirs, "-wordNgrams", "2"]:
                peak, seconds = timed(peak_memory_of, [sys.executable, "-m", "ct2vec", *command])
                row.append(f"{seconds:.1f} s, {peak:.0f} MB")
            rows.append(row)
    print_table(["Texts", "`train-classifier`", "`supervised -dim 10 -wordNgrams 2`"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder; docs/results.md has its layout")
    parser.add_argument("--names", nargs="+", choices=TUNINGS, default=list(TUNINGS))
    parser.add_argument("--vectors", type=Path, help="for the part `few_labels`")
    add_common_arguments(parser, sets=False)
    add_peer_seeds(parser)
    run_parts(parser, recipe, same_settings, few_labels, growth)
