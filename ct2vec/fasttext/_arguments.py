"""A model's settings, as fastText's module shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum
from itertools import chain
from typing import Any, Self

from ct2vec._vectors.formats import fasttext_fields as fields

# The settings of training, in the order of fastText's functions. A trained model shows them.
SHOWN = (
    *("lr", "dim", "ws", "epoch", "minCount", "minCountLabel", "minn", "maxn", "neg", "wordNgrams"),
    *("loss", "bucket", "thread", "lrUpdateRate", "t", "label", "verbose", "pretrainedVectors"),
    "seed",
)
AUTOTUNE = (
    *("autotuneValidationFile", "autotuneMetric", "autotunePredictions", "autotuneDuration"),
    "autotuneModelSize",
)
_OTHER_NAMES = {
    "min_count": "minCount",
    "word_ngrams": "wordNgrams",
    "lr_update_rate": "lrUpdateRate",
    "label_prefix": "label",
    "pretrained_vectors": "pretrainedVectors",
}


class loss_name(IntEnum):
    hs = fields.HIERARCHICAL_SOFTMAX
    ns = fields.NEGATIVE_SAMPLING
    softmax = fields.SOFTMAX
    ova = fields.ONE_VS_ALL
    __str__ = Enum.__str__


class model_name(IntEnum):
    cbow = fields.CBOW
    skipgram = fields.SKIPGRAM
    supervised = fields.SUPERVISED
    __str__ = Enum.__str__


@dataclass
class Arguments:
    """Those with a default are in no file, and fastText gives these values for them."""

    dim: int
    ws: int
    epoch: int
    minCount: int
    neg: int
    wordNgrams: int
    loss: loss_name
    model: model_name
    bucket: int
    minn: int
    maxn: int
    lrUpdateRate: int
    t: float
    qout: bool = False
    input: str = ""
    output: str = ""
    lr: float = 0.05
    minCountLabel: int = 0
    thread: int = 12
    label: str = fields.LABEL_PREFIX
    verbose: int = 2
    pretrainedVectors: str = ""
    saveOutput: bool = False
    seed: int = 0
    retrain: bool = False
    qnorm: bool = False
    cutoff: int = 0
    dsub: int = 2
    autotuneValidationFile: str = ""
    autotuneMetric: str = "f1"
    autotunePredictions: int = 1
    autotuneDuration: float = 300
    autotuneModelSize: str = ""

    @property
    def header(self) -> fields.Header:
        values: list[Any] = [*vars(self).values()][: len(fields.Header._fields)]
        values[6:8] = int(self.loss), int(self.model)
        return fields.Header(*values)

    @classmethod
    def of(cls, header: fields.Header, *, qout: bool) -> Self:
        values: list[Any] = [*header, qout]
        values[6:8] = loss_name(header.loss), model_name(header.model)
        return cls(*values)


def by_name(
    function: str, names: Sequence[str], arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> dict[str, Any]:
    """The arguments of a call, under ``names``."""
    if len(arguments) > len(names):
        raise TypeError(f"{function} takes at most {len(names)} arguments")
    given: dict[str, Any] = {}
    for typed, value in chain(zip(names, arguments, strict=False), keywords.items()):
        if (name := _OTHER_NAMES.get(typed, typed)) not in names:
            raise TypeError(f"unexpected keyword argument {typed!r}")
        if name in given:
            raise TypeError(f"multiple values for argument {name!r}")
        given[name] = value
    if "input" not in given:
        raise TypeError(f"{function} needs input, the file to train on")
    return given
