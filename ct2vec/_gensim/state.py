"""What a ``Word2Vec`` holds: gensim's attributes, the settings that they mean, and a ``Model``."""

import datetime
import math
import secrets
from abc import ABCMeta
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ct2vec._cluster.team import Team
from ct2vec._core import train as core
from ct2vec._corpus import Vocabulary
from ct2vec._errors import SettingsError
from ct2vec._gensim.errors import NotReadyError
from ct2vec._gensim.trees import tree_of_paths
from ct2vec._model.choices import Choices, given_settings
from ct2vec._model.growth import new_parameters
from ct2vec._model.model import Model, change_settings, shown_vectors, take_edits
from ct2vec._model.parameters import Matrix, Role
from ct2vec._model.recipes import RECIPES, recipe_of
from ct2vec._model.settings import Recipe, Settings
from ct2vec._model.view import checked_matrix
from ct2vec._model.word_rows import ngrams_of
from ct2vec._storage.migrations.pickles import word2vec_state
from ct2vec._training.hardware import Hardware
from ct2vec._vectors.conversion import as_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._version import __version__

# gensim's name for each matrix that predicts words.
OUTPUTS: dict[Role, str] = {"outputs": "syn1neg", "nodes": "syn1"}
# The attributes that a recipe sets, unless the user has.
RECIPE_ATTRIBUTES = (
    *("sg", "hs", "negative", "ns_exponent", "cbow_mean"),
    *("window", "shrink_windows", "sample", "alpha", "epochs"),
)
# What gensim derives from the counts, and keeps beside them.
DERIVED_ATTRIBUTES = ("sample_int", "code", "point")
# gensim reads a ``sample`` from 1 up as a count, and multiplies it by this.
SAMPLE_COUNT_FACTOR = (3 + math.sqrt(5)) / 2


class _StandIn(ABCMeta):
    """While ``patch_gensim`` has put a class in the place of gensim's, that one's objects count."""

    def __instancecheck__(cls, instance: object) -> bool:
        return issubclass(type(instance), cls)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return cls in subclass.__mro__ or vars(cls).get("_stands_for") in subclass.__mro__


