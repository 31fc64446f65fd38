"""A model's settings, as fastText's module shows them."""

from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Any, Self

from ct2vec._vectors.formats import fasttext_fields as fields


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

    @classmethod
    def of(cls, header: fields.Header, *, qout: bool) -> Self:
        values: list[Any] = [*header, qout]
        values[6:8] = loss_name(header.loss), model_name(header.model)
        return cls(*values)
