"""The public result of training. Other modules reach its state through the functions here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ct2vec._errors import SettingsError, option, warn
from ct2vec._files import StrPath, display_name, resolve_path
from ct2vec._files.tensors import damaged
from ct2vec._machine.memory import check_memory
from ct2vec._model.edits import take_edits, take_fused_edits
from ct2vec._model.fasttext_files import map_any_model
from ct2vec._model.fusion import fuse, fused_subwords
from ct2vec._model.parameters import Architecture, Matrix, Parameters
from ct2vec._model.saving import Saved, write_model
from ct2vec._model.settings import FIELDS, Settings
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keywords import no_attribute

_GENSIM_ONLY = {
    **dict.fromkeys(("build_vocab", "train"), "use ct2vec.train(text, init_model=model)"),
    **dict.fromkeys(("most_similar", "similarity", "save_word2vec_format"), "it is on model.wv"),
    **{name: f"use model.settings.{name}" for name in FIELDS},
    "get_latest_training_loss": "use model.history[-1].loss",
}


@dataclass(frozen=True, kw_only=True)
class Epoch:
    """One pass over the text, as a line of the log has it.

    Example:
        >>> [epoch.loss for epoch in ct2vec.train("corpus.txt").history]
    """

    phase: str
    """``"word2vec"`` for one model. For two, ``"pretrain"`` and then the name of their method."""
    epoch: int
    """From 1, across the phases."""
    tokens: int
    """The known words read, before subsampling."""
    seconds: float
    """The time that it took."""
    loss: float
    """The mean negative log-likelihood of a prediction. With two models, skip-gram's."""
    loss_cb: float | None = None
    """CBOW's, when two models train."""
    bytes_sent: int | None = None
    """On a cluster, by rank 0. Every rank sends about as much."""


class Model:
    """Trained word vectors, with all that it takes to train them further.

    A model comes from ``ct2vec.train`` or ``ct2vec.load_model``. What you change in ``wv``, added
    words included, is saved with the model and is trained on when the model is continued.

    Example:
        >>> model = ct2vec.train("corpus.txt")
        >>> model.wv.most_similar("france")
        >>> continued = ct2vec.train([["more", "text"]] * 5, init_model=model)
    """

    _is_training = False
    _has_fused_edits = False

    def __init__(self, parameters: Parameters, settings: Settings) -> None:
        self._parameters = parameters
        self.settings = settings
        """The settings of its last training."""
        self.history: list[Epoch] = []
        """The epochs of its last training."""

    def __repr__(self) -> str:
        words, size = len(self._parameters.vocabulary), self._parameters.size
        return f"Model<method={self.settings.method}, vector_size={size}, {words} words>"

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise no_attribute("a ct2vec.Model", name, _GENSIM_ONLY)

    @cached_property
    def wv(self) -> KeyedVectors:
        """The word vectors. Under fusion they come from both models, and otherwise from one."""
        return self._own_vectors()

    @cached_property
    def wv_cb(self) -> KeyedVectors:
        """CBOW's own word vectors. After complementary learning, Song and Shi call them CTCB."""
        if ("cbow", "inputs") not in self._parameters.matrices:
            raise SettingsError("this model has no CBOW vectors; use wv, or train with method='ct'")
        is_own = self._architecture == "cbow" and not self.settings.fusion
        return self.wv if is_own else self._vectors("cbow")

    def save(self, path: StrPath) -> None:
        """Write the whole model, for ``load_model`` and ``init_model``. Queries read it too.

        The file has no timings or traffic, so that the same training gives the same bytes.

        Args:
            path: The file to write, by convention ``NAME.ct2vec``.

        Raises:
            OutputError: The file cannot be written.
            SettingsError: ``wv`` was changed in a way that a model cannot hold.

        Example:
            >>> ct2vec.train("corpus.txt").save("model.ct2vec")
        """
        timeless = [replace(epoch, seconds=0.0, bytes_sent=None) for epoch in self.history]
        self._write(resolve_path(path), timeless)

    @property
    def _architecture(self) -> Architecture:
        return "skipgram" if self.settings.sg else "cbow"

    def _own_vectors(self) -> KeyedVectors:
        if not self.settings.fusion:
            return self._vectors(self._architecture)
        parameters, vocabulary = self._parameters, self._parameters.vocabulary
        # While the model trains, a copy shows whether a callback has edited it.
        rows = self._fused().copy() if self._is_training else self._fused()
        subwords = fused_subwords(parameters, rows)
        vectors = KeyedVectors._wrap(vocabulary.words, rows, vocabulary.counts, subwords)
        return vectors._with_rule(parameters.tokenizer)

    def _fused(self) -> Matrix:
        if self._parameters.fused is None:
            self._parameters.fused = fuse(self._parameters, self.settings.spelling)
        return self._parameters.fused

    def _vectors(self, architecture: Architecture) -> KeyedVectors:
        vocabulary = self._parameters.vocabulary
        rows = self._parameters.vectors(architecture, centered=self.settings.center)
        subwords = self._parameters.subwords(architecture, centered=self.settings.center)
        vectors = KeyedVectors._wrap(vocabulary.words, rows, vocabulary.counts, subwords)
        return vectors._with_rule(self._parameters.tokenizer)

    def _take_edits(self) -> None:
        handed_out: dict[str, Architecture] = {"wv_cb": "cbow", "wv": self._architecture}
        for name, architecture in handed_out.items():
            if (vectors := self.__dict__.get(name)) is None:
                continue
            if name == "wv" and self.settings.fusion:
                self._has_fused_edits |= take_fused_edits(
                    self._parameters, self._fused(), vectors, is_training=self._is_training
                )
            else:
                take_edits(
                    self._parameters,
                    architecture,
                    vectors,
                    centered=self.settings.center,
                    is_training=self._is_training,
                )

    def _write(self, path: StrPath, history: list[Epoch], **notes: Any) -> None:
        self._take_edits()
        notes["history"] = [asdict(epoch) for epoch in history]
        shown = self.__dict__.get("wv")
        if shown is None or shown.index_to_key != self._parameters.vocabulary.words:
            shown = self._own_vectors()
        vectors = shown.vectors.astype(np.float32, copy=False)
        write_model(path, Saved(self._parameters, self.settings, notes, vectors))


