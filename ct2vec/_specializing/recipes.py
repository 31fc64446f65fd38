"""The figures that make each method what it is."""

from dataclasses import dataclass, replace

from ct2vec._backends.step import Rule
from ct2vec._lexicons import ATTRACTING, Lexicon, pairs
from ct2vec._model.parameters import Architecture
from ct2vec._specializing.options import Aim, Method, Options
from ct2vec._specializing.sentences import Groups


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    architectures: tuple[Architecture, ...] = ("skipgram",)
    rule: Rule = "plain"
    has_tree: bool = False
    epochs: int
    alpha: float
    """The first rate on plain vectors. A model goes on at the rates that it was trained with."""
    kept: float = 0
    """The weight of a word's old direction, beside 1 for its new one."""
    antonym_push: float = 0
    associations: int = 1
    """How many of a word's associations share one sentence with it."""


_PAPERS: dict[Method, Hyperparameters] = {
    "complementary": Hyperparameters(
        architectures=("skipgram", "cbow"),
        rule="advantage",
        has_tree=True,
        epochs=2,
        alpha=0.05,
        kept=0.25,
    ),
    "skipgram": Hyperparameters(epochs=5, alpha=0.05, kept=0.15),
    "rcm": Hyperparameters(architectures=("cbow",), epochs=5, alpha=0.05, kept=0.15),
    "fit": Hyperparameters(epochs=20, alpha=0.1),
    "graph": Hyperparameters(epochs=10, alpha=0),
}
_AIMS: dict[Aim, Hyperparameters] = {
    "both": Hyperparameters(epochs=4, alpha=0.06, kept=0.25, antonym_push=0.38, associations=2),
    "similarity": Hyperparameters(epochs=4, alpha=0.07, kept=0, antonym_push=0.4, associations=1),
    "relatedness": Hyperparameters(
        epochs=4, alpha=0.06, kept=0.45, antonym_push=0.1, associations=4
    ),
}


# A short lexicon gives a word too few steps in the usual epochs, so it gets more of them.
_LINKS_IN_A_RUN = 100_000
_MOST_EPOCHS = 60


def choose_recipe(options: Options, links: int) -> Hyperparameters:
    """The method's figures for a lexicon of so many ``links``, with the user's on top."""
    recipe = _AIMS[options.aim] if options.method == "mixed" else _PAPERS[options.method]
    epochs = options.epochs or max(recipe.epochs, min(_LINKS_IN_A_RUN // (links + 1), _MOST_EPOCHS))
    if options.update is not None:
        recipe = replace(recipe, rule="plain" if options.update == "none" else options.update)
    return replace(recipe, epochs=int(epochs), alpha=float(options.alpha or recipe.alpha))


def choose_groups(options: Options, recipe: Hyperparameters, lexicon: Lexicon) -> list[Groups]:
    """How the method turns the lexicon into sentences."""
    method = options.method
    if method == "mixed":
        return _mixed_groups(recipe, lexicon)
    if method == "complementary":
        return [
            Groups(pairs.union(source.get(r, pairs.NONE) for r in ATTRACTING), lexicon.forbidden)
            for source in lexicon.sources
        ]
    if options.one_way:
        heads, words = pairs.split(lexicon.pairs_of(*ATTRACTING, one_way=True))
        # The first word is the centre, which skip-gram predicts from, but which CBOW predicts.
        links = pairs.join(words, heads) if method == "rcm" else pairs.join(heads, words)
        return [Groups(pairs.union([links]), size=2)]
    # In a sentence of two words each predicts the other, so one way round is enough.
    links = lexicon.pairs_of(*ATTRACTING)
    return [Groups(links[pairs.ascend(links)], size=2)]


def _mixed_groups(recipe: Hyperparameters, lexicon: Lexicon) -> list[Groups]:
    """Synonyms of one word are mostly synonyms of each other. Its associations are less so."""
    opposites = lexicon.pairs_of("antonym")
    apart = pairs.union([lexicon.forbidden, opposites])
    groups = []
    for source in lexicon.sources:
        for links in (source[r] for r in ("synonym", "similar") if r in source):
            groups.append(Groups(links[~pairs.among(links, opposites)], apart))
        if "association" in source:  # which opposites often are, so those stay
            links = pairs.both_ways(source["association"])
            groups.append(Groups(links, lexicon.forbidden, 1 + recipe.associations))
    # Generic terms tie a word to its topic. Associations do that better, where there are any.
    if not len(lexicon.pairs_of("association")):
        links = lexicon.pairs_of("generic")
        groups.append(Groups(links[pairs.ascend(links) & ~pairs.among(links, opposites)], size=2))
    return groups
