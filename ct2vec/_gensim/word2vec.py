"""``ct2vec.Word2Vec``, which has gensim's signature, defaults and behaviour."""

from collections.abc import Callable, Collection
from itertools import islice
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import warn
from ct2vec._files import File, StrPath, display_name, resolve_file
from ct2vec._gensim import exchange, predictions, saving
from ct2vec._gensim.errors import NotReadyError
from ct2vec._gensim.keywords import noting_choices
from ct2vec._gensim.texts import Source, TokenLists
from ct2vec._gensim.training import ModelTraining
from ct2vec._gensim.vocabulary import TrimRule
from ct2vec._model.parameters import Matrix, Parameters
from ct2vec._model.saving import open_model
from ct2vec._model.settings import Recipe
from ct2vec._storage.container import WrongKindError
from ct2vec._training.callbacks import Callbacks
from ct2vec._vectors import search
from ct2vec._vectors.keys import Key, listed_keys
from ct2vec._vectors.keywords import asks_to_map


class Word2Vec(ModelTraining):
    """gensim 4's class of the same name, trained by ct2vec. It can be subclassed and pickled.

    Given a text, it calls ``build_vocab`` and ``train``. Each argument but the text, ``trim_rule``
    and ``callbacks`` is also an attribute, which may be changed between calls.

    Args:
        sentences: Lists of tokens, which are all strings or all integers.
        corpus_file: In their place, a file with a sentence a line.
        vector_size: The number of dimensions.
        alpha: The first learning rate.
        window: The greatest distance from a word to its context. One that is longer than every
            sentence means the whole sentence.
        min_count: Rarer words are left out.
        max_vocab_size: Only so many of the most frequent words are kept, and any that tie.
        sample: Words that are more frequent than this are thinned out. 0 or None is off.
        seed: With one worker, the same seed gives the same vectors. None draws one.
        workers: The threads, or -1 for all the usable cores.
        min_alpha: The last learning rate.
        sg: 1 for skip-gram, and 0 for CBOW.
        hs: 1 for hierarchical softmax.
        negative: The negative samples for each word. 0 is off.
        ns_exponent: Negative samples are drawn by their counts to this power.
        cbow_mean: 1 for the mean of CBOW's context, and 0 for its sum.
        hashfxn: Has no effect.
        epochs: The passes over the text.
        null_word: 1 adds the word ``"\\\\0"``, which is never trained.
        trim_rule: As in ``build_vocab``.
        sorted_vocab: 1 for words by falling count, and 0 for the order of their first use.
        batch_words: Has no effect on the result.
        compute_loss: Has no effect, since the loss is always computed.
        callbacks: As in ``train``.
        comment: Anything that you want to keep with the model.
        max_final_vocab: ``min_count`` is raised until at most so many words are left.
        shrink_windows: Whether each word's reach is drawn from 1 up to ``window``.
        recipe: One of those of ``ct2vec.train``, such as its default, ``"fused"``. It chooses the
            method, and the architecture, window, rate, epochs and sampling wherever they are not
            given. Under ``"fused"``, each call of ``train`` ends by fusing the whole model, and
            adds the change to ``wv.vectors``.
        device: Where to train, as in ``ct2vec.train``. A saved or pickled model does not keep it.

    Attributes:
        wv: The word vectors, as a ``KeyedVectors``.
        syn1neg: The output vectors of negative sampling.
        syn1: The node vectors of hierarchical softmax.
        corpus_count: The sentences of the text that ``build_vocab`` last read.
        corpus_total_words: Its words.
        raw_vocab: Its counts, from ``scan_vocab`` until the words are chosen.
        train_count: How often ``train`` has been called.
        total_train_time: The seconds that those calls took.
        min_alpha_yet_reached: The lowest learning rate so far.
        running_training_loss: What ``get_latest_training_loss`` returns.

    Raises:
        SettingsError: A setting is out of range, or no word is frequent enough.
        InputError: The text cannot be read.
        DivergenceError: The learning rate is too high.

    Example:
        >>> model = ct2vec.Word2Vec([["a", "small", "text"]] * 10, vector_size=10, min_count=1)
        >>> model.wv["text"].shape
        (10,)
    """

    @noting_choices
    def __init__(
        self,
        sentences: TokenLists | None = None,
        corpus_file: StrPath | None = None,
        vector_size: int = 100,
        alpha: float = 0.025,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: int | None = None,
        sample: float | None = 1e-3,
        seed: int | None = 1,
        workers: int = 3,
        min_alpha: float = 0.0001,
        sg: int = 0,
        hs: int = 0,
        negative: int = 5,
        ns_exponent: float = 0.75,
        cbow_mean: int = 1,
        hashfxn: Callable[[Any], int] = hash,
        epochs: int = 5,
        null_word: int = 0,
        trim_rule: TrimRule | None = None,
        sorted_vocab: int = 1,
        batch_words: int = 10000,
        compute_loss: bool = False,
        callbacks: Callbacks = (),
        comment: Any = None,
        max_final_vocab: int | None = None,
        shrink_windows: bool = True,
        *,
        recipe: Recipe | None = None,
        device: str = "cpu",
    ) -> None:
        # As in gensim, a number of another type is converted, since searches often give floats.
        self.vector_size, self.window, self.workers = int(vector_size), int(window), int(workers)
        self.sg, self.hs, self.negative = int(sg), int(hs), int(negative)
        self.alpha, self.min_alpha = float(alpha), float(min_alpha)
        self.cbow_mean, self.shrink_windows = int(cbow_mean), bool(shrink_windows)
        self.sample, self.ns_exponent, self.epochs, self.seed = sample, ns_exponent, epochs, seed
        self.min_count, self.effective_min_count = min_count, min_count
        self.max_vocab_size, self.max_final_vocab = max_vocab_size, max_final_vocab
        self.sorted_vocab, self.null_word, self.hashfxn = sorted_vocab, null_word, hashfxn
        self.batch_words, self.compute_loss, self.comment = batch_words, compute_loss, comment
        self.recipe, self.device, self.layer1_size = recipe, device, self.vector_size

        self.corpus_count = self.corpus_total_words = self.train_count = 0
        self.total_train_time = self.running_training_loss = 0.0
        self.min_alpha_yet_reached, self.raw_vocab = self.alpha, None
        self.lifecycle_events: list[dict[str, Any]] | None = []
        self.load = _load_on_object  # type: ignore[method-assign]
        if not hasattr(self, "wv"):  # a subclass may have put its own there
            self.wv = self._vectors_class(self.vector_size)
        hardware = self._hardware()
        self._follow_recipe()
        if device != "cpu":  # on the processor, a program may still mend its settings later
            hardware.check(self._settings(), 0)
        if sentences is not None or corpus_file is not None:
            self._build_and_train(self._source(sentences, corpus_file), trim_rule, callbacks)
        elif trim_rule is not None or callbacks:
            warn("without a text, trim_rule and callbacks are unused; give them to the later calls")

    def _build_and_train(
        self, source: Source, trim_rule: TrimRule | None, callbacks: Callbacks
    ) -> None:
        """Through the public methods, which a subclass may override, and yet with one reading."""
        text = {"corpus_iterable": source.sentences, "corpus_file": source.path}
        self._held_scan = source, None
        try:
            self.build_vocab(**text, trim_rule=trim_rule)
            if not len(self.wv):
                raise NotReadyError(
                    f"no word occurs {self.effective_min_count} times; lower min_count"
                    if self.corpus_total_words
                    else "the text has no words; give a text to train on"
                )
            self.train(
                **text,
                total_examples=self.corpus_count,
                total_words=self.corpus_total_words,
                epochs=self.epochs,
                start_alpha=self.alpha,
                end_alpha=self.min_alpha,
                compute_loss=self.compute_loss,
                callbacks=callbacks,
            )
        finally:
            if (held := vars(self).pop("_held_scan")) and held[1]:
                held[1].close()

    def __str__(self) -> str:
        sizes = f"vocab={len(self.wv)}, vector_size={self.wv.vector_size}"
        return f"{type(self).__name__}<{sizes}, alpha={self.alpha}>"

    def predict_output_word(
        self, context_words_list: Collection[Key], topn: int = 10
    ) -> list[tuple[Any, np.float32]] | None:
        """The words that are likeliest in the middle of a context, by negative sampling's outputs.

        Args:
            context_words_list: The context. Unknown words are passed over.
            topn: How many words to return.

        Returns:
            Words and their probabilities, best first, or None if the context has no known word.

        Raises:
            SettingsError: The model was not trained with ``negative``.

        Example:
            >>> model.predict_output_word(["capital", "france"], topn=3)
        """
        if not self.negative or not hasattr(self, "syn1neg"):
            raise NotReadyError("predict_output_word needs a model that trained with negative > 0")
        parameters, wv = self._for_predictions(), self.wv
        words = listed_keys("context_words_list", context_words_list)
        if not (rows := [wv.get_index(word) for word in words if wv.has_index_for(word)]):
            return None
        hidden = self._inputs_of(parameters, np.array(rows)).sum(axis=0)
        hidden /= len(rows) if self.cbow_mean else 1
        shares = predictions.word_probabilities(hidden, self.syn1neg)
        return [(wv.index_to_key[row], shares[row]) for row in search.highest(shares, topn)]

    def score(
        self,
        sentences: TokenLists,
        total_sentences: int = 1_000_000,
        chunksize: int = 100,
        queue_factor: int = 2,
        report_delay: float = 1,
    ) -> NDArray[np.float32]:
        """The log-likelihood of each sentence's known words, under hierarchical softmax.

        Args:
            sentences: Lists of tokens.
            total_sentences: Any sentences after so many are left out, with a warning.
            chunksize: Has no effect.
            queue_factor: Has no effect.
            report_delay: Has no effect.

        Returns:
            A number for each sentence, which is 0 for one with under two known words.

        Raises:
            SettingsError: The model was not trained with ``hs=1``.

        Example:
            >>> model = ct2vec.Word2Vec(sentences, hs=1, negative=0)
            >>> model.score([["the", "capital", "of", "france"]])
        """
        parameters = self._for_predictions()
        if not self.hs or parameters.tree is None:
            raise NotReadyError("score needs a model of two or more words that trained with hs=1")
        inputs = self._inputs_of(parameters, slice(None))
        index = self.wv.key_to_index
        mode = "each" if self.sg else "mean" if self.cbow_mean else "sum"
        scores, rest = [], Source.of(sentences, None).token_lists(self.wv._tokenizer)
        for sentence in islice(rest, total_sentences):
            rows = [index[word] for word in sentence if word in index]
            scores.append(
                predictions.log_likelihood(
                    rows, inputs, self.syn1, parameters.tree, self.window, mode
                )
            )
        if next(rest, None) is not None:
            warn(f"only the first {total_sentences:,} sentences are scored; raise total_sentences")
        return np.array(scores, np.float32)

    def _for_predictions(self) -> Parameters:
        model = self._ready()
        if model.settings.positions and not self.sg:
            raise NotReadyError(
                "this CBOW weighs its context by position, which gensim's calls lack"
            )
        return model._parameters

    def _inputs_of(self, parameters: Parameters, words: NDArray[np.intp] | slice) -> Matrix:
        return parameters.read("skipgram" if self.sg else "cbow", words, None)

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """About how many bytes each part of a model takes, and their ``"total"``.

        Args:
            vocab_size: Its words, by default as many as this one has.
            report: Other parts, to be counted in.

        Returns:
            A dictionary from the parts' names to bytes.

        Example:
            >>> model.estimate_memory(vocab_size=10**6)["total"]
        """
        words = vocab_size or len(self.wv)
        used = {"vectors": 1, "syn1": self.hs, "syn1neg": self.negative}
        parts = {name: words * self.vector_size * 4 for name, on in used.items() if on}
        parts = (report or {}) | {"vocab": words * (300 if self.hs else 200)} | parts
        return parts | {"total": sum(parts.values())}

    def init_sims(self, replace: bool = False) -> None:
        """Deprecated: ``wv.fill_norms``, or ``wv.unit_normalize_all`` if ``replace``."""
        self.wv.init_sims(replace)

    def save(
        self,
        fname_or_handle: File,
        separately: object = None,
        sep_limit: object = None,
        ignore: Collection[str] = frozenset(),
        pickle_protocol: object = None,
    ) -> None:
        """Write the whole model as one file, which ``load_model`` and ``load_vectors`` open too.

        Attributes that you added are kept if they are numbers, strings, lists or dictionaries.

        Args:
            fname_or_handle: A path, or an open binary file.
            separately: Has no effect.
            sep_limit: Has no effect.
            ignore: Attributes to leave out.
            pickle_protocol: Has no effect.

        Raises:
            OutputError: The file cannot be written.

        Example:
            >>> model.save("word2vec.model")
        """
        saving.save(self, resolve_file(fname_or_handle), ignore)

    @classmethod
    def load(cls, fname: File, mmap: Literal["r", "c"] | None = None) -> Self:
        """Read what ``save`` wrote, or any other saved model of ct2vec's.

        Args:
            fname: A path, or an open binary file.
            mmap: ``"r"`` shares the file's arrays, read-only, until the model is changed.

        Returns:
            A model that can be trained further. A subclass's ``__init__`` is not called.

        Raises:
            InputError: The file is missing, damaged or not a model. gensim's own files are pickles,
                which are never opened.

        Example:
            >>> model = ct2vec.Word2Vec.load("word2vec.model")
        """
        model, file, mapped = cls._blank(), resolve_file(fname), asks_to_map(mmap)
        advice = f"use ct2vec.{cls._GENSIM_NAME[1]}.from_gensim(gensim.utils.SaveLoad.load(path))"
        saving.take_saved(model, open_model(file, advice), display_name(file), mapped=mapped)
        return model

    @classmethod
    def from_gensim(cls, model: Any) -> Self:
        """A copy of gensim's class of this name, with its settings, counts, tree and matrices.

        Args:
            model: gensim's model, which is not changed.

        Returns:
            A model that can be trained further.

        Raises:
            SettingsError: ``model`` is something else.

        Example:
            >>> model = ct2vec.Word2Vec.from_gensim(gensim.models.Word2Vec(sentences))
        """
        ours = cls._blank()
        exchange.copy_from_gensim(model, ours)
        return ours

    def to_gensim(self) -> Any:
        """A copy as gensim's ``Word2Vec``, which gensim can train further and save.

        Returns:
            gensim's model, with the settings, the counts, the tree and every matrix.

        Raises:
            MissingExtraError: gensim is not installed.
            SettingsError: The vectors are fused.

        Example:
            >>> model.to_gensim().save("for-gensim.model")
        """
        return exchange.copy_to_gensim(self)

    @classmethod
    def _blank(cls) -> Self:
        model = cls.__new__(cls)
        Word2Vec.__init__(model)
        return model


def _load_on_object(*_: Any, **__: Any) -> Any:
    # It would return another model and leave this one as it was, which is easy to overlook.
    raise WrongKindError("load is called on the class, as in model = Word2Vec.load(path)")
