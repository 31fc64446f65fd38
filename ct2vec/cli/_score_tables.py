"""Prints the results of ``ct2vec evaluate`` for people."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from ct2vec._evaluation.results import (
    ClassificationScore,
    Comparison,
    Interval,
    Score,
    SectionScore,
)
from ct2vec._printable import printable
from ct2vec.cli._display import print_table


def print_scores(results: list[Comparison[Score]]) -> None:
    """One table of scores, one of differences, one for each analogy set, and the rules used."""
    firsts = [next(iter(result.scores.values())) for result in results]
    files = _short_names(results[0].scores)
    tests = _short_names(score.dataset for score in firsts)
    scores, differences = [], []
    for first, result in zip(firsts, results, strict=True):
        test = tests[first.dataset]
        scores += [[test, files[name], *_cells(score)] for name, score in result.scores.items()]
        differences += [
            [
                test,
                f"{files[each.second]} - {files[each.first]}",
                f"{each.value:+.4f}",
                _interval(each.interval, "+"),
                "" if each.p_value is None else f"{each.p_value:.3g}",
            ]
            for each in result.differences
        ]
    headings = ["test", "vectors", "metric", "score", "95% interval", "scored", "coverage", ""]
    print_table(headings, scores, left=(0, 1, 2, 6, 7))
    if differences:
        t_test = "t-test p" if any(row[-1] for row in differences) else ""
        print()
        headings = ["test", "vectors", "difference", "paired 95% interval", t_test]
        print_table(headings, differences, left=(0, 1))
    for first, result in zip(firsts, results, strict=True):
        if len(first.sections) > 1:
            print()
            by_section = zip(*map(_sections, result.scores.values()), strict=True)
            print_table(
                [tests[first.dataset], "scored", *files.values()],
                (
                    [same[0].name, f"{same[0].scored}/{same[0].total}", *map(_accuracy, same)]
                    for same in by_section
                ),
            )
    print()
    print(printable(_rules(firsts, several=len(files) > 1)))


def _cells(score: Score) -> list[str]:
    coverage, note = f"{score.covered}/{score.total} ({score.covered / score.total:.1%})", ""
    if isinstance(score, ClassificationScore):
        coverage = f"{score.token_coverage:.1%} of tokens"
        method = "svm, ten-fold" if score.classifier == "svm" else score.classifier
        note = ", ".join([method, *(f"{name}={value:g}" for name, value in score.settings.items())])
    if score.composed:
        note = ", ".join(filter(None, [f"{score.composed} composed from subwords", note]))
    value = f"{score.value:.4f}"
    return [score.metric, value, _interval(score.interval), str(score.scored), coverage, note]


def _sections(score: Score) -> list[SectionScore]:
    """The sections, and the two totals that papers quote for word2vec's own questions."""
    syntactic = [each for each in score.sections if re.match(r"gram\d", each.name)]
    semantic = [each for each in score.sections if each not in syntactic]
    totals = [
        SectionScore(
            name=name,
            correct=sum(each.correct for each in group),
            scored=sum(each.scored for each in group),
            total=sum(each.total for each in group),
        )
        for name, group in (("all semantic", semantic), ("all syntactic", syntactic))
    ]
    return [*score.sections, *(totals if semantic and syntactic else [])]


def _interval(interval: Interval | None, sign: str = "") -> str:
    return "-" if interval is None else f"{interval[0]:{sign}.4f} to {interval[1]:{sign}.4f}"


def _accuracy(section: SectionScore) -> str:
    return f"{section.correct / section.scored:.4f}" if section.scored else "-"


def _rules(scores: list[Score], several: bool) -> str:
    cap = scores[0].restrict_vocab
    rules = [
        "Case ignored." if scores[0].case_insensitive else "Case matched exactly.",
        f"Vocabulary cap: the first {cap:,} words." if cap else "No vocabulary cap.",
    ]
    if several and any(score.task != "classification" for score in scores):
        rules.append("Word tests are scored on the items that every file covers.")
    return " ".join(rules)


def _short_names(paths: Iterable[str]) -> dict[str, str]:
    """The files' names without their folders, unless that would make two alike."""
    short = {path: PurePath(path).name for path in paths}
    return short if len(set(short.values())) == len(short) else {path: path for path in short}
