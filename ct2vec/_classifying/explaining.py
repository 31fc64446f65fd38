"""What each word and phrase of a text adds to a label's score."""

from collections import Counter

import numpy as np

from ct2vec._classifying.dictionary import Matrix
from ct2vec._classifying.parameters import ClassifierParameters, decoded
from ct2vec._classifying.rule import prepared_lines
from ct2vec._core.classify import AS_LINE, Texts

_LINE_END = b"</s>"

Phrase = tuple[bytes, ...]


def feature_weights(parameters: ClassifierParameters, text: bytes, label: int) -> dict[str, float]:
    """A word stands for its character n-grams too. One that has no row at all is left out."""
    words = _words(parameters, text)
    times = Counter(
        tuple(words[start : start + length])
        for length in range(1, parameters.dictionary.word_ngrams + 1)
        for start in range(len(words) - length + 1)
    )
    inputs = decoded(parameters.inputs)
    sums, counts = np.zeros((len(times), inputs.shape[1]), "f4"), np.zeros(len(times), np.uint32)
    spelt = [b" ".join(phrase) for phrase in times]
    parameters.dictionary.table.add_rows(Texts(spelt), AS_LINE, inputs.view(np.uint8), sums, counts)
    # A score and a count of rows for each phrase, with those of all the shorter ones within it.
    totals = np.column_stack([sums @ _direction(parameters, label).astype(np.float64), counts])
    whole: dict[Phrase, Matrix | int] = {(): 0, **dict(zip(times, totals, strict=True))}
    for total, (phrase, count) in zip(own := totals.copy(), times.items(), strict=True):
        total -= whole[phrase[1:]] + whole[phrase[:-1]] - whole[phrase[1:-1]]
        total *= count
    divisor = own[:, 1].sum()
    if parameters.recipe:
        # The rule leaves a space after the last word, and the line end brings another.
        divisor = (len(b" ".join(words).decode("utf-8", "replace")) + 1) ** 0.5
    return {
        phrase.decode("utf-8", "replace"): float(score / divisor)
        for phrase, (score, rows) in zip(spelt, own, strict=True)
        if rows and phrase != _LINE_END
    }


def _words(parameters: ClassifierParameters, text: bytes) -> list[bytes]:
    """As a prediction reads them, with the line end."""
    dictionary = parameters.dictionary
    if parameters.recipe:
        text = prepared_lines([text], parameters.recipe.edition)
    words = [*text.replace(b"\0", b" ").split(), _LINE_END]

    def is_label(word: bytes) -> bool:
        if (entry := dictionary.table.find(word)) >= 0:
            return entry >= dictionary.word_count
        return bool(dictionary.label_prefix) and word.startswith(dictionary.label_prefix)

    return [word for word in words[: words.index(_LINE_END) + 1] if not is_label(word)]


def _direction(parameters: ClassifierParameters, label: int) -> Matrix:
    """That in which the hidden vector speaks for the label."""
    outputs = parameters.outputs
    if parameters.loss != "hs":
        return np.asarray(outputs[label] - outputs.mean(axis=0) * (parameters.loss == "softmax"))
    direction, child, children = np.zeros_like(outputs[0]), ~label, parameters.tree()
    while child and len(children):
        child, side = np.argwhere(children == child)[0]
        direction += outputs[-2 - child] * (1 if side else -1)
    return np.asarray(direction)
