"""``Word2Vec.save`` and ``load``.

The file is a saved model, which ``load_model`` and every reader of vectors open too. What only this
class has is in its notes, under ``word2vec``. A model of under two words, which that format cannot
hold, is a record with the same notes.
"""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import OutputError
from ct2vec._files import display_name
from ct2vec._files.tensors import damaged
from ct2vec._gensim.errors import WrongKindError
from ct2vec._gensim.records import open_saved, plain, plain_attributes, record_notes, write_record
from ct2vec._gensim.state import SAMPLE_COUNT_FACTOR, ModelState
from ct2vec._gensim.weights import OUTPUTS
from ct2vec._model.recipes import recipe_of
from ct2vec._model.saving import Saved, map_model, write_model
from ct2vec._model.settings import Settings
from ct2vec._vectors.keys import plain_keys

_MODEL, _RECORD = "ct2vec-model", "ct2vec-word2vec"
_MAX_NOTES = 90_000_000  # characters; safetensors reads no header of over 100 MB
# These have places of their own, or like ``hashfxn`` are gensim's and have no effect.
_NOT_NOTES = (
    *("wv", "raw_vocab", "_weights", *OUTPUTS.values()),
    *("hashfxn", "random", "cum_table", "load"),
)
_SAME_NAME = ("vector_size", "window", "shrink_windows", "min_count", "negative", "ns_exponent")
_PICKLE_ADVICE = "use ct2vec.{}.from_gensim(gensim.utils.SaveLoad.load(path))"


def save(model: ModelState, file: Any, ignore: Collection[str]) -> None:
    parameters = model._parameters() if len(model.wv) > 1 else None
    wv = model.wv
    try:
        columns = {k: plain(v.tolist()) for k, v in wv.expandos.items() if k != "count"}
    except ValueError:
        raise OutputError(
            "cannot save an attribute of the words that holds more than numbers, strings, lists "
            "and dictionaries; remove it from model.wv.expandos"
        ) from None
    notes = {
        "attributes": plain_attributes(model.__getstate__(), (*_NOT_NOTES, *ignore)),
        "word_attributes": columns,
        "vectors_lockf": np.asarray(wv.vectors_lockf).tolist(),
        "raw_vocab": None
        if model.raw_vocab is None or "raw_vocab" in ignore
        else list(
            zip(plain_keys(model.raw_vocab), map(int, model.raw_vocab.values()), strict=True)
        ),
    }
    if vectors_settings := model._vectors_settings():
        notes["vectors_settings"] = plain(vectors_settings)
    if len(json.dumps(json.dumps(notes))) > _MAX_NOTES:
        raise OutputError(
            "the model's attributes take over 90 MB; leave out the largest, as in "
            "ignore=['raw_vocab'], or remove some from model.wv.expandos"
        )
    if parameters is None:
        rows = {"vectors": wv.vectors, "counts": np.asarray(wv.expandos.get("count", []), np.int64)}
        write_record(file, _RECORD, notes | {"words": wv.index_to_key}, rows)
        return
    if LINE_END_WORD in wv.key_to_index:
        raise OutputError(
            f"a saved model cannot hold {LINE_END_WORD}, which ends a sentence; "
            "keep the vectors alone with model.wv.save"
        )
    if not parameters.are_finite():
        raise OutputError("the model holds nan or inf, so it could not be loaded; replace them")
    is_fused = model._weights.is_fused
    settings = replace(model._settings(), center=bool(parameters.centers), fusion=is_fused)
    # A center that is still the mean need not be written, and then earlier releases open the file.
    following = replace(parameters, centers={})
    if all(np.array_equal(following.center(own), c) for own, c in parameters.centers.items()):
        parameters = following
    write_model(file, Saved(parameters, settings, {"history": [], "word2vec": notes}, wv.vectors))


