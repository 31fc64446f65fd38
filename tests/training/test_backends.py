import pytest
from backend_checks import BACKENDS, CHECKS, TEXT, on_far_memory
from topic_runs import METHODS, matrices, train

import ct2vec


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
@pytest.mark.parametrize("backend", BACKENDS)
def test_a_back_end(backend, check):
    check(BACKENDS[backend])


def test_the_loop_brings_the_matrices_home_for_phases_and_checkpoints(tmp_path):
    expected = matrices(train(TEXT, **METHODS["paper"]))
    saving = {"checkpoint": tmp_path / "c", "checkpoint_seconds": 0}
    assert matrices(on_far_memory(TEXT, **METHODS["paper"], **saving)) == expected
    assert matrices(ct2vec.load_model(tmp_path / "c")) == expected
