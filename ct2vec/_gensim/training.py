"""``Word2Vec.train``: one call of the epoch loop on the model's own parameters."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ct2vec._backends.processor import Processor
from ct2vec._backends.protocol import Backend, Totals
from ct2vec._errors import DivergenceError, SettingsError, warn
from ct2vec._files import StrPath
from ct2vec._gensim.jobs import Batch, Jobs
from ct2vec._gensim.reuse import Reusing
from ct2vec._gensim.schedule import Pace, plan, whole_window
from ct2vec._gensim.texts import EncodedText, Passes, Source, TokenLists
from ct2vec._gensim.vocabulary import ModelVocabulary
from ct2vec._model.fusion import Anchor
from ct2vec._model.model import Epoch, Model
from ct2vec._model.settings import Settings
from ct2vec._refining.refinement import Refinement
from ct2vec._training.callbacks import Callbacks, as_observers
from ct2vec._training.fit import Sentences, fit
from ct2vec._training.log import LogMessages, logger
from ct2vec._training.observer import Observer
from ct2vec._training.phases import Phase

# On fewer tokens, starting threads costs more than it gains. gensim too would use only one.
_FEWEST_FOR_THREADS = 10_000
# Tokens over all epochs. A longer run makes up for the slow start that copies of rows give it.
_FEWEST_FOR_COPIES = 100_000_000
# Copies of the tree's nodes slow the start less, and gain far more speed. So only a very short run
# gives them up, except for the top few, which alone gather this many writes between two merges.
_FEWEST_FOR_NODE_COPIES = 20_000_000
_WRITES_PER_TOP_MERGE = 8192
# Each call has draws of its own. Any odd number would do, and this one spreads small seeds.
_SEED_STEP = 0x9E3779B97F4A7C15


class ModelTraining(ModelVocabulary):
    """The part of ``Word2Vec`` that trains."""

    def train(
        self,
        corpus_iterable: TokenLists | None = None,
        corpus_file: StrPath | None = None,
        total_examples: int | None = None,
        total_words: int | None = None,
        epochs: int | None = None,
        start_alpha: float | None = None,
        end_alpha: float | None = None,
        word_count: int = 0,
        queue_factor: int = 2,
        report_delay: float = 1.0,
        compute_loss: bool = False,
        callbacks: Callbacks = (),
    ) -> tuple[int, int]:
        """Train the model in place. Words that it lacks are passed over.

        Args:
            corpus_iterable: Lists of tokens.
            corpus_file: In their place, a file with a sentence a line.
            total_examples: The sentences in an epoch, over which the rate falls.
            total_words: In its place, the words in an epoch.
            epochs: The passes over the text. It becomes the model's ``epochs``.
            start_alpha: The first rate, which becomes the model's ``alpha``.
            end_alpha: The last rate, which becomes the model's ``min_alpha``.
            word_count: Has no effect.
            queue_factor: Has no effect.
            report_delay: Has no effect.
            compute_loss: Has no effect, since the loss is always computed.
            callbacks: Objects with any of the ``on_...`` methods of gensim's ``CallbackAny2Vec``,
                which get this model, or functions, which get it and each ``Epoch`` that ends.

        Returns:
            Over all epochs, the words that subsampling is expected to leave, and the words read.

        Raises:
            SettingsError: ``epochs`` or both totals are missing, a setting is out of range, or the
                model has no words.
            InputError: The text cannot be read.
            DivergenceError: The learning rate is too high.

        Example:
            >>> model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
        """
        if self._is_training:
            raise SettingsError("a callback cannot train the model that is calling it")
        source = self._source(corpus_iterable, corpus_file)
        if total_examples is None and total_words is None:
            raise SettingsError(
                "the rate needs the text's length; give total_examples, as model.corpus_count "
                "has it after build_vocab, or total_words"
            )
        if not epochs:
            raise SettingsError("train needs epochs of 1 or more, as in epochs=model.epochs")
        observers = as_observers(callbacks or ())
        alpha, min_alpha = start_alpha or self.alpha, end_alpha or self.min_alpha
        settings = self._settings(alpha=alpha, min_alpha=min(alpha, min_alpha), epochs=epochs)
        model, hardware = self._ready(settings, is_quick=True), self._hardware()
        parameters, settings = model._parameters, model.settings
        hardware.check(settings, len(self.wv))
        with hardware.starting_threads():
            passes = self._read(source, has_callbacks=bool(observers))
        text = passes.text
        self.alpha, self.min_alpha, self.epochs = alpha, min_alpha, epochs
        self.compute_loss, self.running_training_loss = compute_loss, 0.0
        if not self.train_count and (len(self.wv) < 2 or not text.known_tokens):
            warn(_why_nothing_trains(text))
        if not self.train_count and not parameters.vocabulary.counts.any():
            raise SettingsError("every word has a count of 0; give the counts of a text")
        if len(self.wv) < 2:
            return 0, epochs * text.tokens

        self._longest_sentence = max(self._longest_sentence, text.longest_sentence)
        if self.window > self._longest_sentence and not self._is_left_to_recipe("window"):
            settings = whole_window(settings, self._longest_sentence, may_grow=passes.may_vary)
        seed = (settings.seed + self.train_count * _SEED_STEP) % 2**64
        model.settings, model.history = replace(settings, seed=seed), []
        threads = 1 if source.path is None else hardware.threads
        pace = Pace.of(text, total_examples, total_words, threads)
        phases = self._phases(settings, pace)
        sentences = Sentences(
            ids_for=passes.ids_for, counts=parameters.vocabulary.counts, tokens=text.known_tokens
        )
        # It is kept only if the call ends well, since a trainer that was stopped is spent.
        backend: Reusing = vars(self).pop("_backend", None) or Reusing()
        backend.use(_fitted(hardware.local, text, epochs, has_recipe=bool(self.recipe)))
        run = _Run(self, observers, passes, backend)
        logs = [LogMessages()] if logger.isEnabledFor(logging.INFO) else []
        anchor, is_brief = Anchor.of(parameters, settings), text.counts is None
        try:
            with hardware.starting_threads():
                fit(
                    model,
                    sentences,
                    phases,
                    backend,
                    [*logs, run],
                    anchor=anchor,
                    refinement=Refinement(model.settings, lambda task, fraction: None),
                    is_brief=is_brief,
                )
        except DivergenceError:
            model._fuse = None  # since numbers that have run away cannot be fused
            raise
        finally:
            self._show(model)
        self._backend = backend
        self.train_count += 1
        for observer in observers:
            observer.training_ended(self)  # type: ignore[arg-type]
        return round(run.kept_tokens), run.tokens

    def get_latest_training_loss(self) -> float:
        """The sum of the negative log-likelihoods of all predictions since ``train`` was called.

        It is the attribute ``running_training_loss``, which a callback may set back to 0.

        Returns:
            The sum, over all the threads.

        Example:
            >>> model.get_latest_training_loss() > 0
            True
        """
        return self.running_training_loss

    def make_cum_table(self) -> None:
        """Draw negative samples by the counts as they are now, after an edit in ``wv.expandos``.

        Example:
            >>> model.wv.set_vecattr("france", "count", 1000)
            >>> model.make_cum_table()
        """
        vars(self).pop("_backend", None)

    def _do_train_job(self, sentences: Batch, alpha: float, inits: Batch) -> tuple[int, int]:
        """gensim's hook for a batch. The module ``jobs`` says what it does here."""
        inits.extend(sentences)
        words = sum(map(len, sentences))
        return words, words

    def _job(self, batch: Batch) -> Batch:
        handed_on: Batch = []
        self._do_train_job(batch, self.alpha, handed_on)
        return handed_on

    def _phases(self, settings: Settings, pace: Pace) -> list[Phase]:
        return plan(settings, self, None if self.recipe else pace)

    def _read(self, source: Source, *, has_callbacks: bool) -> Passes:
        threads, held = self._hardware().threads, self._held_scan
        may_vary = source.may_vary(has_callbacks=has_callbacks)
        if source.path is None and type(self)._do_train_job is not ModelTraining._do_train_job:
            may_vary = not isinstance(source.sentences, Iterator)
            jobs = Jobs(source.sentences, self._job, self.batch_words, threads)
            source = replace(source, sentences=jobs)
        if held and held[1] and held[0].is_same(source):
            self._held_scan = None
            first = source.encode(held[1], self.wv)
        else:
            first = source.read(self.wv, threads)
        return Passes(first, source, self.wv, threads, may_vary=may_vary)


