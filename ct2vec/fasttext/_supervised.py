"""Trains fastText's classifier, for its function and for its command."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ct2vec._backends.processor import Processor
from ct2vec._classifying.dictionary import Matrix
from ct2vec._classifying.fasttext_files import dictionary_of
from ct2vec._classifying.parameters import Loss
from ct2vec._cluster.team import Team
from ct2vec._corpus.examples import Examples
from ct2vec._corpus.vocabulary import rows_in
from ct2vec._errors import DivergenceError, SettingsError, option
from ct2vec._files.packed_words import as_words
from ct2vec._machine.memory import check_memory
from ct2vec._model.model import Model
from ct2vec._model.parameters import randomize
from ct2vec._training.bags import classifier_outputs, label_model, label_step
from ct2vec._training.fit import Sentences, fit
from ct2vec._training.hardware import Hardware
from ct2vec._training.observer import Observer
from ct2vec._training.phases import Phase
from ct2vec._training.progress import printer, reporter
from ct2vec._vectors.formats.fasttext_parsing import StoredModel
from ct2vec._vectors.formats.fasttext_sparse import SparseMatrix
from ct2vec._vectors.keyed_vectors import load_vectors
from ct2vec.fasttext._arguments import Arguments
from ct2vec.fasttext._engine import as_bytes
from ct2vec.fasttext._labelled_lines import Entries, read_examples

_NO_ROWS = np.empty((0, 1), np.float32)


class Training:
    """A counted text, on which any number of models can be trained.

    With ``adopts_size``, ``dim`` becomes that of the pretrained vectors.
    """

    def __init__(self, arguments: Arguments, *, adopts_size: bool) -> None:
        words: list[bytes] = []
        self._vectors = _NO_ROWS
        if path := arguments.pretrainedVectors:
            vectors = load_vectors(path)
            words, self._vectors = (
                list(map(as_bytes, as_words(vectors.index_to_key))),
                vectors.vectors,
            )
            if not adopts_size and arguments.dim != vectors.vector_size:
                raise SettingsError(
                    f"{path} has {vectors.vector_size} dimensions, and {option('dim')} is "
                    f"{arguments.dim}; leave it out"
                )
            arguments = replace(arguments, dim=vectors.vector_size)
        self.arguments, entries = arguments, Entries.counted(arguments)
        if words:
            prefix = arguments.label.encode()
            usable = (w for w in words if w.split() == [w] and b"\0" not in w)
            entries = entries.with_words(
                [w for w in dict.fromkeys(usable) if not w.startswith(prefix)]
            )
        self._entries, self._spellings = entries, b"\0".join([*entries.spellings, b""])
        self._sources = rows_in(words, entries.spellings[: entries.word_count * bool(words)])
        self._read: tuple[object, Examples, np.typing.NDArray[np.uint32]] | None = None
        self._warns = True
        if arguments.verbose > 0:
            say = printer(sys.stderr)
            say(f"Read {entries.tokens:,} words")
            say(f"Number of words:  {entries.word_count}")
            say(f"Number of labels: {len(entries.counts) - entries.word_count}")

    def train(self, arguments: Arguments, observers: Sequence[Observer] = ()) -> StoredModel:
        """``arguments`` may differ from the first ones in all that leaves the dictionary alone."""
        entries, size = self._entries, arguments.dim
        header = arguments.header._replace(
            bucket=arguments.bucket if arguments.maxn or arguments.wordNgrams > 1 else 0
        )
        stored = StoredModel(
            "the trained model",
            b"",
            header,
            self._spellings,
            entries.word_count,
            entries.counts,
            int(entries.tokens),
            None,
            _NO_ROWS,
            _NO_ROWS,
            label_prefix=arguments.label,
        )
        label_counts = entries.counts[entries.word_count :]
        features = header.bucket, header.minn, header.maxn, header.word_ngrams
        if not self._read or self._read[0] != features:
            self._read = None  # so that there is one scratch file at a time
            text = arguments.input, dictionary_of(stored), len(label_counts), arguments.thread
            self._read = features, *read_examples(*text, warns=self._warns)
            self._warns = False
        _, examples, buckets = self._read

        used = entries.word_count + len(buckets)
        check_memory(4 * size * used, f"use a smaller {option('dim')} or {option('bucket')}")
        model = label_model(label_counts, used + bool(header.bucket), size, arguments.seed)
        rows = model._parameters.rows("cbow", "features")
        randomize(rows[:used], (arguments.seed,))
        if len(known := np.flatnonzero(self._sources >= 0)):
            rows[known] = self._vectors[self._sources[known]]
        outputs = fit_labels(model, examples, arguments, observers)
        inputs = SparseMatrix(rows, buckets, header.bucket) if header.bucket else rows
        return replace(stored, inputs=inputs, outputs=outputs)


def fit_labels(
    model: Model, examples: Examples, arguments: Arguments, observers: Sequence[Observer] = ()
) -> Matrix:
    """Train the model's features in place, and return the outputs as fastText lays them out."""
    loss, rate = cast(Loss, arguments.loss.name), arguments.lr
    step = label_step(loss, arguments.neg)
    phase = Phase(
        name="supervised", step=step, epochs=arguments.epoch, skipgram_rate=rate, cbow_rate=rate
    )
    hardware = Hardware(arguments.thread, Team(), Processor(arguments.thread))
    try:
        with reporter(min(arguments.verbose, 2), sys.stderr) as shown, hardware.starting_threads():
            fit(
                model, Sentences.of_examples(examples), [phase], hardware.local, [shown, *observers]
            )
    except DivergenceError:
        raise DivergenceError(f"training diverged; lower {option('lr')} from {rate:g}") from None
    return classifier_outputs(model, loss)
