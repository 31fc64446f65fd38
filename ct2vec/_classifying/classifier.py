"""``ct2vec.Classifier`` and ``ct2vec.load_classifier``."""

import numbers
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from ct2vec._checks import checked_count
from ct2vec._classifying.explaining import feature_weights
from ct2vec._classifying.fasttext_export import as_fasttext
from ct2vec._classifying.fasttext_files import parameters_of
from ct2vec._classifying.labelled import LabelledTexts
from ct2vec._classifying.parameters import ClassifierParameters, aligned_matrix
from ct2vec._classifying.pickles import check_pickle_version, from_plain_values, plain_values
from ct2vec._classifying.predictor import Predictions, Predictor, smallest_form
from ct2vec._classifying.saving import pack_classifier, unpack_classifier
from ct2vec._classifying.scoring import ClassifierScore, Tally
from ct2vec._classifying.shared_files import SharedFile
from ct2vec._classifying.sources import text_batches
from ct2vec._core.classify import AS_TEXT, Texts
from ct2vec._corpus.sources import Corpus
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files import File, display_name, open_input, resolve_file
from ct2vec._machine.cores import checked_threads
from ct2vec._row_blocks import row_blocks
from ct2vec._storage.container import opened_container
from ct2vec._storage.tensors import is_safetensors
from ct2vec._vectors.formats.fasttext_parsing import HEAD_BYTES
from ct2vec._vectors.formats.fasttext_reading import mapped_model
from ct2vec._vectors.formats.fasttext_writing import write_stored_model

_KIND: Final = "ct2vec-classifier"
_MOST_LABELS_OF_A_TEXT = 100
_PICKLE_VERSION = 1
# A tree then keeps the labels under 1e-5 too, which fastText leaves out.
_NO_THRESHOLD = -1.0