class ModelState(metaclass=_StandIn):
    """The part of ``Word2Vec`` that holds. Programs change any public attribute at any time."""

    wv: KeyedVectors
    syn1neg: Matrix
    syn1: Matrix
    vector_size: int
    window: int
    shrink_windows: bool
    min_count: int
    max_vocab_size: int | None
    max_final_vocab: int | None
    sorted_vocab: int
    null_word: int
    sample: float | None
    sg: int
    hs: int
    negative: int
    ns_exponent: float
    cbow_mean: int
    alpha: float
    min_alpha: float
    min_alpha_yet_reached: float
    epochs: int
    seed: int | None
    workers: int
    batch_words: int
    compute_loss: bool
    corpus_count: int
    corpus_total_words: int
    train_count: int
    total_train_time: float
    running_training_loss: float
    raw_vocab: dict[Any, int] | None
    _resolved: tuple[Any, Settings]

    # With these defaults, an object that gensim made works once it has this class.
    recipe: Recipe | None = None
    device: str = "cpu"
    _longest_sentence = 0
    _mean_length = 0.0
    _model: Model | None = None
    _placed: tuple[tuple[int, str], Hardware] | None = None
    _shown: tuple[Matrix, ...] = ()
    _inherits_settings = False
    """Whether the model came from another door, with settings that gensim has no attribute for."""

    _vectors_class: ClassVar[type[KeyedVectors]] = KeyedVectors
    # The settings that gensim keeps on ``wv``, and its own class by module and name.
    _VECTORS_SETTINGS: ClassVar[tuple[str, ...]] = ()
    _GENSIM_NAME: ClassVar[tuple[str, str]] = ("word2vec", "Word2Vec")
    # What belongs to this process, and so is neither copied nor saved.
    _TRANSIENT: ClassVar[tuple[str, ...]] = (
        "device",
        "_resolved",
        "_placed",
        "_backend",
        "_held_scan",
        "_shown",
    )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in self._TRANSIENT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(word2vec_state(state))

    def add_lifecycle_event(self, event_name: str, log_level: int = 0, **event: Any) -> None:
        """Append a note to the list ``lifecycle_events``, which is saved with the model.

        Args:
            event_name: What happened.
            log_level: Has no effect.
            **event: Anything else to note.

        Example:
            >>> model.add_lifecycle_event("checked", by="nightly job")
        """
        now = datetime.datetime.now().isoformat()
        if (events := vars(self).setdefault("lifecycle_events", [])) is not None:
            events.append(event | {"event": event_name, "datetime": now, "ct2vec": __version__})

    def _keywords(self) -> dict[str, Any]:
        """The fields of ``Settings`` that the attributes stand for."""
        return {
            **self._recipe_keywords(),
            # gensim's arrays have no place for the position weights that a recipe would give CBOW.
            **({} if self.sg or self._inherits_settings else {"positions": False}),
            "vector_size": self.wv.vector_size if len(self.wv) else self.vector_size,
            "window": min(self.window, core.MAX_SENTENCE) or int(self._has_tags),
            "shrink_windows": bool(self.shrink_windows),
            "min_count": max(math.ceil(self.min_count), 0),
            "sample": sample_setting(self.sample),
            "sg": self.sg,
            "hs": self.hs,
            "negative": self.negative,
            "ns_exponent": self.ns_exponent,
            "cbow_mean": self.cbow_mean,
            "alpha": self.alpha,
            "min_alpha": min(self.min_alpha, self.alpha),
            "epochs": self.epochs if self.recipe else self.epochs or 1,
            "seed": self._fallback_seed if self.seed is None else self.seed,
        }

    @property
    def _has_tags(self) -> bool:
        """Then the window may be 0, for which ``Settings`` has no use. Any class may load tags."""
        return "dbow_words" in vars(self)

    def _recipe_keywords(self) -> dict[str, Any]:
        """The method is named, since ``sg`` would otherwise choose it."""
        if self.recipe is None:
            return {"method": "word2vec"}
        method = RECIPES[self.recipe].methods[0] if self.recipe in RECIPES else "ct"
        return {"method": method, "recipe": self.recipe}

    def _text_size(self) -> tuple[int, int, float]:
        """What a recipe's defaults follow."""
        return int(np.sum(self.wv.expandos.get("count", 0))), len(self.wv), self._mean_length

    @cached_property
    def _fallback_seed(self) -> int:
        return secrets.randbits(63)

    def _settings(self, **changes: Any) -> Settings:
        """The attributes, checked. The checks would take longer than a small call's training."""
        basis, last = self._what_settings_follow(changes), vars(self).get("_resolved", (None,))
        if last[0] != basis:
            (given, size), base = basis, self._model and self._model.settings
            if base and self._inherits_settings and recipe_of(base) == self.recipe:
                given = given_settings(given | {"method": base.method}, base)
            self._resolved = basis, Choices(given).resolve(*size)
        return self._resolved[1]

    def _what_settings_follow(self, changes: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        return self._keywords() | changes, self._text_size() if self.recipe else (0, 0, 0)

    def _hardware(self) -> Hardware:
        asked = self.workers, self.device
        if self._placed is None or self._placed[0] != asked:
            self._placed = asked, Hardware.of(self.workers, Team(), self.device)
        return self._placed[1]

    @property
    def _is_training(self) -> bool:
        return self._model is not None and self._model._is_training

    def _synced(self, settings: Settings | None = None, *, is_quick: bool = False) -> Model:
        """The model, with all that the program has done to the attributes."""
        self._adopt_vectors()
        if len(self.wv) and not len(self.wv.vectors):
            raise NotReadyError("the words have no vectors yet; call prepare_weights first")
        settings = settings or self._settings()
        model = self._model_for(settings)
        shown = (*self._shown, *model._parameters.matrices.values())
        if shown_vectors(model) is not self.wv:
            model.wv = self.wv
        take_edits(model, is_quick=is_quick)
        if not model._is_training:
            stays_centered = model.settings.center and not settings.center
            change_settings(model, replace(settings, center=True) if stays_centered else settings)
        parameters, own = model._parameters, model.settings._architecture
        for role, name in OUTPUTS.items():
            array = vars(self).get(name)
            is_assigned = array is not None and not any(array is each for each in shown)
            if is_assigned and (own, role) in parameters.matrices:
                array = checked_matrix(name, array, parameters.size)
                rows = parameters.to_overwrite(own, role, is_training=model._is_training)
                rows[: len(array)] = array[: len(rows)]
        self._show(model)
        return model

    def _model_for(self, settings: Settings) -> Model:
        """The lasting model, unless ``wv`` now has another size, or rows for other n-grams."""
        if (model := self._model) is None:
            return self._new_model(settings)
        ngrams = self.wv._subwords and self.wv._subwords.ngrams
        has_other_rows = ngrams and ngrams_of(model.settings) != ngrams == ngrams_of(settings)
        size = settings.vector_size
        if not model._is_training and (has_other_rows or model.settings.vector_size != size):
            for name in OUTPUTS.values():
                if np.shape(vars(self).get(name, ()))[1:] != (size,):
                    vars(self).pop(name, None)
            return self._new_model(settings)
        if model._parameters.fused is not None and not settings.fusion:
            raise SettingsError("wv holds fused vectors; keep recipe='fused' and sg=1")
        return model

    def _ready(self, settings: Settings | None = None, *, is_quick: bool = False) -> Model:
        if not len(self.wv):
            raise NotReadyError("the model has no words; call build_vocab first")
        return self._synced(settings, is_quick=is_quick)

    def _new_model(self, settings: Settings) -> Model:
        """It has no words or matrices, so all that the attributes hold counts as an edit."""
        parameters = new_parameters(Vocabulary([], np.zeros(0, np.int64)), settings)
        self._model, self._shown = Model(parameters, settings, self.wv), ()
        return self._model

    def _show(self, model: Model) -> None:
        """Bring ``wv``, ``syn1neg`` and ``syn1`` up to date."""
        self.wv = shown_vectors(model)
        parameters, own = model._parameters, model.settings._architecture
        if (own, "outputs") in parameters.matrices:
            self.syn1neg = parameters.rows(own, "outputs")
        if (own, "nodes") in parameters.matrices:
            self.syn1 = parameters.nodes_for_gensim(own)
        self._shown = tuple(vars(self)[name] for name in OUTPUTS.values() if name in vars(self))

    def _vectors_settings(self) -> dict[str, Any]:
        return {name: getattr(self.wv, name) for name in self._VECTORS_SETTINGS}

    def _adopt_vectors(self) -> None:
        """Put a copy of gensim's ``wv`` in its place, and take in the tree that it holds."""
        theirs: Any = self.wv
        if isinstance(theirs, self._vectors_class):
            return
        self.wv = wv = self._own_copy(theirs)
        wv.vectors_lockf = np.array(getattr(theirs, "vectors_lockf", [1]), np.float32)
        for attr in theirs.expandos.keys() - {"count", *DERIVED_ATTRIBUTES}:
            wv.expandos[attr] = np.array(theirs.expandos[attr])
        if "point" in theirs.expandos and hasattr(self, "syn1") and len(wv) > 1:
            tree, numbers = tree_of_paths(theirs.expandos["point"], theirs.expandos["code"])
            self.syn1 = self.syn1[numbers]
            parameters = self._new_model(self._settings())._parameters
            parameters.vocabulary = Vocabulary(list(wv.index_to_key), np.zeros(len(wv), np.int64))
            parameters.tree = tree

    def _own_copy(self, theirs: Any) -> KeyedVectors:
        wv = as_vectors(theirs, "wv")
        wv.vectors = np.array(wv.vectors, np.float32)
        return wv


def sample_setting(sample: float | None) -> float:
    """As in gensim, None turns subsampling off."""
    return max(sample or 0, 0) if not sample or sample < 1 else int(sample * SAMPLE_COUNT_FACTOR)
