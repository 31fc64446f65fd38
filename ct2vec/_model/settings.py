"""The settings that decide what training gives.

Each is declared once, here. Its check, its flag and its line of help come from that declaration,
and a test holds the signature of ``ct2vec.train`` to it.
"""

import math
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from ct2vec._core import train as core
from ct2vec._vectors.ngrams import MAX_BUCKETS, MAX_NGRAM

Method = Literal["ct", "word2vec", "full-gradient"]
Recipe = Literal["fused", "tuned", "paper", "texts", "items", "walks"]
Update = Literal["advantage", "magnitude", "none"]

TWO_MODELS: tuple[Method, ...] = ("ct", "full-gradient")
_MAX_COUNT = 2**63 - 1
_MAX_EPOCHS = 10**6
_RATES = (1e-30, 1e30)

_T = TypeVar("_T")


@dataclass(frozen=True)
class Declaration:
    """All that there is to know about a setting, beside its name, its type and its default."""

    help: str
    flag: str = ""
    """Its name on the command line, if that is more than a change of dashes."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    methods: tuple[Method, ...] = ()
    """The only methods that use it, if some do not."""
    of_one_run: bool = False
    """Whether it describes a run and not a model, so that a continued model does not pass it on."""


def _setting(default: _T, help: str, **facts: Any) -> _T:
    return field(default=default, metadata={"declaration": Declaration(help, **facts)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Every choice that decides what training gives, with nothing left to a default.

    A trained model has its own as ``model.settings``, and ``train(text, settings=...)`` repeats
    the run. Each field is also a keyword of ``train``. The defaults here are those of
    ``method="word2vec"``.

    Example:
        >>> ct2vec.train("corpus.txt").settings.recipe
        'fused'
    """

    method: Method = _setting(
        "word2vec",
        "ct trains both skip-gram and CBOW, word2vec trains one of them, and full-gradient is the "
        "baseline of Song and Shi. It is word2vec if you choose skip-gram, CBOW, hierarchical "
        "softmax or negative sampling, and otherwise ct",
    )
    recipe: Recipe = _setting(
        "paper",
        "a set of defaults. fused is for words and is the default of ct, tuned gives skip-gram's "
        "vectors, paper is Song and Shi's, texts is for searching and grouping whole texts, "
        "items is for baskets, and walks is for graphs",
    )
    vector_size: int = _setting(100, "the number of dimensions", flag="size", limits=(1, 1 << 16))
    window: int = _setting(
        5, "the greatest distance from a word to its context", limits=(1, core.MAX_SENTENCE)
    )
    shrink_windows: bool = _setting(True, "shorten the window at random for each word")
    shuffle: bool = _setting(False, "put each sentence in a new random order at each pass")
    min_count: int = _setting(5, "leave out words that are rarer than this", limits=(0, _MAX_COUNT))
    max_final_vocab: int | None = _setting(
        None,
        "keep only so many of the most frequent words",
        flag="max-vocab",
        limits=(2, _MAX_COUNT),
        of_one_run=True,
    )
    sample: float = _setting(
        1e-3, "thin out words that are more frequent than this; 0 is off", limits=(0, math.inf)
    )
    sg: bool = _setting(
        False, "skip-gram and not CBOW; of two models, the one that gives the vectors", flag="cbow"
    )
    hs: bool = _setting(False, "train hierarchical softmax")
    negative: int = _setting(
        5, "the negative samples for each word; 0 is off", limits=(0, core.MAX_NEGATIVE)
    )
    ns_exponent: float = _setting(
        0.75, "negative samples are drawn by their counts to this power", limits=(-10, 10)
    )
    alpha: float = _setting(
        0.025,
        "the first learning rate, which is 0.05 by default for CBOW alone",
        limits=_RATES,
        of_one_run=True,
    )
    cbow_alpha: float = _setting(
        0.05,
        "CBOW's first learning rate, when alpha is skip-gram's",
        flag="alpha-cb",
        limits=_RATES,
        methods=TWO_MODELS,
        of_one_run=True,
    )
    min_alpha: float | None = _setting(
        None,
        "the last learning rate, by default a ten-thousandth of the first",
        limits=(0, _RATES[1]),
        of_one_run=True,
    )
    epochs: int = _setting(
        5,
        "the passes over the text, not counting complementary ones",
        flag="iter",
        limits=(0, _MAX_EPOCHS),
        of_one_run=True,
    )
    ct_epochs: int = _setting(
        0,
        "the complementary passes at the end, in which the two models train each other",
        flag="ct-iter",
        limits=(0, _MAX_EPOCHS),
        methods=TWO_MODELS,
        of_one_run=True,
    )
    update: Update = _setting(
        "advantage",
        "how a complementary pass moves skip-gram; none trains the models apart",
        methods=("ct",),
    )
    lambda_: float = _setting(
        0.5,
        "skip-gram's share of the reward in a complementary pass",
        flag="lambda",
        limits=(0, 1),
        methods=("ct",),
    )
    weight_decay: float = _setting(
        0.0, "pull the vectors toward zero, those of rare words the most", limits=(0, 1000)
    )
    center: bool = _setting(False, "subtract the mean vector from the result")
    min_n: int = _setting(3, "the shortest character n-gram", flag="minn", limits=(0, MAX_NGRAM))
    max_n: int = _setting(
        0,
        "the longest character n-gram; 0 is no subwords, and naming only the shortest gives 6",
        flag="maxn",
        limits=(0, MAX_NGRAM),
    )
    bucket: int = _setting(
        2_000_000, "the buckets that n-grams are hashed into", limits=(0, MAX_BUCKETS)
    )
    positions: bool = _setting(
        False, "give CBOW word order, with a learned weight for each position"
    )
    cbow_mean: bool = _setting(True, "CBOW takes the mean of its context, not the sum")
    fusion: bool = _setting(False, "make the vectors from both models together", methods=TWO_MODELS)
    spelling: float = _setting(
        0.0,
        "how far fusion moves a word toward the words that are spelled like it",
        limits=(0, 10),
        methods=TWO_MODELS,
    )
    text_epochs: int = _setting(
        0,
        "the passes at the end that tune the fused vectors for embed, which gives a text's vector",
        flag="text-iter",
        limits=(0, _MAX_EPOCHS),
        methods=TWO_MODELS,
    )
    teacher_weight: float | None = _setting(
        None,
        "a teacher's weight beside the corpus's 1; by default it is weighed word by word",
        limits=(0, 1000),
        of_one_run=True,
    )
    old_weight: float | None = _setting(
        None,
        "when a model is continued, what a word of its earlier texts counts beside a new one; "
        "by default 1, and at 0 the new text alone decides",
        limits=(0, 1000),
        of_one_run=True,
    )
    seed: int = _setting(
        1,
        "on one thread, the same seed gives the same bytes",
        limits=(0, 2**64 - 1),
        of_one_run=True,
    )

    @property
    def has_two_models(self) -> bool:
        """Whether both skip-gram and CBOW are trained."""
        return self.method in TWO_MODELS

    @property
    def _architecture(self) -> Literal["skipgram", "cbow"]:
        """The model that gives the vectors."""
        return "skipgram" if self.sg else "cbow"


FIELDS = {each.name: each for each in fields(Settings)}
DECLARATIONS: dict[str, Declaration] = {
    name: each.metadata["declaration"] for name, each in FIELDS.items()
}
