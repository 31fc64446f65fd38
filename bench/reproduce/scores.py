"""The ways in which a cell of a table comes by its figure. Each has a ``measure(cache)``."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import ct2vec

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
    """The program ``fasttext``, which learns its vectors from the labels."""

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
        with tempfile.TemporaryDirectory() as folder:
            lines = (f"{marks[label]} {plain_words(text)}\n" for label, _, text in train)
            Path(folder, "train").write_text("".join(lines), "utf-8")
            _fasttext(
                f"supervised -input train -output model -dim {self.dimensions} -thread 1 "
                f"-epoch {self.epochs} -lr {self.rate} -seed {self.seed} -verbose 0",
                folder,
            )
            asked = "".join(f"{plain_words(text)}\n" for _, _, text in test)
            answers = _fasttext("predict model.bin -", folder, asked).splitlines()
        wins = [marks[label] == answer for (label, _, _), answer in zip(test, answers, strict=True)]
        return {"value": sum(wins) / len(wins)}


def _fasttext(arguments, folder, text=""):
    command = ["fasttext", *arguments.split()]
    return subprocess.run(
        command, cwd=folder, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout
