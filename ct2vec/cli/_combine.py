"""``ct2vec combine``: the concatenation or average of vector files."""

import argparse

from ct2vec._files import check_outputs, display_name
from ct2vec._vectors.combining import combine_vectors
from ct2vec._vectors.formats import layout_for, read_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec.cli._display import save_vectors, tell
from ct2vec.cli._options import add_format, add_output, add_reading_options, add_vectors

EXAMPLE = """
ct2vec combine cb.bin sg.bin --output both.bin
ct2vec combine cb.bin sg.bin --method average --output mean.txt
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vectors(parser, "first", "the file whose word order is kept")
    add_vectors(parser, "others", "one or more other files", nargs="+")
    add_output(parser, "the file to write")
    parser.add_argument(
        "--method",
        choices=["concatenate", "average"],
        default="concatenate",
        help="default: concatenate",
    )
    parser.add_argument(
        "--words",
        choices=["shared", "all"],
        default="shared",
        help="keep the words that every file has (default), or that any has",
    )
    parser.add_argument(
        "--normalize", action="store_true", help="scale each vector to length 1 first"
    )
    parser.add_argument(
        "--no-align",
        dest="align",
        action="store_false",
        help="average the numbers as they are, even where the files have different axes",
    )
    add_format(parser, "by its extension, or else that of the first file")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    paths = [args.first, *args.others]
    check_outputs([args.output], paths)
    files = [read_vectors(path, limit=args.limit, encoding=args.encoding) for path in paths]
    parts = [KeyedVectors._from_file(file) for file in files]
    combined = combine_vectors(
        parts, args.method, words=args.words, normalize=args.normalize, align=args.align
    )
    layout = args.format or layout_for(args.output) or files[0].layout
    notes = [save_vectors(combined, args.output, layout)]
    for path, part in zip(map(display_name, paths), parts, strict=True):
        if len(part) > len(combined):
            notes.append(f"{path}: left out {len(part) - len(combined):,} that another file lacks.")
        elif len(part) < len(combined):
            notes.append(f"{path}: lacks {len(combined) - len(part):,} of them.")
    tell(*notes)
