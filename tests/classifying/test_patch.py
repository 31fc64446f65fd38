"""``patch_fasttext``, with fastText's own module and without it."""

import subprocess
import sys
from importlib import metadata, util
from types import ModuleType

import pytest

import ct2vec
from ct2vec import fasttext as ours

theirs = pytest.importorskip("fasttext")

WITHOUT_FASTTEXT = """
import sys
sys.modules["fasttext_pybind"] = None
import ct2vec
ct2vec.patch_fasttext()
import fasttext.FastText
from fasttext.FastText import _FastText
fasttext.FastText.eprint = lambda x: None
print(fasttext.load_model("topics.bin").predict("paris")[0], _FastText("topics.bin").labels)
"""


def test_a_program_needs_no_fasttext():
    done = subprocess.run([sys.executable, "-c", WITHOUT_FASTTEXT], capture_output=True, text=True)
    assert done.stdout == "('__label__travel',) ['__label__music', '__label__travel']\n", (
        done.stderr
    )


def test_names_that_were_imported_are_bound_again_until_it_is_closed(monkeypatch):
    real, library = theirs, ModuleType("library")
    before = {"fasttext": real, "load": real.load_model, "kind": real.FastText._FastText}
    vars(library).update(before)
    monkeypatch.setitem(sys.modules, "library", library)
    with ct2vec.patch_fasttext():
        ct2vec.patch_fasttext().close()
        found = library.fasttext, library.load, library.kind, sys.modules["fasttext"]
        assert found == (ours, ours.load_model, ours.FastText._FastText, ours)
    assert before.items() <= vars(library).items()
    assert sys.modules["fasttext"] is real


def test_a_library_that_looks_for_the_package_finds_it():
    def is_listed():
        return "fasttext-numpy2-wheel" in {each.name for each in metadata.distributions()}

    with ct2vec.patch_fasttext():
        assert is_listed()
        assert util.find_spec("fasttext")
        assert metadata.version("fasttext-numpy2-wheel")
        assert metadata.version("numpy") != metadata.version("fasttext-numpy2-wheel")
    assert not is_listed()
