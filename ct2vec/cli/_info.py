"""``ct2vec info``: the layout and size of a file of vectors, and anything odd in it."""

import argparse
import json
import os
from typing import Any

import numpy as np

from ct2vec._files import display_name
from ct2vec._files.packed_words import are_integers
from ct2vec._printable import printable
from ct2vec._row_blocks import non_finite_rows, row_blocks
from ct2vec._vectors.formats import VectorFile, inspect_vectors
from ct2vec._vectors.formats.diagnostics import non_finite_note, some
from ct2vec._vectors.subwords import Subwords
from ct2vec.cli._options import add_reading_options, add_vectors

EXAMPLE = """
ct2vec info v.bin
ct2vec info glove.txt.gz --limit 1000 --json
"""

_FIRST_WORDS = 8
_SUBWORDS = "n-grams of {min_n} to {max_n} characters; {rows:,} of {bucket:,} buckets have a row"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vectors(parser, "path", "a file in any layout, or a saved model")
    parser.add_argument("--json", action="store_true", help="print JSON instead")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    file, notes = inspect_vectors(args.path, limit=args.limit, encoding=args.encoding)
    facts = {
        "file": display_name(args.path),
        "bytes": os.path.getsize(args.path) if os.path.isfile(args.path) else None,
        "format": file.layout,
        "words": len(file.words),
        "limited": len(file.words) == args.limit,
        "dimensions": file.vectors.shape[1],
        "counts": file.counts is not None,
        "integer_keys": are_integers(file.words),
        "subwords": file.subwords and _subwords(file.subwords),
        "lengths": _lengths(file),
        "first_words": file.words[:_FIRST_WORDS],
        "oddities": list(dict.fromkeys([*notes, *_further_notes(file)])),
    }
    print(json.dumps(facts, indent=2) if args.json else _as_text(facts))


def _subwords(subwords: Subwords) -> dict[str, int]:
    rule = {name: getattr(subwords.ngrams, name) for name in ("min_n", "max_n", "bucket")}
    return rule | {"rows": len(subwords.matrix)}


def _lengths(file: VectorFile) -> dict[str, float] | None:
    blocks = (file.vectors[rows].astype(np.float64) for rows in row_blocks(file.vectors))
    lengths = np.concatenate([[], *(np.linalg.norm(block, axis=1) for block in blocks)])
    lengths = lengths[np.isfinite(lengths)]
    if not len(lengths):
        return None
    return {"min": lengths.min(), "median": float(np.median(lengths)), "max": lengths.max()}


def _further_notes(file: VectorFile) -> list[str]:
    """What is too common to warn of on every load, or would make opening a map slow."""
    notes = []
    if rows := non_finite_rows(file.vectors):
        notes.append(non_finite_note([file.words[row] for row in rows]))
    if zero := [file.words[row] for row in np.flatnonzero(~file.vectors.any(axis=1))]:
        notes.append(f"has a vector of zeros for {some(zero)}")
    if spaced := [word for word in file.words if " " in str(word)]:
        notes.append(f"has a space in {some(spaced)}, which the binary layout cannot hold")
    return notes


def _as_text(facts: dict[str, Any]) -> str:
    lengths = facts["lengths"] or {}
    rows = [
        ("file", facts["file"]),
        ("bytes", "" if facts["bytes"] is None else f"{facts['bytes']:,}"),
        (
            "format",
            facts["format"]
            + ", with counts" * facts["counts"]
            + ", with integer keys" * facts["integer_keys"],
        ),
        ("words", f"{facts['words']:,}" + " (stopped at --limit)" * facts["limited"]),
        ("dimensions", f"{facts['dimensions']:,}"),
        ("subwords", _SUBWORDS.format_map(facts["subwords"]) if facts["subwords"] else ""),
        ("lengths", ", ".join(f"{name} {value:.4g}" for name, value in lengths.items())),
        ("first words", " ".join(map(str, facts["first_words"]))),
        *(("odd", note) for note in facts["oddities"] or ["nothing"]),
    ]
    return "\n".join(f"{label:<13}{printable(value)}" for label, value in rows if value)
