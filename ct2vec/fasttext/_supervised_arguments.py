"""The settings of fastText's ``supervised`` and ``quantize``, with their defaults and limits."""

import math
import numbers
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ct2vec._checks import checked_count
from ct2vec._classifying.dictionary import MAX_WORD_NGRAM
from ct2vec._core.train import MAX_NEGATIVE
from ct2vec._errors import SettingsError, option
from ct2vec._files import resolve_path
from ct2vec._machine.cores import MAX_THREADS, usable_cores
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS
from ct2vec._vectors.ngrams import MAX_NGRAM
from ct2vec.fasttext._arguments import Arguments, loss_name

_MOST = 2**31 - 1
_HEADER = fields.Header(min_count=1, loss=fields.SOFTMAX, model=fields.SUPERVISED, bucket=2_000_000)
DEFAULTS = replace(Arguments.of(_HEADER, qout=False), lr=0.1)
LOSSES = {each.name: each for each in loss_name} | {"one-vs-all": loss_name.ova}


class Number(NamedTuple):
    low: float
    high: float
    help: str


NUMBERS = {
    "lr": Number(0, 1e30, "the first learning rate"),
    "dim": Number(1, MAX_DIMENSIONS, "the number of dimensions"),
    "epoch": Number(1, 10**6, "the passes over the text"),
    "wordNgrams": Number(0, MAX_WORD_NGRAM, "the most words in an n-gram"),
    "minn": Number(0, MAX_NGRAM, "the shortest character n-gram"),
    "maxn": Number(0, MAX_NGRAM, "the longest character n-gram; 0 is none"),
    "bucket": Number(0, _MOST, "the buckets that n-grams are hashed into"),
    "minCount": Number(0, _MOST, "leave out words that are rarer than this"),
    "minCountLabel": Number(0, _MOST, "leave out labels that are rarer than this"),
    "neg": Number(0, MAX_NEGATIVE, "the negative samples, under the loss ns"),
    "seed": Number(0, _MOST, "on one thread, the same seed gives the same files"),
    "thread": Number(1, MAX_THREADS, "the threads that train"),
    "verbose": Number(0, _MOST, "0 prints nothing, 1 the counts, 2 progress"),
    "ws": Number(0, _MOST, "has no effect"),
    "t": Number(0, 1e30, "has no effect"),
    "lrUpdateRate": Number(0, _MOST, "has no effect"),
    "cutoff": Number(0, _MOST, "keep only so many words and n-grams; 0 is all"),
    "dsub": Number(1, _MOST, "the dimensions that share a byte"),
    "autotuneDuration": Number(0, 1e9, "the seconds that the search may take"),
    "autotunePredictions": Number(-1, _MOST, "the labels that it predicts for a line"),
}


def checked(
    given: Mapping[str, Any], defaults: Arguments = DEFAULTS, *, is_trained: bool = False
) -> Arguments:
    """What is not given, or is None, takes its default. That of ``thread`` is the usable cores."""
    values = {name: _checked(name, value) for name, value in given.items() if value is not None}
    values.setdefault("thread", usable_cores())
    arguments = replace(defaults, **values)
    if (
        arguments.loss == loss_name.ns
        and not arguments.neg
        and (arguments.retrain or not is_trained)
    ):
        raise SettingsError(f"the loss ns needs negative samples; raise {option('neg')}")
    if is_trained:  # then its n-grams are settled
        return arguments
    if arguments.minn > arguments.maxn > 0:
        raise SettingsError(
            f"{option('minn')} is {arguments.minn} and {option('maxn')} is {arguments.maxn}, which "
            f"leaves no character n-gram; raise {option('maxn')}"
        )
    if (arguments.maxn or arguments.wordNgrams > 1) and not arguments.bucket:
        raise SettingsError(f"n-grams need buckets; raise {option('bucket')}")
    return arguments


def _checked(name: str, value: Any) -> Any:
    default = getattr(DEFAULTS, name)
    if name == "loss":
        if not isinstance(value, loss_name) and value not in tuple(LOSSES):
            raise SettingsError(f"{option(name)} is {value!r}; choose from softmax, ova, hs, ns")
        return LOSSES.get(value, value)
    if name in ("input", "pretrainedVectors", "autotuneValidationFile"):
        return resolve_path(value) if value != "" else ""
    if name == "label" and not (isinstance(value, str) and value.split() == [value]):
        raise SettingsError(f"{option(name)} is {value!r}; give a prefix without spaces")
    if name not in NUMBERS:
        return type(default)(value)
    low, high, _ = NUMBERS[name]
    if isinstance(default, int) and name != "autotuneDuration":
        return checked_count(name, value, int(low), int(high))
    if not isinstance(value, numbers.Real) or math.isnan(value) or not low < float(value) <= high:
        if name == "t" and value == 0:
            return 0.0
        raise SettingsError(f"{option(name)} is {value!r}; it must be a number above {low}")
    return float(value)
