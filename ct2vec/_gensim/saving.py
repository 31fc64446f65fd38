"""``Word2Vec.save`` and ``load``. The file is a saved model, which also keeps the attributes."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ct2vec._files import File
from ct2vec._gensim.attributes import plain_attributes
from ct2vec._gensim.state import OUTPUTS, SAMPLE_COUNT_FACTOR, ModelState
from ct2vec._model.model import model_from, save_model
from ct2vec._model.recipes import recipe_of
from ct2vec._model.saving import Saved
from ct2vec._model.settings import Settings
from ct2vec._storage.tensors import damaged
from ct2vec._vectors.keys import plain_keys

# These have places of their own, or like ``hashfxn`` are gensim's and have no effect.
_NOT_ATTRIBUTES = (
    "wv",
    "dv",
    "_model",
    *OUTPUTS.values(),
    "hashfxn",
    "random",
    "cum_table",
    "load",
)
_SAME_NAME = ("vector_size", "window", "shrink_windows", "min_count", "negative", "ns_exponent")
_NGRAMS = ("min_n", "max_n", "bucket")


def save(owner: ModelState, file: File, ignore: Collection[str]) -> None:
    model, state = owner._synced(), owner.__getstate__() | owner._vectors_settings()
    if (counts := owner.raw_vocab) is not None:  # as pairs, since JSON's keys are strings
        state["raw_vocab"] = list(map(list, zip(plain_keys(counts), counts.values(), strict=True)))
    state["_inherits_settings"] = owner._inherits_settings
    attributes = plain_attributes(state, (*_NOT_ATTRIBUTES, *ignore))
    save_model(model, file, replace(owner._settings(), center=model.settings.center), attributes)


def take_saved(owner: ModelState, saved: Saved, name: str, *, mapped: bool = False) -> None:
    """``owner`` is new. A ``mapped`` one's arrays are copied only once it is changed."""
    owner._model = model = model_from(saved, name, owner._vectors_class, mmap=mapped)
    owner._show(model)
    if "dv" in vars(owner) and model._parameters.tags:
        vars(owner)["dv"] = model._parameters.tags
    elif "dv" in vars(owner):  # a model of words alone
        vars(owner)["dv"] = type(vars(owner)["dv"])(model.wv.vector_size)
    attributes = _attributes_of(model.settings, int(model._parameters.vocabulary.counts.sum()))
    attributes |= {k: v for k, v in model._attributes.items() if k not in _NOT_ATTRIBUTES}
    ngrams = {each: attributes.pop(each, getattr(model.settings, each)) for each in _NGRAMS}
    vars(owner.wv).update({each: ngrams[each] for each in owner._VECTORS_SETTINGS})
    if model._parameters.word_rows and not owner._VECTORS_SETTINGS:
        attributes["_inherits_settings"] = True
    try:
        if attributes.get("raw_vocab") is not None:
            attributes["raw_vocab"] = dict(attributes["raw_vocab"])
        vars(owner).update(attributes)
        # Until an attribute changes, the settings are the very ones that were saved.
        if owner._inherits_settings:
            owner._resolved = owner._what_settings_follow({}), model.settings
    except (AttributeError, TypeError, ValueError) as error:
        raise damaged(name, "its attributes cannot be read") from error


def _attributes_of(settings: Settings, tokens: int) -> dict[str, Any]:
    """gensim's attributes for a model from another door."""
    sample = settings.sample
    return {
        **{name: getattr(settings, name) for name in (*_SAME_NAME, "alpha", "epochs", "seed")},
        **{name: int(getattr(settings, name)) for name in ("sg", "hs", "cbow_mean")},
        "layer1_size": settings.vector_size,
        "corpus_total_words": tokens,
        "recipe": recipe_of(settings),
        "sample": sample if sample < 1 else max(sample / SAMPLE_COUNT_FACTOR, 1),
        "min_alpha": settings.alpha / 10_000 if settings.min_alpha is None else settings.min_alpha,
        "_inherits_settings": True,
    }
