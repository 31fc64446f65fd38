"""``ct2vec.Classifier`` and ``ct2vec.load_classifier``."""

import numbers
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._checks import checked_count
from ct2vec._classifying.fasttext_files import parameters_of
from ct2vec._classifying.parameters import ClassifierParameters, aligned_matrix
from ct2vec._classifying.pickles import check_pickle_version, from_plain_values, plain_values
from ct2vec._classifying.predictor import Predictions, Predictor, smallest_form
from ct2vec._classifying.shared_files import SharedFile
from ct2vec._classifying.sources import text_batches
from ct2vec._core.classify import AS_TEXT, Texts
from ct2vec._corpus.sources import Corpus
from ct2vec._errors import SettingsError, option
from ct2vec._files import File, resolve_file
from ct2vec._machine.cores import checked_threads
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats.fasttext_parsing import StoredModel
from ct2vec._vectors.formats.fasttext_reading import map_stored_model

_PICKLE_VERSION = 1
# A tree then keeps the labels under 1e-5 too, which fastText leaves out.
_NO_THRESHOLD = -1.0


class Classifier:
    """Gives texts their likeliest labels. It comes from ``ct2vec.load_classifier``.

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
    """Open a supervised model of fastText's, a ``.bin`` or a quantised ``.ftz``.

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
    model = map_stored_model(path := resolve_file(path))
    if mmap:
        return _mapped(model, SharedFile.of(path, model))
    parameters = smallest_form(parameters_of(model), is_shared=False)
    if isinstance(inputs := parameters.inputs, np.ndarray) and inputs is model.inputs:
        copy = aligned_matrix(*inputs.shape)
        for rows in row_blocks(inputs):
            copy[rows] = inputs[rows]
        parameters = replace(parameters, inputs=copy)
    return Classifier(parameters, model.name)


def _mapped(model: StoredModel, file: SharedFile | None) -> Classifier:
    parameters = smallest_form(parameters_of(model), is_shared=True)
    classifier = Classifier(parameters, model.name, is_shared=parameters.inputs is model.inputs)
    classifier._file = file
    return classifier


@lru_cache(maxsize=4)
def _mapped_again(file: SharedFile, _stamp: object) -> Classifier:
    """A pool of processes unpickles its function's arguments for every task."""
    return _mapped(file.map(), file)
