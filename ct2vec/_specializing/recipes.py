"""The figures that make each method what it is."""

from dataclasses import dataclass, replace

from ct2vec._lexicons import ATTRACTING, Lexicon, Relation, pairs
from ct2vec._model.parameters import Architecture
from ct2vec._specializing.options import Aim, Method, Options
from ct2vec._specializing.sentences import LARGEST_GROUP, Groups
from ct2vec._training.step import Rule


@dataclass(frozen=True, kw_only=True)
class Recipe:
    architectures: tuple[Architecture, ...] = ("skipgram",)
    rule: Rule = "plain"
    epochs: int
    alpha: float
    """The first rate on plain vectors. A model goes on at the rates that it was trained with."""
    kept: float = 0
    """The weight of a word's old direction, beside 1 for its new one."""
    antonym_push: float = 0
    associations: int = 1
    """How many of a word's associations share one sentence with it."""


_PAPERS: dict[Method, Recipe] = {
    "complementary": Recipe(
        architectures=("skipgram", "cbow"), rule="advantage", epochs=3, alpha=0.05, kept=0.15
    ),
    "skipgram": Recipe(epochs=5, alpha=0.05, kept=0.15),
    "rcm": Recipe(architectures=("cbow",), epochs=5, alpha=0.05, kept=0.15),
    "fit": Recipe(epochs=20, alpha=0.1),
    "graph": Recipe(epochs=10, alpha=0),
}
_AIMS: dict[Aim, Recipe] = {
    "both": Recipe(epochs=3, alpha=0.07, kept=0.15, antonym_push=0.33, associations=2),
    "similarity": Recipe(epochs=3, alpha=0.1, kept=0, antonym_push=0.4, associations=1),
    "relatedness": Recipe(epochs=3, alpha=0.07, kept=0.45, antonym_push=0.1, associations=4),
}


def choose_recipe(options: Options) -> Recipe:
    recipe = _AIMS[options.aim] if options.method == "mixed" else _PAPERS[options.method]
    epochs, alpha = options.epochs or recipe.epochs, options.alpha or recipe.alpha
    return replace(recipe, epochs=int(epochs), alpha=float(alpha))


def choose_groups(method: Method, recipe: Recipe, lexicon: Lexicon) -> list[Groups]:
    """How ``method`` turns the lexicon into sentences."""
    if method == "mixed":
        return _mixed_groups(recipe, lexicon)
    if method == "complementary":
        return [
            Groups(pairs.union(source.get(r, pairs.NONE) for r in ATTRACTING), lexicon.forbidden)
            for source in lexicon.sources
        ]
    # In a sentence of two words each predicts the other, so one way round is enough.
    links = lexicon.pairs_of(*ATTRACTING)
    return [Groups(links[pairs.ascend(links)], size=2)]


def _mixed_groups(recipe: Recipe, lexicon: Lexicon) -> list[Groups]:
    """Synonyms of one word are mostly synonyms of each other. Its other kin are less so."""
    opposites = lexicon.pairs_of("antonym")
    apart = pairs.union([lexicon.forbidden, opposites])
    sizes: dict[Relation, int] = {"synonym": LARGEST_GROUP, "near": LARGEST_GROUP, "broader": 2}
    groups = []
    for source in lexicon.sources:
        for relation, listed in source.items():
            if relation == "association":  # which opposites often are
                both = pairs.both_ways(listed)
                groups.append(Groups(both, lexicon.forbidden, 1 + recipe.associations))
            elif relation != "antonym":
                kept = listed[~pairs.among(listed, opposites)]
                groups.append(Groups(kept, apart, sizes[relation]))
    return groups
