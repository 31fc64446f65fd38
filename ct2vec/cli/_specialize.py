"""``ct2vec specialize``: moves vectors towards what lexicons say of their words."""

import argparse
from dataclasses import fields
from functools import partial
from typing import get_args

from ct2vec._errors import SettingsError
from ct2vec._files import check_outputs, write_all
from ct2vec._files.columns import columns_from_flags
from ct2vec._files.table import checked_text, not_blank, open_lines
from ct2vec._lexicons import Request
from ct2vec._lexicons.report import coverage_line
from ct2vec._specializing import api
from ct2vec._specializing.options import Aim, Method, Options, Unlisted, Update
from ct2vec._vectors.formats import Layout, layout_for
from ct2vec.cli._display import save_vectors, tell
from ct2vec.cli._options import (
    add_count,
    add_files,
    add_format,
    add_output,
    add_sheet_options,
    add_vectors,
    at_least,
    thread_count,
)

EXAMPLE = """
ct2vec specialize v.bin --lexicon ppdb-xl.txt --antonyms antonyms.txt --output better.bin
ct2vec specialize v.bin --lexicon th_en_US_v2.dat usf/ --aim similarity --output similar.bin
ct2vec specialize model.ct2vec --method complementary --lexicon ppdb-xl.txt --output ctsg.bin
"""

_FILES = {
    "--lexicon": "lists of words, PPDB, MyThes or the USF norms; a folder is one lexicon",
    "--antonyms": "words to push apart",
    "--exclude": "test sets whose pairs are taken out of the lexicons",
    "--exclude-words": "words, one on a line, that are taken out of the lexicons",
}
_CHOICES = {
    "--method": (Method, "the others are those of the papers"),
    "--aim": (Aim, "what closeness is to mean"),
    "--unlisted": (Unlisted, "whether words in no lexicon follow the listed words near them"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vectors(parser, "vectors", "a file of vectors, or a saved model")
    add_output(parser, "the file to write")
    for flag, what in _FILES.items():
        add_files(parser, flag, what)
    add_sheet_options(parser, "lexicons", "word,synonym,antonym or antonym=HEADING")
    for flag, (kind, what) in _CHOICES.items():
        choices = get_args(kind)
        what += f" (default: {choices[0]})"
        parser.add_argument(flag, choices=choices, default=choices[0], help=what)
    parser.add_argument(
        "--one-way",
        action="store_true",
        help="use each pair only from the head to its word; for skipgram, rcm, graph and fit",
    )
    parser.add_argument("--epochs", type=at_least(1), metavar="N", help="passes over the lexicons")
    parser.add_argument("--alpha", type=float, metavar="X", help="the first learning rate")
    parser.add_argument("--seed", type=at_least(0), default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--threads",
        dest="workers",
        type=thread_count,
        default=1,
        metavar="N",
        help="for training; on one, a seed always gives the same vectors (default: 1)",
    )
    parser.add_argument(
        "--update", choices=get_args(Update), help="the rule of --method complementary"
    )
    parser.add_argument(
        "--output-cb", metavar="FILE", help="CBOW's vectors, with --method complementary"
    )
    add_format(parser, "that of VECTORS, unless the extension says otherwise")
    add_count(parser, "--limit", 1, None, "read the first N vectors")


def run(args: argparse.Namespace) -> None:
    held_out = [word for path in args.exclude_words for word in _words(path, args.encoding)]
    columns = columns_from_flags(args.columns)
    request = Request.of(
        args.lexicon, args.antonyms, args.exclude, held_out, args.encoding, columns
    )
    options = Options(**{field.name: getattr(args, field.name) for field in fields(Options)})
    options.check(request)
    inputs = [args.vectors, *request.files, *args.exclude_words]
    if args.output_cb is not None and options.method != "complementary":
        raise SettingsError("--output-cb needs two models; add --method complementary")
    check_outputs([args.output, args.output_cb], inputs)

    source, layout = api.open_source(args.vectors, args.method, args.limit, args.vectors_encoding)
    result = api.run(source, request, options)
    del source
    notes = list(map(coverage_line, result.coverage))

    def write(path: str | None, name: str) -> None:
        if path is not None:
            chosen = args.format or _layout(path, args.vectors, layout)
            notes.append(save_vectors(getattr(result, name), path, chosen))

    write_all(partial(write, args.output, "wv"), partial(write, args.output_cb, "wv_cb"))
    tell(*notes)


def _words(path: str, encoding: str) -> list[str]:
    with open_lines(path, encoding) as lines:
        return [
            checked_text(path, number, line, encoding).strip() for number, line in not_blank(lines)
        ]


def _layout(output: str, source: str, layout: Layout) -> Layout:
    """The source's ``layout``, unless the name of the output asks for another."""
    asked = layout_for(output)
    if asked is None or asked == layout_for(source) or (asked, layout) == ("text", "glove"):
        return layout
    return asked
