"""``ct2vec plot``: a map of words and their neighbours, or the loss curves of training logs."""

import argparse
from itertools import chain

from ct2vec._errors import SettingsError
from ct2vec._files import check_outputs
from ct2vec._vectors.keyed_vectors import load_vectors
from ct2vec.cli._asking import nearest_words, typed_keys
from ct2vec.cli._options import (
    add_count,
    add_files,
    add_output,
    add_reading_options,
    add_vectors,
    picture_kind,
)

EXAMPLE = """
ct2vec plot v.bin france guitar physics --output words.png
ct2vec plot --log ct.jsonl plain.jsonl --output loss.svg
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vectors(parser, "vectors", "a vectors file", nargs="?")
    parser.add_argument("words", nargs="*", default=[], metavar="WORD", help="the words to draw")
    add_count(parser, "-n --neighbors", 0, 8, "drawn with each word")
    add_files(parser, "--log", "draw the loss in these files from ct2vec-train -log instead")
    add_output(parser, "a .png or .svg file")
    parser.add_argument("--title", default="", metavar="TEXT", help="shown above the plot")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    if bool(args.log) == bool(args.vectors) or (args.vectors and not args.words):
        raise SettingsError("give either a vectors file and some words, or --log and its files")
    kind = picture_kind(args.output)
    check_outputs([args.output], args.log or [args.vectors])

    from ct2vec.cli._plots import canvas, losses, word_map

    if args.log:
        curves = [curve for path in args.log for curve in losses.read_curves(path)]
        with canvas.drawing(args.output, kind, args.title, args.log) as axes:
            losses.draw(axes, curves)
        return
    vectors = load_vectors(args.vectors, args.limit, encoding=args.encoding)
    groups = {
        word: [near for near, _ in nearest_words(vectors, [word], [], args.neighbors)]
        for word in typed_keys(vectors, args.words)
    }
    with canvas.drawing(args.output, kind, args.title, chain(groups, *groups.values())) as axes:
        word_map.draw(axes, vectors, groups)
