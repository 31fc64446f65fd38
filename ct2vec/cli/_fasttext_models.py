"""What the commands that use a fastText model share: their arguments, and how they print."""

import argparse
import math
import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from ct2vec._classifying.dictionary import Matrix
from ct2vec._core.classify import AS_LINE, Texts
from ct2vec._errors import SettingsError
from ct2vec._files import resolve_path
from ct2vec._machine.cores import checked_threads
from ct2vec._printable import printable
from ct2vec._vectors.formats.fasttext_reading import map_stored_model
from ct2vec.cli._options import thread_count
from ct2vec.fasttext._engine import Engine
from ct2vec.fasttext._lines import line_blocks
from ct2vec.fasttext._meter import Meter

FLAGS = {"k": "K"}


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", type=resolve_path, help="a .bin or a .ftz")


def add_classifier_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    about = "a text on each line; - is standard input"
    parser.add_argument("file", metavar="FILE", type=resolve_path, help=about)
    about = "the most labels for a text; -1 is all (default: 1)"
    parser.add_argument("k", nargs="?", type=int, default=1, metavar="K", help=about)
    about = "the least probability of a label (default: 0)"
    parser.add_argument(
        "threshold", nargs="?", type=_number, default=0.0, metavar="THRESHOLD", help=about
    )
    about = "that predict (default: the usable cores)"
    parser.add_argument("--threads", type=thread_count, metavar="N", help=about)


def _number(text: str) -> float:
    try:
        if not math.isnan(number := float(text)):
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number")


def mapped_model(path: str, texts: str = "-") -> Engine:
    if path == texts == "-":
        raise SettingsError("standard input cannot hold both the model and the texts")
    return Engine(map_stored_model(path), is_shared=True)


def shown(spelling: bytes) -> bytes:
    """A word or a label. Another program gets it as it is, and a terminal gets it safely."""
    if not sys.stdout.isatty():
        return spelling
    return printable(spelling.decode("utf-8", "surrogateescape")).encode()


def print_bytes(pieces: Iterable[bytes]) -> None:
    """At once, since the reader may wait for this answer before it asks again."""
    sys.stdout.buffer.write(b"".join(pieces))
    sys.stdout.buffer.flush()


def vector_lines(vectors: Matrix) -> Iterator[bytes]:
    layout = b"%.5g " * vectors.shape[1] + b"\n"
    return (layout % tuple(vector.tolist()) for vector in vectors)


def print_predictions(args: argparse.Namespace, *, with_probabilities: bool) -> None:
    threads = checked_threads(args.threads)
    engine = mapped_model(args.model, args.file)
    k, names = engine.places(args.k), list(map(shown, engine.label_spellings))
    for block in line_blocks(args.file, k):
        lines = Texts.lines(block)
        labels, probabilities = engine.predictor.predict(lines, AS_LINE, k, args.threshold, threads)
        is_given = labels >= 0
        cells: Iterator[bytes] = map(names.__getitem__, labels[is_given].tolist())
        if with_probabilities:
            cells = map(b"%s %g".__mod__, zip(cells, probabilities[is_given].tolist(), strict=True))
        print_bytes(b" ".join(islice(cells, count)) + b"\n" for count in is_given.sum(1).tolist())


def print_scores(args: argparse.Namespace, *, by_label: bool) -> None:
    threads = checked_threads(args.threads)
    engine = mapped_model(args.model, args.file)
    meter, lines = Meter(engine, args.file, args.k, args.threshold, threads=threads), []
    for label, scores in zip(engine.label_spellings * by_label, meter.by_label(), strict=False):
        numbers = (scores[name] for name in ("f1score", "precision", "recall"))
        cells = (b"--------" if math.isnan(number) else b"%.6f" % number for number in numbers)
        lines.append(b"F1-Score : %s  Precision : %s  Recall : %s   %s\n" % (*cells, shown(label)))
    examples, precision, recall = meter.totals()
    layout = b"N\t%d\nP@%d\t%.3f\nR@%d\t%.3f\n" if by_label else b"N\t%d\nP@%d\t%.3g\nR@%d\t%.3g\n"
    print_bytes([*lines, layout % (examples, args.k, precision, args.k, recall)])
