"""What scoring returns. Correlations and accuracies are fractions, not percentages."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Interval = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class SectionScore:
    """The analogies of one section: ``correct`` of the ``scored``, out of ``total`` in the file.

    Example:
        >>> score = ct2vec.evaluate_vectors(wv, "analogy", "questions-words.txt")
        >>> score.sections[0].name
        'family'
    """

    name: str
    """The section's heading."""
    correct: int
    """The questions that were answered rightly."""
    scored: int
    """The questions that were asked."""
    total: int
    """The questions that the file has in this section."""


@dataclass(frozen=True, kw_only=True)
class Score:
    """How one set of vectors did on one test set, and on how much of it.

    Example:
        >>> score = ct2vec.evaluate_vectors(wv, "similarity", "men-3k.txt")
        >>> print(score.value, score.interval, score.covered / score.total)
    """

    task: str
    """``"similarity"``, ``"analogy"``, ``"synonyms"`` or ``"classification"``."""
    dataset: str
    """The name of the test set's file."""
    metric: str
    """``"spearman"`` or ``"accuracy"``."""
    value: float
    """The score, as a fraction and not a percentage."""
    interval: Interval | None
    """The 95% bootstrap interval, unless ``resamples`` was 0."""
    scored: int
    """The items behind ``value``. In a comparison, those that all the vectors cover."""
    covered: int
    """The items whose words all have a vector."""
    total: int
    """The items of the test set."""
    case_insensitive: bool
    """Whether case was ignored."""
    restrict_vocab: int | None
    """How many of the first words were used, or None for all."""
    sections: tuple[SectionScore, ...] = ()
    """For analogies, the result of each section."""
    composed: int = 0
    """The scored items with a word that is not listed, whose vector was made from subwords."""


@dataclass(frozen=True, kw_only=True)
class ClassificationScore(Score):
    """A classifier's accuracy. Every text is scored; a covered one has at least one known word.

    Example:
        >>> score = ct2vec.evaluate_classification(wv, "train.tsv", "test.tsv")
        >>> print(score.value, score.token_coverage)
    """

    classifier: str
    """``"logistic"``, ``"svm"`` or ``"bilstm"``."""
    settings: dict[str, float]
    """What the classifier ran with, including what was chosen on held-out training texts."""
    token_coverage: float
    """The share of the scored texts' tokens that have a vector."""
    partitions: tuple[float, ...]
    """The accuracy on each tenth of the scored texts."""


AnyScore = TypeVar("AnyScore", bound=Score, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Difference:
    """The score of ``second`` minus that of ``first``, with its paired 95% interval.

    Example:
        >>> result = ct2vec.compare_vectors({"old": old, "new": new}, "similarity", "men-3k.txt")
        >>> low, high = result.differences[0].interval
    """

    first: str
    """The name of one set of vectors."""
    second: str
    """The name of the other."""
    value: float
    """The second one's score minus the first one's."""
    interval: Interval | None
    """The paired 95% bootstrap interval, unless ``resamples`` was 0."""
    p_value: float | None = None
    """For classification, that of a two-tailed paired t-test over the ten partitions."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Generic[AnyScore]):
    """Several sets of vectors, scored on the same items.

    Example:
        >>> result = ct2vec.compare_vectors({"old": old, "new": new}, "similarity", "men-3k.txt")
        >>> result.scores["new"].value
    """

    scores: dict[str, AnyScore]
    """The score of each, by its name."""
    differences: tuple[Difference, ...]
    """The paired differences between them."""
