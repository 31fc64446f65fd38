"""The public result of training. Other modules reach its state through the functions here."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ct2vec._errors import SettingsError
from ct2vec._files import File, StrPath, display_name, resolve_path
from ct2vec._machine.memory import check_memory
from ct2vec._model.fasttext_files import open_any_model
from ct2vec._model.growth import own_matrices, rebuilt
from ct2vec._model.parameters import Matrix, Parameters
from ct2vec._model.recommendations import Recommender
from ct2vec._model.saving import Saved, write_model
from ct2vec._model.settings import FIELDS, Settings
from ct2vec._model.view import UnusableEditError, View
from ct2vec._model.word_rows import ngrams_of
from ct2vec._row_blocks import non_finite_rows
from ct2vec._storage.migrations.pickles import model_state
from ct2vec._storage.tensors import damaged
from ct2vec._vectors.conversion import as_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keys import Key
from ct2vec._vectors.keywords import no_attribute
from ct2vec._vectors.tag_vectors import TagVectors

_GENSIM_ONLY = {
    **dict.fromkeys(("build_vocab", "train"), "use ct2vec.train(text, init_model=model)"),
    **dict.fromkeys(("most_similar", "similarity", "save_word2vec_format"), "it is on model.wv"),
    **{name: f"use model.settings.{name}" for name in FIELDS},
    "dv": "only a model that Doc2Vec saved has vectors of documents",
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
    _recommender: Recommender | None = None
    _fuse: Callable[[], Matrix] | None = None  # while training has left the fused vectors unmade

    def __init__(
        self, parameters: Parameters, settings: Settings, wv: KeyedVectors | None = None
    ) -> None:
        """Private. Whatever ``wv`` differs in from ``parameters`` counts as an edit."""
        self._parameters = parameters
        self.settings = settings
        """The settings of its last training."""
        self.history: list[Epoch] = []
        """The epochs of its last training."""
        self._attributes: dict[str, Any] = {}  # those of a Word2Vec, which its file keeps
        self._view = View(self._blank(), is_stale=True) if wv is None else View(wv)
        self._cbow_view: View | None = None

    def __repr__(self) -> str:
        words, size = len(self._parameters.vocabulary), self._parameters.size
        return f"Model<method={self.settings.method}, vector_size={size}, {words} words>"

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise no_attribute("a ct2vec.Model", name, _GENSIM_ONLY)

    def __getstate__(self) -> dict[str, Any]:
        wv, parameters = self.wv, self._parameters
        if wv._inputs is not None and wv._subwords is self._view._shown[3]:
            # The vectors carry all of the inputs, which need not be pickled twice.
            own, parameters = self.settings._architecture, replace(parameters)
            if self.settings.center:
                parameters.fix_center(own)
            parameters.matrices = {
                k: m for k, m in parameters.matrices.items() if k != (own, "inputs")
            }
        return {
            "parameters": parameters,
            "settings": self.settings,
            "history": self.history,
            "attributes": self._attributes,
            "wv": wv,
            "wv_cb": self._cbow_view and self._cbow_view.wv,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = model_state(state)
        Model.__init__(self, state["parameters"], state["settings"], state.get("wv"))
        self.history, self._attributes = state["history"], state["attributes"]
        self._view.wv._with_rule(state.get("tokenizer") or self._view.wv._tokenizer)
        if state.get("wv_cb") not in (None, self._view.wv):
            self._cbow_view = View(state["wv_cb"])

    @property
    def wv(self) -> KeyedVectors:
        """The word vectors. Under fusion they come from both models, and otherwise from one."""
        if self._view.is_stale:  # a callback may have kept the last ones
            self._view.wv = copy.copy(self._view.wv)
            vars(self._view.wv).pop("key_to_index", None)
        return shown_vectors(self)

    @wv.setter
    def wv(self, vectors: KeyedVectors) -> None:
        shown_vectors(self)
        self._view.wv = as_vectors(vectors, "wv")

    @property
    def wv_cb(self) -> KeyedVectors:
        """CBOW's own word vectors. After complementary learning, Song and Shi call them CTCB."""
        if not self.settings.sg and not self.settings.fusion:
            return self.wv
        if self._cbow_view is None:
            if ("cbow", "inputs") not in take_edits(self).matrices:
                raise SettingsError(
                    "this model has no CBOW vectors; use wv, or train with method='ct'"
                )
            self._cbow_view = View(self._blank()._with_rule(self._view.wv._tokenizer))
            self._cbow_view.show(*self._as_cbow(), is_training=True)
        return self._cbow_view.wv

    @property
    def dv(self) -> KeyedVectors:
        """The vectors of the documents' tags, in a model that ``Doc2Vec`` saved."""
        if not (tags := self._parameters.tags):
            raise AttributeError("dv")
        return tags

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
        save_model(self, resolve_path(path))

    def recommend(
        self,
        basket: Iterable[Key],
        topn: int = 10,
        *,
        among: Iterable[Key] | None = None,
        exclude: Iterable[Key] | None = None,
    ) -> list[tuple[Any, float]]:
        """Find the items that are likeliest to join a basket. Its own are never among them.

        It works best under the recipe ``"items"``. An id may be an integer or its digits.

        Args:
            basket: A list of items. Unknown ones are skipped, and if none is left, the most
                popular items are recommended.
            topn: The most items to return.
            among: The items to choose from, such as those in stock. By default, all.
            exclude: Items to leave out.

        Returns:
            (item, score) pairs, the best first. The scores of all items outside the basket add up
            to 1, whatever ``among`` and ``exclude`` leave out.

        Raises:
            SettingsError: ``topn`` is negative, or an argument is not a list of items.

        Example:
            >>> shop = ct2vec.train([[1, 2, 3], [1, 2], [4, 5]] * 50, recipe="items", sample=0)
            >>> shop.recommend([4], topn=1)[0][0]
            5
        """
        return self.recommend_batch([basket], topn, among=among, exclude=exclude)[0]

    def recommend_batch(
        self,
        baskets: Iterable[Iterable[Key]],
        topn: int = 10,
        *,
        among: Iterable[Key] | None = None,
        exclude: Iterable[Key] | None = None,
    ) -> list[list[tuple[Any, float]]]:
        """``recommend`` for many baskets, several times faster than a loop.

        Args:
            baskets: Lists of items, in a list or a column.
            topn: The most items to return for each.
            among: As in ``recommend``, for every basket.
            exclude: As in ``recommend``, for every basket.

        Returns:
            A list of (item, score) pairs for each basket.

        Raises:
            SettingsError: As in ``recommend``.

        Example:
            >>> answers = ct2vec.train(sentences, recipe="items").recommend_batch([["king"], []])
        """
        wv, recommender = self.wv, self._recommender
        if recommender is None or not recommender.is_for(wv):
            recommender = self._recommender = Recommender(take_edits(self), self.settings, wv)
        return recommender.recommend(baskets, topn, among, exclude)

    def _blank(self) -> KeyedVectors:
        parameters = self._parameters
        vectors = np.zeros((0, parameters.size), np.float32)
        return KeyedVectors._wrap(list(parameters.vocabulary.words), vectors)

    def _as_cbow(self) -> tuple[Parameters, Settings]:
        return replace(self._parameters, fused=None), replace(self.settings, sg=False)


