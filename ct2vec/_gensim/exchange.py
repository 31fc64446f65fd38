"""Carries a whole model to and from gensim's class, in memory."""

import inspect
from typing import Any

import numpy as np

from ct2vec._errors import SettingsError
from ct2vec._extras import needs_extra
from ct2vec._gensim.state import OUTPUTS, ModelState
from ct2vec._gensim.trees import paths_of
from ct2vec._machine.cores import usable_cores
from ct2vec._training.phases import plan_phases

_SETTINGS = (
    *("vector_size", "alpha", "window", "min_count", "max_vocab_size", "sample", "seed", "workers"),
    *("min_alpha", "sg", "hs", "negative", "ns_exponent", "cbow_mean", "hashfxn", "epochs"),
    *("null_word", "sorted_vocab", "batch_words", "compute_loss", "comment", "max_final_vocab"),
    "shrink_windows",
)
_PROGRESS = (
    *("corpus_count", "corpus_total_words", "effective_min_count", "min_alpha_yet_reached"),
    *("train_count", "total_train_time", "running_training_loss", "layer1_size"),
)


def gensim_class(module: str, name: str) -> Any:
    """gensim's own class, even while ``patch_gensim`` has put ours in its place."""
    with needs_extra("bench"):
        import gensim.models

    return vars(getattr(gensim.models, module))[name]


def copy_from_gensim(theirs: Any, model: ModelState) -> None:
    """``model`` is new."""
    kinds = {(kind.__module__, kind.__name__) for kind in inspect.getmro(type(theirs))}
    module, name = model._GENSIM_NAME
    has_subwords = ("gensim.models.fasttext", "FastText") in kinds
    if (f"gensim.models.{module}", name) not in kinds or has_subwords != (name == "FastText"):
        raise SettingsError(f"from_gensim takes gensim's {name}, not {type(theirs).__name__}")
    _copy_attributes(theirs, model)
    if len(theirs.wv):
        model.wv = theirs.wv
        vars(model).update({n: getattr(theirs, n) for n in OUTPUTS.values() if hasattr(theirs, n)})
        model._synced()
    else:
        settings = {name: getattr(theirs.wv, name) for name in model._VECTORS_SETTINGS}
        model.wv = type(model.wv)(model.vector_size, **settings)


def copy_to_gensim(model: ModelState) -> Any:
    ours = model._synced() if len(model.wv) else None
    if ours and (ours._parameters.fused is not None or (ours.settings.positions and not model.sg)):
        raise SettingsError(
            "gensim could not train fused vectors or position weights further; "
            "give it the vectors alone with model.wv.save_word2vec_format"
        )
    if model.wv.has_subwords and not model._VECTORS_SETTINGS:
        raise SettingsError("gensim's Word2Vec has no subwords; open the model with FastText.load")
    theirs = gensim_class(*model._GENSIM_NAME)(
        vector_size=model.vector_size,
        seed=model.seed and model.seed % 2**32,
        **model._vectors_settings(),
    )
    _copy_attributes(model, theirs)
    theirs.workers = usable_cores() if model.workers == -1 else model.workers
    if ours is None:
        return theirs
    parameters, wv = ours._parameters, theirs.wv
    counts = parameters.vocabulary.counts
    wv.index_to_key, wv.key_to_index = list(model.wv.index_to_key), dict(model.wv.key_to_index)
    wv.next_index = len(counts)
    wv.vectors = np.array(model.wv.vectors, order="C")
    wv.vectors_lockf = np.array(model.wv.vectors_lockf, np.float32)
    wv.expandos = {attr: np.array(values) for attr, values in model.wv.expandos.items()}
    keep = plan_phases(model._settings())[0].step.keep_probabilities(counts)
    wv.expandos["sample_int"] = (keep * np.iinfo(np.uint32).max).astype(np.uint32)
    if parameters.tree is not None:
        wv.expandos |= paths_of(parameters.tree)
    for name in OUTPUTS.values():
        if hasattr(model, name):
            setattr(theirs, name, np.array(getattr(model, name), order="C"))
    if theirs.negative:
        theirs.make_cum_table()
    return theirs


def _copy_attributes(source: Any, target: Any) -> None:
    for name in (*_SETTINGS, *_PROGRESS):
        if hasattr(source, name):
            setattr(target, name, getattr(source, name))
    target.raw_vocab = None if source.raw_vocab is None else dict(source.raw_vocab)