@dataclass(eq=False)
class _Run(Observer):
    """Keeps the attributes up to date, and gives the callbacks the object that has them."""

    owner: Any
    callbacks: Sequence[Observer]
    passes: Passes
    backend: Reusing
    tokens: int = 0
    kept_tokens: float = 0

    def training_began(self, model: Model) -> None:
        self._tell("training_began", model)

    def epoch_began(self, model: Model) -> None:
        self._tell("epoch_began", model)

    def summed(self, totals: Totals) -> None:
        own = totals.skipgram_log_likelihood if self.owner.sg else totals.cbow_log_likelihood
        self.owner.running_training_loss -= own

    def epoch_ended(self, model: Model, epoch: Epoch) -> None:
        self.tokens += self.passes.text.tokens
        kept = self.backend.keep_probabilities[model.settings._architecture]
        self.kept_tokens += self.passes.text.expected_kept(kept)
        self.owner.total_train_time += epoch.seconds
        self._tell("epoch_ended", model, epoch)

    def _tell(self, event: str, model: Model, *arguments: object) -> None:
        for callback in self.callbacks:
            self.owner._show(model)
            getattr(callback, event)(self.owner, *arguments)
            self.owner._synced()


def _fitted(local: Backend, text: EncodedText, epochs: int, *, has_recipe: bool) -> Backend:
    """The back end for one call. Without a recipe, it learns as gensim does on a short run too."""
    if not isinstance(local, Processor):
        return local
    threads = 1 if len(text.ids) < _FEWEST_FOR_THREADS else local.threads
    if has_recipe:
        return replace(local, threads=threads)
    tokens = epochs * text.known_tokens
    return replace(
        local,
        threads=threads,
        in_order=True,
        copies_words=tokens >= _FEWEST_FOR_COPIES,
        writes_per_merge=_WRITES_PER_TOP_MERGE
        if tokens < _FEWEST_FOR_NODE_COPIES
        else local.writes_per_merge,
    )


def _why_nothing_trains(text: EncodedText) -> str:
    if not text.tokens:
        return "the text is empty, so nothing is trained; a generator can be read only once"
    if not text.known_tokens:
        return "the text has none of the model's words, so nothing is trained"
    return "the vocabulary is one word, so nothing is trained; lower min_count"