def load_model(path: StrPath) -> Model:
    """Read what ``Model.save``, ``Word2Vec.save``, ``-save-model`` or ``-checkpoint`` wrote.

    Args:
        path: The saved model, of this release or any earlier one, or fastText's ``.bin``.

    Returns:
        The whole model, in memory. To query its vectors only, ``load_vectors`` takes less.

    Raises:
        InputError: The file is missing, damaged or not a model.

    Example:
        >>> ct2vec.train("corpus.txt").save("model.ct2vec")
        >>> model = ct2vec.load_model("model.ct2vec")
    """
    path = resolve_path(path)
    return model_from(open_any_model(path), display_name(path))


def model_from(
    saved: Saved, name: str, kind: type[KeyedVectors] = KeyedVectors, *, mmap: bool = False
) -> Model:
    """The model in the file ``name``, with vectors of the class ``kind``."""
    parameters, settings, file = saved.parameters, saved.settings, saved.vectors
    if not mmap:
        advice = f"to query {name}, open it with load_vectors and mmap=True"
        check_memory(parameters.bytes_for(parameters.matrices), advice)
        parameters.make_writable()
        parameters.tags = parameters.tags and TagVectors.copy_of(parameters.tags)
    if not settings.fusion:  # then the subwords are rows of the parameters, as the vectors may be
        file = replace(file, subwords=None)
        if not settings.center and not parameters.word_rows:
            file.rows = parameters.rows(settings._architecture)
    wv = kind._from_file(file if mmap else file.in_memory())
    parameters.fused = wv.vectors if settings.fusion else None
    parameters.fused_from = parameters.vocabulary
    model = Model(parameters, settings, wv)
    model._view.link(parameters, settings)
    try:
        model.history = [_epoch(each) for each in saved.notes["history"]]
        model._attributes = {**saved.notes.get("attributes", {})}
    except (KeyError, TypeError) as error:
        raise damaged(name, "its notes cannot be read") from error
    return model


def save_model(
    model: Model,
    path: File,
    settings: Settings | None = None,
    attributes: dict[str, Any] | None = None,
    checkpoint: object = None,
) -> None:
    """Only a ``checkpoint``, which is anything that JSON can carry, keeps the epochs' timings."""
    parameters, timeless = parameters_of(model), {"seconds": 0.0, "bytes_sent": None}
    notes = {
        "history": [asdict(each) | ({} if checkpoint else timeless) for each in model.history],
        "attributes": attributes or model._attributes,
        "checkpoint": checkpoint,
    }
    vectors = shown_vectors(model)._as_file("native")
    settings = replace(settings or model.settings, fusion=parameters.fused is not None)
    write_model(path, Saved(vectors, parameters, settings, notes))


def shown_vectors(model: Model) -> KeyedVectors:
    """The model's vectors, brought up to date within the same object."""
    parameters, settings = model._parameters, model.settings
    if model._view.is_stale:
        if model._fuse and parameters.fused is None:
            parameters.fused = model._fuse()
        model._view.show(parameters, settings, is_training=model._is_training)
    return model._view.wv


def take_edits(model: Model, *, is_quick: bool = False) -> Parameters:
    """The model's parameters, with all edits of its vectors in them."""
    if (view := model._cbow_view) is not None:
        if view.wv.index_to_key != model._parameters.vocabulary.words:
            raise SettingsError("the words of model.wv_cb have changed; change those of model.wv")
        cbow = view.take(*model._as_cbow(), is_training=True, is_quick=True)
        model._parameters.centers = cbow.centers
    old, is_training = model._parameters, model._is_training
    new = model._view.take(old, model.settings, is_training=is_training, is_quick=is_quick)
    if new is not old:
        model._parameters, model._cbow_view = new, None
    return new


def parameters_of(model: Model) -> Parameters:
    """``take_edits``, for parameters that are to be kept. They are only to be read."""
    parameters = take_edits(model)
    fused = parameters.fused
    if not parameters.are_finite() or (fused is not None and non_finite_rows(fused)):
        raise UnusableEditError("the model's vectors hold nan or inf; replace them")
    return parameters


def change_settings(model: Model, settings: Settings) -> None:
    """Give a model whose edits have been taken the matrices that ``settings`` call for."""
    old, parameters = model.settings, model._parameters
    if settings is not old and not (
        (old.sg, old.center, old.has_two_models, ngrams_of(old))
        == (settings.sg, settings.center, settings.has_two_models, ngrams_of(settings))
        and parameters.position_count == 2 * settings.window * settings.positions
        and own_matrices(settings) <= parameters.matrices.keys()
    ):
        model._parameters = rebuilt(parameters, settings, parameters.vocabulary)
        outdate_vectors(model)
    model.settings = settings
    shown_vectors(model)


def outdate_vectors(model: Model) -> None:
    """The vectors remember their lengths and may be a copy, so they are to be read anew."""
    model._view.is_stale, model._cbow_view = True, None


def _epoch(saved: dict[str, Any]) -> Epoch:
    return Epoch(
        **{field.name: saved[field.name] for field in fields(Epoch) if field.name in saved}
    )
