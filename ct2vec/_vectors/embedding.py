"""One vector for each text: the mean of its words' vectors."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.cells import is_empty
from ct2vec._corpus.columns import values_of
from ct2vec._corpus.token_lists import described
from ct2vec._corpus.tokenizers import Tokenize, Tokenizer
from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._files.packed_words import are_integers
from ct2vec._files.records import ROWS_AT_ONCE
from ct2vec._vectors import search
from ct2vec._vectors.keys import plain_keys
from ct2vec._vectors.query_words import words_within
from ct2vec._vectors.search import Floats
from ct2vec._vectors.table import VectorTable

Weighting = Literal["mean", "frequency"]

# A word with this share of all the tokens has half the weight of a rare one.
_HALF_WEIGHT_SHARE = 1e-3


class TextEmbedding(VectorTable):
    """The part of ``KeyedVectors`` that takes whole texts."""

    @property
    def tokenize(self) -> Tokenize | str:
        """The rule that split the training text, which is ``"spaces"``, ``"words"`` or a function.

        ``embed`` splits texts by it, and any word that is not listed is looked up as the rule
        spells it. ``save`` keeps it. No file holds a function, so after loading this is a
        description of it until you set the function again.
        """
        return self._tokenizer.function or self._tokenizer.name

    @tokenize.setter
    def tokenize(self, rule: Tokenize) -> None:
        self._tokenizer = Tokenizer.of(rule)

    def embed(
        self,
        texts: str | Iterable[str | Iterable[str] | Iterable[int] | None],
        *,
        weighting: Weighting = "mean",
        normalize: bool = False,
        tokenize: Tokenize | None = None,
    ) -> Floats:
        """One vector for each text: the mean of the vectors of its known words.

        Args:
            texts: Strings or lists of tokens, in a list or a column of pandas, Polars or Arrow.
                One string gives one vector.
            weighting: With ``"frequency"``, a word weighs ``0.001 / (0.001 + p)``, where ``p`` is
                its share of the training text, so that the commonest words count for little.
            normalize: Whether each result is scaled to length 1, so that products are cosines.
            tokenize: The rule that splits strings. By default it is ``self.tokenize``, and unless
                that is a function, a token that is not listed is then tried by the rule ``words``.

        Returns:
            A matrix with a row for each text. It is zeros for a text without a known word.

        Raises:
            InputError: A text is neither a string nor a list of keys of the table's kind.
            SettingsError: An option is unknown, or the rule is a function that was not set again.

        Example:
            >>> wv = ct2vec.train("corpus.txt", tokenize="words").wv
            >>> wv.embed(["France, at last!", "A guitar."], weighting="frequency").shape
            (2, 100)
        """
        check_weighting(weighting)
        tokenizer = self._tokenizer if tokenize is None else Tokenizer.of(tokenize)
        values = [texts] if isinstance(texts, str) else each_text(texts, "texts")
        lists = (_tokens(text, tokenizer, number) for number, text in enumerate(values, 1))
        shares = self._shares() if weighting == "frequency" else None
        parts = [np.zeros((0, self.vector_size), np.promote_types(self._vectors.dtype, np.float32))]
        example = None
        while batch := list(islice(lists, ROWS_AT_ONCE)):
            example = example or next(filter(None, batch), None)
            batch = self._retried(batch) if tokenize is None else batch
            parts.append(self._means(batch, shares).astype(parts[0].dtype, copy=False))
        means = np.concatenate(parts)
        if example and not means.any():
            warn(
                f"no text has a word with a vector, so all are zeros; the first was read as "
                f"{reprlib.repr(example)}, so check tokenize"
            )
        means = search.unit(means) if normalize else means
        return means[0] if isinstance(texts, str) else means

    def _words_of(self, text: str) -> list[Any]:
        """The words of a text, as ``embed`` finds them. A listed key stays whole."""
        if text in self.key_to_index:
            return [text]
        return self._retried([self._tokenizer.split(text)])[0] or [text]

    def _retried(self, batch: list[list[Any]]) -> list[list[Any]]:
        """With each token that is not listed replaced by the words within it."""
        if self._tokenizer.is_function:
            return batch
        listed, changed = self.key_to_index, {}
        for token in set(chain.from_iterable(batch)):
            is_unknown = token not in listed and isinstance(token, str)
            if is_unknown and (words := words_within(token, listed, self._tokenizer)) != [token]:
                changed[token] = words
        if not changed:
            return batch
        return [[word for token in text for word in changed.get(token, (token,))] for text in batch]

    def _means(self, batch: list[list[Any]], shares: NDArray[np.float64] | None) -> Floats:
        from scipy.sparse import csr_array

        tokens = list(chain.from_iterable(batch))
        words = plain_keys(dict.fromkeys(tokens))
        # Among words an integer would mean a row.
        if words and len(self) and are_integers(words) != are_integers(self.index_to_key):
            raise InputError(
                f"a text has {described(words[0])}, but the keys are such as "
                f"{reprlib.repr(self.index_to_key[0])}; make them all strings or all integers"
            )
        known = list(filter(self._has_vector, words))
        weights = np.ones(len(known))
        if shares is not None:
            rows = np.array([self.key_to_index.get(word, -1) for word in known], np.intp)
            weights /= 1 + np.where(rows < 0, 0, shares[rows]) / _HALF_WEIGHT_SHARE
        places = dict.fromkeys(words, -1) | dict(zip(known, range(len(known)), strict=True))
        columns = np.fromiter(map(places.__getitem__, tokens), np.intp, len(tokens))
        owners = np.repeat(np.arange(len(batch)), list(map(len, batch)))[columns >= 0]
        columns = columns[columns >= 0]
        factors = weights[columns] / np.bincount(owners, weights[columns])[owners]
        uses = csr_array((factors, (owners, columns)), (len(batch), len(known)))
        means: Floats = uses @ self._vectors_of(known).astype(np.float64)
        return means

    def _shares(self) -> NDArray[np.float64]:
        """Each row's share of the training text."""
        if self._counts is not None and self._counts.any():
            counts = self._counts.astype(np.float64)
        else:
            warn(
                "these vectors have no counts, so frequencies are estimated from the order of the "
                "words, by Zipf's law; for true ones, load a saved model, or give fvocab"
            )
            counts = 1 / np.arange(1, len(self) + 1)
        return np.asarray(counts / counts.sum(), np.float64)


