"""Checkpoints in each version of the format, saved in mid-epoch, beside the models they led to."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from topic_runs import train

import ct2vec

FIRST, SECOND = (Path(__file__).with_name(f"version-{number}-checkpoints") for number in (1, 2))
TEXT = [[f"w{(line * 7 + place * place) % 11}" for place in range(8)] for line in range(3000)]
RUNS = {
    FIRST / "default": {"epochs": 1, "ct_epochs": 1},
    FIRST / "lexicon": {"sg": 1, "epochs": 2, "lexicon": {"w1": ["w2"]}},
    FIRST / "continued": {"epochs": 1, "ct_epochs": 1, "init_model": FIRST / "default.finished"},
    SECOND / "fused": {"epochs": 2},
    SECOND / "fused-continued": {"epochs": 2, "init_model": SECOND / "fused.finished"},
}


@pytest.mark.parametrize("name", RUNS, ids=lambda path: path.name)
def test_it_resumes_with_the_settings_that_it_began_with(tmp_path, name):
    path = shutil.copy(f"{name}.checkpoint", tmp_path)
    before, trained = ct2vec.load_model(path), []
    callbacks = [lambda _, epoch: trained.append(epoch.epoch)]
    with pytest.raises(ct2vec.InputError, match="another corpus"):
        train(TEXT[1:], vector_size=4, checkpoint=path, **RUNS[name])
    model = train(TEXT, vector_size=4, checkpoint=path, callbacks=callbacks, **RUNS[name])
    expected = ct2vec.load_model(f"{name}.finished")
    assert (trained, model.settings) == ([2], expected.settings)
    assert model.history[0] == before.history[0]
    assert model.history[1].tokens == expected.history[1].tokens
    assert model.history[1].loss == pytest.approx(expected.history[1].loss, rel=0.05)
    assert not np.allclose(before.wv.vectors, model.wv.vectors, atol=0.01)