def load_model(path: StrPath) -> Model:
    """Read what ``Model.save``, ``-save-model`` or ``-checkpoint`` wrote.

    Args:
        path: The saved model, of this release or any earlier one, or fastText's ``.bin``.

    Returns:
        The whole model, in memory. To query its vectors only, ``load_vectors`` is faster.

    Raises:
        InputError: The file is missing, damaged or not a model.

    Example:
        >>> ct2vec.train("corpus.txt").save("model.ct2vec")
        >>> model = ct2vec.load_model("model.ct2vec")
    """
    path = resolve_path(path)
    saved, name = map_any_model(path), display_name(path)
    mapped = saved.parameters
    check_memory(
        mapped.bytes_for(mapped.matrices),
        f"to query {name}, open it with load_vectors, which maps it",
    )
    model = Model(replace(mapped, matrices={}), saved.settings)
    restore(model, saved, name)
    if (mapped.centers or mapped.word_rows) and mapped.fused is None:
        # Writing an edited vector into the rows and reading it back may change its last bit.
        model.wv.vectors = np.array(saved.vectors)
    return model


def parameters_of(model: Model) -> Parameters:
    """The model's parameters, with all edits of its vectors in them. They are only to be read."""
    model._take_edits()
    return model._parameters


def restore(model: Model, saved: Saved, name: str) -> None:
    """Give ``model`` the history, the tree and a copy of the matrices of the file ``name``."""
    try:
        model.history = [_epoch(each) for each in saved.notes["history"]]
    except (KeyError, TypeError) as error:
        raise damaged(name, "its history cannot be read") from error
    model._parameters.copy_from(saved.parameters)


def save_with_notes(model: Model, path: StrPath, **notes: Any) -> None:
    """Write the model with its timings, and with ``notes`` that JSON can carry."""
    model._write(path, model.history, **notes)


class TrainingAccess:
    """The right to change a model's parameters, for the length of a ``with`` block."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.parameters = parameters_of(model)
        self._centers = self.parameters.centers

    def __enter__(self) -> Self:
        self.model._is_training, self.model._has_fused_edits = True, False
        self._forget_vectors()
        return self

    def __exit__(self, *_: object) -> None:
        del self.model._is_training

    @contextmanager
    def paused(self) -> Iterator[Model]:
        """The model, for callbacks to read and edit. No training goes on inside."""
        yield self.model
        self.model._take_edits()
        if any(len(each) > len(self.parameters.vocabulary) for each in self._forget_vectors()):
            warn("words cannot join a model while it trains; add them to model.wv afterwards")

    def outdate_vectors(self) -> None:
        """Call before training, after which the vectors have to be read from the matrices anew."""
        if self.model._has_fused_edits:
            self.model._has_fused_edits = False
            warn(
                "fused vectors are made anew after each epoch, so a callback's edit of model.wv is "
                f"refused; edit them after training, or set {option('fusion')} to 0"
            )
        self.parameters.centers, self.parameters.fused = self._centers, None

    def finish(self, finalize: Callable[[Parameters], None] | None) -> None:
        if finalize:
            finalize(self.parameters)
        if self.model.settings.fusion:
            self.model._fused()

    def _forget_vectors(self) -> list[KeyedVectors]:
        """The vectors remember their lengths and may be a copy, so training outdates them."""
        cache = self.model.__dict__
        return [cache.pop(name) for name in ("wv", "wv_cb") if name in cache]


def _epoch(saved: dict[str, Any]) -> Epoch:
    return Epoch(
        **{field.name: saved[field.name] for field in fields(Epoch) if field.name in saved}
    )
