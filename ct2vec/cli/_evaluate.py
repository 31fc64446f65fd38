"""``ct2vec evaluate``: scores for one or more vector files."""

import argparse
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import get_args

from ct2vec._errors import SettingsError
from ct2vec._evaluation.classification.scoring import (
    BILSTM_DEFAULTS,
    Classifier,
    read_text_test,
    run_text_test,
)
from ct2vec._evaluation.lookup import DEFAULT_CAP, Scoring
from ct2vec._evaluation.results import Comparison, Score
from ct2vec._evaluation.statistics import DEFAULT_RESAMPLES
from ct2vec._evaluation.word_scores import Task, read_test, run_test
from ct2vec._files.columns import columns_from_flags, namings
from ct2vec._vectors.keyed_vectors import load_vectors
from ct2vec.cli._options import (
    add_count,
    add_files,
    add_sheet_options,
    at_least,
)
from ct2vec.cli._score_tables import print_scores

EXAMPLE = """
ct2vec evaluate v.bin --similarity men-3k.txt --analogy questions-words.txt
ct2vec evaluate old.bin new.bin --similarity simlex-999.txt ws-353.txt --json
ct2vec evaluate old.bin new.bin --classify train.tsv test.tsv --classifier bilstm
"""

_TASKS = {
    "similarity": "files of two words and a score a line",
    "analogy": "files of four words a line, under ': section' lines",
    "synonyms": "files of 'word | synonym | wrong choice | ...' lines",
}
_BILSTM_SIZES = {
    "hidden_size": "units in each direction",
    "epochs": "most epochs",
    "max_tokens": "tokens read of each text",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "vectors", nargs="+", metavar="VECTORS", help="several are scored on what they all cover"
    )
    for task, description in _TASKS.items():
        add_files(parser, f"--{task}", description)
    parser.add_argument(
        "--classify",
        nargs=2,
        action="append",
        default=[],
        metavar=("TRAIN", "TEST"),
        help="tables of a label and a text a row",
    )
    add_sheet_options(parser, "test files", "word,word,skip,score or score=HEADING")
    parser.add_argument("--case-sensitive", action="store_true", help="match words exactly")
    about = "use the first N words, as gensim does, or all for 0"
    add_count(parser, "--restrict-vocab", 0, DEFAULT_CAP, about)
    parser.add_argument(
        "--no-compose",
        dest="compose",
        action="store_false",
        help="skip a word that is not listed, even where subwords could make its vector",
    )
    about = "bootstrap samples, or 0 for no intervals"
    add_count(parser, "--resamples", 0, DEFAULT_RESAMPLES, about)
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")

    group = parser.add_argument_group("with --classify")
    group.add_argument("--classifier", choices=get_args(Classifier), help="default: logistic")
    group.add_argument("--seed", type=at_least(0), metavar="N", help="default: 1")
    for name, description in _BILSTM_SIZES.items():
        about = f"bilstm: {description} (default: {BILSTM_DEFAULTS[name]})"
        add_count(group, _flag(name), 1, None, about)


def run(args: argparse.Namespace) -> None:
    if len(set(args.vectors)) < len(args.vectors):
        raise SettingsError("a vectors file is named twice; name each once")
    tests = _read_tests(args)
    cap = args.restrict_vocab or None
    vectors = {
        path: load_vectors(path, cap, encoding=args.vectors_encoding) for path in args.vectors
    }
    scoring = Scoring(not args.case_sensitive, cap, args.resamples, args.compose)
    results = [test(vectors, scoring) for test in tests]
    if args.json:
        print(json.dumps(_as_json(results), indent=2))
    else:
        print_scores(results)


def _read_tests(args: argparse.Namespace) -> list[Callable[..., Comparison[Score]]]:
    """Read every test file now, so that a mistake in one shows before any vectors are loaded."""
    for name in ("classifier", "seed", *_BILSTM_SIZES):
        if getattr(args, name) is not None and not args.classify:
            raise SettingsError(f"{_flag(name)} needs --classify TRAIN TEST")
    files = [(task, path) for task in get_args(Task) for path in getattr(args, task)]
    if not files and not args.classify:
        raise SettingsError("name a test with --similarity, --analogy, --synonyms or --classify")
    groups = [[path] for _, path in files] + args.classify
    named = namings(columns_from_flags(args.columns), groups)
    tests: list[Callable[..., Comparison[Score]]] = [
        partial(run_test, read_test(task, path, args.encoding, named)) for task, path in files
    ]
    sizes = {name: getattr(args, name) for name in _BILSTM_SIZES}
    classifier: Classifier = args.classifier or "logistic"
    seed = 1 if args.seed is None else args.seed
    for train, test in args.classify:
        texts = read_text_test(train, test, classifier, sizes, seed, args.encoding, named)
        tests.append(partial(run_text_test, texts))
    return tests


def _as_json(results: list[Comparison[Score]]) -> dict[str, list[dict[str, object]]]:
    scores: list[dict[str, object]] = []
    differences: list[dict[str, object]] = []
    for result in results:
        scores += [{"vectors": name, **asdict(score)} for name, score in result.scores.items()]
        test = {key: scores[-1][key] for key in ("task", "dataset")}
        differences += [test | asdict(difference) for difference in result.differences]
    return {"scores": scores, "differences": differences}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
