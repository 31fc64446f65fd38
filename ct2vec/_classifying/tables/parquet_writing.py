"""Writes labelled rows as Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, BinaryIO

from ct2vec._classifying.tables.rows import Labelled
from ct2vec._errors import InputError
from ct2vec._extras import needs_extra
from ct2vec._files import open_output

_ROW_GROUP_BYTES, _ROW_GROUP_BATCHES = 32 << 20, 256


@contextmanager
def parquet_writer(path: str, added: tuple[str, str]) -> Iterator["_ParquetWriter"]:
    with needs_extra("parquet"):
        import pyarrow.parquet  # noqa: F401
    with open_output(path) as file:
        writer = _ParquetWriter(file, added)
        try:
            yield writer
            writer.flush()
        finally:
            if writer.output:
                writer.output.close()


class _ParquetWriter:
    def __init__(self, file: BinaryIO, added: tuple[str, str]) -> None:
        self._file, self._added, self._name = file, added, ""
        self._waiting: list[Any] = []
        self._waiting_bytes = 0
        self.output: Any = None

    def prepare(self, labelled: Labelled) -> Any:
        import pyarrow

        rows, self._name = labelled.rows, labelled.rows.name
        if rows.layout.kind == "parquet":
            table = pyarrow.table(rows.values)
        else:
            records = rows.fields()
            headings = rows.layout.headings or dict.fromkeys(chain.from_iterable(records))
            kind = None if rows.layout.kind == "json" else pyarrow.string()
            with self._one_type_a_column():
                columns = {
                    h: pyarrow.array([row.get(h) for row in records], kind) for h in headings
                }
            table = pyarrow.table(columns)
        if len(labelled.kept) < len(table):
            table = table.take(labelled.kept)
        labels = pyarrow.array(
            [each if each is None else str(each) for each in labelled.labels], "string"
        )
        is_missing = labels.is_null().to_numpy(zero_copy_only=False)
        probabilities = pyarrow.array(labelled.probabilities, mask=is_missing)
        if not table.num_columns:
            return pyarrow.table([labels, probabilities], list(self._added))
        return table.append_column(self._added[0], labels).append_column(
            self._added[1], probabilities
        )

    def write(self, prepared: Any) -> None:
        self._waiting.append(prepared)
        self._waiting_bytes += prepared.nbytes
        if self._waiting_bytes >= _ROW_GROUP_BYTES or len(self._waiting) >= _ROW_GROUP_BATCHES:
            self.flush()

    def flush(self) -> None:
        """The first group of rows settles the columns and their types."""
        import pyarrow.parquet

        if not self._waiting:
            return
        tables = [self.output.schema.empty_table()] if self.output else []
        tables += self._waiting
        with self._one_type_a_column():
            is_uniform = all(each.schema == tables[0].schema for each in tables)
            table = pyarrow.concat_tables(
                tables, promote_options="none" if is_uniform else "permissive"
            )
            self.output = self.output or pyarrow.parquet.ParquetWriter(self._file, table.schema)
            if table.schema != self.output.schema:
                raise pyarrow.ArrowInvalid("later rows have other keys or types than the first")
        if len(table):
            self.output.write_table(table)
        self._waiting, self._waiting_bytes = [], 0

    @contextmanager
    def _one_type_a_column(self) -> Iterator[None]:
        import pyarrow

        try:
            yield
        except (pyarrow.ArrowException, OverflowError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{self._name} does not fit Parquet ({cause}); write JSON lines (.jsonl)"
            ) from error
