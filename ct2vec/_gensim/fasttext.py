"""``ct2vec.FastText``, which has gensim's signature, defaults and behaviour."""

import copy
import inspect
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, Self

import numpy as np

from ct2vec._corpus import Vocabulary
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._files import File, StrPath
from ct2vec._gensim.errors import UnsupportedError
from ct2vec._gensim.keywords import noting_choices
from ct2vec._gensim.subword_vectors import FastTextKeyedVectors, InputRows, rule_of
from ct2vec._gensim.subword_weights import SubwordWeights, check_no_locks, show_rows
from ct2vec._gensim.texts import TokenLists
from ct2vec._gensim.vocabulary import TrimRule
from ct2vec._gensim.word2vec import Word2Vec
from ct2vec._model.saving import Saved
from ct2vec._model.settings import Recipe
from ct2vec._training.callbacks import Callbacks


class FastText(Word2Vec):
    """gensim 4's class of the same name: a ``Word2Vec`` whose words are made of character n-grams.

    Its ``wv`` has a vector for unseen words too. The arguments that are not listed here are those
    of ``Word2Vec``, though in another order, and so are the methods.

    Args:
        word_ngrams: Must be 1, as in gensim.
        min_n: The shortest character n-gram.
        max_n: The longest. Below ``min_n``, there are no subwords.
        bucket: The buckets that n-grams are hashed into. Only those in use take memory.

    Raises:
        SettingsError: A setting is out of range, or no word is frequent enough.
        InputError: The text cannot be read.
        DivergenceError: The learning rate is too high.

    Example:
        >>> model = ct2vec.FastText([["a", "small", "text"]] * 10, vector_size=10, min_count=1)
        >>> model.wv["texts"].shape
        (10,)
    """

    wv: FastTextKeyedVectors

    _weights_class = SubwordWeights
    _vectors_class = FastTextKeyedVectors
    _VECTORS_SETTINGS = ("min_n", "max_n", "bucket")
    _GENSIM_NAME = ("fasttext", "FastText")
    word_ngrams = 1

    @noting_choices
    def __init__(
        self,
        sentences: TokenLists | None = None,
        corpus_file: StrPath | None = None,
        sg: int = 0,
        hs: int = 0,
        vector_size: int = 100,
        alpha: float = 0.025,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: int | None = None,
        word_ngrams: int = 1,
        sample: float | None = 1e-3,
        seed: int | None = 1,
        workers: int = 3,
        min_alpha: float = 0.0001,
        negative: int = 5,
        ns_exponent: float = 0.75,
        cbow_mean: int = 1,
        hashfxn: Callable[[Any], int] = hash,
        epochs: int = 5,
        null_word: int = 0,
        min_n: int = 3,
        max_n: int = 6,
        sorted_vocab: int = 1,
        bucket: int = 2_000_000,
        trim_rule: TrimRule | None = None,
        batch_words: int = 10000,
        callbacks: Callbacks = (),
        max_final_vocab: int | None = None,
        shrink_windows: bool = True,
        *,
        recipe: Recipe | None = None,
        device: str = "cpu",
    ) -> None:
        arguments = dict(locals())
        if word_ngrams != 1:
            raise UnsupportedError("word_ngrams is for fastText's classifiers; leave it at 1")
        self.wv = FastTextKeyedVectors(int(vector_size), min_n, max_n, bucket * (min_n <= max_n))
        # Unwrapped, since the choices that count are those of this call.
        initialize = inspect.unwrap(Word2Vec.__init__)
        shared = arguments.keys() & inspect.signature(initialize).parameters.keys()
        initialize(**{name: arguments[name] for name in shared})

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """About how many bytes each part of a model takes, and their ``"total"``.

        Args:
            vocab_size: Its words, by default as many as this one has. For any other number, every
                bucket is counted, which is the most that can be in use.
            report: Other parts, to be counted in.

        Returns:
            A dictionary from the parts' names to bytes.

        Example:
            >>> model.estimate_memory()["syn0_ngrams"]
        """
        parts, subwords = super().estimate_memory(vocab_size, report), self.wv._subwords
        is_known = subwords is not None and vocab_size in (None, len(self.wv))
        rows = len(subwords.matrix) if subwords and is_known else self.wv.bucket
        del parts["total"]
        parts |= {"syn0_vocab": parts["vectors"], "syn0_ngrams": rows * self.vector_size * 4}
        parts["buckets_word"] = 4 * sum(map(len, self.wv.buckets_word))
        return parts | {"total": sum(parts.values())}

    def save(
        self,
        fname_or_handle: File,
        separately: object = None,
        sep_limit: object = None,
        ignore: Collection[str] = frozenset(),
        pickle_protocol: object = None,
    ) -> None:
        """Write the whole model as one file. The word ``</s>`` of fastText's files is left out.

        Args:
            fname_or_handle: A path, or an open binary file.
            separately: Has no effect.
            sep_limit: Has no effect.
            ignore: Attributes to leave out.
            pickle_protocol: Has no effect.

        Raises:
            OutputError: The file cannot be written.

        Example:
            >>> model.save("fasttext.model")
        """
        has_line_end = LINE_END_WORD in self.wv.key_to_index and not self.hs
        Word2Vec.save(
            self._without_line_end() if has_line_end else self, fname_or_handle, ignore=ignore
        )

    def to_gensim(self) -> Any:
        """A copy as gensim's ``FastText``, which gensim can train further and save.

        Returns:
            gensim's model, with the settings, the counts, the tree and every matrix.

        Raises:
            MissingExtraError: gensim is not installed.

        Example:
            >>> model.to_gensim().save("for-gensim.model")
        """
        theirs = super().to_gensim()
        if len(self.wv):
            center = self.wv._input_rows().center
            for name in ("vectors_vocab", "vectors_ngrams"):
                setattr(theirs.wv, name, getattr(self.wv, name) - (0 if center is None else center))
            theirs.wv.recalc_char_ngram_buckets()
        return theirs

    def _keywords(self) -> dict[str, Any]:
        min_n, max_n, bucket = _rule(self.wv)
        if self.recipe == "fused":
            raise UnsupportedError(
                "FastText's arrays cannot hold fused vectors; use recipe='tuned', "
                "or ct2vec.train(text, max_n=6)"
            )
        if isinstance(self.wv, FastTextKeyedVectors):
            check_no_locks(self.wv)
        ngrams = {"min_n": min_n, "max_n": max_n if bucket and min_n <= max_n else 0}
        return super()._keywords() | ngrams | {"bucket": bucket}

    def _start_over(self) -> None:
        super()._start_over()
        self.wv._inputs = self.wv._subwords = None

    def _add_words(self, kept: Vocabulary, raw: Vocabulary) -> None:
        """What ``Word2Vec`` gives a new word as its vector is here only its own row."""
        old = self.wv._with_edits(self.wv._inputs)
        super()._add_words(kept, raw)
        vectors = np.array(self.wv.vectors, np.float32)
        own = np.concatenate([old.own, vectors[len(old.own) :]])
        self.wv._inputs = replace(old, words=list(self.wv.index_to_key), own=own, shown=vectors)

    def _adopt_vectors(self) -> None:
        theirs: Any = self.wv
        super()._adopt_vectors()
        plain, self.wv = self.wv, FastTextKeyedVectors(self.wv.vector_size, *_rule(theirs))
        vars(self.wv).update(vars(plain))
        own = getattr(theirs, "vectors_vocab", None)
        if own is not None and own.shape == plain.vectors.shape:
            words = list(plain.index_to_key)
            self.wv._inputs = InputRows(words, own, plain._subwords, plain.vectors.copy())

    def _take_saved(self, saved: Saved) -> None:
        wv, settings = self.wv, saved.settings
        wv.min_n, wv.max_n, wv.bucket = settings.min_n, settings.max_n, settings.bucket
        wv.bucket *= bool(saved.parameters.word_rows)
        show_rows(wv, saved.parameters, self._weights.architecture, saved.vectors)

    def _without_line_end(self) -> Self:
        """A copy. It has no tree, since that word would be one of its leaves."""
        self._parameters()
        model, wv = copy.copy(self), copy.copy(self.wv)
        rows = np.flatnonzero([word != LINE_END_WORD for word in wv.index_to_key])
        vars(wv).pop("key_to_index", None)
        wv.index_to_key = [wv.index_to_key[row] for row in rows.tolist()]
        wv.expandos = {attr: values[rows] for attr, values in wv.expandos.items()}
        if len(wv.vectors_lockf) == len(wv.vectors):
            wv.vectors_lockf = wv.vectors_lockf[rows]
        wv.vectors, model.wv, model._weights = wv.vectors[rows], wv, SubwordWeights()
        if hasattr(self, "syn1neg"):
            model.syn1neg = self.syn1neg[rows]
        return model


def _rule(wv: Any) -> tuple[int, int, int]:
    """``wv`` may be any vectors that a program has put there, ct2vec's or gensim's."""
    if hasattr(wv, "bucket"):
        return wv.min_n, wv.max_n, wv.bucket
    return rule_of(getattr(wv, "_subwords", None))
