"""What training does with each sentence. Every method is a sequence of these."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._model.parameters import Architecture, MatrixKey, Role
from ct2vec._model.sampling import keep_probabilities, noise_weights

Rule = Literal["plain", "advantage", "magnitude", "full-gradient"]


@dataclass(frozen=True, eq=False)
class Links:
    """Contexts from a lexicon: those of a word are ``words[starts[word]:starts[word + 1]]``."""

    starts: NDArray[np.int64]
    words: NDArray[np.uint32]
    rule: Literal["sampled", "all"]
    """Whether each use of a word in the text adds one of its links, or all of them."""


@dataclass(frozen=True)
class Apart:
    """How CBOW reads the text, where that is not as skip-gram does."""

    window: int
    sample: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Bags:
    """The weighted sum of an example's features predicts its targets, which are the vocabulary's.

    Each feature's row takes the gradient of that sum, times its weight.
    """

    loss: Literal["sampled", "softmax", "ova"]
    """``sampled`` is the step's tree, its negatives or both. The others score every target."""
    targets: Literal["one", "all"] = "one"
    """One that is drawn, or all at once."""
    output_gain: float = 1
    """The rate of the outputs and the nodes, relative to the model's. 0 freezes them."""
    row_gains: NDArray[np.float32] | None = None
    """For each feature, a further factor on the rate of its row. 0 freezes it."""
    rows_are_scores: bool = False
    """Whether a row has a number for each target, so that there are no outputs."""
    margin: float = 0
    """How far the right targets must lead under softmax, whose scores are lowered by it. Under
    one-vs-all every score is, so that a target is unlikely until a feature speaks for it."""


@dataclass(frozen=True, kw_only=True)
class Step:
    architectures: tuple[Architecture, ...]
    rule: Rule = "plain"
    """How the two models train each other. Under ``plain`` they do not."""
    apart: Apart | None = None
    """With this, two plain models each read the text for themselves, and may do so side by side."""
    bags: Bags | None = None
    """With this, the stream is one of examples and not of sentences, and the model is CBOW."""

    window: int = 1
    shrink: bool = True
    """Whether each word's reach is drawn from 1 to ``window``."""
    shuffle: bool = False
    """Whether the words of a sentence are put in a random order before it has its windows."""
    first_word_only: bool = False
    """Whether a sentence is one centre word followed by its context."""
    sample: float = 0
    links: Links | None = None

    tree_gain: float
    """The rate of hierarchical softmax, relative to the model's. 0 turns it off."""
    negative: int = 0
    negative_reuse: int = 1
    """The windows that each drawn negative serves."""
    noise_exponent: float = 0.75
    input_gain: float = 1
    """The rate of the input vectors, relative to the model's. 0 freezes them."""
    weight_decay: float = 0

    reward_mix: float = 0.5
    """The paper's lambda."""
    action_weight: float = 0.3

    cbow_mean: bool = True
    position_gain: float = 0
    """The rate of CBOW's position weights, relative to the model's. At 0 there are none."""
    word_gains: NDArray[np.float32] | None = None
    """For each word, a further factor on the rate of its input vector. 0 freezes the word."""
    earlier_counts: NDArray[np.int64] | None = None
    """Those of a continued model's earlier texts. They join the text's own in every frequency."""

    has_tags: bool = False
    """Whether sentences are documents. Their tags predict each word beside skip-gram (DBOW), or
    join each of CBOW's windows (DM). A ``window`` of 0 leaves the tags alone."""
    tag_gains: NDArray[np.float32] | None = None
    """Like ``word_gains``, for each tag."""
    is_inference: bool = False
    """Whether all is frozen but the tag of a new document."""

    @property
    def parts(self) -> tuple[Self, ...]:
        """The steps that make up this one. They share neither a batch nor a matrix."""
        if self.apart is None:
            return (self,)
        return (
            replace(self, architectures=("skipgram",), apart=None),
            replace(self, architectures=("cbow",), apart=None, **vars(self.apart)),
        )

    @property
    def trains_tags(self) -> bool:
        return self.has_tags and not self.is_inference

    def roles(self, architecture: Architecture) -> tuple[Role, ...]:
        """The matrices that one of the models needs."""
        used: dict[Role, float] = {"inputs": 1, "nodes": self.tree_gain, "outputs": self.negative}
        used["positions"] = self.position_gain * (architecture == "cbow")
        if self.bags:
            used["features"] = 1
            used["outputs"] += self.bags.loss != "sampled" and not self.bags.rows_are_scores
        return tuple(role for role, on in used.items() if on)

    @property
    def matrices(self) -> set[MatrixKey]:
        return {(each, role) for each in self.architectures for role in self.roles(each)}

    @property
    def mean_context(self) -> int:
        """The words in a window, far from the ends of a sentence."""
        return (self.window + 1 if self.shrink else 2 * self.window) + self.has_tags

    def keep_probabilities(self, counts: NDArray[np.int64]) -> NDArray[np.float64]:
        return keep_probabilities(self._in_all_texts(counts), self.sample)

    def noise_weights(self, counts: NDArray[np.int64]) -> NDArray[np.float64]:
        return noise_weights(self._in_all_texts(counts), self.noise_exponent)

    def decays(self, counts: NDArray[np.int64]) -> NDArray[np.float32]:
        """What each use of a word takes off its rows, at a rate of 1.

        Over an epoch, that is a penalty on their squared length that grows with the fourth root of
        the word's uses. So it weighs most, against the evidence, where there is least evidence.
        """
        uses = np.maximum(self._in_all_texts(counts) * self.keep_probabilities(counts), 1)
        return np.asarray(self.weight_decay / uses**0.75, np.float32)

    def _in_all_texts(self, counts: NDArray[np.int64]) -> NDArray[np.int64]:
        return counts if self.earlier_counts is None else counts + self.earlier_counts