def load_into(model: ModelState, file: Any, *, mapped: bool) -> None:
    """``model`` is new. A ``mapped`` one's arrays are copied only once it trains."""
    name = display_name(file)
    place = None if isinstance(file, str) else file.tell()
    metadata, tensors = open_saved(file, _PICKLE_ADVICE.format(model._GENSIM_NAME[1]))
    if metadata.get("format") not in (_MODEL, _RECORD):
        raise WrongKindError(
            f"{name} holds no whole model; if it holds vectors, use ct2vec.KeyedVectors.load"
        )
    if metadata["format"] == _MODEL:
        if place is not None:
            file.seek(place)
        saved = map_model(file)
        settings = saved.settings
        if settings.positions and not settings.sg:
            raise WrongKindError(f"{name} has position weights; open it with ct2vec.load_model")
        if settings.fusion and not settings.sg:
            raise WrongKindError(f"{name} is fused with sg=0; open it with ct2vec.load_model")
        if settings.fusion and (saved.parameters.word_rows or model._VECTORS_SETTINGS):
            other = "load_model" if saved.parameters.word_rows else "Word2Vec.load"
            raise WrongKindError(f"{name} has fused vectors; open it with ct2vec.{other}")
        if saved.parameters.word_rows and "bucket" not in model._VECTORS_SETTINGS:
            raise WrongKindError(f"{name} has subwords; open it with ct2vec.FastText.load")
        notes: Any = saved.notes.get("word2vec")
        _take_model(model, saved)
    else:
        notes = record_notes(name, metadata, tensors)
    try:
        if metadata["format"] == _RECORD:
            model.wv.index_to_key = plain_keys(notes["words"])
            model.wv.vectors, model.wv._counts = np.array(tensors["vectors"]), tensors["counts"]
        if notes is not None:
            _take_notes(model, notes)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged(name, "its attributes cannot be read") from error
    if len(model.wv) and not mapped:
        model._parameters()


def _take_model(model: ModelState, saved: Saved) -> None:
    parameters, settings, wv = saved.parameters, saved.settings, model.wv
    vars(model).update(_attributes_of(settings))
    wv.index_to_key, wv.vectors = list(parameters.vocabulary.words), saved.vectors
    wv._counts = parameters.vocabulary.counts
    model.corpus_total_words = int(parameters.vocabulary.counts.sum())
    weights = model._weights = model._weights_class(
        parameters, "skipgram" if settings.sg else "cbow", is_fused=settings.fusion
    )
    if settings.has_two_models and "word2vec" not in saved.notes:
        model._loaded_fusion = {
            n: getattr(settings, n) for n in ("positions", "fusion", "spelling")
        }
    if settings.center:
        parameters.centers = {weights.architecture: parameters.center(weights.architecture)}
    for role, attribute in OUTPUTS.items():
        if (weights.architecture, role) in parameters.matrices:
            setattr(model, attribute, parameters.rows(weights.architecture, role))
    model._take_saved(saved)


def _attributes_of(settings: Settings) -> dict[str, Any]:
    """gensim's attributes for the settings of a model that ``ct2vec.train`` made."""
    sample = settings.sample
    return {
        **{name: getattr(settings, name) for name in (*_SAME_NAME, "alpha", "epochs", "seed")},
        **{name: int(getattr(settings, name)) for name in ("sg", "hs", "cbow_mean")},
        "layer1_size": settings.vector_size,
        "recipe": recipe_of(settings),
        "sample": sample if sample < 1 else max(sample / SAMPLE_COUNT_FACTOR, 1),
        "min_alpha": settings.alpha / 10_000 if settings.min_alpha is None else settings.min_alpha,
    }


def _take_notes(model: ModelState, notes: dict[str, Any]) -> None:
    wv = model.wv
    vars(model).update({k: v for k, v in notes["attributes"].items() if k not in _NOT_NOTES})
    model.raw_vocab = None if notes["raw_vocab"] is None else dict(notes["raw_vocab"])
    for name in notes.get("vectors_settings", {}).keys() & model._VECTORS_SETTINGS:
        setattr(wv, name, notes["vectors_settings"][name])
    wv.vectors_lockf = np.array(notes["vectors_lockf"], np.float32)
    for attr, values in notes["word_attributes"].items():
        if len(values) != len(wv):
            raise ValueError(attr)
        are_numbers = set(map(type, values)) in ({bool}, {int}, {float})
        wv.expandos[attr] = np.array(values) if are_numbers else np.fromiter(values, object)
