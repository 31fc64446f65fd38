"""Runs gensim's own tests, from its installed package, with ct2vec's classes in place of its own.

    python bench/gensim_suite.py                 # every suite
    python bench/gensim_suite.py keyedvectors -- -k similar -x    # what follows -- goes to pytest

It fails if a test fails that is not listed as a difference, or if a listed one passes. It needs
pytest, testfixtures and the extra ``bench``. To add a test file, add an entry to ``SUITES``.
"""

import argparse
import os
import pkgutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import gensim
import pytest

import ct2vec


@dataclass(frozen=True)
class Suite:
    replaced: dict[str, object]  # what each of gensim's dotted names becomes
    differences: dict[str, str]  # why each ``Class::test`` cannot pass


def _load_word2vec_format(cls, fname, binary_chunk_size=None, **options):
    """Some tests of loading call this private function, only to set the size of its buffer."""
    return cls.load_word2vec_format(fname, **options)


KEYED_VECTORS = {
    "gensim.models.KeyedVectors": ct2vec.KeyedVectors,
    "gensim.models.keyedvectors.KeyedVectors": ct2vec.KeyedVectors,
    "gensim.models.keyedvectors._load_word2vec_format": _load_word2vec_format,
}

WORD2VEC = KEYED_VECTORS | {"gensim.models.word2vec.Word2Vec": ct2vec.Word2Vec}
FASTTEXT = WORD2VEC | {
    f"gensim.models.fasttext.{name}": getattr(ct2vec, name)
    for name in (
        *("FastText", "FastTextKeyedVectors"),
        *("load_facebook_model", "load_facebook_vectors", "save_facebook_model"),
    )
}
DOC2VEC = KEYED_VECTORS | {
    f"gensim.models.doc2vec.{name}": getattr(ct2vec, name)
    for name in ("Doc2Vec", "TaggedDocument", "TaggedLineDocument")
}
PHRASES = {
    "gensim.models.phrases.Phrases": ct2vec.Phrases,
    "gensim.models.phrases.FrozenPhrases": ct2vec.FrozenPhrases,
}

WORD2VEC_DIFFERENCES = {
    f"TestWord2VecModel::test_{name}": reason
    for reason, names in {
        "it opens a pickle": [
            "persistence_backwards_compatible",
            *(f"load_old_model{end}" for end in ("", "_separates", "s_1_x", "s_2_x", "s_3_x")),
        ],
        "it expects the log's wording": [
            "build_vocab_warning",
            "train_warning",
            "train_hs_and_neg",
        ],
        "it reads a word's code in the tree": ["vocab"],
    }.items()
    for name in names
}
FASTTEXT_DIFFERENCES = WORD2VEC_DIFFERENCES | {
    "HashCompatibilityTest::test_compatibility_true": "it opens a pickle",
    "TestFastTextModel::test_estimate_memory": "it expects gensim's own sizes",
    "NativeTrainingContinuationTest::test_sanity": "it reads cum_table",
}
DOC2VEC_DIFFERENCES = {
    f"TestDoc2VecModel::test_{name}": reason
    for reason, names in {
        "it asks for dm_concat": [
            *("dmc_hs", "dmc_hs_fromfile", "dmc_neg", "dmc_neg_fromfile", "deterministic_dmc"),
        ],
        "it calls the private method that shares a file among threads": [
            "get_offsets_and_start_doctags",
            "cython_linesentence_readline_after_getting_offsets",
        ],
        "it expects the log's wording": ["build_vocab_warning", "train_warning"],
    }.items()
    for name in names
}
PHRASES_PICKLES = [
    "TestFrozenPhrasesModelCompatibility::test_compatibility",
    *(
        f"Test{kind}Persistence::test_save_load_{name}"
        for kind in ("Phrases", "FrozenPhrases")
        for name in ("string_scoring", "no_scoring", "no_common_terms")
    ),
]

# The suite NAME is gensim's file test_NAME.py.
SUITES = {
    "keyedvectors": Suite(KEYED_VECTORS, {"Gensim320Test::test": "it opens a pickle"}),
    "word2vec": Suite(WORD2VEC, WORD2VEC_DIFFERENCES),
    "fasttext": Suite(FASTTEXT, FASTTEXT_DIFFERENCES),
    "doc2vec": Suite(DOC2VEC, DOC2VEC_DIFFERENCES),
    "phrases": Suite(PHRASES, dict.fromkeys(PHRASES_PICKLES, "it opens a pickle")),
}


class Differences:
    """A pytest plugin that expects the listed tests to fail, and counts the outcomes."""

    def __init__(self, differences):
        self.differences = differences
        self.outcomes = Counter()

    def pytest_collection_modifyitems(self, items):
        for item in items:
            if reason := self.differences.get(item.nodeid.partition("::")[2]):
                item.add_marker(pytest.mark.xfail(reason=reason, strict=True))

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.outcomes["differ" if hasattr(report, "wasxfail") else report.outcome] += 1


def run_suite(name, pytest_arguments):
    suite = SUITES[name]
    for dotted, ours in suite.replaced.items():
        owner, _, attribute = dotted.rpartition(".")
        pkgutil.resolve_name(dotted)  # a name that gensim has dropped would replace nothing
        setattr(pkgutil.resolve_name(owner), attribute, ours)
    folder = Path(gensim.__file__).with_name("test")
    plugin = Differences(suite.differences)
    options = ["-q", "-rxf", "--disable-warnings", "-p", "no:cacheprovider", "-c", os.devnull]
    options += [f"--rootdir={folder}", *pytest_arguments]
    # Some of gensim's tests write into the working folder.
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        status = pytest.main([str(folder / f"test_{name}.py"), *options], plugins=[plugin])
    counts = ", ".join(f"{count} {outcome}" for outcome, count in plugin.outcomes.most_common())
    print(f"gensim {gensim.__version__}, test_{name}.py: {counts}")
    return int(status)


def main():
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suite", nargs="?", choices=SUITES, help="default: all")
    name, passed_on = parser.parse_args(sys.argv[1:split]).suite, sys.argv[split + 1 :]
    if name:
        return run_suite(name, passed_on)
    # A process each, since the test files import each other and keep the classes that they find.
    runs = [subprocess.run([sys.executable, __file__, name, "--", *passed_on]) for name in SUITES]
    return int(any(run.returncode for run in runs))


if __name__ == "__main__":
    sys.exit(main())
