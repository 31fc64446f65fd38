"""Run under an emulated x86 processor without AVX2: the plain kernel is chosen, and it learns."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from classifier_files import topic_classifier
from topic_runs import purity, text_file, train

import ct2vec
from ct2vec._core import train as core

assert core.kernel_names() == ["plain"], core.kernel_names()
with tempfile.TemporaryDirectory() as name:
    model = train(text_file(Path(name, "text")), workers=2)
    model.wv.save_word2vec_format(Path(name, "v.txt"))
    assert purity(ct2vec.load_vectors(Path(name, "v.txt")), "abc") == 1
    Path(name, "c.bin").write_bytes(topic_classifier())
    assert ct2vec.load_classifier(Path(name, "c.bin")).predict(["to paris"])[0] == [["travel"]]
print("Without AVX2, the plain kernel is chosen, and it learns and classifies.")
