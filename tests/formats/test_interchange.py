import shutil
import subprocess

import numpy as np
import pytest

import ct2vec

gensim = pytest.importorskip("gensim.models")

WORDS = ["</s>", "ika", "語", "n\u00a0b", "42", *(f"w{row}" for row in range(95))]
RANDOM = np.random.default_rng(0)
VECTORS = np.float32(RANDOM.standard_normal((100, 10)) * 10.0 ** RANDOM.integers(-9, 9, (100, 10)))
layouts = pytest.mark.parametrize(("binary", "header"), [(0, True), (0, False), (1, True)])


def filled(kind):
    table = kind(10)
    table.add_vectors(WORDS, VECTORS)
    return table


def assert_same(table):
    assert table.index_to_key == WORDS
    assert table.vectors.tobytes() == VECTORS.tobytes()


@layouts
@pytest.mark.parametrize("name", ["v", "v.gz"])
def test_with_gensim_both_ways(tmp_path, name, binary, header):
    path = str(tmp_path / name)
    filled(gensim.KeyedVectors).save_word2vec_format(path, binary=binary, write_header=header)
    assert_same(ct2vec.load_vectors(path))
    filled(ct2vec.KeyedVectors).save_word2vec_format(path, binary=binary, write_header=header)
    assert_same(gensim.KeyedVectors.load_word2vec_format(path, binary=binary, no_header=not header))


def test_gensims_own_file_is_named(tmp_path):
    filled(gensim.KeyedVectors).save(str(tmp_path / "v.kv"))
    with pytest.raises(ct2vec.InputError, match="gensim model"):
        ct2vec.load_vectors(tmp_path / "v.kv")


@pytest.mark.skipif(not shutil.which("fasttext"), reason="fasttext is not installed")
def test_with_fasttext_both_ways(tmp_path):
    filled(ct2vec.KeyedVectors).save_word2vec_format(tmp_path / "start.vec")
    (tmp_path / "corpus").write_text(" ".join(WORDS[1:]) + "\n", encoding="utf-8")
    # With no learning and no subwords, fastText hands back the vectors that it started from.
    command = (
        "fasttext skipgram -input corpus -output out -pretrainedVectors start.vec "
        "-dim 10 -minCount 1 -maxn 0 -bucket 0 -lr 0 -epoch 1 -thread 1 -loss hs -verbose 0"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, timeout=60)
    ours = ct2vec.load_vectors(tmp_path / "out.vec")
    assert sorted(ours.index_to_key) == sorted(WORDS)
    np.testing.assert_allclose(ours[WORDS], VECTORS, rtol=1e-4)
    theirs = gensim.KeyedVectors.load_word2vec_format(tmp_path / "out.vec")
    assert np.array_equal(ours.vectors, theirs.vectors)
    assert np.allclose(ct2vec.load_vectors(tmp_path / "out.bin").vectors, ours.vectors, 1e-4)
