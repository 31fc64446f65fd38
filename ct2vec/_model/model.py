"""The public result of training."""

from dataclasses import dataclass
from functools import cached_property

from ct2vec._errors import SettingsError
from ct2vec._model.parameters import Architecture, Parameters
from ct2vec._model.settings import Settings
from ct2vec._vectors.keyed_vectors import KeyedVectors


@dataclass(frozen=True, kw_only=True)
class Epoch:
    """One pass over the text, as a line of the log has it."""

    phase: str
    epoch: int
    """From 1, across the phases."""
    tokens: int
    """The known words read, before subsampling."""
    seconds: float
    loss: float
    """The mean negative log-likelihood of a prediction. With two models, skip-gram's."""
    loss_cb: float | None = None
    """CBOW's, when two models train."""


class Model:
    """Trained word vectors, with all that it takes to train them further."""

    def __init__(self, parameters: Parameters, settings: Settings) -> None:
        """Private: a model comes from ``ct2vec.train`` or ``ct2vec.load_model``."""
        self._parameters = parameters
        self.settings = settings
        self.history: list[Epoch] = []

    def __repr__(self) -> str:
        words, size = len(self._parameters.vocabulary), self._parameters.size
        return f"Model<method={self.settings.method}, vector_size={size}, {words} words>"

    @cached_property
    def wv(self) -> KeyedVectors:
        """The word vectors. After complementary learning, the paper's CTSG."""
        return self._vectors("skipgram" if self.settings.sg else "cbow")

    @cached_property
    def wv_cb(self) -> KeyedVectors:
        """CBOW's word vectors. After complementary learning, the paper's CTCB."""
        if ("cbow", "inputs") not in self._parameters.matrices:
            raise SettingsError("this model has no CBOW vectors; use wv, or train with method='ct'")
        return self._vectors("cbow")

    def _vectors(self, architecture: Architecture) -> KeyedVectors:
        vocabulary = self._parameters.vocabulary
        rows = self._parameters.rows(architecture)
        return KeyedVectors._wrap(vocabulary.words, rows, vocabulary.counts)

    def _forget_vectors(self) -> None:
        """Call after changing the parameters, since the vectors remember their lengths."""
        for name in ("wv", "wv_cb"):
            self.__dict__.pop(name, None)
