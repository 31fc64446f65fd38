"""Joint training (Kiela et al.): each word of the text also predicts its words in a lexicon."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ct2vec._backends.step import Links
from ct2vec._errors import SettingsError, option
from ct2vec._files.columns import Columns
from ct2vec._files.packed_words import as_words
from ct2vec._lexicons import ATTRACTING, LexiconSources, Paths, Request, load_lexicon, pairs
from ct2vec._training.observer import Observers

JointRule = Literal["sampled", "all"]


@dataclass(frozen=True)
class Joint:
    request: Request
    rule: JointRule
    one_way: bool = False

    def links(self, words: Sequence[str] | Sequence[int], observers: Observers) -> Links:
        lexicon = load_lexicon(self.request, as_words(words), uses_antonyms=False)
        for observer in observers:
            observer.matched(lexicon.coverage)
        links = lexicon.pairs_of(*ATTRACTING, one_way=self.one_way)
        others = pairs.split(links)[1].astype(np.uint32)
        return Links(pairs.head_starts(links, len(words)), others, self.rule)


def choose_joint(
    lexicon: LexiconSources,
    rule: JointRule | None,
    exclude: Paths,
    encoding: str,
    columns: Columns = None,
    one_way: bool = False,
) -> Joint | None:
    """None if there is no lexicon."""
    if rule not in (None, "sampled", "all"):
        raise SettingsError(f"{option('joint')} is {rule!r}; choose from sampled, all")
    request = Request.of(lexicon, exclude=exclude, encoding=encoding, columns=columns)
    if request.lexicons:
        return Joint(request, rule or "sampled", bool(one_way))
    if rule or request.exclude or one_way:
        name = option("joint" if rule else "one_way" if one_way else "exclude")
        raise SettingsError(f"{name} has no effect without a lexicon; add {option('lexicon')}")
    return None
