"""Hands a model's parameters to the epoch loop, and back to the model whenever that pauses."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import SettingsError, option
from ct2vec._model.fusion import Anchor, fuse
from ct2vec._model.model import Model, outdate_vectors, take_edits
from ct2vec._model.parameters import Matrix, Parameters
from ct2vec._model.view import locks_of

Refine = Callable[[Anchor | None, Callable[[], NDArray[np.bool_]]], object]
"""Gets the anchor of a continued model, and marks for the words that are to stay as they are."""


class TrainingAccess:
    """The right to change the parameters of a model whose edits have been taken, inside ``with``.

    Fused vectors keep the axes and the edits of ``anchor``.
    """

    def __init__(self, model: Model, anchor: Anchor | None) -> None:
        self.model, self.parameters, settings = model, model._parameters, model.settings
        self.locks = locks_of(model._view.wv)
        self.has_fused_edits = False
        """Whether a callback has edited the fused vectors."""
        self._anchor = self._first_anchor = anchor
        self._unedited = self.parameters.fused
        if settings.fusion and not anchor and self.locks is not None and (self.locks != 1).any():
            raise SettingsError(
                "fusion gives vectors new axes, so it cannot keep those that vectors_lockf locks; "
                f"set {option('recipe')} to tuned"
            )
        self.parameters.make_writable()
        if settings.center and self.locks is not None:  # the mean would take locked words along
            self.parameters.fix_center(settings._architecture)
        self._centers = {} if settings.center and self.locks is None else self.parameters.centers

    def __enter__(self) -> Self:
        self.model._is_training = True
        self.model._fuse = self._fuse if self._anchor else None
        outdate_vectors(self.model)
        return self

    def __exit__(self, *_: object) -> None:
        self.model._is_training = False
        if self.parameters.fused is not None:
            self.model._fuse = None

    @contextmanager
    def paused(self) -> Iterator[Model]:
        """The model, for callbacks to read and edit. No training goes on inside."""
        yield self.model
        fused, unedited = take_edits(self.model).fused, self._unedited
        if fused is not unedited and fused is not None and unedited is not None:
            self._unedited = fused
            if not np.array_equal(fused, unedited):
                self.keep_fused_edits()
        outdate_vectors(self.model)

    def keep_fused_edits(self) -> None:
        """Let later fusions start from the fused vectors as they are now."""
        self._anchor = Anchor.of(self.parameters, self.model.settings, self._held_words())
        self.has_fused_edits = True

    def resume(self) -> None:
        """Call before training, after which the center and the fusion are worked out anew."""
        self.parameters.centers, self.parameters.fused = self._centers, None
        self.model._fuse = self._fuse if self.model.settings.fusion else None

    def finish(self, finalize: Callable[[Parameters], None] | None, refine: Refine) -> None:
        if finalize:
            finalize(self.parameters)
        if self.model.settings.fusion:
            self.parameters.fused = self._fuse()
            self.parameters.fused_from = self.parameters.vocabulary
        refine(self._first_anchor, self._held_words)
        self._unedited = self.parameters.fused

    def _fuse(self) -> Matrix:
        fused = fuse(self.parameters, self.model.settings.spelling)
        if anchor := self._anchor:
            fused = replace(anchor, is_held=self._held_words()[: len(anchor.shown)]).moved_to(fused)
        self._unedited = fused
        return fused

    def _held_words(self) -> NDArray[np.bool_]:
        is_held = np.zeros(len(self.parameters.vocabulary), bool)
        if self._anchor:
            is_held[: len(self._anchor.is_held)] = self._anchor.is_held
        return is_held if self.locks is None else is_held | (self.locks == 0)
