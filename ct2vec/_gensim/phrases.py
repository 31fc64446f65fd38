"""``ct2vec.Phrases`` and ``FrozenPhrases``, which have gensim's signatures and scores."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ct2vec._corpus.phrases import count_collocations
from ct2vec._errors import InputError, SettingsError
from ct2vec._gensim.phrase_joining import PhraseJoiner
from ct2vec._gensim.phrase_scores import Scorer, checked_scorer, default_score, npmi_score
from ct2vec._gensim.texts import Source
from ct2vec._machine.cores import usable_cores

ENGLISH_CONNECTOR_WORDS = frozenset(
    {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to"}
    | {"with", "without"}
)
"""Articles, prepositions and conjunctions, for the ``connector_words`` of ``Phrases``."""


class Phrases(PhraseJoiner):
    """Finds pairs of words that occur together far more often than by chance, as gensim does.

    ``phrases[sentence]`` is the sentence with each such pair joined into one token, and
    ``phrases[sentences]`` joins many, as they are read.

    Args:
        sentences: Lists of strings to count. ``add_vocab`` counts more.
        min_count: Rarer pairs are no phrases.
        threshold: The score that a phrase must exceed.
        max_vocab_size: The rarest words and pairs are forgotten whenever there are more than this.
        delimiter: What joins the words of a phrase.
        progress_per: Has no effect.
        scoring: ``"default"``, ``"npmi"``, or a function of ``worda_count``, ``wordb_count``,
            ``bigram_count``, ``len_vocab``, ``min_count`` and ``corpus_word_count``.
        connector_words: Words that may stand inside a phrase but not at its ends, as "of" does in
            "bank of america".

    Attributes:
        vocab: The count of each word and of each joined pair.
        corpus_word_count: The words that have been counted.

    Raises:
        SettingsError: A setting is out of range.
        InputError: The sentences are not lists of strings.

    Example:
        >>> phrases = ct2vec.Phrases([["new", "york"]] * 3, min_count=1, threshold=0.5)
        >>> phrases[["in", "new", "york"]]
        ['in', 'new_york']
    """

    _table = "vocab"

    def __init__(
        self,
        sentences: Iterable[Iterable[str]] | None = None,
        min_count: int = 5,
        threshold: float = 10.0,
        max_vocab_size: int = 40_000_000,
        delimiter: str = "_",
        progress_per: int = 10000,
        scoring: str | Scorer = "default",
        connector_words: Iterable[str] = frozenset(),
    ) -> None:
        if min_count <= 0:
            raise SettingsError(f"min_count is {min_count}; it must be 1 or more")
        if not isinstance(delimiter, str):
            raise SettingsError(f"delimiter is {delimiter!r}; give a str")
        self.scoring = checked_scorer(scoring, threshold)
        self.min_count, self.threshold, self.max_vocab_size = min_count, threshold, max_vocab_size
        self.delimiter, self.progress_per = delimiter, progress_per
        self.connector_words = frozenset(connector_words)
        self.vocab: dict[str, int] = {}
        self.corpus_word_count, self.min_reduce = 0, 1
        if sentences is not None:
            self.add_vocab(sentences)

    def __str__(self) -> str:
        limits = f"threshold={self.threshold}, max_vocab_size={self.max_vocab_size}"
        return (
            f"{type(self).__name__}<{len(self.vocab)} vocab, min_count={self.min_count}, {limits}>"
        )

    def add_vocab(self, sentences: Iterable[Iterable[str]]) -> None:
        """Add the words and pairs of more sentences to the counts in ``vocab``.

        Args:
            sentences: Lists of strings.

        Raises:
            InputError: The sentences are not lists of strings.

        Example:
            >>> phrases.add_vocab([["new", "york", "times"]])
        """
        with Source.of(sentences, None).scan(usable_cores()) as scan:
            if scan.token_count and scan.has_integers:
                raise InputError("phrases are made of strings; convert the integers with str")
            self.corpus_word_count += scan.token_count
            for keys, counts in count_collocations(scan, self.connector_words, self.delimiter):
                vocab = self.vocab
                for key, count in zip(keys, counts, strict=True):
                    vocab[key] = vocab.get(key, 0) + count
                if len(vocab) > self.max_vocab_size:
                    self._forget_rarest()

    def _forget_rarest(self) -> None:
        left = len(self.vocab)
        for count, keys in sorted(Counter(self.vocab.values()).items()):
            if left <= self.max_vocab_size:
                break
            left, floor = left - keys, count + 1
        self.vocab = {key: count for key, count in self.vocab.items() if count >= floor}
        self.min_reduce = max(self.min_reduce, floor)

    def score_candidate(
        self, word_a: str, word_b: str, in_between: list[str]
    ) -> tuple[str, float] | tuple[None, None]:
        """Tell whether two words, and the connector words between them, are a phrase.

        Args:
            word_a: The first word.
            word_b: The last word.
            in_between: The connector words.

        Returns:
            The phrase and its score, or two Nones if it is not one.

        Example:
            >>> phrases.score_candidate("new", "york", [])[0]
            'new_york'
        """
        vocab, phrase = self.vocab, self.delimiter.join([word_a, *in_between, word_b])
        if not (both := vocab.get(phrase)) or not vocab.get(word_a) or not vocab.get(word_b):
            return None, None
        score = self.scoring(
            worda_count=vocab[word_a],
            wordb_count=vocab[word_b],
            bigram_count=both,
            len_vocab=len(vocab),
            min_count=self.min_count,
            corpus_word_count=self.corpus_word_count,
        )
        return (phrase, score) if score > self.threshold else (None, None)

    def export_phrases(self) -> dict[str, float]:
        """Every phrase, with its score.

        As in gensim, a key is read as its first word, connectors and its last word, wherever its
        delimiters came from.

        Returns:
            A dictionary from each phrase to its score.

        Example:
            >>> best = max(phrases.export_phrases().items(), key=lambda item: item[1])
        """
        # Under either of the named scores, most keys are too rare to need a look.
        is_named = self.scoring in (default_score, npmi_score)
        floor = self.min_count if is_named and self.threshold >= 0 else 0
        found = {}
        for key, count in self.vocab.items():
            if count >= floor and self.delimiter in key:
                first, *between, last = key.split(self.delimiter)
                phrase, score = self.score_candidate(first, last, between)
                if phrase is not None and score is not None:
                    found[phrase] = score
        return found

    def freeze(self) -> "FrozenPhrases":
        """The phrases alone, which take far less memory and cannot count more text.

        Returns:
            A ``FrozenPhrases``.

        Example:
            >>> frozen = phrases.freeze()
        """
        return FrozenPhrases(self)


class FrozenPhrases(PhraseJoiner):
    """The phrases of a ``Phrases`` without its counts. ``Phraser`` is its other name.

    Args:
        phrases_model: A ``Phrases`` or a ``FrozenPhrases``, ct2vec's or gensim's.

    Attributes:
        phrasegrams: The score of each phrase.
        min_count: That of ``phrases_model``.
        threshold: That of ``phrases_model``.
        delimiter: That of ``phrases_model``.
        scoring: That of ``phrases_model``.
        connector_words: That of ``phrases_model``.

    Example:
        >>> ct2vec.FrozenPhrases(phrases)[["in", "new", "york"]]
        ['in', 'new_york']
    """

    _table = "phrasegrams"

    def __init__(self, phrases_model: Any) -> None:
        for name in ("threshold", "min_count", "delimiter", "scoring", "connector_words"):
            setattr(self, name, getattr(phrases_model, name))
        is_frozen = hasattr(phrases_model, "phrasegrams")
        found = phrases_model.phrasegrams if is_frozen else phrases_model.export_phrases()
        self.phrasegrams: dict[str, float] = dict(found)

    def __str__(self) -> str:
        limits = f"min_count={self.min_count}, threshold={self.threshold}"
        return f"{type(self).__name__}<{len(self.phrasegrams)} phrases, {limits}>"

    def score_candidate(
        self, word_a: str, word_b: str, in_between: list[str]
    ) -> tuple[str, float] | tuple[None, None]:
        """Tell whether two words, and the connector words between them, are a phrase.

        Args:
            word_a: The first word.
            word_b: The last word.
            in_between: The connector words.

        Returns:
            The phrase and its score, or two Nones if it is not one.

        Example:
            >>> phrases.freeze().score_candidate("new", "york", [])[0]
            'new_york'
        """
        phrase = self.delimiter.join([word_a, *in_between, word_b])
        score = self.phrasegrams.get(phrase)
        return (None, None) if score is None or score <= self.threshold else (phrase, score)


Phraser = FrozenPhrases