class Classifier:
    """Gives texts their likeliest labels. It comes from ``train_classifier`` or a file.

    It never changes, so threads may share it, and it can be pickled for other processes.

    Example:
        >>> classifier = ct2vec.load_classifier("classifier.bin")
        >>> sorted(classifier.labels)
        ['music', 'travel']
    """

    def __init__(
        self, parameters: ClassifierParameters, name: str, *, is_shared: bool = False
    ) -> None:
        self._parameters = parameters
        self._file: SharedFile | None = None
        self._predictor = Predictor(parameters, name, is_shared=is_shared)
        self._names = np.fromiter([*parameters.labels, None], object)  # so that -1 is None

    @property
    def labels(self) -> list[Any]:
        """All that it can give, without the prefix ``__label__``."""
        return list(self._parameters.labels)

    def predict(
        self,
        texts: Corpus,
        k: int = 1,
        threshold: float = 0.0,
        *,
        column: str | int | None = None,
        separator: str | None = None,
        encoding: str = "utf-8",
        workers: int | None = None,
    ) -> tuple[NDArray[np.object_], NDArray[np.float32]]:
        """The likeliest labels of each text, with their probabilities.

        Args:
            texts: Strings or lists of tokens, in a list, any iterable, or a column of pandas,
                Polars or Arrow; or a table; or files, with a text on each line or in each row.
                One string alone names a file, so give one text as ``[text]``.
            k: How many labels each text gets, or -1 for all.
            threshold: The least probability of a label that is given.
            column: The column of a table that holds the texts.
            separator: What separates the cells of the files, if it is not found rightly.
            encoding: That of the files.
            workers: The threads that predict, by default the usable cores.

        Returns:
            The labels and the probabilities. Each is an array with a row for each text, and ``k``
            columns, best first. A place that stays empty has None and 0, as do those of a text
            that is None or NaN.

        Raises:
            InputError: The texts cannot be read, or one is neither a string nor a list of tokens.
            SettingsError: An option is out of range.

        Example:
            >>> classifier = ct2vec.load_classifier("classifier.bin")
            >>> labels, probabilities = classifier.predict(["a guitar", "to paris"])
            >>> labels[:, 0].tolist()
            ['music', 'travel']
        """
        k, threshold = self._checked(k, threshold)
        threads = None if workers is None else checked_threads(workers)
        found = [
            self._numbers(batch, k, threshold, threads)
            for batch in text_batches(texts, column, separator, encoding)
        ]
        if len(found) == 1:
            return self._names[found[0][0]], found[0][1]
        labels = np.concatenate([each[0] for each in found])
        return self._names[labels], np.concatenate([each[1] for each in found])

    def evaluate(
        self,
        texts: Corpus,
        labels: Iterable[Any] | None = None,
        *,
        column: str | int | None = None,
        label_column: str | int | None = None,
        separator: str | None = None,
        encoding: str = "utf-8",
        workers: int | None = None,
    ) -> ClassifierScore:
        """Score it on labelled texts.

        A text is given its likeliest label, and where each label has a probability of its own, also
        every other with half a chance.

        Args:
            texts: As for ``train_classifier``.
            labels: A label, or a list of them, for each text.
            column: The column of a table that holds the texts.
            label_column: The column that holds the labels.
            separator: What separates the cells of the files, if it is not found rightly.
            encoding: That of the files.
            workers: The threads that predict, by default the usable cores.

        Returns:
            The accuracy, and each label's precision and recall.

        Raises:
            InputError: The texts cannot be read, or the classifier has none of their labels.
            SettingsError: An option is out of range.

        Example:
            >>> classifier = ct2vec.load_classifier("classifier.bin")
            >>> classifier.evaluate(["a guitar", "to paris"], ["music", "travel"]).accuracy
            1.0
        """
        source = LabelledTexts(texts, labels, column, label_column, separator, encoding)
        return self._score(source, workers)

    def explain(self, text: str, label: Any = None, topn: int = 10) -> list[tuple[str, float]]:
        """The words and phrases of a text that speak most for a label.

        Args:
            text: One text.
            label: By default, the text's likeliest.
            topn: The most features to list.

        Returns:
            Features with what each adds to the label's log-odds, highest first. A word stands for
            its character n-grams too, and ``</s>`` is the end of the text.

        Raises:
            InputError: The text is not a string.
            SettingsError: The classifier lacks the label, or ``topn`` is out of range.

        Example:
            >>> ct2vec.load_classifier("classifier.bin").explain("a guitar")[0][0]
            'guitar'
        """
        topn, labels = checked_count("topn", topn, 0, 2**63), self._parameters.labels
        if not isinstance(text, str):
            raise InputError(f"text is a {type(text).__name__}; give one string")
        if label is not None and label not in labels:
            raise SettingsError(f"there is no label {label!r}; choose one such as {labels[0]!r}")
        likeliest = int(self._numbers(Texts([text]), 1, 0, 1)[0][0, 0])
        number = max(likeliest, 0) if label is None else labels.index(label)
        found = feature_weights(self._predictor.parameters, text.encode("utf-8", "replace"), number)
        return sorted(found.items(), key=lambda feature: -feature[1])[:topn]

    def save(self, path: File) -> None:
        """Write it for ``load_classifier``.

        Args:
            path: The file. A name that ends in ``.ftz`` or ``.bin`` gives fastText's file, which
                holds the labels as strings, and no rule for splitting text.

        Raises:
            OutputError: The file cannot be written.

        Example:
            >>> ct2vec.train_classifier(texts, labels).save("intents.ct2vec")
        """
        name = display_name(path := resolve_file(path))
        if PurePath(name).suffix.lower() in (".ftz", ".bin"):
            write_stored_model(path, as_fasttext(self._parameters, name))
        else:
            pack_classifier(self._parameters).write(path, _KIND)

    def _score(self, source: LabelledTexts, workers: int | None) -> ClassifierScore:
        threads, labels = checked_threads(workers), self._parameters.labels
        is_each_own = self._parameters.loss in ("ova", "ns")
        k, tally = min(len(labels), _MOST_LABELS_OF_A_TEXT) if is_each_own else 1, Tally(labels)
        for texts, truths in source.batches():
            given, probabilities = self._numbers(Texts(texts), k, 0, threads)
            given[:, 1:][probabilities[:, 1:] < 0.5] = -1
            tally.add(*tally.numbered(truths), given, probabilities)
        if not tally.knows_any:
            raise InputError(
                f"no text has one of the classifier's labels, such as {labels[0]!r}; check that "
                "the right labels were given"
            )
        return tally.score()

    def _checked(self, k: int, threshold: float) -> tuple[int, float]:
        """``k`` as a number of places."""
        if type(k) is not int or k < 1:
            k = checked_count("k", k, -1, 2**63)
            if k == 0:
                raise SettingsError(f"{option('k')} is 0; it must be 1 or more, or -1 for all")
        is_number = type(threshold) is float or isinstance(threshold, numbers.Real)
        if not is_number or not 0 <= threshold <= 1:
            raise SettingsError(f"{option('threshold')} is {threshold!r}; it must be from 0 to 1")
        count = self._predictor.label_count
        return k if 0 < k < count else count, threshold

    def _numbers(self, texts: Texts, k: int, threshold: float, threads: int | None) -> Predictions:
        return self._predictor.predict(texts, AS_TEXT, k, threshold or _NO_THRESHOLD, threads)

    def __repr__(self) -> str:
        return f"Classifier<{self._predictor.label_count} labels, from {self._predictor.name}>"

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = {"version": _PICKLE_VERSION}
        if self._file:
            return state | {"file": tuple(self._file)}
        return state | {"name": self._predictor.name, "parameters": plain_values(self._parameters)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_pickle_version(state["version"], _PICKLE_VERSION)
        if "file" in state:
            file = SharedFile(*state["file"])
            vars(self).update(vars(_mapped_again(file, file.stamp())))
        else:
            Classifier.__init__(self, from_plain_values(state["parameters"]), state["name"])


def load_classifier(path: File, *, mmap: bool = False) -> Classifier:
    """Open what ``Classifier.save`` wrote, or a supervised ``.bin`` or ``.ftz`` of fastText's.

    Args:
        path: The file. It may be compressed or remote.
        mmap: Whether to map the file instead of reading it, so that processes share one copy.
            The file must then stay as it is, and a pickle holds only its name.

    Returns:
        The classifier.

    Raises:
        InputError: The file is missing, cut or damaged, or it is no classifier.

    Example:
        >>> ct2vec.load_classifier("classifier.bin", mmap=True).predict(["a guitar"])[0]
        array([['music']], dtype=object)
    """
    path = resolve_file(path)
    classifier = _opened(path, is_shared=mmap)
    classifier._file = SharedFile.of(path) if mmap else None
    return classifier


def _opened(path: File, *, is_shared: bool) -> Classifier:
    name = display_name(path)
    with open_input(path) as file:
        if is_safetensors(head := file.read(HEAD_BYTES)):
            stored = unpack_classifier(name, opened_container(path, head, file, _KIND))
        else:
            stored = parameters_of(mapped_model(path, head, file))
    parameters = smallest_form(stored, is_shared=is_shared)
    is_mapped = parameters.inputs is stored.inputs
    if is_mapped and not is_shared and isinstance(inputs := stored.inputs, np.ndarray):
        copy = aligned_matrix(*inputs.shape)
        for rows in row_blocks(inputs):
            copy[rows] = inputs[rows]
        parameters = replace(parameters, inputs=copy)
    return Classifier(parameters, name, is_shared=is_shared and is_mapped)


@lru_cache(maxsize=4)
def _mapped_again(file: SharedFile, _stamp: object) -> Classifier:
    """A pool of processes unpickles its function's arguments for every task."""
    return load_classifier(file.checked_path(), mmap=True)
