"""What fastText's models call ``f``: a file's content, and the classifier and vectors in it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._checks import checked_count
from ct2vec._classifying.dictionary import Dictionary, Matrix
from ct2vec._classifying.fasttext_files import (
    dictionary_of,
    features_of,
    label_spellings,
    parameters_of,
)
from ct2vec._classifying.parameters import decoded
from ct2vec._classifying.pickles import check_pickle_version
from ct2vec._classifying.predictor import Predictor, smallest_form
from ct2vec._classifying.shared_files import SharedFile
from ct2vec._core.classify import AS_LINE, AS_TEXT, AS_WORD, Texts
from ct2vec._errors import InputError, SettingsError
from ct2vec._vectors import search
from ct2vec._vectors.formats.fasttext_fields import SUPERVISED
from ct2vec._vectors.formats.fasttext_parsing import StoredModel, parse_model
from ct2vec._vectors.formats.fasttext_quantised import QuantisedMatrix
from ct2vec._vectors.formats.fasttext_reading import map_stored_model
from ct2vec.fasttext._arguments import Arguments
from ct2vec.fasttext._contents import from_plain_values, plain_values

_PICKLE_VERSION = 1
_WORDS_AT_ONCE = 1 << 14


class Engine:
    """The methods in mixed case are fastText's. ``file`` is the one that ``model`` maps.

    ``arguments`` are those of the training or the quantising that has just made it.
    """

    def __init__(
        self,
        model: StoredModel,
        *,
        is_shared: bool = False,
        file: SharedFile | None = None,
        arguments: Arguments | None = None,
    ) -> None:
        self.model, self._file, self._arguments = model, file, arguments
        self.is_classifier = model.header.model == SUPERVISED
        self.label_spellings = tuple(label_spellings(model))
        self.label_count = len(self.label_spellings)
        self._labels = _decoded_if_valid(self.label_spellings)
        if self.is_classifier:
            parameters = smallest_form(parameters_of(model), is_shared=is_shared)
            is_shared &= parameters.inputs is model.inputs
            self.predictor = Predictor(parameters, model.name, is_shared=is_shared)
            self.dictionary = parameters.dictionary
        else:
            self.dictionary = dictionary_of(model)

    # ---- Predicting ----

    def predict(
        self, text: str | bytes, k: int, threshold: float, on_unicode_error: str
    ) -> list[tuple[float, str]]:
        """Up to the first line end. Without one, the text lacks the word ``</s>``."""
        labels, probabilities = self.best(text, AS_LINE, k, threshold, on_unicode_error)
        return list(zip(probabilities.tolist(), labels))  # noqa: B905, since a keyword doubles its time

    def multilinePredict(
        self, lines: Iterable[str | bytes], k: int, threshold: float, on_unicode_error: str
    ) -> tuple[list[list[str]], list[Matrix]]:
        return self.best_of_each(lines, AS_LINE, k, threshold, on_unicode_error)

    def best(
        self, text: str | bytes, reading: int, k: int, threshold: float, errors: str
    ) -> tuple[tuple[str, ...], NDArray[np.float64]]:
        if not (self.is_classifier and 0 < k <= self.label_count):
            k = self.places(k)
        try:
            if self._labels:
                return self.predictor.core.predict_one(text, reading, k, threshold, self._labels)
            found = self.predictor.core.predict_one(
                text, reading, k, threshold, self.label_spellings
            )
        except FloatingPointError:
            raise self.predictor.not_finite() from None
        return tuple(label.decode("utf-8", errors) for label in found[0]), found[1]

    def best_of_each(
        self, texts: Iterable[str | bytes], reading: int, k: int, threshold: float, errors: str
    ) -> tuple[list[list[str]], list[Matrix]]:
        k = self.places(k)
        numbers, probabilities = self.predictor.predict(Texts(texts), reading, k, threshold, None)
        labels = np.array(self._labels or self.label_spellings, object)[numbers].tolist()
        rows = list(probabilities)
        short = np.flatnonzero(numbers[:, -1] < 0)
        for row, count in zip(short.tolist(), (numbers[short] >= 0).sum(1).tolist(), strict=True):
            labels[row], rows[row] = labels[row][:count], rows[row][:count]
        if not self._labels:
            labels = [[label.decode("utf-8", errors) for label in row] for row in labels]
        return labels, rows

    def places(self, k: int) -> int:
        """How many labels ``k`` asks for."""
        if not self.is_classifier:
            raise InputError(
                f"{self.model.name} is a model of word vectors, and has no labels to predict; "
                "use a supervised one"
            )
        if checked_count("k", k, -(2**63), 2**63) < 1 and k != -1:
            raise SettingsError(f"k is {k}, and needs to be 1 or higher, or -1 for all labels")
        return self.label_count if k == -1 else min(int(k), self.label_count)

    # ---- The dictionary and the settings ----

    def getArgs(self) -> Arguments:
        qout = isinstance(self.model.outputs, QuantisedMatrix)
        stored = Arguments.of(self.model.header, qout=qout)
        return replace(self._arguments, bucket=stored.bucket) if self._arguments else stored

    def isQuant(self) -> bool:
        return isinstance(self.model.inputs, QuantisedMatrix)

    def getWordId(self, word: str) -> int:
        return self.dictionary.table.find(as_bytes(word))

    def getLabelId(self, label: str) -> int:
        return max(self.getWordId(label) - self.model.word_count, -1)

    @cached_property
    def word_spellings(self) -> list[bytes]:
        return self.dictionary.words(self.model.word_count)

    @cached_property
    def stored_dictionary(self) -> Dictionary:
        """It numbers the rows as a file does."""
        return dictionary_of(self.model) if self.dictionary.has_spare_row else self.dictionary

    # ---- Vectors ----

    @cached_property
    def inputs(self) -> Matrix:
        return decoded(features_of(self.model)[1])

    def word_vectors(self, words: Iterable[str | bytes]) -> Matrix:
        return self.dictionary.means(Texts(words), AS_WORD, self.inputs)

    def sentence_vector(self, line: bytes, reading: int = AS_TEXT) -> Matrix:
        """A classifier's hidden vector, or else the mean of the words' directions."""
        if self.is_classifier:
            return np.asarray(self.dictionary.means(Texts([line]), reading, self.inputs)[0])
        vectors = self.word_vectors(line.split())
        norms = search.lengths(vectors)
        units = vectors[norms > 0] / norms[norms > 0, None]
        return np.asarray(units.sum(axis=0) / max(len(units), 1), np.float32)

    def nearest(
        self, query: Matrix, k: int, left_out: Sequence[str | bytes]
    ) -> list[tuple[float, bytes]]:
        """The cosines and the spellings of the words nearest to ``query``."""
        k = checked_count("k", k, 0, 2**31)
        vectors, norms = self._all_word_vectors
        cosines = search.cosines(vectors, norms, search.unit(query))
        banned, words = set(map(as_bytes, left_out)), self.word_spellings
        rows = search.highest(cosines, k + len(banned)).tolist()
        return [(float(cosines[row]), words[row]) for row in rows if words[row] not in banned][:k]

    @cached_property
    def _all_word_vectors(self) -> tuple[Matrix, NDArray[Any]]:
        words = self.word_spellings
        vectors = np.empty((len(words), self.model.header.dim), np.float32)
        for first in range(0, len(words), _WORDS_AT_ONCE):
            part = slice(first, first + _WORDS_AT_ONCE)
            vectors[part] = self.word_vectors(words[part])
        return vectors, search.lengths(vectors)

    # ---- Pickling ----

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = {"version": _PICKLE_VERSION}
        if self._file:
            return state | {"file": tuple(self._file)}
        if not len(self.model.content):
            return state | {"model": plain_values(self.model)}
        return state | {"name": self.model.name, "content": np.frombuffer(self.model.content, "u1")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_pickle_version(state["version"], _PICKLE_VERSION)
        if "file" in state:
            file = SharedFile(*state["file"])
            Engine.__init__(self, map_stored_model(file.checked_path()), is_shared=True, file=file)
        elif "model" in state:
            Engine.__init__(self, from_plain_values(state["model"]))
        else:
            Engine.__init__(self, parse_model(state["name"], state["content"].data))


def as_bytes(text: str | bytes) -> bytes:
    """As the core encodes it: half a surrogate pair is the byte that Python could not decode."""
    if isinstance(text, bytes):
        return text
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        errors = ("surrogatepass", "surrogateescape")
        return b"".join(each.encode("utf-8", errors["\udc80" <= each <= "\udcff"]) for each in text)


def _decoded_if_valid(spellings: tuple[bytes, ...]) -> tuple[str, ...]:
    try:
        return tuple(map(bytes.decode, spellings))
    except UnicodeDecodeError:
        return ()