def check_weighting(weighting: object) -> None:
    if weighting not in get_args(Weighting):
        raise SettingsError(f"weighting is {weighting!r}; choose from mean, frequency")


def each_text(texts: Any, name: str) -> Iterator[Any]:
    """The texts of a list or a column. A table of one column is taken, and a wider one is not."""
    shape = tuple(getattr(texts, "shape", ()))
    if len(shape) == 2 and (shape[1] == 1 or isinstance(texts, np.ndarray)):
        cells = np.asarray(texts)
        if shape[1] == 1 and cells.dtype.kind in "OUT":
            texts = cells[:, 0]
        elif cells.dtype.kind in "OUT" and any(isinstance(cell, str) for cell in cells.flat):
            raise InputError(
                f"{name} has {shape[1]:,} columns of text; choose one column, or join each row "
                "into one string. If the cells are tokens, pass array.tolist()"
            )
    return values_of(texts, name)


def _tokens(text: Any, tokenizer: Tokenizer, number: int) -> list[Any]:
    if is_empty(text):
        return []
    if isinstance(text, str):
        return tokenizer.split(text)
    if isinstance(text, Iterable) and not isinstance(text, bytes | Mapping):
        tokens = list(text.compressed() if isinstance(text, np.ma.MaskedArray) else text)
        if all(issubclass(kind, str | int | np.integer) for kind in set(map(type, tokens))):
            return tokens
    raise InputError(f"text {number} is {described(text)}; give a string or a list of tokens")
