"""``ct2vec align``: one file's vectors in the space of another, and the words that changed most."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Any

from ct2vec._errors import SettingsError
from ct2vec._files import check_outputs, is_standard_output, write_all
from ct2vec._vectors.alignment import COMMON_WORDS, Alignment, align_vectors
from ct2vec._vectors.change import CHANCE_SCORE
from ct2vec._vectors.formats import layout_for, read_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec.cli._asking import nearest_words
from ct2vec.cli._display import print_table, save_vectors
from ct2vec.cli._options import add_count, add_format, add_output, add_reading_options, add_vectors

EXAMPLE = """
ct2vec align old.bin new.bin --output old-aligned.bin
ct2vec align old.bin new.bin --top 50 --among 2000 --json
"""

_NEIGHBORS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vectors(parser, "source", "the vectors to rotate", metavar="SOURCE")
    add_vectors(parser, "target", "the vectors whose space is kept", metavar="TARGET")
    add_output(parser, "write the rotated vectors here", required=False)
    add_format(parser, "by its extension, or else that of SOURCE")
    about = "fit the rotation on the N commonest shared words (default: all)"
    add_count(parser, "--anchors", 1, None, about)
    add_count(parser, "-n --top", 0, 20, "the most changed words shown")
    about = "choose them from the N commonest shared words; 0 is all"
    add_count(parser, "--among", 0, COMMON_WORDS, about)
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
            save_vectors(alignment.wv, args.output, layout)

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
