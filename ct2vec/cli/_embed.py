"""``ct2vec embed``: a vector for each text of a file, in the texts' order."""

import argparse
import io
import os
import sys
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np

from ct2vec._errors import OutputError, warn
from ct2vec._extras import needs_extra
from ct2vec._files import check_outputs, is_stream, open_output
from ct2vec._training.progress import Lines, progress_display
from ct2vec._vectors.search import Floats
from ct2vec.cli._options import add_output, add_vectors
from ct2vec.cli._texts import FILE_HELP, VECTORS_HELP, add_file_options, checked_files, open_texts

EXAMPLE = """
ct2vec embed v.ctv tickets.csv --column text --output tickets.npy
ct2vec embed v.ctv texts.txt --output texts.parquet
"""

_Batches = Iterable[tuple[Floats, Floats]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vectors(parser, "vectors", VECTORS_HELP)
    parser.add_argument("files", nargs="+", metavar="FILE", help=FILE_HELP)
    add_output(parser, "NumPy's .npy, or .parquet with the columns row, vector and coverage")
    add_file_options(parser)


def run(args: argparse.Namespace) -> None:
    suffix, paths = (
        os.path.splitext(args.output)[1].lower(),
        checked_files(args.vectors, args.files),
    )
    if suffix not in (".npy", ".parquet") or is_stream(args.output):
        raise OutputError(f"cannot write {args.output}: name a file that ends in .npy or .parquet")
    check_outputs([args.output], [args.vectors, *paths])
    if suffix == ".parquet":
        with needs_extra("parquet"):
            import pyarrow.parquet  # noqa: F401
    vectors, texts = open_texts(args, paths)
    count = empty = 0

    def batches(display: Lines) -> Iterator[tuple[Floats, Floats]]:
        nonlocal count, empty
        for means, coverage in vectors._embedded(texts):
            count, empty = count + len(means), empty + int((~means.any(axis=1)).sum())
            display.show(f"{count:,} texts", None)
            yield means, coverage

    with progress_display(sys.stderr) as display, open_output(args.output) as file:
        write = _write_npy if suffix == ".npy" else _write_parquet
        write(file, batches(display), vectors.vector_size)
    if 0 < empty < count:
        warn(f"{empty:,} of {count:,} texts have no word with a vector, and got zeros")
    print(f"Wrote {count:,} vectors of {vectors.vector_size:,} dimensions.", file=sys.stderr)


def _write_npy(file: BinaryIO, batches: _Batches, size: int) -> None:
    """NumPy leaves room in the header for the number of rows to grow."""

    def header(rows: int) -> bytes:
        facts = {"descr": "<f4", "fortran_order": False, "shape": (rows, size)}
        np.lib.format.write_array_header_1_0(written := io.BytesIO(), facts)
        return written.getvalue()

    rows = 0
    file.write(header(rows))
    for means, _ in batches:
        file.write(means.astype("<f4").tobytes())
        rows += len(means)
    file.seek(0)
    file.write(header(rows))


def _write_parquet(file: BinaryIO, batches: _Batches, size: int) -> None:
    import pyarrow
    import pyarrow.parquet

    kinds = pyarrow.int64(), pyarrow.list_(pyarrow.float32(), size), pyarrow.float32()
    schema, rows = pyarrow.schema(zip(("row", "vector", "coverage"), kinds, strict=True)), 0
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for means, coverage in batches:
            lists = pyarrow.FixedSizeListArray.from_arrays(means.astype(np.float32).ravel(), size)
            numbers = np.arange(rows, rows := rows + len(means))
            writer.write_table(pyarrow.table([numbers, lists, coverage], schema=schema))
