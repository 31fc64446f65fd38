"""The same scores in the shapes that gensim's ``evaluate_*`` methods return."""

from typing import Any

import numpy as np

from ct2vec._errors import InputError
from ct2vec._evaluation import answers, datasets
from ct2vec._evaluation.lookup import Lookup
from ct2vec._files import StrPath, display_name


def word_pairs(
    lookup: Lookup, path: StrPath, separator: str | None, encoding: str, dummy4unknown: bool
) -> tuple[Any, Any, float]:
    """SciPy's Pearson and Spearman results, and the percentage of pairs that are not covered."""
    from scipy.stats import pearsonr, spearmanr

    pairs = datasets.read_pairs(path, encoding, separator=separator)
    covered = np.array([lookup.covers(pair.words) for pair in pairs])
    gold, cosines = np.array([pair.score for pair in pairs]), np.zeros(len(pairs))
    cosines[covered] = answers.pair_cosines(lookup, [pairs[i].words for i in covered.nonzero()[0]])
    if not dummy4unknown:
        gold, cosines = gold[covered], cosines[covered]
    if len(gold) < 2:
        raise InputError(
            f"{display_name(path)}: the vectors cover {covered.sum()} of its {len(pairs)} pairs, "
            "too few to correlate"
        )
    return pearsonr(gold, cosines), spearmanr(gold, cosines), float(100 * (~covered).mean())


def word_analogies(
    lookup: Lookup, path: StrPath, dummy4unknown: bool
) -> tuple[float, list[dict[str, Any]]]:
    """The accuracy, and the right and wrong questions of each section and of the whole."""
    questions = datasets.read_analogies(path)
    asked = [question.words for question in questions if lookup.covers(question.words)]
    wins = dict(zip(asked, answers.analogy_wins(lookup, asked), strict=True))

    def new_section(name: str) -> dict[str, Any]:
        return {"section": name, "correct": [], "incorrect": []}

    sections: list[dict[str, Any]] = []
    whole = new_section("Total accuracy")
    for words, name in questions:
        if not sections or sections[-1]["section"] != name:
            sections.append(new_section(name))
        if words in wins or dummy4unknown:
            for section in sections[-1], whole:
                outcome = "correct" if wins.get(words) else "incorrect"
                section[outcome].append(tuple(map(lookup.fold, words)))
    right, wrong = len(whole["correct"]), len(whole["incorrect"])
    return right / (right + wrong or 1), [*sections, whole]
