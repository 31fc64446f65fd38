"""Linear classifiers on one vector a text. Importing this needs scikit-learn."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ct2vec._evaluation.classification.problem import Numbers, Outcome, Problem, Split
from ct2vec._evaluation.classification.texts import UNKNOWN
from ct2vec._extras import needs_extra
from ct2vec._interruptible import interruptible
from ct2vec._vectors.search import Floats

with needs_extra("classify"):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC
    from threadpoolctl import threadpool_limits

# Values of C, most regularised first, so that a tie goes to the simpler model.
_CANDIDATES = (0.001, 0.01, 0.1, 1.0, 10.0)
_MOST_ITERATIONS = 2000


def logistic(problem: Problem) -> Outcome:
    """Averaged vectors and logistic regression (Song and Shi), refitted on all training texts."""
    split = problem.split
    learner = _Learner(
        lambda c: LogisticRegression(C=c, max_iter=_MOST_ITERATIONS),
        _features(problem, average=True),
        split,
    )
    c = learner.choose()
    return Outcome(
        learner.predict(c, np.union1d(split.fit, split.held_out), split.scored), {"C": c}
    )


def svm(problem: Problem) -> Outcome:
    """Summed vectors and a linear SVM (Kiela et al.): each partition is predicted from the rest."""
    split = problem.split
    learner = _Learner(
        lambda c: LinearSVC(C=c, dual=False, tol=1e-3, max_iter=_MOST_ITERATIONS),
        _features(problem, average=False),
        split,
    )
    c = learner.choose()
    predicted = np.empty_like(split.scored)
    for number in np.unique(split.partition):
        fold = split.partition == number
        predicted[fold] = learner.predict(c, split.scored[~fold], split.scored[fold])
    return Outcome(predicted, {"C": c})


class _Learner:
    def __init__(self, build: Callable[[float], Any], features: Floats, split: Split) -> None:
        self._build, self._features, self._split = build, features, split

    def choose(self) -> float:
        fit, held_out, labels = self._split.fit, self._split.held_out, self._split.labels
        return max(
            _CANDIDATES, key=lambda c: (self.predict(c, fit, held_out) == labels[held_out]).sum()
        )

    def predict(self, c: float, learn_from: Numbers, asked: Numbers) -> Numbers:
        labels = self._split.labels[learn_from]
        if (labels == labels[0]).all():  # a fold took the only text of the other label
            return np.full(len(asked), labels[0])
        # Standardised, so that one range of C suits vectors of any scale.
        model = make_pipeline(StandardScaler(), self._build(c))
        # The solvers' products are small, and threads make them slower. A fit that runs out of
        # steps is judged on the held-out texts like any other, and a user has no setting for it.
        with (
            threadpool_limits(1),
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ):
            interruptible(model.fit)(self._features[learn_from], labels)
        return np.asarray(model.predict(self._features[asked]))


def _features(problem: Problem, *, average: bool) -> Floats:
    features = np.zeros((len(problem.documents), problem.matrix.shape[1]))
    for feature, document in zip(features, problem.documents, strict=True):
        if len(known := document[document != UNKNOWN]):
            total = problem.matrix[known].sum(axis=0, dtype=np.float64)
            feature[:] = total / len(known) if average else total
    return features
