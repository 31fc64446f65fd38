"""scikit-learn's estimators of texts. ``import ct2vec`` does not load this module."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.cells import is_empty
from ct2vec._corpus.tokenizers import Tokenize
from ct2vec._errors import InputError, SettingsError
from ct2vec._extras import needs_extra
from ct2vec._files import StrPath
from ct2vec._labels.api import Rule, train_classifier
from ct2vec._model.model import Model
from ct2vec._model.settings import Method, Recipe
from ct2vec._training.api import train
from ct2vec._vectors.conversion import as_vectors
from ct2vec._vectors.embedding import Weighting, check_weighting
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec._vectors.search import Floats
from ct2vec._vectors.text_batches import each_text

with needs_extra("classify"):
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d

__all__ = ["TextClassifier", "TextVectorizer"]

_TRAINING = ("method", "recipe", "vector_size", "window", "min_count", "sample", "epochs", "seed")
# Each of these asks for a kind of vectors by itself.
_OTHER_THAN_TEXTS = {"method", "recipe", "sg", "hs", "negative", "fusion", "center"}
_OTHER_THAN_TEXTS |= {"settings", "init_model", "init_vectors"}


class TextVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each text into the mean of its words' vectors, which ``fit`` trains or is given.

    A text is a string, or a list of tokens or integer ids. The arguments from ``method`` to
    ``seed`` are those of ``ct2vec.train``, and None means its default.

    Args:
        vectors: Vectors, a model or the file of either, to use in place of training.
        tokenize: How strings are split: at ``"spaces"``, into ``"words"``, or by a function. By
            default into words, or by the rule of the given ``vectors``.
        weighting: ``"mean"``, or ``"frequency"`` to give the commonest words little weight.
        normalize: Whether each text's vector is scaled to length 1. By default, as in ``embed``.
        method: What is trained.
        recipe: The set of defaults, which is ``"texts"`` unless you choose a method, a model or
            the weighting ``"frequency"``.
        vector_size: The number of dimensions.
        window: The greatest distance from a word to its context.
        min_count: Rarer words get no vector.
        sample: Words more frequent than this are thinned out.
        epochs: The passes over the texts.
        seed: With one thread, the same seed gives the same vectors.
        workers: The threads that train. None or -1 is all the usable cores.
        train_options: Any other keywords of ``ct2vec.train``.

    Attributes:
        wv_: The word vectors, once ``fit`` has been called.

    Example:
        >>> from ct2vec.sklearn import TextVectorizer
        >>> pipeline = make_pipeline(TextVectorizer(), LogisticRegression())
        >>> pipeline.fit(texts, labels).predict(["What a film!"])
    """

    def __init__(
        self,
        vectors: KeyedVectors | Model | StrPath | None = None,
        *,
        tokenize: Tokenize | None = None,
        weighting: Weighting = "mean",
        normalize: bool | None = None,
        method: Method | None = None,
        recipe: Recipe | None = None,
        vector_size: int | None = None,
        window: int | None = None,
        min_count: int | None = None,
        sample: float | None = None,
        epochs: int | None = None,
        seed: int | None = None,
        workers: int | None = 1,
        train_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.vectors = vectors
        self.tokenize = tokenize
        self.weighting = weighting
        self.normalize = normalize
        self.method = method
        self.recipe = recipe
        self.vector_size = vector_size
        self.window = window
        self.min_count = min_count
        self.sample = sample
        self.epochs = epochs
        self.seed = seed
        self.workers = workers
        self.train_options = train_options

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Train word vectors on the texts, or take the given ones.

        Args:
            X: The texts, in a list or a column of pandas, Polars or Arrow.
            y: Not used.

        Returns:
            This vectorizer.

        Raises:
            InputError: The texts or the given vectors cannot be used.
            SettingsError: An argument is out of range, or is for training when there is none.

        Example:
            >>> TextVectorizer(vector_size=50).fit(texts).wv_.most_similar("film")
        """
        check_weighting(self.weighting)
        own = {name: getattr(self, name) for name in _TRAINING if getattr(self, name) is not None}
        keywords = {**(self.train_options or {}), **own}
        if self.vectors is None:
            self.wv_ = self._trained(_texts(X), {"workers": self.workers} | keywords)
        elif keywords:
            raise SettingsError(
                f"{next(iter(keywords))} has no effect when vectors are given; leave it out, or "
                "train on from them with train_options={'init_vectors': vectors}"
            )
        elif isinstance(self.vectors, str | os.PathLike):
            self.wv_ = load_vectors(self.vectors)
        else:
            self.wv_ = as_vectors(getattr(self.vectors, "wv", self.vectors), "vectors")
        return self

    def transform(self, X: Iterable[Any]) -> Floats:
        """Turn texts into vectors.

        Args:
            X: The texts.

        Returns:
            A matrix with a row for each text. It is zeros for a text without a known word.

        Raises:
            InputError: A text is neither a string nor a list of tokens.
            sklearn.exceptions.NotFittedError: ``fit`` has not been called.

        Example:
            >>> TextVectorizer("v.bin").fit([]).transform(["a sentence"])
        """
        check_is_fitted(self)
        return self._embedded(_texts(X))

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Floats:
        """``fit`` and then ``transform``, on texts that may come from a generator.

        Args:
            X: The texts.
            y: Not used.

        Returns:
            A matrix with a row for each text.

        Raises:
            InputError: As in ``fit``.
            SettingsError: As in ``fit``.

        Example:
            >>> features = TextVectorizer().fit_transform(texts)
        """
        texts = _texts(X)
        # Not transform, whose result set_output would label with the index of the list.
        return self.fit(texts)._embedded(texts)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Name the columns of the result.

        Args:
            input_features: Not used.

        Returns:
            ``textvectorizer0``, ``textvectorizer1`` and so on.

        Raises:
            sklearn.exceptions.NotFittedError: ``fit`` has not been called.

        Example:
            >>> TextVectorizer().set_output(transform="pandas").fit_transform(texts).columns
        """
        check_is_fitted(self)
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{column}" for column in range(self.wv_.vector_size)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags.preserves_dtype = []
        tags.non_deterministic = self.vectors is None and self.workers != 1
        return tags

    def _embedded(self, texts: list[Any]) -> Floats:
        return self.wv_.embed(
            texts, weighting=self.weighting, normalize=self.normalize, tokenize=self.tokenize
        )

    def _trained(self, texts: list[Any], keywords: dict[str, Any]) -> KeyedVectors:
        _check_not_a_table(texts)
        given = [() if is_empty(text) else text for text in texts]
        if any(isinstance(text, str) for text in given):
            keywords["tokenize"] = self.tokenize or keywords.get("tokenize", "words")
        if self.weighting == "mean" and not keywords.keys() & _OTHER_THAN_TEXTS:
            keywords["recipe"] = "texts"
        # As an iterator, strings are never taken for the names of files.
        return train(iter(given), **keywords).wv


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """``ct2vec.train_classifier`` as an estimator, for texts that have one label each.

    Args:
        vectors: Word vectors to start from, a model or the file of either.
        teacher: A pretrained model to learn from too.
        tokenize: How strings are split: into ``"words"``, or at ``"spaces"``.
        seed: The same seed gives the same classifier.
        workers: The threads that train and predict. None or -1 is all the usable cores.

    Attributes:
        classifier_: The ``ct2vec.Classifier``, once ``fit`` has been called.
        classes_: The labels, in the order of the columns of ``predict_proba``.

    Example:
        >>> from ct2vec.sklearn import TextClassifier
        >>> TextClassifier().fit(texts, labels).predict(["What a film!"])
    """

    def __init__(
        self,
        vectors: KeyedVectors | Model | StrPath | None = None,
        *,
        teacher: object = None,
        tokenize: Rule = "words",
        seed: int = 1,
        workers: int | None = 1,
    ) -> None:
        self.vectors = vectors
        self.teacher = teacher
        self.tokenize = tokenize
        self.seed = seed
        self.workers = workers

    def fit(self, X: Iterable[Any], y: Any) -> Self:
        """Train the classifier.

        Args:
            X: The texts, in a list or a column of pandas, Polars or Arrow.
            y: The label of each.

        Returns:
            This classifier.

        Raises:
            InputError: As in ``ct2vec.train_classifier``.
            SettingsError: An argument is out of range.

        Example:
            >>> TextClassifier().fit(texts, labels).classifier_.explain(texts[0])
        """
        check_classification_targets(y := column_or_1d(y, warn=True))
        _check_not_a_table(texts := _texts(X))
        # As an iterator, strings are never taken for the names of files.
        self.classifier_ = train_classifier(iter(texts), y, **self.get_params(deep=False))
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X: Iterable[Any]) -> NDArray[np.float64]:
        """Give each label a probability.

        Args:
            X: The texts. One that is missing counts as empty.

        Returns:
            A row for each text, and a column for each of ``classes_``.

        Raises:
            InputError: A text is neither a string nor a list of tokens.
            sklearn.exceptions.NotFittedError: ``fit`` has not been called.

        Example:
            >>> TextClassifier().fit(texts, labels).predict_proba(texts).max(axis=1)
        """
        check_is_fitted(self)
        texts = ["" if is_empty(text) else text for text in _texts(X)]
        labels, probabilities = self.classifier_.predict(iter(texts), -1, workers=self.workers)
        result = np.zeros((len(texts), len(self.classes_)))
        columns = np.searchsorted(self.classes_, labels.astype(self.classes_.dtype))
        np.put_along_axis(result, columns, probabilities, axis=1)
        result /= result.sum(axis=1, keepdims=True)
        return result

    def predict(self, X: Iterable[Any]) -> NDArray[Any]:
        """Give each text its likeliest label.

        Args:
            X: The texts.

        Returns:
            The labels.

        Raises:
            InputError: A text is neither a string nor a list of tokens.
            sklearn.exceptions.NotFittedError: ``fit`` has not been called.

        Example:
            >>> TextClassifier().fit(texts, labels).predict(texts)
        """
        columns = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[columns])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(X: Any) -> list[Any]:
    if isinstance(X, str | bytes):
        raise InputError("X is one string; give a list of texts")
    return list(each_text(X, "X"))


def _check_not_a_table(rows: list[Any]) -> None:
    """Rows of one length that mostly hold spaces are columns of texts, as ``zip`` gives them."""
    if len(rows) < 2 or not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return
    spaced = (any(isinstance(cell, str) and " " in cell for cell in row) for row in rows)
    if len(set(map(len, rows))) == 1 and 2 * sum(spaced) > len(rows):
        raise InputError(
            f"X has rows of texts, such as {reprlib.repr(rows[0])}; choose one column, or join "
            "each row into one string. If those are tokens, give vectors from ct2vec.train"
        )
