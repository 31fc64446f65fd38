"""``ct2vec predict``, ``predict-prob``, ``test`` and ``test-label``, which are fastText's."""

import argparse
import math
from collections.abc import Iterator
from itertools import islice

from ct2vec._core.classify import AS_LINE, Texts
from ct2vec._files import resolve_path
from ct2vec._machine.cores import checked_threads
from ct2vec.cli._fasttext_models import add_model, mapped_model, print_bytes, shown
from ct2vec.cli._options import add_threads, number_from
from ct2vec.fasttext._engine import Engine
from ct2vec.fasttext._lines import line_blocks
from ct2vec.fasttext._meter import Meter

EXAMPLE = """
ct2vec predict model.bin texts.txt
ct2vec predict model.bin - -1 0.5 < texts.txt    # every label with half a chance
ct2vec predict-prob lid.176.ftz texts.txt 3
ct2vec test model.bin labelled.txt
ct2vec test-label model.bin labelled.txt 5
"""

FLAGS = {"k": "K"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    about = "a text on each line; - is standard input"
    parser.add_argument("file", metavar="FILE", type=resolve_path, help=about)
    about = "the most labels for a text; -1 is all (default: 1)"
    parser.add_argument("k", nargs="?", type=int, default=1, metavar="K", help=about)
    about = "the least probability of a label (default: 0)"
    parser.add_argument(
        "threshold",
        nargs="?",
        type=number_from(-math.inf, math.inf, "a number"),
        default=0.0,
        metavar="THRESHOLD",
        help=about,
    )
    add_threads(parser, "that predict")


def run(args: argparse.Namespace) -> None:
    threads = checked_threads(args.threads)
    engine = mapped_model(args.model, args.file)
    report = _print_scores if args.command in ("test", "test-label") else _print_predictions
    report(engine, args, threads)


def _print_predictions(engine: Engine, args: argparse.Namespace, threads: int) -> None:
    k, names = engine.places(args.k), list(map(shown, engine.label_spellings))
    for block in line_blocks(args.file, k):
        lines = Texts.lines(block)
        labels, probabilities = engine.predictor.predict(lines, AS_LINE, k, args.threshold, threads)
        is_given = labels >= 0
        cells: Iterator[bytes] = map(names.__getitem__, labels[is_given].tolist())
        if args.command == "predict-prob":
            cells = map(b"%s %g".__mod__, zip(cells, probabilities[is_given].tolist(), strict=True))
        print_bytes(b" ".join(islice(cells, count)) + b"\n" for count in is_given.sum(1).tolist())


def _print_scores(engine: Engine, args: argparse.Namespace, threads: int) -> None:
    by_label = args.command == "test-label"
    meter, lines = Meter(engine, args.file, args.k, args.threshold, threads=threads), []
    for label, scores in zip(engine.label_spellings * by_label, meter.by_label(), strict=False):
        numbers = (scores[name] for name in ("f1score", "precision", "recall"))
        cells = (b"--------" if math.isnan(number) else b"%.6f" % number for number in numbers)
        lines.append(b"F1-Score : %s  Precision : %s  Recall : %s   %s\n" % (*cells, shown(label)))
    examples, precision, recall = meter.totals()
    layout = b"N\t%d\nP@%d\t%.3f\nR@%d\t%.3f\n" if by_label else b"N\t%d\nP@%d\t%.3g\nR@%d\t%.3g\n"
    print_bytes([*lines, layout % (examples, args.k, precision, args.k, recall)])
