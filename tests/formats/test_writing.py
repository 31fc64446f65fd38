import re
import struct
import tracemalloc

import numpy as np
import pytest

from ct2vec import OutputError
from ct2vec._vectors.formats import (
    VectorFile,
    layout_for,
    read_vectors,
    write_file,
    write_projector,
    write_vectors,
)

LAYOUTS = ["text", "glove", "binary", "native"]
TWO = np.float32([[1, 0.1], [-3, 1e-7]])


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("text", b"2 2\nika 1.0 0.1\ntako -3.0 1e-07\n"),
        ("glove", b"ika 1.0 0.1\ntako -3.0 1e-07\n"),
        ("binary", b"2 2\nika %b\ntako %b\n" % tuple(struct.pack("<2f", *row) for row in TWO)),
    ],
)
def test_exact_bytes(tmp_path, layout, expected):
    write_vectors(tmp_path / "v", ["ika", "tako"], TWO, layout)
    assert (tmp_path / "v").read_bytes() == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_strided_matrix_and_a_first_row_are_written_without_a_copy(tmp_path, layout):
    vectors = np.random.default_rng(0).standard_normal((2000, 2100), np.float32)[::-1, 50:-50]
    words, first = [f"w{row}" for row in range(2000)], np.arange(2000, dtype=np.float32)
    write_vectors(tmp_path / "v", words[:1], vectors[:1], layout)  # imports what writing needs
    tracemalloc.start()
    write_file(tmp_path / "v", VectorFile(words, vectors, layout), first_row=("</s>", first))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.75 * vectors.nbytes
    file = read_vectors(tmp_path / "v")
    start = int(layout == "native")  # which has no use for word2vec's first row
    assert file.words == ["</s>", *words][start:]
    assert np.array_equal(file.vectors, np.vstack([first, vectors])[start:])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("word", "size"), [("語" * 2**20, 2), ("ika", 10**6)], ids=["word", "row"])
def test_the_limits_themselves_can_be_read_back(tmp_path, layout, word, size):
    vectors = np.full((2, size), 0.5, np.float32)
    write_vectors(tmp_path / "v", [word, "tako"], vectors, layout)
    file = read_vectors(tmp_path / "v")
    assert (file.layout, file.words) == (layout, [word, "tako"])
    assert np.array_equal(file.vectors, vectors)


@pytest.mark.parametrize(
    ("layout", "word"),
    [
        ("binary", "sea cow"),
        ("binary", "a\nb"),
        ("text", "a\nb"),
        ("text", ""),
        ("text", "cow "),
        ("text", "\ud800"),
        ("text", "\udcc3\udca9"),
        ("glove", "route 66"),
        ("glove", "\ufeffika"),
        ("native", "tako"),
    ],
)
def test_a_word_that_would_not_read_back_is_refused_by_name(saved, layout, word):
    path = saved(b"old")
    with pytest.raises(OutputError, match=re.escape(repr(word))):
        write_vectors(path, [word, "tako"], TWO, layout)
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize("shape", [(3, 2), (2, 0), (2,), (2, 10**6 + 1)])
def test_a_matrix_of_the_wrong_shape_is_refused(tmp_path, shape):
    with pytest.raises(OutputError, match="shape"):
        write_vectors(tmp_path / "v", ["ika", "tako"], np.zeros(shape, np.float32), "binary")


def test_the_projector_gets_one_visible_label_for_each_row(tmp_path):
    words = ["sea cow", "a\tb", "\u00a0", "ab\udce8"]
    write_projector(tmp_path / "v", tmp_path / "m", words, np.vstack([TWO, TWO]))
    assert (tmp_path / "v").read_text() == "1.0\t0.1\n-3.0\t1e-07\n" * 2
    assert (tmp_path / "m").read_text() == "sea cow\n'a\\tb'\n'\\xa0'\n'ab\\udce8'\n"


def test_no_label_is_a_formula_or_an_escape(tmp_path):
    kept = ["-", "-1.5", "a=b", "it's"]
    quoted = ["=1+1", "+x", "-1+1", "@SUM(A1)", " =1", '"=1"', '"', "=it's"]
    words = [*kept, *quoted, "\x1b[2J"]
    write_projector(tmp_path / "v", tmp_path / "m", words, np.ones((len(words), 2), np.float32))
    labels = [*kept, *(f"'{word}'" for word in quoted), "'\\x1b[2J'"]
    assert (tmp_path / "m").read_text().splitlines() == labels


def test_layout_for():
    names = ["v.TXT", "v.vec.gz", "v.bin.xz", "v.ctv", "v.gz", "-"]
    assert list(map(layout_for, names)) == ["text", "text", "binary", "native", None, None]
