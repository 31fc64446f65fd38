"""Reads vectors in any layout, which it tells from the content."""

import os
from collections.abc import Callable
from dataclasses import replace
from itertools import filterfalse

from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import InputError, option, warn
from ct2vec._files import File, display_name, is_plain_file, open_input, open_text
from ct2vec._files.packed_words import are_integers, spells_integer
from ct2vec._files.reading import word_codec
from ct2vec._storage.container import opened_container
from ct2vec._storage.tensors import is_safetensors
from ct2vec._vectors.formats.detection import HEAD_BYTES, detect
from ct2vec._vectors.formats.diagnostics import diagnose, drop_repeats, repeats_note, some
from ct2vec._vectors.formats.fasttext_reading import is_fasttext, map_fasttext
from ct2vec._vectors.formats.foreign import refuse_by_likeness
from ct2vec._vectors.formats.layouts import VectorFile
from ct2vec._vectors.formats.native import unpack_native
from ct2vec._vectors.formats.rows import read_rows
from ct2vec._vectors.keywords import check_row_count

_Read = Callable[[int], bytes]


def read_vectors(
    path: File,
    *,
    limit: int | None = None,
    encoding: str = "utf-8",
    integer_keys: bool = False,
    verify: bool = True,
) -> VectorFile:
    """The first ``limit`` rows of a file, or all of them. Each kind of odd thing is one warning.

    A native or fastText file stays mapped. Without ``verify``, its matrices are not even checked.
    """
    file, notes = inspect_vectors(path, limit=limit, encoding=encoding, verify=verify)
    for note in notes:
        warn(f"{display_name(path)} {note}")
    return _with_integer_keys(display_name(path), file) if integer_keys else file


def _with_integer_keys(name: str, file: VectorFile) -> VectorFile:
    if are_integers(file.words):
        return file
    if file.words[:1] == [LINE_END_WORD]:
        file = file.select(slice(1, None))
    if others := list(filterfalse(spells_integer, file.words)):
        raise InputError(
            f"{name} has {some(others, 'key')} that no integer spells; "
            f"leave out {option('integer_keys')}"
        )
    file.words, file.subwords = list(map(int, file.words)), None
    return file


def inspect_vectors(
    path: File, *, limit: int | None = None, encoding: str = "utf-8", verify: bool = True
) -> tuple[VectorFile, list[str]]:
    """``read_vectors``, which returns its warnings."""
    check_row_count("limit", limit)
    name, codec = display_name(path), word_codec(encoding)
    if "0 \n".encode(codec) != b"0 \n":  # such as UTF-16, in which only text can be written
        with open_text(path, encoding) as text:

            def recoded(size: int) -> bytes:
                return text.read(size).encode()

            return _read_rows(name, recoded(HEAD_BYTES), recoded, "utf-8", limit, None)

    with open_input(path) as file:
        head = _read_head(path, file.read)
        if is_safetensors(head):
            content = opened_container(path, head, file, "ct2vec-model", checks_matrices=verify)
            return unpack_native(name, content, limit)
        if is_fasttext(head):
            model = map_fasttext(path, head, file, codec, limit)
            vectors, notes = model.vectors(codec)
            return replace(vectors, source=model), notes
        file_bytes = os.path.getsize(path) if is_plain_file(path) else None
        return _read_rows(name, head, file.read, codec, limit, file_bytes)


def _read_head(path: File, read: _Read) -> bytes:
    try:
        return read(HEAD_BYTES)
    except Exception:
        # A failed download keeps the name of the compressed file that was asked for.
        if isinstance(path, str | os.PathLike) and os.path.isfile(path):
            with open(path, "rb") as file:
                refuse_by_likeness(display_name(path), file.read(HEAD_BYTES))
        raise


def _read_rows(
    name: str, head: bytes, read: _Read, codec: str, limit: int | None, file_bytes: int | None
) -> tuple[VectorFile, list[str]]:
    start = detect(name, head, read)
    try:
        rows = read_rows(name, start, read, codec, limit, file_bytes)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} has a word that is not {codec}; name its encoding") from error
    if rows.wordless and not rows.words:
        raise InputError(f"{name} has numbers but no words; start each row with its word")
    notes = list(diagnose(name, start, rows, codec))
    if repeats := drop_repeats(rows):
        notes.append(repeats_note(repeats))
    return VectorFile(rows.words, rows.vectors, start.layout), notes
