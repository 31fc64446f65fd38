"""``ct2vec align``: one file's vectors in the space of another, and the words that changed most."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Any, get_args

from ct2vec._errors import SettingsError
from ct2vec._files import check_outputs, is_standard_output, resolve_path, write_all
from ct2vec._vectors.alignment import COMMON_WORDS, Alignment, align_vectors
from ct2vec._vectors.change import CHANCE_SCORE
from ct2vec._vectors.formats import Layout, layout_for, read_vectors, warn_if_subwords_are_lost
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec.cli._asking import nearest_words
from ct2vec.cli._display import print_table
from ct2vec.cli._options import add_reading_options, at_least

EXAMPLE = """
ct2vec align old.bin new.bin --output old-aligned.bin
ct2vec align old.bin new.bin --top 50 --among 2000 --json
"""

_NEIGHBORS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", type=resolve_path, help="the vectors to rotate")
    parser.add_argument(
        "target", metavar="TARGET", type=resolve_path, help="the vectors whose space is kept"
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=resolve_path, help="write the rotated vectors here"
    )
    parser.add_argument(
        "--format",
        choices=get_args(Layout),
        help="of the output (default: by its extension, or else that of SOURCE)",
    )
    parser.add_argument(
        "--anchors",
        type=at_least(1),
        metavar="N",
        help="fit the rotation on the N commonest shared words (default: all)",
    )
    parser.add_argument(
        "-n",
        "--top",
        type=at_least(0),
        default=20,
        metavar="N",
        help="the most changed words shown (default: 20)",
    )
    parser.add_argument(
        "--among",
        type=at_least(0),
        default=COMMON_WORDS,
        metavar="N",
        help=f"choose them from the N commonest shared words; 0 is all (default: {COMMON_WORDS})",
    )
    parser.add_argument(
        "--min-score",
        type=float,
        default=CHANCE_SCORE,
        metavar="X",
        help="the least change that is shown, in standard deviations above words of like "
        f"frequency (default: {CHANCE_SCORE})",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.format and args.output is None:
        raise SettingsError("--format is for the rotated vectors; name their file with --output")
    check_outputs([args.output], [args.source, args.target])
    file = read_vectors(args.source, limit=args.limit, encoding=args.encoding)
    target = load_vectors(args.target, args.limit, encoding=args.encoding)
    alignment = align_vectors(KeyedVectors._from_file(file), target, anchors=args.anchors)

    def save() -> None:
        if args.output is not None:
            layout = args.format or layout_for(args.output) or file.layout
            warn_if_subwords_are_lost(alignment.wv.has_subwords, layout)
            alignment.wv._write(args.output, layout)

    def report() -> None:
        piped = args.output is not None and is_standard_output(args.output)
        with redirect_stdout(sys.stderr if piped else sys.stdout):
            _report(alignment, target, args)

    write_all(save, report)


def _report(alignment: Alignment, target: KeyedVectors, args: argparse.Namespace) -> None:
    def near(vectors: KeyedVectors, word: object) -> list[object]:
        return [other for other, _ in nearest_words(vectors, [word], [], _NEIGHBORS)]

    changed = [
        asdict(each)
        | {"source_neighbors": near(alignment.wv, each.word)}
        | {"target_neighbors": near(target, each.word)}
        for each in alignment.changes(args.top, args.among, min_score=args.min_score)
    ]
    if args.json:
        facts = {
            key: getattr(alignment, key) for key in ("shared", "cosine_before", "cosine_after")
        }
        print(json.dumps(facts | {"changed": changed}, indent=2))
        return
    print(
        f"{alignment.shared:,} shared words. The mean cosine of a word's two vectors went from "
        f"{alignment.cosine_before:.2f} to {alignment.cosine_after:.2f}."
    )
    if changed:
        print()
        _print_changes(changed)
    elif args.top:
        print("No word changed more than words of like frequency do by chance.")


def _print_changes(changed: list[dict[str, Any]]) -> None:
    """A file without counts shows each word's rank in their place."""
    sides = ("source", "target")
    frequencies = [
        f"{side}_rank" if changed[0][f"{side}_count"] is None else f"{side}_count" for side in sides
    ]
    headings = ["changed most", "cosine", "score", *(key.replace("_", " ") for key in frequencies)]
    rows = (
        [
            str(each["word"]),
            f"{each['cosine']:.4f}",
            f"{each['score']:.1f}",
            *(f"{each[key]:,}" for key in frequencies),
            *(" ".join(map(str, each[f"{side}_neighbors"])) for side in sides),
        ]
        for each in changed
    )
    print_table([*headings, *(f"near it in the {side}" for side in sides)], rows, left=(0, 5, 6))
