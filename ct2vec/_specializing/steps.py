"""Hands a lexicon's sentences to the epoch loop, starting from a model, vectors or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.processor import Processor
from ct2vec._backends.step import Step
from ct2vec._corpus import Vocabulary
from ct2vec._interruptible import interruptible
from ct2vec._lexicons import pairs
from ct2vec._lexicons.pairs import Rows
from ct2vec._machine.cores import checked_threads
from ct2vec._machine.memory import check_memory
from ct2vec._model.model import Model, parameters_of
from ct2vec._model.parameters import Architecture, Matrix, Parameters
from ct2vec._model.settings import Settings
from ct2vec._model.tree import Counts
from ct2vec._row_blocks import row_blocks
from ct2vec._specializing.directions import Directions, unit
from ct2vec._specializing.options import Options
from ct2vec._specializing.recipes import Hyperparameters
from ct2vec._specializing.sentences import Groups, shuffled_ids
from ct2vec._training.fit import Sentences, fit
from ct2vec._training.initializers import add_missing
from ct2vec._training.phases import Phase, plan_phases

# Negatives drawn from a short list alone would push its own words apart, so others join them.
_BYSTANDERS = 10_000
_NEGATIVE = 32
_WORDS_PER_NEGATIVE = 20

# Plain vectors start at this length, as inputs and as outputs. One more dimension holds a bias,
# which makes two unrelated words unlikely as a pair, as they are in a trained model.
_LENGTH = 2.5
_BIAS_INPUT, _BIAS_OUTPUT = 3.0, -2 / 3
_TREE_GAIN = 0.5


def working_rows(listed: Rows, word_count: int) -> Rows:
    """The rows that training needs: the listed ones, and bystanders from all over the rest."""
    return pairs.union([listed, np.arange(0, word_count, max(word_count // _BYSTANDERS, 1))])


@dataclass(frozen=True, eq=False)
class LexiconTraining:
    """Trains on ``groups``, whose words are among ``rows``, the working rows."""

    groups: Sequence[Groups]
    rows: Rows
    recipe: Hyperparameters
    options: Options

    def continue_model(self, model: Model) -> Parameters | None:
        """A trained copy of its parameters, or None if they lack a matrix that the method needs."""
        if model.settings.fusion:  # whose vectors are no one model's
            return None
        old, recipe = parameters_of(model), self.recipe
        own = plan_phases(model.settings)[-1]
        step = self._on_groups(own.step)
        if not step.matrices <= old.matrices.keys() or (recipe.has_tree and not step.tree_gain):
            return None
        check_memory(old.bytes_for(old.matrices), "specialize its vectors instead")
        new = old.copy()
        scale = (self.options.alpha or model.settings.alpha) / model.settings.alpha
        rates = own.skipgram_rate * scale, own.cbow_rate * scale
        counts = self._uses(len(old.vocabulary))
        counts[self.rows] += 1
        self._train(new, step, counts, recipe.epochs, rates)
        return new

    def continue_vectors(self, vectors: Directions) -> dict[Architecture, Matrix]:
        """The new directions of the working rows.

        A file has no output vectors. Copies of the input vectors stand in, so that a word starts
        out predicting the words near it, and the result is the sum of both.
        """
        recipe = self.recipe
        parameters, step = self._untrained(vectors.matrix.shape[1] + 1)
        for architecture in recipe.architectures:
            inputs, outputs = (parameters.rows(architecture, r) for r in ("inputs", "outputs"))
            inputs[:, -1], outputs[:, -1] = _BIAS_INPUT, _BIAS_OUTPUT
            for part in row_blocks(inputs):
                inputs[part, :-1] = outputs[part, :-1] = _LENGTH * vectors[self.rows[part]]
        counts, rates = parameters.vocabulary.counts, (recipe.alpha, recipe.alpha)
        if step.tree_gain:
            # A new tree's nodes are fitted to the vectors before the vectors are let go.
            frozen = replace(step, rule="plain", negative=0, input_gain=0)
            self._train(parameters, frozen, counts, 1, rates)
        self._train(parameters, step, counts, recipe.epochs, rates)

        results = {}
        for architecture in recipe.architectures:
            inputs, outputs = (parameters.rows(architecture, r) for r in ("inputs", "outputs"))
            results[architecture] = result = inputs[:, :-1]
            for part in row_blocks(result):
                new = unit(unit(result[part]) + unit(outputs[part, :-1]))
                result[part] = new + recipe.kept * vectors[self.rows[part]]
        return results

    def start_afresh(self, size: int) -> Matrix:
        """Skip-gram's input vectors for the working rows, from a random start."""
        parameters, step = self._untrained(size)
        rates = self.recipe.alpha, self.recipe.alpha
        self._train(parameters, step, parameters.vocabulary.counts, self.recipe.epochs, rates)
        return parameters.rows("skipgram")

    @interruptible
    def _untrained(self, size: int) -> tuple[Parameters, Step]:
        """Parameters for the working rows alone, which ``groups`` number from 0."""
        count = len(self.rows)
        step = self._on_groups(
            Step(
                architectures=self.recipe.architectures,
                window=1,
                tree_gain=_TREE_GAIN if self.recipe.has_tree else 0,
                negative=min(_NEGATIVE, 1 + count // _WORDS_PER_NEGATIVE),
                noise_exponent=1,
            )
        )
        counts = self._uses(count) + 1
        parameters = Parameters(Vocabulary(list(map(str, range(count))), counts), size)
        check_memory(parameters.bytes_for(step.matrices), "use smaller lexicons")
        add_missing(parameters, step, self.options.seed)
        return parameters, step

    def _on_groups(self, step: Step) -> Step:
        """``step``, with all of a sentence as the context of each word, or of the first."""
        return replace(
            step,
            architectures=self.recipe.architectures,
            rule=self.recipe.rule,
            window=max(groups.size for groups in self.groups) - 1,
            shrink=False,
            first_word_only=self.options.one_way,
            sample=0,
            weight_decay=0,
            position_gain=0,
        )

    def _uses(self, word_count: int) -> Counts:
        """How often each row is used in an epoch."""
        ids = shuffled_ids(self.groups, np.random.default_rng(self.options.seed))
        return np.bincount(ids[ids < word_count], minlength=word_count).astype(np.int64)

    def _train(
        self,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        epochs: int,
        rates: tuple[float, float],
    ) -> None:
        phase = Phase(
            name="lexicon", step=step, epochs=epochs, skipgram_rate=rates[0], cbow_rate=rates[1]
        )
        seed = self.options.seed

        def ids_for(epoch: int) -> NDArray[np.uint32]:
            return shuffled_ids(self.groups, np.random.default_rng((seed, epoch)))

        model = Model(parameters, Settings(vector_size=parameters.size, seed=seed))
        sentences = Sentences(ids_for=ids_for, counts=counts, tokens=int(counts.sum()))
        fit(model, sentences, [phase], Processor(checked_threads(self.options.workers)))
