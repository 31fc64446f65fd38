"""The ways in which a cell of a table comes by its figure. Each has a ``measure(cache)``."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import ct2vec
from ct2vec import fasttext

from .data import Sample, Source, plain_words
from .sizes import Classifier


@dataclass(frozen=True)
class WordScore:
    vectors: object
    task: str
    test: Source

    def measure(self, cache):
        vectors = self.vectors.vectors(cache)
        score = ct2vec.evaluate_vectors(vectors, self.task, self.test.path, resamples=0)
        return {"value": score.value, "coverage": score.covered / score.total}


def labelled_texts(data, name, classifier):
    """The texts to learn from, and the texts to score."""
    return (
        Sample(data.labelled(name, "train"), classifier.train_texts),
        Sample(data.labelled(name, "test"), classifier.test_texts),
    )


@dataclass(frozen=True)
class TextScore:
    vectors: object
    texts: tuple[Sample, Sample]
    classifier: Classifier
    seed: int

    def measure(self, cache):
        score = ct2vec.evaluate_classification(
            self.vectors.vectors(cache),
            *(each.path(cache) for each in self.texts),
            classifier=self.classifier.kind,
            hidden_size=self.classifier.hidden_size,
            epochs=self.classifier.epochs,
            max_tokens=self.classifier.max_tokens,
            seed=self.seed,
            resamples=0,
        )
        return {
            "value": score.value,
            "coverage": score.token_coverage,
            "partitions": score.partitions,
        }


@dataclass(frozen=True)
class FastTextScore:
    """fastText's classifier, which learns its vectors from the labels."""

    texts: tuple[Sample, Sample]
    dimensions: int
    seed: int
    # Its defaults, 5 epochs at 0.1, are meant for far more texts than these.
    epochs: int = 25
    rate: float = 1.0

    def measure(self, cache):
        train, test = ([line.partition("\t") for line in each.lines()] for each in self.texts)
        labels = dict.fromkeys(label for label, _, _ in train + test)
        marks = {label: f"__label__{number}" for number, label in enumerate(labels)}
        settings = {"dim": self.dimensions, "epoch": self.epochs, "lr": self.rate}
        with tempfile.TemporaryDirectory() as folder:
            lines = (f"{marks[label]} {plain_words(text)}\n" for label, _, text in train)
            (path := Path(folder, "train")).write_text("".join(lines), "utf-8")
            model = fasttext.train_supervised(path, thread=1, seed=self.seed, verbose=0, **settings)
        answers, _ = model.predict([plain_words(text) for _, _, text in test])
        wins = [[marks[label]] == found for (label, _, _), found in zip(test, answers, strict=True)]
        return {"value": sum(wins) / len(wins)}


@dataclass(frozen=True)
class RecipeScore:
    """``ct2vec.train_classifier``, on the raw texts."""

    texts: tuple[Sample, Sample]
    seed: int

    def measure(self, cache):
        (labels, _, texts), (test_labels, _, test_texts) = (
            zip(*(line.partition("\t") for line in each.lines()), strict=True)
            for each in self.texts
        )
        classifier = ct2vec.train_classifier(texts, labels, seed=self.seed, workers=1)
        return {"value": classifier.evaluate(test_texts, test_labels).accuracy}
