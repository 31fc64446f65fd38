"""``ct2vec.train_classifier``."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any, Literal

from ct2vec._checks import checked_count
from ct2vec._classifying.classifier import Classifier
from ct2vec._classifying.labelled import LabelledTexts
from ct2vec._classifying.predictor import smallest_form
from ct2vec._classifying.scoring import ClassifierScore
from ct2vec._corpus.sources import Corpus
from ct2vec._corpus.unicode_words import NEWEST_EDITION
from ct2vec._errors import SettingsError, option
from ct2vec._files import StrPath
from ct2vec._labels.recipe import Training
from ct2vec._labels.texts import TrainingTexts
from ct2vec._labels.word_vectors import WordVectors
from ct2vec._machine.cores import checked_threads
from ct2vec._model.model import Model
from ct2vec._refining.teachers import open_teacher
from ct2vec._training.api import train
from ct2vec._training.observer import Observer, Progress
from ct2vec._training.progress import progress_display
from ct2vec._vectors.conversion import as_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors

Rule = Literal["words", "spaces"]

_TAUGHT_SIZE = 256


def train_classifier(
    texts: Corpus,
    labels: Iterable[Any] | None = None,
    *,
    column: str | int | None = None,
    label_column: str | int | None = None,
    vectors: KeyedVectors | Model | StrPath | None = None,
    teacher: object = None,
    tokenize: Rule = "words",
    seed: int = 1,
    workers: int | None = None,
    separator: str | None = None,
    encoding: str = "utf-8",
    scratch_dir: StrPath | None = None,
    progress: bool = False,
) -> Classifier:
    """Train a classifier of texts, with settings that follow from the texts themselves.

    Args:
        texts: Raw texts, in a list, any iterable or a column; or a table, or files. Without
            ``labels`` or ``label_column``, each text marks its own, as in ``__label__spam``.
        labels: A string or a number for each text, or a list of several. Texts with None or an
            empty one are skipped, and counted in a warning.
        column: The column of a table that holds the texts.
        label_column: The column that holds the labels.
        vectors: Word vectors, a model or the file of either. They help most when texts are few.
        teacher: A pretrained model, as for ``ct2vec.train``. It teaches vectors for these texts,
            which then serve as ``vectors`` do. The classifier does not need it afterwards.
        tokenize: ``"words"`` lowers the case and splits off punctuation, which is kept.
            ``"spaces"`` splits at spaces alone. The classifier keeps the rule.
        seed: With up to three threads and no teacher, the same seed gives the same classifier.
        workers: The threads that train. None or -1 is all the usable cores.
        separator: What separates the cells of the files, if it is not found rightly.
        encoding: That of the files.
        scratch_dir: The folder for the encoded texts, by default the system's temporary one.
        progress: Whether to show progress on standard error.

    Returns:
        The classifier. If any text has several labels, each label's probability is its own, and
        otherwise they add up to 1.

    Raises:
        InputError: The texts cannot be read, their number is not that of the labels, or they all
            have one label.
        SettingsError: An option is out of range, or at odds with another.

    Example:
        >>> classifier = ct2vec.train_classifier(["A guitar!", "To Paris."], ["music", "travel"])
        >>> classifier.predict(["guitars"])[0]
        array([['music']], dtype=object)
    """
    source = LabelledTexts(texts, labels, column, label_column, separator, encoding)
    return trained(source, vectors, teacher, tokenize, seed, workers, scratch_dir, progress)[0]


def trained(
    source: LabelledTexts,
    vectors: Any,
    teacher: Any,
    tokenize: Rule,
    seed: int,
    workers: int | None,
    scratch_dir: StrPath | None,
    progress: bool,
) -> tuple[Classifier, ClassifierScore | None]:
    """With its score on texts that were held out, if there are enough."""
    if tokenize not in ("words", "spaces"):
        raise SettingsError(
            f"{option('tokenize')} is {tokenize!r}; choose words, or split the texts yourself and "
            "choose spaces"
        )
    if vectors is not None and teacher is not None:
        raise SettingsError(f"give {option('vectors')} or {option('teacher')}, and not both")
    seed, threads = checked_count("seed", seed, 0, 2**63 - 1), checked_threads(workers)
    edition, teacher = NEWEST_EDITION * (tokenize == "words"), open_teacher(teacher)
    if isinstance(vectors, str | os.PathLike):
        vectors = load_vectors(vectors)
    elif vectors is not None:
        vectors = as_vectors(getattr(vectors, "wv", vectors), "vectors")

    with progress_display(sys.stderr) if progress else nullcontext(Observer()) as display:
        texts = TrainingTexts.read(source, edition, scratch_dir, display.counting)
    if teacher:
        vectors = train(
            _words_of(texts),
            recipe="texts",
            teacher=teacher,
            vector_size=_TAUGHT_SIZE,
            min_count=1,
            seed=seed,
            workers=threads,
            scratch_dir=scratch_dir,
            progress=progress,
        ).wv
    known = None if vectors is None else WordVectors.of(vectors, texts, edition)
    with progress_display(sys.stderr) if progress else nullcontext(Observer()) as display:
        training = Training(edition, seed, threads, _Status(display), scratch_dir)
        parameters, score = training.run(texts, known)
    return Classifier(smallest_form(parameters, is_shared=False), "training"), score


def _words_of(texts: TrainingTexts) -> Iterator[list[str]]:
    for batch in texts.batches():
        for line in batch.encoded(0, len(batch)):
            yield [word.decode("utf-8", "replace") for word in (line or b"").split()]


class _Status(Observer):
    """Passes on how far training is, without a line for each epoch."""

    def __init__(self, display: Observer) -> None:
        self._display = display

    def working(self, task: str, fraction: float) -> None:
        self._display.working(task, fraction)

    def progressed(self, progress: Progress) -> None:
        self._display.working("training", progress.fraction)
