"""``ct2vec.FastText``, which has gensim's signature, defaults and behaviour."""

import inspect
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ct2vec._errors import SettingsError, warn
from ct2vec._files import File, StrPath, display_name, resolve_file
from ct2vec._files.reading import word_codec
from ct2vec._gensim.errors import UnsupportedError
from ct2vec._gensim.fasttext_vectors import FastTextKeyedVectors, rule_of
from ct2vec._gensim.keywords import noting_choices
from ct2vec._gensim.saving import take_saved
from ct2vec._gensim.texts import TokenLists
from ct2vec._gensim.vocabulary import TrimRule
from ct2vec._gensim.word2vec import Word2Vec
from ct2vec._model.fasttext_files import fasttext_model
from ct2vec._model.settings import Recipe
from ct2vec._training.callbacks import Callbacks
from ct2vec._vectors.conversion import as_vectors
from ct2vec._vectors.formats.fasttext_reading import open_fasttext
from ct2vec._vectors.subwords import InputRows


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

    @classmethod
    def load_fasttext_format(cls, model_file: File, encoding: str = "utf8") -> Self:
        """Deprecated: ``ct2vec.load_facebook_model``."""
        warn("load_fasttext_format is deprecated; use load_facebook_model", DeprecationWarning)
        return cls._from_facebook(resolve_file(model_file), encoding)

    @classmethod
    def _from_facebook(cls, path: File, encoding: str) -> Self:
        file, name = open_fasttext(path, word_codec(encoding)), display_name(path)
        model = cls._blank()
        # As in gensim, the rates and the noise are the class's own, since the file has none.
        own = {each: getattr(model, each) for each in ("alpha", "min_alpha", "ns_exponent")}
        take_saved(model, fasttext_model(file, name, keeps_line_end=True), name)
        vars(model).update(own, negative=file.header.neg, corpus_total_words=file.tokens)
        model._inherits_settings = False
        model._synced()
        return model

    def _keywords(self) -> dict[str, Any]:
        min_n, max_n, bucket = _rule(self.wv)
        for name in ("vectors_vocab_lockf", "vectors_ngrams_lockf"):
            if isinstance(self.wv, FastTextKeyedVectors) and np.any(
                np.not_equal(getattr(self.wv, name), 1)
            ):
                raise SettingsError(
                    f"ct2vec does not support {name}; set wv.vectors_lockf, which scales all that "
                    "a word changes, in its own row and in its n-grams"
                )
        ngrams = {"min_n": min_n, "max_n": max_n if bucket and min_n <= max_n else 0}
        return super()._keywords() | ngrams | {"bucket": bucket}

    def _own_copy(self, theirs: Any) -> FastTextKeyedVectors:
        plain = as_vectors(theirs, "wv")
        wv = FastTextKeyedVectors(plain.vector_size, *_rule(theirs))
        vars(wv).update(vars(plain))
        wv.vectors = np.array(plain.vectors, np.float32)
        own = getattr(theirs, "vectors_vocab", None)
        if own is not None and own.shape == wv.vectors.shape:
            wv._inputs = InputRows(list(wv.index_to_key), own, wv.vectors.copy())
        return wv


def _rule(wv: Any) -> tuple[int, int, int]:
    """``wv`` may be any vectors that a program has put there, ct2vec's or gensim's."""
    if hasattr(wv, "bucket"):
        return wv.min_n, wv.max_n, wv.bucket
    return rule_of(getattr(wv, "_subwords", None))
