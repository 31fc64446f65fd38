"""Runs one method from start to end."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ct2vec._lexicons import ATTRACTING, Lexicon, pairs
from ct2vec._lexicons.pairs import Rows
from ct2vec._model.model import Model, parameters_of
from ct2vec._model.parameters import Architecture, Matrix, Parameters, randomize
from ct2vec._specializing import graph
from ct2vec._specializing.directions import Directions
from ct2vec._specializing.options import Options
from ct2vec._specializing.recipes import Hyperparameters, choose_groups, choose_recipe
from ct2vec._specializing.steps import LexiconTraining, working_rows
from ct2vec._specializing.unlisted import follow

# The methods that go on with a model's own output vectors, when they are given a model.
FOR_MODELS = ("complementary", "skipgram", "rcm")

# A shared offset blurs every cosine. It is left in only for a short list, whose user expects the
# other words to stay where they were.
_WORDS_THAT_REMAKE_THE_SPACE = 5000

# Each finishes one matrix of new vectors. Few callers want the second, so it waits to be asked.
Results = list[Callable[[], Matrix]]


def run_method(matrix: Matrix, model: Model | None, lexicon: Lexicon, options: Options) -> Results:
    """``matrix`` holds the vectors, which are those of ``model`` if there is one."""
    recipe = choose_recipe(options, len(lexicon.pairs_of(*ATTRACTING)))
    groups = choose_groups(options, recipe, lexicon)
    links = pairs.union(each.links for each in groups)
    listed = pairs.rows_in(links)
    rows = working_rows(listed, len(matrix))
    finish = partial(_finish, lexicon=lexicon, listed=listed, recipe=recipe, options=options)

    training = LexiconTraining(groups, rows, recipe, options)
    if model and options.method in FOR_MODELS and (new := training.continue_model(model)):
        return [partial(_from_model, model, new, each, finish) for each in recipe.architectures]

    before = Directions(matrix)
    if options.method == "graph" or not len(listed):
        after = before.copy()
        if len(listed):
            graph.retrofit(
                after, links if options.one_way else pairs.both_ways(links), recipe.epochs
            )
        return [partial(finish, before, after)]

    training = replace(training, groups=[each.renumbered(rows) for each in groups])
    places = np.searchsorted(rows, listed)
    if options.method == "fit":
        fitted = np.empty(matrix.shape, np.float32)
        randomize(fitted, (options.seed,))
        fitted[listed] = training.start_afresh(matrix.shape[1])[places]
        return [lambda: fitted]
    moved = [each[places] for each in training.continue_vectors(before).values()]
    return [partial(_from_directions, before, listed, each, finish) for each in moved]


_Finish = Callable[[Directions, Directions], Matrix]


def _from_model(old: Model, new: Parameters, architecture: Architecture, finish: _Finish) -> Matrix:
    centered = old.settings.center
    before = Directions(parameters_of(old).vectors(architecture, centered=centered))
    after = np.array(new.vectors(architecture, centered=centered), np.float32, order="C")
    return finish(before, Directions(after, before.origin))


def _from_directions(before: Directions, listed: Rows, moved: Matrix, finish: _Finish) -> Matrix:
    after = before.copy()
    after[listed] = moved
    return finish(before, after)


def _finish(
    before: Directions,
    after: Directions,
    *,
    lexicon: Lexicon,
    listed: Rows,
    recipe: Hyperparameters,
    options: Options,
) -> Matrix:
    if options.unlisted == "follow" and len(listed):
        follow(before, after, listed)
    if recipe.antonym_push and len(opposites := lexicon.pairs_of("antonym")):
        graph.push_apart(after, opposites, recipe.antonym_push)
    if options.unlisted == "follow" and len(listed) >= _WORDS_THAT_REMAKE_THE_SPACE:
        after.centre()
    return after.matrix
