"""Takes a run's vectors from where its last epoch left them to what the user gets."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ct2vec._cluster.team import Team
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files.packed_words import are_integers, as_words
from ct2vec._model.fusion import Anchor, principal_axes, turned_onto
from ct2vec._model.parameters import Matrix, Parameters
from ct2vec._model.settings import Settings
from ct2vec._refining.contrastive import Tuner, inverse_document_frequencies, tuning_strength
from ct2vec._refining.taught_texts import fit_to_texts
from ct2vec._refining.taught_words import Comparison, taught_words
from ct2vec._refining.teachers import Teacher
from ct2vec._refining.text_samples import Ids, Texts, sample_of
from ct2vec._storage.tensors import Tensors
from ct2vec._vectors.search import lengths, unit

Report = Callable[[str, float], object]
"""Gets what is being done, and the part of it that is over."""

# An encoder takes about a minute on one core for a hundred thousand words of text.
_MOST_TAUGHT_WORDS = 200_000
_MOST_TAUGHT_TOKENS = 1_000_000
_LONGEST_TAUGHT_TEXT = 128
_WORD_PRIOR = 0.3  # the length of a word's row before any text is fitted
_STIFFNESS = 0.3
_OWN_MEANING_STIFFNESS = 1000


@dataclass(frozen=True)
class Refinement:
    """On a cluster, rank 0 does the work on its share of the text, and hands on the result."""

    settings: Settings
    report: Report
    teacher: Teacher | None = None
    team: Team = field(default_factory=Team)

    def ask_teacher(self, parameters: Parameters, stream: Ids) -> None:
        """Keep the teacher's answers with the parameters, so that a checkpoint has them."""
        if self.teacher and self.team.is_root:
            parameters.teacher_vectors = self._answers(self.teacher, parameters, stream)
        self.team.allgather(None)  # where the other ranks hear if the teacher has failed

    def apply(
        self,
        parameters: Parameters,
        stream: Ids,
        anchor: Anchor | None,
        held_words: Callable[[], NDArray[np.bool_]],
    ) -> None:
        """``anchor`` is that of a continued model. Words that are held keep their vectors."""
        settings, own = self.settings, self.settings._architecture
        if not self.teacher and not settings.text_epochs:
            return
        before = parameters.fused
        if before is None:
            before = np.array(parameters.vectors(own, centered=settings.center))
        vectors = self._refined(before, parameters, stream, anchor) if self.team.is_root else before
        vectors, is_held = self.team.broadcast(vectors), held_words()
        vectors[is_held], parameters.teacher_vectors = before[is_held], {}
        if parameters.fused is not None:
            parameters.fused = vectors
            return
        if settings.center:
            parameters.fix_center(own)
        center = parameters.center(own) if settings.center else None
        parameters.write(own, np.arange(len(vectors)), vectors, center)

    def _answers(self, teacher: Teacher, parameters: Parameters, stream: Ids) -> Tensors:
        words, counts = as_words(parameters.vocabulary.words), parameters.vocabulary.counts
        if teacher.reads_texts and are_integers(parameters.vocabulary.words):
            raise SettingsError(f"{teacher.name} reads text, and the corpus holds integer ids")
        rows = np.argsort(-counts, kind="stable")[
            : _MOST_TAUGHT_WORDS if teacher.reads_texts else None
        ]
        questions = [words[row] for row in rows.tolist()]
        answers: Tensors = {}
        texts: list[str] = []
        if teacher.reads_texts and self.settings.text_epochs:
            random = np.random.default_rng(self.settings.seed)
            sample = sample_of(stream, _MOST_TAUGHT_TOKENS, _LONGEST_TAUGHT_TEXT, random)
            answers |= {"text_ids": sample.ids, "text_starts": sample.starts}
            texts = list(_spelled(sample, words))
        done, total = 0, len(questions) + len(texts)

        def progress(count: int) -> None:
            nonlocal done
            done += count
            self.team.check()
            self.report("asking the teacher", done / total)

        found = teacher.vectors(questions, progress)
        if not found.any():
            raise InputError(
                f"{teacher.name} has none of the text's words, such as {questions[0]!r}; "
                f"check that they are in one language, or leave out {option('teacher')}"
            )
        answers["words"] = np.zeros((len(words), found.shape[1]), np.float32)
        answers["words"][rows] = found
        if texts:
            answers["texts"] = teacher.vectors(texts, progress, found.shape[1])
        return answers

    def _refined(
        self, vectors: Matrix, parameters: Parameters, stream: Ids, anchor: Anchor | None
    ) -> Matrix:
        settings, answers, counts = (
            self.settings,
            parameters.teacher_vectors,
            parameters.vocabulary.counts,
        )
        if answers and settings.teacher_weight != 0:
            both = Comparison.of(vectors, answers["words"], counts, settings.teacher_weight)
            if "texts" in answers:
                taught = self._taught_texts(both, answers, vectors.shape[1])
                return turned_onto(taught, vectors, counts)
            vectors = taught_words(vectors, both, counts, settings.teacher_weight)
        if not settings.text_epochs:
            return vectors
        rows = vectors * inverse_document_frequencies(stream, len(vectors))[:, None]
        gains = np.ones(len(rows), np.float32)
        if anchor and anchor.is_for_texts:
            _continue_weights(rows, gains, vectors, anchor, counts, settings.old_weight)
        progress = partial(self.report, "tuning for texts")
        start = rows.copy() if (strength := tuning_strength(counts)) < 1 else None
        epochs = math.ceil(strength * settings.text_epochs)
        Tuner(rows, gains, settings.seed).tune(stream, epochs, progress)
        if start is not None:
            rows += (1 - strength) * (start - rows)
        return rows

    def _taught_texts(self, both: Comparison, answers: Tensors, size: int) -> Matrix:
        targets, texts = unit(answers["texts"]), Texts(answers["text_ids"], answers["text_starts"])
        targets -= targets.mean(axis=0)
        axes = np.zeros((targets.shape[1], size), np.float32)
        leading = principal_axes(targets.T @ targets, size, 0)
        axes[:, : leading.shape[1]] = leading
        start = _WORD_PRIOR * both.in_teachers_space(slice(None)) @ axes
        # A word with a meaning of its own stays where the corpus puts it.
        is_own = both.trust < 0.5
        stiffness = np.where(is_own, _OWN_MEANING_STIFFNESS, _STIFFNESS).astype(np.float32)
        targets = np.asarray(targets @ axes, np.float32)
        rows = fit_to_texts(start, stiffness, texts, targets, partial(self.report, "fitting"))
        tuner = Tuner(rows, (~is_own).astype(np.float32), self.settings.seed)
        tuner.follow(texts, targets, self.settings.text_epochs, partial(self.report, "tuning"))
        return rows


def _spelled(texts: Texts, words: Sequence[str]) -> Iterator[str]:
    for start, stop in pairwise(texts.starts.tolist()):
        yield " ".join([words[each] for each in texts.ids[start:stop].tolist()])


def _continue_weights(
    rows: Matrix,
    gains: NDArray[np.float32],
    vectors: Matrix,
    anchor: Anchor,
    counts: NDArray[np.int64],
    old_weight: float | None,
) -> None:
    """An old word keeps its weight, and moves by its share of new uses. A new one weighs as the
    rarer old words do, since a few new texts say little about how rare it is."""
    earlier = np.pad(anchor.earlier_counts, (0, len(rows) - len(anchor.earlier_counts)))
    is_old, added = earlier > 0, np.maximum(counts - earlier, 1)
    if not is_old.any():
        return
    is_rare = is_old & (earlier <= np.median(earlier[is_old]))
    rows[:] = np.where(
        is_old[:, None], vectors, unit(vectors) * np.median(lengths(vectors[is_rare]))
    )
    gains[:] = added / (added + (1 if old_weight is None else old_weight) * earlier)
