"""What scoring returns. Correlations and accuracies are fractions, not percentages."""

from dataclasses import dataclass

Interval = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class SectionScore:
    """The analogies of one section: ``correct`` of the ``scored``, out of ``total`` in the file."""

    name: str
    correct: int
    scored: int
    total: int


@dataclass(frozen=True, kw_only=True)
class Score:
    """How one set of vectors did on one test set, and on how much of it."""

    task: str
    """``"similarity"``, ``"analogy"`` or ``"synonyms"``."""
    dataset: str
    metric: str
    """``"spearman"`` or ``"accuracy"``."""
    value: float
    interval: Interval | None
    """The 95% bootstrap interval, unless ``resamples`` was 0."""
    scored: int
    """The items behind ``value``. In a comparison, those that all the vectors cover."""
    covered: int
    """The items whose words all have a vector."""
    total: int
    case_insensitive: bool
    restrict_vocab: int | None
    sections: tuple[SectionScore, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Difference:
    """The score of ``second`` minus that of ``first``, with its paired 95% interval."""

    first: str
    second: str
    value: float
    interval: Interval | None


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Several sets of vectors, scored on the same items."""

    scores: dict[str, Score]
    differences: tuple[Difference, ...]
