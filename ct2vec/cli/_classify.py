"""``ct2vec classify``: adds a label and its probability to each row of a file."""

import argparse
import difflib
import sys
from contextlib import nullcontext, suppress
from typing import Any

from ct2vec._classifying.classifier import load_classifier
from ct2vec._classifying.tables.labelling import Labelling, Totals
from ct2vec._errors import SettingsError, warn
from ct2vec._files import check_outputs, is_standard_output, resolve_path
from ct2vec._files.records import checked_separator
from ct2vec._machine.cores import checked_threads
from ct2vec._training.progress import progress_display
from ct2vec._vectors.formats.fasttext_fields import LABEL_PREFIX
from ct2vec.cli._fasttext_models import add_model
from ct2vec.cli._options import add_threads
from ct2vec.cli._texts import FILE_HELP, add_file_options, checked_files

EXAMPLE = """
ct2vec classify lid.176.ftz docs.jsonl.gz --column text --output english.jsonl.gz --keep en:0.65
ct2vec classify model.bin tickets.csv --column body --label-column intent --output tickets.parquet
ct2vec classify model.bin texts.txt
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser, "from ct2vec train-classifier, or fastText's .bin or .ftz")
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help=FILE_HELP)
    add_file_options(parser)
    about = "its extension chooses the format, or else the input does (default: standard output)"
    add("-o", "--output", default="-", type=resolve_path, metavar="FILE", help=about)
    about = "write only rows whose likeliest label this is, or that give it at least P; may repeat"
    add("--keep", action="append", default=[], metavar="LABEL[:P]", help=about)
    for name in "label", "probability":
        about = f"the heading of the added {name} (default: {name})"
        add(f"--{name}-column", default=name, metavar="NAME", help=about)
    add_threads(parser, "that predict")
    add("-q", "--quiet", action="store_true", help="show no progress and no totals")


def run(args: argparse.Namespace) -> None:
    threads, separator = checked_threads(args.threads), checked_separator(args.separator)
    added = args.label_column, args.probability_column
    if added[0] == added[1]:
        raise SettingsError("--label-column and --probability-column are the same; change one")
    if separator and args.column is None:
        raise SettingsError("--separator needs --column, the one with the texts")
    paths = checked_files(args.model, args.files)
    check_outputs([args.output], [args.model, *paths])
    classifier = load_classifier(args.model, mmap=True)
    keep = _kept_labels(args.keep, classifier.labels)
    labelling = Labelling(classifier, paths, args.column, separator, args.encoding, added, keep)

    # A bar would be drawn among the rows.
    is_silent = args.quiet or (is_standard_output(args.output) and sys.stdout.isatty())
    with nullcontext() if is_silent else progress_display(sys.stderr) as display:

        def show(totals: Totals) -> None:
            if display:
                share = "" if totals.share_done is None else f"{totals.share_done:4.0%}  "
                kept = f", {totals.written:,} kept" * bool(keep)
                display.show(f"{share}{totals.read:,} rows{kept}", totals.share_done)

        show(Totals())
        totals = labelling.run(args.output, threads, show)
    if totals.unlabelled:
        warn(
            f"{totals.unlabelled:,} of {totals.read:,} rows got no label, since they have no text, "
            "or none that the model knows"
        )
    if not args.quiet:
        kept = f", and kept {totals.written:,}" * bool(keep)
        print(f"Labelled {totals.read:,} row{'s' * (totals.read != 1)}{kept}.", file=sys.stderr)


def _kept_labels(rules: list[str], labels: list[Any]) -> dict[int, float | None]:
    numbers = {str(label): number for number, label in enumerate(labels)}
    keep: dict[int, float | None] = {}
    for rule in (rule.removeprefix(LABEL_PREFIX) for rule in rules):
        name, _, least = (
            (rule, "", None) if rule in numbers or ":" not in rule else rule.rpartition(":")
        )
        if name not in numbers:
            close = difflib.get_close_matches(name, numbers, 5, cutoff=0)
            raise SettingsError(
                f"--keep names the label {name!r}, which the model lacks; among its "
                f"{len(labels):,} are {', '.join(close)}"
            )
        if numbers[name] in keep:
            raise SettingsError(f"--keep names the label {name!r} twice; give it once")
        keep[numbers[name]] = None if least is None else _probability(least)
    return keep


def _probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise SettingsError(f"--keep has the probability {text!r}; give one from 0 to 1, as in en:0.65")
