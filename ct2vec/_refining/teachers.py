"""A pretrained model as the second learner: any vectors, a sentence-transformers model, or any
object with ``encode``."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ct2vec._errors import InputError, MissingFileError, SettingsError, option
from ct2vec._extras import needs_extra
from ct2vec._files import StrPath, display_name, is_remote, resolve_path
from ct2vec._files.packed_words import as_words
from ct2vec._model.parameters import Matrix
from ct2vec._row_blocks import non_finite_rows
from ct2vec._vectors.conversion import as_vectors, is_vectors
from ct2vec._vectors.formats import layout_for
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors

_TEXTS_AT_ONCE = 512


@dataclass(frozen=True)
class Teacher:
    name: str
    encode: Callable[[list[str]], Any]
    """Gives a row for each text, which is zeros for a word that the teacher lacks."""
    reads_texts: bool
    """Whether it knows more of a text than the mean of its words."""
    path: StrPath | None = None

    def vectors(
        self, texts: Sequence[str], progress: Callable[[int], object], size: int | None = None
    ) -> Matrix:
        """``progress`` gets the number of texts that each step has encoded."""
        order = np.argsort(list(map(len, texts)), kind="stable")  # so that little is padding
        result = np.zeros((len(texts), 0), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            places = order[start : start + _TEXTS_AT_ONCE]
            some = [texts[place] for place in places.tolist()]
            rows = self._checked(self.encode(some), some, result.shape[1] if start else size)
            if not start:
                result = np.zeros((len(texts), rows.shape[1]), np.float32)
            result[places] = rows
            progress(len(some))
        return result

    def _checked(self, result: Any, texts: list[str], size: int | None) -> Matrix:
        try:
            rows = np.asarray(result.tolist() if hasattr(result, "detach") else result, np.float32)
        except (TypeError, ValueError):
            rows = np.zeros(0, np.float32)
        if (
            rows.ndim != 2
            or len(rows) != len(texts)
            or rows.shape[1] != (size or rows.shape[1] or 1)
        ):
            raise InputError(
                f"{self.name} did not give a row of numbers for each of {len(texts)} texts; "
                "its encode must take a list of strings, and return rows of one length"
            )
        if odd := non_finite_rows(rows):
            raise InputError(f"{self.name} gave nan or inf for {texts[odd[0]][:60]!r}; mend it")
        return rows


def open_teacher(source: Any) -> Teacher | None:
    if source is None:
        return None
    if isinstance(source, str | os.PathLike):
        path = resolve_path(source)
        if os.path.isdir(path) or (isinstance(source, str) and _names_a_model(path)):
            return _pretrained(path)
        return _of_vectors(load_vectors(path), display_name(path), path)
    if is_vectors(vectors := getattr(source, "wv", source)):
        return _of_vectors(as_vectors(vectors), "the teacher")
    if isinstance(source, bytes) or not callable(getattr(source, "encode", None)):
        raise SettingsError(
            f"{option('teacher')} takes vectors, their file, the name or folder of a "
            f"sentence-transformers model, or an object with encode, not {type(source).__name__}"
        )
    return Teacher(f"the teacher {type(source).__name__}", source.encode, reads_texts=True)


def _names_a_model(name: str) -> bool:
    """A mistyped file must not be looked for on a hub."""
    is_file = os.path.lexists(name) or is_remote(name) or name == "-" or layout_for(name)
    has_folder = name.startswith((".", os.sep)) or name.count("/") > 1
    return not is_file and not has_folder


def _of_vectors(wv: KeyedVectors, name: str, path: StrPath | None = None) -> Teacher:
    rows = {word: row for row, word in enumerate(as_words(wv.index_to_key))}
    # Vectors that have capitals may know "paris" only as "Paris".
    folded = {word.lower(): row for word, row in reversed(rows.items())}

    def encode(words: list[str]) -> Matrix:
        found = np.array([rows.get(word, folded.get(word.lower(), -1)) for word in words], np.intp)
        vectors = np.zeros((len(words), wv.vector_size), np.float32)
        vectors[found >= 0] = wv._vectors[found[found >= 0]]
        if wv._subwords is not None:
            missing = np.flatnonzero(found < 0)
            vectors[missing] = wv._subwords.vectors([words[each] for each in missing.tolist()])
        return vectors

    return Teacher(name, encode, reads_texts=False, path=path)


def _pretrained(name: str) -> Teacher:
    with needs_extra("teacher"):
        from sentence_transformers import SentenceTransformer
    try:
        model = SentenceTransformer(name, trust_remote_code=False)
    except Exception as error:  # the hub, the parsers and torch each have classes of their own
        cause = str(error).strip().partition("\n")[0]
        raise MissingFileError(
            f"cannot load the teacher {name} ({cause}); name a file of vectors, or a "
            "sentence-transformers model or its folder"
        ) from error
    return Teacher(name, lambda texts: model.encode(texts, show_progress_bar=False), True)
