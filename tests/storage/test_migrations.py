"""What the releases 0.1.0 and 0.2.0 stored opens whole, and trains on.

Each folder has that release's files, and in vectors.json the vectors that it gave for each.
"""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import ct2vec

STORED = {
    path.with_name(name): vectors
    for path in sorted(Path(__file__).parent.glob("release-*/vectors.json"))
    for name, vectors in json.loads(path.read_text()).items()
}
TEXT = [["ika", "tako", "uni"]] * 20


def opened(path):
    if path.suffix == ".pickle":
        return pickle.loads(path.read_bytes())
    return (ct2vec.FastText if "fasttext" in path.name else ct2vec.Word2Vec).load(path)


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_model_opens_whole_and_trains_on(tmp_path, path):
    words, expected = list(STORED[path]), list(STORED[path].values())
    model = opened(path)
    model.save(tmp_path / "again")
    for wv in (model.wv, ct2vec.load_vectors(tmp_path / "again")):
        np.testing.assert_allclose(wv[words], expected, atol=1e-6)
        assert wv.vectors.flags.c_contiguous
        assert wv.tokenize == ("words" if path.stem == "subwords" else "spaces")
    continued = ct2vec.train(TEXT[:1], init_model=tmp_path / "again", workers=1, epochs=1)
    assert 0 < np.abs(continued.wv[words] - expected).max() < 0.05
    if "-class" in path.name:
        assert (model.comment, model.device, model.syn1neg.any()) == ("kept", "cpu", True)
        assert [model.wv.get_vecattr("ika", attr) for attr in ("tag", "weight")] == ["noun", 0.5]
        model.train(TEXT, total_examples=20, epochs=1, start_alpha=1e-4)
        changes = (model.wv[words] - expected)[:5]  # centring may move them all alike
        assert 0 < np.abs(changes - changes.mean(axis=0)).max() < 0.1


def test_a_flipped_byte_in_an_old_model_is_noticed_by_every_reader(tmp_path):
    content = bytearray((Path(__file__).parent / "release-0.2.0/fused-class.model").read_bytes())
    content[-100] ^= 1
    (tmp_path / "m").write_bytes(content)
    for load in (ct2vec.load_vectors, ct2vec.load_model, ct2vec.Word2Vec.load):
        with pytest.raises(ct2vec.InputError, match="checksum"):
            load(tmp_path / "m")


def test_a_pickled_alignment_still_ranks_its_words():
    stored = Path(__file__).parent / "release-0.2.0/alignment.pickle"
    changed = pickle.loads(stored.read_bytes()).most_changed(None, min_score=None)
    assert len(changed) == 15
    assert changed == sorted(changed, key=lambda pair: pair[1])
