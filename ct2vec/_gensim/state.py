"""What a ``Word2Vec`` holds: gensim's attributes, and the settings and weights that they mean."""

import datetime
import math
import secrets
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ct2vec._cluster.team import Team
from ct2vec._core import train as core
from ct2vec._gensim.errors import NotReadyError
from ct2vec._gensim.trees import tree_of_paths
from ct2vec._gensim.weights import Weights
from ct2vec._model.choices import Choices
from ct2vec._model.parameters import Matrix, Parameters
from ct2vec._model.recipes import RECIPES
from ct2vec._model.saving import Saved
from ct2vec._model.settings import Recipe, Settings
from ct2vec._training.hardware import Hardware
from ct2vec._vectors.conversion import as_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._version import __version__

# The attributes that a recipe sets, unless the user has.
RECIPE_ATTRIBUTES = (
    *("sg", "hs", "negative", "ns_exponent", "cbow_mean"),
    *("window", "shrink_windows", "sample", "alpha", "epochs"),
)
# What gensim derives from the counts, and keeps beside them.
DERIVED_ATTRIBUTES = ("sample_int", "code", "point")
# gensim reads a ``sample`` from 1 up as a count, and multiplies it by this.
SAMPLE_COUNT_FACTOR = (3 + math.sqrt(5)) / 2


class ModelState:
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

    # With these defaults, an object that gensim made works once it has this class.
    recipe: Recipe | None = None
    device: str = "cpu"
    _longest_sentence = 0
    _mean_length = 0.0
    _is_training = False
    # How a loaded model was fused, for which gensim has no attributes.
    _loaded_fusion: dict[str, Any] | None = None

    _weights_class: ClassVar[type[Weights]] = Weights
    _vectors_class: ClassVar[type[KeyedVectors]] = KeyedVectors
    # The settings that gensim keeps on ``wv``, and its own class by module and name.
    _VECTORS_SETTINGS: ClassVar[tuple[str, ...]] = ()
    _GENSIM_NAME: ClassVar[tuple[str, str]] = ("word2vec", "Word2Vec")
    # What is made again when it is needed, and so is neither copied nor saved.
    _CACHES: ClassVar[tuple[str, ...]] = ("_resolved", "_placed", "_backends", "_held_scan")

    def __getstate__(self) -> dict[str, Any]:
        left_out = (*self._CACHES, "_is_training")
        return {name: value for name, value in vars(self).items() if name not in left_out}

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
            **({} if self.sg else {"positions": False}),  # gensim's arrays have no place for them
            "vector_size": self.wv.vector_size if len(self.wv) else self.vector_size,
            "window": min(self.window, core.MAX_SENTENCE),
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

    def _recipe_keywords(self) -> dict[str, Any]:
        """The method is named, since ``sg`` would otherwise choose it."""
        if self.recipe is None:
            return {"method": "word2vec"}
        method = RECIPES[self.recipe].methods[0] if self.recipe in RECIPES else "ct"
        keywords: dict[str, Any] = {"method": method, "recipe": self.recipe}
        return keywords | (self._loaded_fusion or {})

    def _text_size(self) -> tuple[int, int, float]:
        """What a recipe's defaults follow."""
        return int(np.sum(self.wv.expandos.get("count", 0))), len(self.wv), self._mean_length

    @cached_property
    def _fallback_seed(self) -> int:
        return secrets.randbits(63)

    def _settings(self, **changes: Any) -> Settings:
        """The attributes, checked. The checks would take longer than a small call's training."""
        keywords = self._keywords() | changes
        size = self._text_size() if self.recipe else (0, 0, 0)
        last: tuple[Any, ...] = vars(self).get("_resolved", (None, None))
        if last[:2] != (keywords, size):
            last = self._resolved = keywords, size, Choices(keywords).resolve(*size)
        settings: Settings = last[2]
        return settings

    def _hardware(self) -> Hardware:
        last: tuple[Any, ...] = vars(self).get("_placed", ())
        if last[:2] != (self.workers, self.device):
            last = self._placed = self.workers, self.device, hardware(self.workers, self.device)
        found: Hardware = last[2]
        return found

    @cached_property
    def _weights(self) -> Weights:
        return self._weights_class()

    def _parameters(self, settings: Settings | None = None) -> Parameters:
        """The parameters, with all that the program has done to the model's arrays."""
        if not isinstance(self.wv, self._vectors_class):
            self._adopt_vectors()
        if not len(self.wv):
            raise NotReadyError("the model has no words; call build_vocab first")
        if not len(self.wv.vectors):
            raise NotReadyError("the words have no vectors yet; call prepare_weights first")
        return self._weights.take(self, settings or self._settings(), is_training=self._is_training)

    def _vectors_settings(self) -> dict[str, Any]:
        return {name: getattr(self.wv, name) for name in self._VECTORS_SETTINGS}

    def _take_saved(self, saved: Saved) -> None:
        """Take from a saved model whatever a subclass has beyond ``Word2Vec``."""

    def _adopt_vectors(self) -> None:
        """Put a copy of gensim's ``wv`` in its place, and take in the tree that it holds."""
        theirs: Any = self.wv
        wv = as_vectors(theirs, "wv")
        wv.vectors = np.array(wv.vectors, np.float32)
        wv.vectors_lockf = np.array(getattr(theirs, "vectors_lockf", [1]), np.float32)
        for attr in theirs.expandos.keys() - {"count", *DERIVED_ATTRIBUTES}:
            wv.expandos[attr] = np.array(theirs.expandos[attr])
        if "point" in theirs.expandos and hasattr(self, "syn1") and len(wv) > 1:
            tree, numbers = tree_of_paths(theirs.expandos["point"], theirs.expandos["code"])
            self.syn1 = self.syn1[numbers]
            self._weights = self._weights_class.over(wv, tree)
        self.wv = wv


def sample_setting(sample: float | None) -> float:
    """As in gensim, None turns subsampling off."""
    return max(sample or 0, 0) if not sample or sample < 1 else int(sample * SAMPLE_COUNT_FACTOR)


def hardware(workers: int, device: str) -> Hardware:
    """As in scikit-learn, -1 workers are all the usable cores."""
    return Hardware.of(None if workers == -1 else workers, Team(), device)
