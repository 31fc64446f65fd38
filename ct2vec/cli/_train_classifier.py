"""``ct2vec train-classifier``: a classifier from labelled texts, with nothing to tune."""

import argparse
import sys
from dataclasses import replace
from importlib import import_module

from ct2vec._classifying.labelled import LabelledTexts
from ct2vec._classifying.scoring import ClassifierScore
from ct2vec._classifying.sources import Files
from ct2vec._errors import InputError
from ct2vec._files import check_outputs, is_standard_output, is_stream, resolve_path
from ct2vec._labels.api import trained
from ct2vec.cli._display import tell
from ct2vec.cli._options import add_count, add_output, add_threads, picture_kind
from ct2vec.cli._texts import FILE_HELP, add_file_options, checked_files

EXAMPLE = """
ct2vec train-classifier tickets.csv --column text --label-column intent --output intents.ct2vec
ct2vec train-classifier train.txt --test test.txt --plot confusions.png --output tags.ct2vec
"""

FLAGS = {"workers": "--threads"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help=FILE_HELP)
    add_file_options(parser)
    about = "that holds the labels; without it, each text marks its own, as in __label__spam"
    add("--label-column", metavar="NAME", help=about)
    add_output(parser, "the classifier; a name that ends in .ftz or .bin gives fastText's file")
    about = "print each label's scores on these texts, and not on held-out training texts"
    add("--test", metavar="FILE", help=about)
    about = "draw the confusion matrix, as .png or .svg"
    add("--plot", metavar="FILE", type=resolve_path, help=about)
    about = "word vectors to start from, which help when texts are few"
    add("--vectors", metavar="FILE", type=resolve_path, help=about)
    add("--teacher", metavar="NAME", help="also learn from a sentence-transformers model")
    about = "words lowers the case and splits off punctuation (default: words)"
    add("--tokenize", choices=["words", "spaces"], default="words", help=about)
    add_count(parser, "--seed", 0, 1, "the same seed gives the same classifier")
    add_threads(parser, "that train")
    add("-q", "--quiet", action="store_true", help="show no progress")


def run(args: argparse.Namespace) -> None:
    paths = checked_files(args.vectors, args.files)
    tests = checked_files("-" * ("-" in [args.vectors, *paths]), [args.test]) if args.test else []
    outputs = [args.output, *[args.plot] * bool(args.plot)]
    check_outputs(outputs, [*paths, *tests, args.vectors, args.teacher])
    if args.plot:
        picture_kind(args.plot)
        import_module("ct2vec.cli._plots.canvas")  # so that a missing extra shows before the work
    source = LabelledTexts(
        Files(paths), None, args.column, args.label_column, args.separator, args.encoding
    )
    test = replace(source, texts=Files(tests))
    if tests and not is_stream(tests[0]):
        test.check_start()
    classifier, score = trained(
        source,
        args.vectors,
        args.teacher,
        args.tokenize,
        args.seed,
        args.threads,
        None,
        not args.quiet,
    )
    classifier.save(args.output)
    tell(f"Wrote a classifier of {len(classifier.labels):,} labels to {args.output}.")
    if tests:
        score = classifier._score(test, args.threads)
    elif score:
        tell("These scores are of training texts that were held out for the purpose.")
    if score:
        print(score, file=sys.stderr if is_standard_output(args.output) else sys.stdout)
    if args.plot:
        _plot(args.plot, score)


def _plot(path: str, score: ClassifierScore | None) -> None:
    from ct2vec.cli._plots import canvas, confusions

    if not score:
        raise InputError("no label has a text to spare for the plot; give texts with --test")
    labels = confusions.shown_labels(score)
    title = f"Accuracy {score.accuracy:.1%} on {score.count:,} texts"
    with canvas.drawing(path, picture_kind(path), title, labels) as axes:
        confusions.draw(axes, score, labels)
