"""What ``Doc2Vec`` changes in the parts of ``Word2Vec``: a text has tags, and so has the step."""

from dataclasses import replace
from typing import Any

import numpy as np

from ct2vec._backends.step import Step
from ct2vec._corpus import Scan
from ct2vec._corpus.documents import DocumentScan
from ct2vec._corpus.vocabulary import Vocabulary
from ct2vec._errors import SettingsError
from ct2vec._files import StrPath
from ct2vec._gensim.documents import DocumentSource
from ct2vec._gensim.errors import UnsupportedError
from ct2vec._gensim.schedule import Pace
from ct2vec._gensim.tags import TagCounts, add_tags, forget_tags, start_vectors
from ct2vec._gensim.word2vec import Word2Vec
from ct2vec._model.model import Model
from ct2vec._model.parameters import Matrix
from ct2vec._model.settings import Settings
from ct2vec._model.view import checked_matrix, locks_of
from ct2vec._model.word_rows import ngrams_of
from ct2vec._training.phases import Phase
from ct2vec._vectors.conversion import is_vectors
from ct2vec._vectors.tag_vectors import TagVectors


class DocumentTraining(Word2Vec):
    """The part of ``Doc2Vec`` that gives tags their rows, and trains them."""

    dv: TagVectors
    dbow_words: int
    dm_concat: int

    _scanned_tags: list[Any] | None = None
    """The fields of a ``TagCounts``, from ``scan_vocab`` until the words are chosen."""
    _trained_tags: Matrix
    _TRANSIENT = (*Word2Vec._TRANSIENT, "_trained_tags", "_inference")

    def init_weights(self) -> None:
        """Forget all that has been learnt, and start the same words and tags from ``seed`` again.

        Example:
            >>> model = ct2vec.Doc2Vec(corpus_file="corpus.txt")
            >>> model.init_weights()
        """
        super().init_weights()
        start_vectors(self._own_dv(), self.vector_size, self._settings().seed)

    def reset_from(self, other_model: Any) -> None:
        """Take another model's words, tags and counts, and start their vectors from ``seed``.

        Args:
            other_model: A ``Doc2Vec``, ct2vec's or gensim's. Its training is not taken.

        Example:
            >>> second = ct2vec.Doc2Vec(dm=0)
            >>> second.reset_from(ct2vec.Doc2Vec(corpus_file="corpus.txt"))
        """
        self.dv = TagVectors.copy_of(other_model.dv)
        super().reset_from(other_model)

    def _source(self, sentences: object, path: StrPath | None) -> DocumentSource:
        self._check_mode(self._settings())
        self._own_dv()
        return DocumentSource.checked(sentences, path, self)

    def _note(self, scan: Scan) -> None:
        assert isinstance(scan, DocumentScan)
        self._scanned_tags = list(TagCounts.of(scan.tagging))

    def _set_words(self, kept: Vocabulary) -> None:
        if self._scanned_tags:
            forget_tags(self._own_dv(), self.vector_size)
        self._add_tags()
        super()._set_words(kept)

    def _add_words(self, kept: Vocabulary, raw: Vocabulary) -> None:
        self._add_tags()
        super()._add_words(kept, raw)

    def _add_tags(self) -> None:
        if found := vars(self).pop("_scanned_tags", None):
            add_tags(self._own_dv(), TagCounts(*found), self._settings().seed)

    def _own_dv(self) -> TagVectors:
        """A program may have put gensim's vectors there, or plain ones."""
        if not isinstance(dv := vars(self)["dv"], TagVectors):
            if not is_vectors(dv):
                raise SettingsError(f"dv must be KeyedVectors, not {type(dv).__name__}")
            self.dv = TagVectors.copy_of(dv)
        return self.dv

    def _synced(self, settings: Settings | None = None, *, is_quick: bool = False) -> Model:
        model, dv = super()._synced(settings, is_quick=is_quick), self._own_dv()
        if model._is_training and dv.vectors is not (held := self._trained_tags):
            if len(dv) != len(held):
                raise SettingsError("the tags cannot change while the model trains; do it after")
            held[:] = checked_matrix("dv.vectors", dv.vectors, held.shape[1], len(held))
            dv.vectors = held
        model._parameters.tags = dv
        return model

    def _show(self, model: Model) -> None:
        super()._show(model)
        self.dv.norms = None

    def _phases(self, settings: Settings, pace: Pace) -> list[Phase]:
        dv = self.dv
        matrix = checked_matrix("dv.vectors", dv.vectors, settings.vector_size, len(dv))
        dv.vectors = self._trained_tags = np.require(matrix, requirements=("C", "W"))
        has_words = bool(self.dbow_words or not self.sg)

        def tagged(step: Step) -> Step:
            return replace(self._tagged(step, has_words=has_words), tag_gains=locks_of(dv))

        return [phase.with_steps(tagged) for phase in super()._phases(settings, pace)]

    def _tagged(self, step: Step, *, has_words: bool) -> Step:
        window = self._settings().window if has_words and self.window else 0
        # A negative that served one tag again would only be the same sample with more weight.
        return replace(
            step,
            has_tags=True,
            window=window,
            shrink=bool(self.shrink_windows and window),
            negative_reuse=1,
        )

    def _check_mode(self, settings: Settings) -> None:
        if self.dm_concat and not self.sg:
            raise UnsupportedError(
                "ct2vec has no dm_concat; leave it at 0, for the mean or the sum of the window"
            )
        if self.device != "cpu":
            raise SettingsError("Doc2Vec trains on the processor only; leave out device")
        extras = self.recipe, ngrams_of(settings), settings.positions, settings.weight_decay
        if settings.has_two_models or any(extras):
            raise SettingsError(
                "Doc2Vec works with word2vec's plain model only, and not with a recipe, subwords, "
                "positions or weight decay; for texts, use this model's wv.embed"
            )
