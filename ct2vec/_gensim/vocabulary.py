"""Choosing a model's words by gensim's rules, and giving them their starting vectors."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ct2vec._corpus import Scan, Vocabulary
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import InputError, warn
from ct2vec._files import StrPath
from ct2vec._gensim.errors import NotReadyError
from ct2vec._gensim.state import (
    DERIVED_ATTRIBUTES,
    OUTPUTS,
    RECIPE_ATTRIBUTES,
    ModelState,
    sample_setting,
)
from ct2vec._gensim.texts import Source, TokenLists, sentence_count
from ct2vec._model.choices import Choices
from ct2vec._model.growth import rebuilt
from ct2vec._model.model import outdate_vectors
from ct2vec._model.parameters import randomize
from ct2vec._model.tree import Counts
from ct2vec._training.log import logger
from ct2vec._training.phases import plan_phases
from ct2vec._vectors.keys import plain_keys

TrimRule = Callable[[Any, int, int], int | None]

_RULE_DISCARD, _RULE_KEEP = 1, 2  # as in gensim.utils
_NULL_WORD = "\0"


class ModelVocabulary(ModelState):
    """The part of ``Word2Vec`` that chooses the words."""

    _chosen: list[str]
    _recipe_values: dict[str, Any] | None = None
    # Within the constructor: its text, and then the scan of it, which training takes over.
    _held_scan: tuple[Source, Scan | None] | None = None

    def build_vocab(
        self,
        corpus_iterable: TokenLists | None = None,
        corpus_file: StrPath | None = None,
        update: bool = False,
        progress_per: int = 10000,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
        **kwargs: Any,
    ) -> None:
        """Count a text, choose the words, and give them their starting vectors.

        Args:
            corpus_iterable: Lists of tokens.
            corpus_file: In their place, a file with a sentence a line.
            update: Whether to add to the present words and counts, and keep what has been learnt.
            progress_per: Has no effect.
            keep_raw_vocab: Whether ``raw_vocab`` keeps the count of every word of the text.
            trim_rule: A function of a word, its count and ``min_count``. It returns 1 to leave the
                word out, 2 to keep it, and 0 or None to go by the count.
            **kwargs: ``min_count`` or ``sample``, in place of the model's.

        Raises:
            InputError: The text cannot be read.
            SettingsError: A setting is out of range, or ``update`` finds no earlier words.

        Example:
            >>> model.build_vocab([["new", "words"]] * 5, update=True)
        """
        self._check_before_reading(update)
        self.corpus_total_words, self.corpus_count = self.scan_vocab(
            corpus_iterable, corpus_file, progress_per, trim_rule=trim_rule
        )
        self.prepare_vocab(update, keep_raw_vocab, trim_rule, **kwargs)
        self.prepare_weights(update)

    def build_vocab_from_freq(
        self,
        word_freq: Mapping[Any, int],
        keep_raw_vocab: bool = False,
        corpus_count: int | None = None,
        trim_rule: TrimRule | None = None,
        update: bool = False,
    ) -> None:
        """``build_vocab`` from counts that are already known.

        Args:
            word_freq: Each word's count.
            keep_raw_vocab: As in ``build_vocab``.
            corpus_count: The number of sentences that were counted.
            trim_rule: As in ``build_vocab``.
            update: As in ``build_vocab``.

        Raises:
            InputError: A count is not a whole number of 0 or more.

        Example:
            >>> model.build_vocab_from_freq({"cat": 12, "dog": 9})
        """
        self._check_before_reading(update)
        self.raw_vocab = dict(word_freq)
        if self.raw_vocab.pop(LINE_END_WORD, None) is not None:
            warn(f"{LINE_END_WORD} ends a sentence in ct2vec, and gets no vector")
        self.corpus_count = corpus_count or 0
        self.prepare_vocab(update, keep_raw_vocab, trim_rule)
        self.prepare_weights(update)

    def scan_vocab(
        self,
        corpus_iterable: TokenLists | None = None,
        corpus_file: StrPath | None = None,
        progress_per: int = 10000,
        workers: int | None = None,
        trim_rule: TrimRule | None = None,
    ) -> tuple[int, int]:
        """The first step of ``build_vocab``: count a text into ``raw_vocab``.

        Args:
            corpus_iterable: Lists of tokens.
            corpus_file: In their place, a file with a sentence a line.
            progress_per: Has no effect.
            workers: Has no effect.
            trim_rule: Has no effect.

        Returns:
            The numbers of its words and of its sentences.

        Raises:
            InputError: The text cannot be read.

        Example:
            >>> words, lines = model.scan_vocab(sentences)
        """
        source = self._source(corpus_iterable, corpus_file)
        with self._hardware().starting_threads():
            scan = source.scan(self._hardware().threads, self.wv)
        found = scan.first_seen()
        self.raw_vocab = dict(zip(found.words, found.counts.tolist(), strict=True))
        self._note(scan)
        if self._held_scan and self._held_scan[1] is None and self._held_scan[0].is_same(source):
            self._held_scan = source, scan
        else:
            scan.close()
        return scan.token_count, sentence_count(scan, source)

    def prepare_vocab(
        self,
        update: bool = False,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
        min_count: int | None = None,
        sample: float | None = None,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """The second step of ``build_vocab``: choose the words of ``wv`` from ``raw_vocab``.

        Args:
            update: As in ``build_vocab``.
            keep_raw_vocab: As in ``build_vocab``.
            trim_rule: As in ``build_vocab``.
            min_count: In place of the model's.
            sample: In place of the model's.
            dry_run: Whether to leave ``wv`` as it is, and only count.

        Returns:
            The numbers of words and tokens that are kept, left out and thinned by subsampling.

        Raises:
            SettingsError: No text has been counted.

        Example:
            >>> model.scan_vocab(sentences)
            >>> model.prepare_vocab(min_count=10, dry_run=True)
        """
        if self.raw_vocab is None:
            raise NotReadyError("no text has been counted; call scan_vocab first")
        raw = _as_vocabulary(self.raw_vocab)
        min_count, sample = min_count or self.min_count, sample or self.sample
        self.effective_min_count = max(min_count, _count_at(raw.counts, self.max_final_vocab) + 1)
        kept = _trimmed(raw, self.effective_min_count, trim_rule, self.max_vocab_size)
        if not dry_run:
            if update:
                self._add_words(kept, raw)
            else:
                self.min_count, self.sample = min_count, sample
                self._set_words(kept)
            if not keep_raw_vocab:
                self.raw_vocab = {}
            logger.info("Vocabulary: %d words, of %d in the text", len(self.wv), len(raw))
        step = plan_phases(self._settings(sample=sample_setting(sample)))[0].step
        probabilities = step.keep_probabilities(kept.counts)
        return {
            "drop_unique": len(raw) - len(kept),
            "retain_total": int(kept.counts.sum()),
            "downsample_unique": int(np.count_nonzero(probabilities < 1)),
            "downsample_total": int(probabilities @ kept.counts),
            "num_retained_words": len(kept),
        }

    def prepare_weights(self, update: bool = False) -> None:
        """The last step of ``build_vocab``: make the matrices.

        Args:
            update: Whether to enlarge the present ones, and keep what they have learnt.

        Example:
            >>> model.scan_vocab(sentences)
            >>> model.prepare_vocab()
            >>> model.prepare_weights()
        """
        if not update:
            self.init_weights()
        elif len(self.wv):
            self._synced()

    def update_weights(self) -> None:
        """The same as ``prepare_weights(update=True)``.

        Example:
            >>> model.update_weights()
        """
        self.prepare_weights(update=True)

    def init_weights(self) -> None:
        """Forget all that has been learnt, and start the same words from ``seed`` again.

        Example:
            >>> model.init_weights()
        """
        self._start_over()
        if len(self.wv):
            settings = self._settings(vector_size=self.vector_size)
            counts = self.wv._attribute("count")
            model, own = self._new_model(settings), settings._architecture
            if settings.center:  # at 0, so that the vectors start as gensim's
                model._parameters.fix_center(own)
            words = Vocabulary(plain_keys(self.wv.index_to_key), np.array(counts, np.int64))
            model._parameters = rebuilt(model._parameters, settings, words)
            randomize(model._parameters.rows(own), (settings.seed,))
            outdate_vectors(model)
            self._show(model)

    def reset_from(self, other_model: Any) -> None:
        """Take another model's words and counts, and start their vectors from ``seed``.

        Args:
            other_model: A ``Word2Vec``, ct2vec's or gensim's. Its training is not taken.

        Example:
            >>> second = ct2vec.Word2Vec(vector_size=20)
            >>> second.reset_from(model)
        """
        theirs = other_model.wv
        self.wv = type(self.wv)(self.vector_size, **self._vectors_settings())
        self.wv.index_to_key = plain_keys(theirs.index_to_key)
        for attr in theirs.expandos.keys() - DERIVED_ATTRIBUTES:
            self.wv.expandos[attr] = np.array(theirs.expandos[attr])
        self.corpus_count = other_model.corpus_count
        self.corpus_total_words = other_model.corpus_total_words
        self._longest_sentence = getattr(other_model, "_longest_sentence", 0)
        self._follow_recipe()
        self.init_weights()

    def _source(self, sentences: object, path: StrPath | None) -> Source:
        return Source.of(sentences, path)

    def _note(self, scan: Scan) -> None:
        """Keep what is needed of a counted text, beside its counts."""
        self._longest_sentence = max(self._longest_sentence, scan.longest_sentence)

    def _check_before_reading(self, update: bool) -> None:
        self._settings()
        if self._is_training:
            raise NotReadyError("the words cannot change while the model trains; do it after")
        if update and not len(self.wv):
            raise NotReadyError("the model has no words to update; leave out update the first time")
        self._adopt_vectors()

    def _start_over(self) -> None:
        for name in OUTPUTS.values():
            vars(self).pop(name, None)
        self.wv._inputs = self.wv._subwords = None
        self.wv.vectors = np.zeros((0, self.vector_size), np.float32)
        if self._model:
            self._new_model(self._model.settings)

    def _set_words(self, kept: Vocabulary) -> None:
        """``wv`` stays the same object, since a program may hold it."""
        if self.null_word:
            kept = Vocabulary([*kept.words, _NULL_WORD], np.append(kept.counts, 1))
        if self.sorted_vocab:  # of two words with one count, gensim puts the later first
            kept = Vocabulary(kept.words[::-1], kept.counts[::-1]).pruned(0)
        wv = self.wv
        wv.index_to_key, wv.expandos = plain_keys(kept.words), {"count": kept.counts}
        vars(wv).pop("key_to_index", None)
        self._start_over()
        self._follow_recipe()

    def _add_words(self, kept: Vocabulary, raw: Vocabulary) -> None:
        """A known word's count grows even if the new text has it too seldom to add it."""
        wv, before = self.wv, self.wv._attribute("count")
        new = [word for word in kept.words if word not in wv.key_to_index]
        vectors = np.empty((len(new), wv.vector_size), np.float32)
        randomize(vectors, (self._settings().seed, len(wv)))
        wv.add_vectors(new, vectors)
        wv.expandos["count"] = np.pad(before, (0, len(new))) + raw.counts_of(wv.index_to_key)
        model = self._synced()
        if wv._inputs is not None:  # with subwords, those numbers are only a word's own row
            wv._inputs.own[len(wv) - len(new) :] = vectors
            outdate_vectors(model)
            self._show(model)

    def _follow_recipe(self) -> None:
        """Set what the user has left to the recipe, for a text as long as the counts say."""
        if not self.recipe:
            return
        self._mean_length = self.corpus_total_words / max(self.corpus_count, 1)
        settings = Choices(self._recipe_keywords()).resolve(*self._text_size())
        left = filter(self._is_left_to_recipe, RECIPE_ATTRIBUTES)
        self._recipe_values = {name: getattr(settings, name) for name in left}
        vars(self).update(self._recipe_values)

    def _is_left_to_recipe(self, name: str) -> bool:
        """Whether the user has neither given the attribute nor changed it."""
        if not self.recipe:
            return False
        if self._recipe_values is None:
            return name not in self._chosen
        return name in self._recipe_values and self._recipe_values[name] == getattr(self, name)


