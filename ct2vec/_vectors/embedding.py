"""One vector for each text: the mean of its words' vectors."""

import reprlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Literal, get_args, overload

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.token_lists import described
from ct2vec._corpus.tokenizers import Tokenize, Tokenizer
from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._files.packed_words import are_integers
from ct2vec._vectors import search
from ct2vec._vectors.query_words import words_within
from ct2vec._vectors.search import Floats
from ct2vec._vectors.table import VectorTable
from ct2vec._vectors.text_batches import TextBatch, each_text, text_batches

Weighting = Literal["mean", "frequency"]
Texts = str | Iterable[str | Iterable[str] | Iterable[int] | None]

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

    @overload
    def embed(
        self,
        texts: Texts,
        *,
        weighting: Weighting = ...,
        normalize: bool | None = ...,
        tokenize: Tokenize | None = ...,
        return_coverage: Literal[False] = ...,
    ) -> Floats: ...

    @overload
    def embed(
        self,
        texts: Texts,
        *,
        weighting: Weighting = ...,
        normalize: bool | None = ...,
        tokenize: Tokenize | None = ...,
        return_coverage: Literal[True],
    ) -> tuple[Floats, Floats]: ...

    def embed(
        self,
        texts: Texts,
        *,
        weighting: Weighting = "mean",
        normalize: bool | None = None,
        tokenize: Tokenize | None = None,
        return_coverage: bool = False,
    ) -> Floats | tuple[Floats, Floats]:
        """One vector for each text: the mean of the vectors of its words.

        Vectors of the recipe ``"texts"`` need no further argument, since each word's length is
        its weight, and a word that they do not list gets a vector from its spelling.

        Args:
            texts: Strings or lists of tokens, in a list or a column of pandas, Polars or Arrow.
                One string gives one vector.
            weighting: With ``"frequency"``, a word weighs ``0.001 / (0.001 + p)``, where ``p`` is
                its share of the training text. That suits vectors of general text only.
            normalize: Whether each result is scaled to length 1, so that products are cosines. By
                default it is for vectors of the recipe ``"texts"``, and is not for others.
            tokenize: The rule that splits strings. By default it is ``self.tokenize``, and unless
                that is a function, a token that is not listed is then tried by the rule ``words``.
            return_coverage: Whether to return each text's share of listed words too.

        Returns:
            A matrix with a row for each text, which is zeros if none of its words has a vector.
            With ``return_coverage``, that matrix and an array of the shares.

        Raises:
            InputError: A text is neither a string nor a list of keys of the table's kind.
            SettingsError: An option is unknown, or the rule is a function that was not set again.

        Example:
            >>> wv = ct2vec.train("corpus.txt", recipe="texts").wv
            >>> wv.embed(["France, at last!", "A guitar."]).shape
            (2, 100)
        """
        values = [texts] if isinstance(texts, str) else each_text(texts, "texts")
        parts = [(np.zeros((0, self.vector_size), self._result_type), np.zeros(0, np.float32))]
        parts += self._embedded(values, weighting, normalize, tokenize)
        means, coverage = (np.concatenate(each) for each in zip(*parts, strict=True))
        if isinstance(texts, str):
            means, coverage = means[0], coverage[0]
        return (means, coverage) if return_coverage else means

    def _embedded(
        self,
        texts: Iterable[Any],
        weighting: Weighting = "mean",
        normalize: bool | None = None,
        tokenize: Tokenize | None = None,
    ) -> Iterator[tuple[Floats, Floats]]:
        """What ``embed`` returns with the coverage, a batch at a time."""
        check_weighting(weighting)
        tokenizer = self._tokenizer.unless(None if tokenize is None else Tokenizer.of(tokenize))
        shares = self._shares() if weighting == "frequency" else None
        example, has_any = None, False
        for batch in text_batches(texts, tokenizer):
            means, coverage = self._means(batch, shares, retries=tokenize is None)
            example, has_any = example or batch.first_text(), has_any or bool(means.any())
            is_scaled = self._is_for_texts if normalize is None else normalize
            yield search.unit(means) if is_scaled else means, coverage
        if example and not has_any:
            warn(
                f"no text has a word with a vector, so all are zeros; the first was read as "
                f"{reprlib.repr(example)}, so check tokenize"
            )

    @property
    def _result_type(self) -> np.dtype[Any]:
        return np.promote_types(self._vectors.dtype, np.float32)

    def _words_of(self, text: str) -> list[Any]:
        """The words of a text, as ``embed`` finds them. A listed key stays whole."""
        if text in self.key_to_index:
            return [text]
        return list(chain.from_iterable(map(self._retried, self._tokenizer.split(text)))) or [text]

    def _retried(self, token: Any) -> list[Any]:
        """A token that is not listed stands for the words within it."""
        listed, rule = self.key_to_index, self._tokenizer
        is_unknown = token not in listed and isinstance(token, str) and not rule.is_function
        return words_within(token, listed, rule) if is_unknown else [token]

    def _means(
        self, batch: TextBatch, shares: NDArray[np.float64] | None, *, retries: bool
    ) -> tuple[Floats, Floats]:
        from scipy.sparse import csr_array

        words = batch.tokens
        # Among words an integer would mean a row.
        if words and len(self) and are_integers(words) != are_integers(self.index_to_key):
            raise InputError(
                f"a text has {described(words[0])}, but the keys are such as "
                f"{reprlib.repr(self.index_to_key[0])}; make them all strings or all integers"
            )
        ones = np.ones(len(batch.ids))
        uses = csr_array((ones, batch.ids, batch.starts), (len(batch.starts) - 1, len(words)))
        if retries and not batch.are_words:
            lists = list(map(self._retried, words))
            words, starts = list(chain.from_iterable(lists)), np.cumsum([0, *map(len, lists)])
            places = np.arange(len(words))
            uses = uses @ csr_array((np.ones(len(words)), places, starts), (len(lists), len(words)))
        rows = np.fromiter((self.key_to_index.get(word, -1) for word in words), np.intp, len(words))
        is_listed, table = rows >= 0, np.zeros((len(words), self.vector_size))
        table[is_listed] = self._vectors[rows[is_listed]]
        weights = is_listed.astype(np.float64)
        if self._subwords is not None and len(unlisted := np.flatnonzero(~is_listed)):
            table[unlisted] = self._subwords.vectors([words[each] for each in unlisted.tolist()])
            weights[unlisted] = table[unlisted].any(axis=1)
        if shares is not None:
            weights[is_listed] /= 1 + shares[rows[is_listed]] / _HALF_WEIGHT_SHARE
            table *= weights[:, None]
        totals, listed, counts = (
            uses @ np.column_stack([weights, is_listed, np.ones(len(words))])
        ).T
        means = uses @ table / np.where(totals > 0, totals, 1)[:, None]
        return means.astype(self._result_type), (listed / np.maximum(counts, 1)).astype(np.float32)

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
