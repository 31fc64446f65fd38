"""The public result of training."""

import warnings
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ct2vec._errors import InputWarning, SettingsError
from ct2vec._files import StrPath, display_name
from ct2vec._files.tensors import damaged
from ct2vec._model.memory import check_memory
from ct2vec._model.parameters import Architecture, Parameters
from ct2vec._model.saving import Saved, map_model, write_model
from ct2vec._model.settings import Settings
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keywords import no_attribute

_GENSIM_ONLY = {
    **dict.fromkeys(("build_vocab", "train"), "use ct2vec.train(text, init_model=model)"),
    **dict.fromkeys(("most_similar", "similarity", "save_word2vec_format"), "it is on model.wv"),
    **{field.name: f"use model.settings.{field.name}" for field in fields(Settings)},
    "get_latest_training_loss": "use model.history[-1].loss",
}


@dataclass(frozen=True, kw_only=True)
class Epoch:
    """One pass over the text, as a line of the log has it."""

    phase: str
    epoch: int
    """From 1, across the phases."""
    tokens: int
    """The known words read, before subsampling."""
    seconds: float
    loss: float
    """The mean negative log-likelihood of a prediction. With two models, skip-gram's."""
    loss_cb: float | None = None
    """CBOW's, when two models train."""
    bytes_sent: int | None = None
    """On a cluster, by rank 0. Every rank sends about as much."""


class Model:
    """Trained word vectors, with all that it takes to train them further."""

    def __init__(self, parameters: Parameters, settings: Settings) -> None:
        """Private: a model comes from ``ct2vec.train`` or ``ct2vec.load_model``."""
        self._parameters = parameters
        self.settings = settings
        self.history: list[Epoch] = []

    def __repr__(self) -> str:
        words, size = len(self._parameters.vocabulary), self._parameters.size
        return f"Model<method={self.settings.method}, vector_size={size}, {words} words>"

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise no_attribute("a ct2vec.Model", name, _GENSIM_ONLY)

    @cached_property
    def wv(self) -> KeyedVectors:
        """The word vectors. After complementary learning, the paper's CTSG."""
        return self._vectors("skipgram" if self.settings.sg else "cbow")

    @cached_property
    def wv_cb(self) -> KeyedVectors:
        """CBOW's word vectors. After complementary learning, the paper's CTCB."""
        if ("cbow", "inputs") not in self._parameters.matrices:
            raise SettingsError("this model has no CBOW vectors; use wv, or train with method='ct'")
        return self._vectors("cbow")

    def save(self, path: StrPath) -> None:
        """Write the whole model, for ``load_model`` and ``init_model``. Queries read it too.

        The file has no timings or traffic, so that the same training gives the same bytes.
        """
        if "wv" in self.__dict__ and len(self.wv) != len(self._parameters.vocabulary):
            message = "the words added to model.wv are no part of the model; use model.wv.save too"
            warnings.warn(message, InputWarning, stacklevel=2)
        self._write(path, [replace(epoch, seconds=0.0, bytes_sent=None) for epoch in self.history])

    def _write(self, path: StrPath, history: list[Epoch], **notes: Any) -> None:
        notes["history"] = [asdict(epoch) for epoch in history]
        vectors = Model(self._parameters, self.settings).wv.vectors
        write_model(path, Saved(self._parameters, self.settings, notes), vectors)

    def _restore(self, saved: Saved, name: str) -> None:
        """Take the history, the tree and a copy of the matrices from the file called ``name``."""
        try:
            self.history = [_epoch(each) for each in saved.notes["history"]]
        except (KeyError, TypeError) as error:
            raise damaged(name, "its history cannot be read") from error
        self._parameters.tree = saved.parameters.tree
        for key in saved.parameters.matrices:
            self._parameters.add_zeros(*key)[:] = saved.parameters.rows(*key)

    def _vectors(self, architecture: Architecture) -> KeyedVectors:
        vocabulary = self._parameters.vocabulary
        rows = self._parameters.rows(architecture)
        if self.settings.center:
            rows = rows - rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        return KeyedVectors._wrap(vocabulary.words, rows, vocabulary.counts)

    def _forget_vectors(self) -> None:
        """Call after changing the parameters, since the vectors remember their lengths."""
        for name in ("wv", "wv_cb"):
            self.__dict__.pop(name, None)


def load_model(path: StrPath) -> Model:
    """Read what ``Model.save``, ``-save-model`` or ``-checkpoint`` wrote."""
    saved, name = map_model(path), display_name(path)
    mapped = saved.parameters
    check_memory(
        len(mapped.matrices) * mapped.matrix_bytes,
        f"to query {name}, open it with load_vectors, which maps it",
    )
    model = Model(Parameters(mapped.vocabulary, mapped.size), saved.settings)
    model._restore(saved, name)
    return model


def _epoch(saved: dict[str, Any]) -> Epoch:
    return Epoch(
        **{field.name: saved[field.name] for field in fields(Epoch) if field.name in saved}
    )