def _as_vocabulary(counts: Mapping[Any, Any]) -> Vocabulary:
    values = np.array(list(counts.values()))
    if values.dtype.kind not in "iu" or values.min(initial=0) < 0:
        for word, count in counts.items():
            is_number = isinstance(count, int | float | np.number)
            if not (is_number and 0 <= count < 2**63 and count == math.floor(count)):
                raise InputError(
                    f"the count of {word!r} is {count!r}; give whole numbers of 0 or more"
                )
    return Vocabulary(list(counts), values.astype(np.int64))


def _count_at(counts: Counts, rank: int | None) -> int:
    """The count that so many others are ahead of, or -1 if there is none."""
    if rank is None or rank >= len(counts):
        return -1
    return -int(np.partition(-counts, rank)[rank])


def _trimmed(
    raw: Vocabulary, min_count: int, trim_rule: TrimRule | None, max_vocab_size: int | None
) -> Vocabulary:
    """The words that stay, in their order."""
    floor = _count_at(raw.counts, max_vocab_size - 1) if max_vocab_size else 0
    stays = raw.counts >= max(min_count, floor)
    if trim_rule is not None:
        for index, (word, count) in enumerate(zip(raw.words, raw.counts.tolist(), strict=True)):
            if (verdict := trim_rule(word, count, min_count)) in (_RULE_DISCARD, _RULE_KEEP):
                stays[index] = verdict == _RULE_KEEP
    indices = np.flatnonzero(stays)
    return Vocabulary([raw.words[index] for index in indices.tolist()], raw.counts[indices])
