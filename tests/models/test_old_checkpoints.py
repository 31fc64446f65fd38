"""Checkpoints of the first release, each saved in mid-epoch, beside the model that it then made."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from topic_runs import train

import ct2vec

FOLDER = Path(__file__).with_name("version-1-checkpoints")
TEXT = [[f"w{(line * 7 + place * place) % 11}" for place in range(8)] for line in range(3000)]
RUNS = {
    "default": {"epochs": 1, "ct_epochs": 1},
    "lexicon": {"sg": 1, "epochs": 2, "lexicon": {"w1": ["w2"]}},
    "continued": {"epochs": 1, "ct_epochs": 1, "init_model": FOLDER / "default.finished"},
}


@pytest.mark.parametrize("name", RUNS)
def test_it_ends_as_that_release_would_have(tmp_path, name):
    path = shutil.copy(FOLDER / f"{name}.checkpoint", tmp_path)
    trained = []
    callbacks = [lambda _, epoch: trained.append(epoch.epoch)]
    model = train(TEXT, vector_size=4, checkpoint=path, callbacks=callbacks, **RUNS[name])
    expected = ct2vec.load_model(FOLDER / f"{name}.finished")
    assert (trained, model.settings) == ([2], expected.settings)
    # Another kernel rounds differently.
    assert np.allclose(model.wv.vectors, expected.wv.vectors, atol=0.01)
    assert not np.allclose(
        ct2vec.load_vectors(FOLDER / f"{name}.checkpoint").vectors, model.wv.vectors, atol=0.01
    )
