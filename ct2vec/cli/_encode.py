"""``ct2vec encode``: reads a text once, so that several runs can train on it."""

import argparse
import sys

from ct2vec._corpus import read_corpus
from ct2vec._corpus.file_names import FileNames, expanded
from ct2vec._files import check_outputs
from ct2vec.cli._options import add_encoding, add_output, add_text_options, add_threads

EXAMPLE = """
ct2vec encode corpus.txt --output corpus.ctc
ct2vec encode reviews.csv --column text --tokenize words --output reviews.ctc
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "texts", nargs="+", metavar="TEXT", help="files or folders; - is standard input"
    )
    add_output(parser, "the file for ct2vec-train -train")
    add_text_options(parser)
    parser.add_argument(
        "--group-by", metavar="NAME", help="the column of the baskets, where each row is one item"
    )
    parser.add_argument(
        "--order-by", metavar="NAME", help="the column that orders a basket's items"
    )
    add_encoding(parser, "text")
    add_threads(parser, "for counting")
    parser.add_argument(
        "--scratch-dir", metavar="DIR", help="for the text meanwhile (default: TMPDIR)"
    )


def run(args: argparse.Namespace) -> None:
    files = FileNames(expanded(args.texts))
    check_outputs([args.output], files)
    corpus = read_corpus(
        files,
        tokenize=args.tokenize,
        column=args.column,
        separator=args.separator,
        group_by=args.group_by,
        order_by=args.order_by,
        encoding=args.encoding,
        workers=args.threads,
        scratch_dir=args.scratch_dir,
    )
    corpus.save(args.output)
    print(
        f"Wrote {corpus.token_count:,} tokens in {len(corpus):,} sentences, "
        f"with {len(corpus.words):,} distinct words.",
        file=sys.stderr,
    )
