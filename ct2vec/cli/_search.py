"""``ct2vec search``: the texts of a file that are nearest to a query."""

import argparse
import heapq
import json
from itertools import islice, tee
from typing import Any

import numpy as np

from ct2vec._errors import InputError
from ct2vec._vectors import search
from ct2vec.cli._display import print_table
from ct2vec.cli._options import add_vectors, at_least
from ct2vec.cli._texts import FILE_HELP, VECTORS_HELP, add_file_options, checked_files, open_texts

EXAMPLE = """
ct2vec search v.ctv tickets.csv --column text "card not working"
ct2vec search v.ctv texts.txt --top 3 --json lost my card
"""

_SHOWN_CHARACTERS = 120


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vectors(parser, "vectors", VECTORS_HELP)
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    parser.add_argument("query", nargs="+", metavar="QUERY", help="the text to look for")
    parser.add_argument("--top", type=at_least(1), default=10, metavar="N", help="default: 10")
    parser.add_argument("--json", action="store_true", help="print JSON, with the whole texts")
    add_file_options(parser)


def run(args: argparse.Namespace) -> None:
    vectors, texts = open_texts(args, checked_files(args.vectors, [args.file]))
    query = " ".join(args.query)
    if not any(map(vectors._has_vector, vectors._words_of(query))):
        raise InputError(f"no word of {query!r} has a vector; try other words")
    direction = vectors.embed(query, normalize=True)
    texts, shown = tee(texts)
    best: list[tuple[float, int, Any]] = []
    first = 1
    for means, _ in vectors._embedded(texts, normalize=True):
        batch, cosines = list(islice(shown, len(means))), means @ direction
        usable = np.flatnonzero(means.any(axis=1))
        rows = usable[search.highest(cosines[usable], args.top)].tolist()
        found = [(-float(cosines[row]), first + row, batch[row]) for row in rows]
        best, first = heapq.nsmallest(args.top, best + found), first + len(means)
    results = [
        {"row": row, "cosine": -score, "text": text if isinstance(text, str) else " ".join(text)}
        for score, row, text in best
    ]
    if args.json:
        print(json.dumps({"query": query, "texts": results}))
        return
    cells = (
        [str(each["row"]), f"{each['cosine']:.4f}", _shortened(each["text"])] for each in results
    )
    print_table(["row", "cosine", "text"], cells, left=(2,))


def _shortened(text: Any) -> str:
    line = " ".join(text.split())
    return str(line if len(line) <= _SHOWN_CHARACTERS else line[: _SHOWN_CHARACTERS - 3] + "...")
