"""``ct2vec neighbors``, which is word2vec's ``distance``, and the table of all neighbours."""

import argparse
import sys

from ct2vec._errors import SettingsError
from ct2vec._files import check_outputs
from ct2vec._vectors.neighbor_table import check_table_name, write_neighbors
from ct2vec.cli._asking import add_query_arguments, answer_queries, open_vectors
from ct2vec.cli._options import add_output

EXAMPLE = """
ct2vec neighbors v.bin france
ct2vec neighbors v.bin river bank --top 5
ct2vec neighbors v.bin --json < words.txt
ct2vec neighbors v.bin --all --top 20 --output table.csv
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser, "several are added up; with none, queries are read a line each")
    parser.add_argument(
        "--all", action="store_true", help="write every key's neighbours as a table instead"
    )
    about = "for --all: a .csv, .tsv or .parquet file (default: CSV on standard output)"
    add_output(parser, about, required=False)


def run(args: argparse.Namespace) -> None:
    if args.all:
        _write_table(args)
    elif args.output is not None:
        raise SettingsError("--output is for the table of every key's neighbours; add --all")
    else:
        answer_queries(args, lambda words: (words, []), "One or more words")


def _write_table(args: argparse.Namespace) -> None:
    if args.words or args.json:
        raise SettingsError("--all writes a table of every key; give it no words and no --json")
    output = "-" if args.output is None else args.output
    check_table_name(output)
    check_outputs([output], [args.vectors])
    written = write_neighbors(output, open_vectors(args), args.top)
    print(f"Wrote {written:,} pairs of a key and a neighbour.", file=sys.stderr)
