"""fastText's module of this name, which holds its class and its functions."""

import re
import sys
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.dictionary import Matrix
from ct2vec._classifying.shared_files import SharedFile
from ct2vec._core.classify import AS_TEXT, AS_WORD, Texts, fasttext_hash
from ct2vec._errors import InputError, SettingsError
from ct2vec._files import File, StrPath, resolve_file
from ct2vec._vectors import search
from ct2vec._vectors.formats.fasttext_reading import map_stored_model
from ct2vec._vectors.formats.fasttext_writing import write_stored_model
from ct2vec.fasttext._arguments import AUTOTUNE, SHOWN, by_name, loss_name, model_name
from ct2vec.fasttext._classifiers import quantised_classifier, trained_classifier
from ct2vec.fasttext._contents import in_memory, with_matrices
from ct2vec.fasttext._engine import Engine, as_bytes
from ct2vec.fasttext._meter import Meter
from ct2vec.fasttext._unsupervised import trained_vectors

__all__ = [
    "BOW",
    "EOS",
    "EOW",
    "eprint",
    "load_model",
    "loss_name",
    "model_name",
    "tokenize",
    "train_supervised",
    "train_unsupervised",
]

EOS, BOW, EOW = "</s>", "<", ">"

_TOKEN = re.compile(r"\n|[^ \t-\r\0]+")
_CHARACTER = re.compile(rb"[^\x80-\xbf][\x80-\xbf]*")
_Counted = list[str] | tuple[list[str], NDArray[np.int64]]


class _FastText:
    """A classifier or a model of word vectors, with the methods of fastText's class."""

    def __init__(self, model_path: File | Engine, args: None = None, *, mmap: bool = False) -> None:
        if isinstance(model_path, Engine):
            self.f = model_path
        elif mmap:
            model = map_stored_model(path := resolve_file(model_path))
            self.f = Engine(model, is_shared=True, file=SharedFile.of(path))
        else:
            self.f = Engine(in_memory(map_stored_model(resolve_file(model_path))))
        self._words: list[str] | None = None
        self._labels: list[str] | None = None

    # ---- Labels ----

    @overload
    def predict(
        self, text: str, k: int = 1, threshold: float = 0.0, on_unicode_error: str = "strict"
    ) -> tuple[tuple[str, ...], NDArray[np.float64]]: ...
    @overload
    def predict(
        self, text: list[str], k: int = 1, threshold: float = 0.0, on_unicode_error: str = "strict"
    ) -> tuple[list[list[str]], list[Matrix]]: ...
    def predict(
        self,
        text: str | list[str],
        k: int = 1,
        threshold: float = 0.0,
        on_unicode_error: str = "strict",
    ) -> tuple[Any, Any]:
        """The ``k`` likeliest labels of a line, or of each of a list, and their probabilities."""
        if isinstance(text, list):
            for line in text:
                if "\n" in line:
                    raise _several_lines("predict")
            return self.f.best_of_each(text, AS_TEXT, k, threshold, on_unicode_error)
        if "\n" in text:
            raise _several_lines("predict")
        return self.f.best(text, AS_TEXT, k, threshold, on_unicode_error)

    def test(self, path: File, k: int = 1, threshold: float = 0.0) -> tuple[int, float, float]:
        """The number of examples in a file of labelled lines, the precision and the recall."""
        return Meter(self.f, path, k, threshold).totals()

    def test_label(
        self, path: File, k: int = 1, threshold: float = 0.0
    ) -> dict[str, dict[str, float]]:
        """Each label's ``precision``, ``recall`` and ``f1score``."""
        scores = Meter(self.f, path, k, threshold).by_label()
        return dict(zip(self.labels, scores, strict=True))

    def get_meter(self, path: File, k: int = -1) -> Meter:
        """The scores on a file of labelled lines, for curves of precision and recall."""
        return Meter(self.f, path, k, 0.0, keeps_scores=True)

    # ---- Vectors ----

    def get_word_vector(self, word: str) -> Matrix:
        return np.asarray(self.f.word_vectors([word])[0])

    __getitem__ = get_word_vector

    def get_sentence_vector(self, text: str) -> Matrix:
        """A classifier's hidden vector, or else the mean of the words' unit vectors."""
        if "\n" in text:
            raise _several_lines("get_sentence_vector")
        return self.f.sentence_vector(as_bytes(text))

    def get_nearest_neighbors(
        self, word: str, k: int = 10, on_unicode_error: str = "strict"
    ) -> list[tuple[float, str]]:
        found = self.f.nearest(self[word], k, [word])
        return [(cosine, other.decode("utf-8", on_unicode_error)) for cosine, other in found]

    def get_analogies(
        self, wordA: str, wordB: str, wordC: str, k: int = 10, on_unicode_error: str = "strict"
    ) -> list[tuple[float, str]]:
        """The words nearest to A - B + C."""
        a, b, c = search.unit(self.f.word_vectors(words := [wordA, wordB, wordC]))
        found = self.f.nearest(a - b + c, k, words)
        return [(cosine, other.decode("utf-8", on_unicode_error)) for cosine, other in found]

    # ---- The dictionary ----

    @property
    def words(self) -> list[str]:
        if self._words is None:
            self._words = _decoded(self.f.word_spellings, "strict")
        return self._words

    @property
    def labels(self) -> list[str]:
        if self._labels is None:
            self._labels = (
                _decoded(self.f.label_spellings, "strict") if self.f.is_classifier else self.words
            )
        return self._labels

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and 0 <= self.f.getWordId(word) < self.f.model.word_count

    def get_words(self, include_freq: bool = False, on_unicode_error: str = "strict") -> _Counted:
        words = _decoded(self.f.word_spellings, on_unicode_error)
        return (words, self.f.model.counts[: len(words)].copy()) if include_freq else words

    def get_labels(self, include_freq: bool = False, on_unicode_error: str = "strict") -> _Counted:
        """For a model of word vectors, the words."""
        if not self.f.is_classifier:
            return self.get_words(include_freq, on_unicode_error)
        labels = _decoded(self.f.label_spellings, on_unicode_error)
        return (labels, self.f.model.counts[-len(labels) :].copy()) if include_freq else labels

    def get_word_id(self, word: str) -> int:
        return self.f.getWordId(word)

    def get_label_id(self, label: str) -> int:
        return self.f.getLabelId(label)

    def get_subword_id(self, subword: str) -> int:
        model = self.f.model
        if not model.header.bucket:
            raise InputError(f"{model.name} has no n-grams, so {subword!r} has no row")
        return model.word_count + fasttext_hash(as_bytes(subword)) % model.header.bucket

    def get_subwords(
        self, word: str, on_unicode_error: str = "strict"
    ) -> tuple[list[str], NDArray[np.int64]]:
        """The word, if it is known, and its n-grams; and the rows of those that have one."""
        header, spelling = self.f.model.header, as_bytes(word)
        characters = [] if word == EOS else _CHARACTER.findall(b"<" + spelling + b">")
        count = len(characters)
        pieces = [spelling] * (word in self) + [
            b"".join(characters[first:end])
            for first in range(count)
            for end in range(first + max(header.minn, 1), min(first + header.maxn, count) + 1)
            if end - first > 1 or 0 < first < count - 1
        ]
        rows = self.f.stored_dictionary.table.features(Texts([spelling]), AS_WORD)[1]
        return _decoded(pieces, on_unicode_error), rows.astype(np.int64)

    def get_line(self, text: str | list[str], on_unicode_error: str = "strict") -> tuple[Any, Any]:
        """The words and the known labels of a line, or of each of a list."""
        if isinstance(text, list):
            lines = [self.get_line(line, on_unicode_error) for line in text]
            return [words for words, _ in lines], [labels for _, labels in lines]
        if "\n" in text:
            raise _several_lines("get_line")
        tokens, words, labels = tokenize(text + "\n"), [], []
        for token in tokens[: tokens.index(EOS) + 1]:
            if self.f.getLabelId(token) >= 0:
                labels.append(token)
            elif token in self or not token.startswith(self.f.model.label_prefix):
                words.append(token)
        return words, labels

    # ---- The matrices and the file ----

    def get_dimension(self) -> int:
        return self.f.model.header.dim

    def is_quantized(self) -> bool:
        return self.f.isQuant()

    def get_input_vector(self, ind: int) -> Matrix:
        if not 0 <= ind < len(inputs := self.f.model.inputs):
            raise SettingsError(f"there is no row {ind}; the input matrix has {len(inputs):,}")
        return np.array(inputs[ind : ind + 1][0])

    def get_input_matrix(self) -> Matrix:
        return np.array(self._dense().model.inputs[:])

    def get_output_matrix(self) -> Matrix:
        return np.array(self._dense().model.outputs)

    def set_matrices(self, input_matrix: NDArray[Any], output_matrix: NDArray[Any]) -> None:
        """Replace both matrices, by ones with as many rows and any number of columns."""
        self.f = Engine(with_matrices(self._dense().model, input_matrix, output_matrix))

    def save_model(self, path: File) -> None:
        write_stored_model(path, self.f.model)

    def quantize(
        self,
        input: StrPath | None = None,
        qout: bool = False,
        cutoff: int = 0,
        retrain: bool = False,
        epoch: int | None = None,
        lr: float | None = None,
        thread: int | None = None,
        verbose: int | None = None,
        dsub: int = 2,
        qnorm: bool = False,
    ) -> None:
        """Make the classifier small, in place. None is the value that it was trained with."""
        given = {name: value for name, value in locals().items() if name != "self"}
        self.f = quantised_classifier(self.f, given)
        self._words = None

    def _dense(self) -> Engine:
        if self.f.isQuant():
            raise InputError("Can't get quantized Matrix; use the .bin that it was made from")
        return self.f


