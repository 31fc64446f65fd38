"""``ct2vec convert``: the same vectors in another layout."""

import argparse
import os
from typing import Literal, get_args

from ct2vec._errors import SettingsError
from ct2vec._files import check_outputs, display_name, resolve_path
from ct2vec._model.fasttext_files import training_of
from ct2vec._model.saving import saved_model
from ct2vec._vectors.formats import (
    Layout,
    layout_for,
    read_vectors,
    warn_if_subwords_are_lost,
    write_file,
    write_projector,
)
from ct2vec._vectors.formats.fasttext_writing import write_fasttext
from ct2vec._vectors.formats.static_embedding import check_folder, write_static_embedding
from ct2vec.cli._display import tell
from ct2vec.cli._options import add_reading_options, add_vectors

EXAMPLE = """
ct2vec convert glove.txt.gz glove.ctv
ct2vec convert v.bin v.txt --format glove
ct2vec convert model.ct2vec model.bin --format fasttext
ct2vec convert v.ctv folder --format sentence-transformers
ct2vec convert v.bin v.tsv --limit 10000    # v.tsv and v.metadata.tsv, for the projector
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vectors(parser, "input", "a file in any layout, or -")
    parser.add_argument(
        "output", metavar="OUTPUT", type=resolve_path, help="the file or folder to write, or -"
    )
    parser.add_argument(
        "--format",
        choices=[*get_args(Layout), "projector", "sentence-transformers"],
        help="default: text for .txt and .vec, binary for .bin, native for .ctv, "
        "projector for .tsv",
    )
    parser.add_argument(
        "--metadata",
        metavar="FILE",
        type=resolve_path,
        help="the projector's file of words (default: NAME.metadata.tsv beside NAME.tsv)",
    )
    parser.add_argument(
        "--integer-keys", action="store_true", help="read words that are digits as integer keys"
    )
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    stem, extension = os.path.splitext(args.output)
    is_tsv = extension.lower() == ".tsv"
    layout: Layout | Literal["projector", "sentence-transformers"] | None
    layout = args.format or ("projector" if is_tsv else layout_for(args.output))
    if layout is None:
        raise SettingsError(
            f"the name {args.output} does not say which layout to write; "
            "add --format, or end it with .txt, .bin, .ctv or .tsv"
        )
    if layout == "sentence-transformers":
        check_folder(args.output)
    else:
        check_outputs([args.output], [args.input])
    if layout == "projector":
        if not args.metadata and not is_tsv:
            raise SettingsError("the projector needs two files; name the second with --metadata")
        metadata = args.metadata or f"{stem}.metadata.tsv"
        check_outputs([args.output, metadata], [args.input])
    elif args.metadata:
        raise SettingsError(f"--metadata is for --format projector, not {layout}")

    file = read_vectors(
        args.input, limit=args.limit, encoding=args.encoding, integer_keys=args.integer_keys
    )
    if layout == "projector":
        write_projector(args.output, metadata, file.words, file.vectors)
        note = f"projector, with the words in {metadata}"
    elif layout == "sentence-transformers":
        write_static_embedding(args.output, file)
        note = f"{layout}{', where a word that is not listed is skipped' * bool(file.subwords)}"
    else:
        warn_if_subwords_are_lost(file.subwords is not None, layout)
        file.layout = layout
        if layout == "fasttext" and (saved := saved_model(display_name(args.input), file.source)):
            write_fasttext(args.output, file, training_of(file, saved.parameters, saved.settings))
        else:
            write_file(args.output, file)
        note = layout
    count, size = file.vectors.shape
    tell(f"Wrote {count:,} words of {size:,} dimensions ({note}).")