def load_model(path: File, *, mmap: bool = False) -> _FastText:
    """Open a ``.bin`` or a ``.ftz``. With ``mmap`` it is mapped, so that processes share it."""
    return _FastText(path, mmap=mmap)


def train_supervised(*arguments: Any, **keywords: Any) -> _FastText:
    """Train a classifier with fastText's arguments and defaults, as ``ct2vec supervised`` does."""
    given = by_name("train_supervised", ("input", *SHOWN, *AUTOTUNE), arguments, keywords)
    model = _FastText(trained_classifier(given))
    vars(model).update({name: getattr(model.f.getArgs(), name) for name in SHOWN})
    return model


def train_unsupervised(*arguments: Any, **keywords: Any) -> _FastText:
    """Train word vectors with fastText's arguments and defaults, as ``ct2vec skipgram`` does."""
    stored, settings = trained_vectors(*arguments, **keywords)
    model = _FastText(Engine(stored))
    vars(model).update(settings)
    return model


def tokenize(text: str) -> list[str]:
    """The words of a text, with ``</s>`` for each line end."""
    return [EOS if token == "\n" else token for token in _TOKEN.findall(text)]


def eprint(*values: object, **options: Any) -> None:
    """Print to standard error. Programs replace this to silence fastText, and ct2vec is silent."""
    print(*values, file=sys.stderr, **options)


def _several_lines(method: str) -> InputError:
    return InputError(f"{method} processes one line at a time (remove '\\n')")


def _decoded(spellings: list[bytes] | tuple[bytes, ...], errors: str) -> list[str]:
    return [spelling.decode("utf-8", errors) for spelling in spellings]
