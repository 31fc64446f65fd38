"""What cannot work is one line with the remedy, and never a fall back to the processor."""

import re
import sys
from types import SimpleNamespace

import pytest
from small_models import make_step
from topic_runs import sentences, train

import ct2vec
from ct2vec._backends.cuda import kernel
from ct2vec._backends.cuda.refusals import check_step
from ct2vec._backends.cuda.self_check import check_one_batch
from ct2vec._training.hardware import Hardware
from ct2vec.cli import _train

TEXT = sentences(count=50)


class Unread:
    def __iter__(self):
        pytest.fail("the text was read")


def refusal(start=ct2vec.train, **keywords):
    with pytest.raises(ct2vec.Error) as caught:
        start(Unread(), **{"sg": 1, "device": "cuda"} | keywords)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", r"not the method ct; choose skip-gram \(-cbow 0.* with no -method or -recipe"),
        ("-method full-gradient", "not the method full-gradient; choose skip-gram"),
        ("-cbow 1", r"not CBOW; choose skip-gram \(-cbow 0"),
        ("-cbow 0 -hs 1", "not hierarchical softmax; set -hs to 0 and -negative above 0"),
        ("-cbow 0 -maxn 5 -save-model m", "not subwords; set -maxn to 0"),
        ("-cbow 0 -lexicon lexicon", "not lexicons; leave out -lexicon"),
    ],
)
def test_any_other_training_is_refused(stand_in, tmp_path, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("")  # which would be an error of its own, once read
    (tmp_path / "lexicon").write_text("a b\n")
    assert _train.main(f"-train text -output v -device cuda {flags}".split()) == 2
    assert re.fullmatch(f".*{message}.*, or set -device to cpu\n", capsys.readouterr().err)


def test_gensims_class_refuses_when_it_is_made_and_after_a_change(stand_in):
    assert "not CBOW" in refusal(ct2vec.Word2Vec, sg=0)
    assert "not the method ct" in refusal(ct2vec.Word2Vec, recipe="tuned")
    model = ct2vec.Word2Vec(TEXT, hs=1, sg=1)
    model.device = "cuda"
    with pytest.raises(ct2vec.SettingsError, match="not hierarchical softmax"):
        model.train(Unread(), total_examples=1, epochs=1)


@pytest.mark.parametrize("change", [{"input_gain": 0}, {"first_word_only": True}, {"tree_gain": 1}])
def test_no_field_of_a_step_is_ignored(change):
    with pytest.raises(ct2vec.SettingsError, match=f"with other {next(iter(change))};"):
        check_step(make_step(**{"tree_gain": 0, "negative": 5} | change))


@pytest.mark.parametrize("device", ["gpu", "cuda:", "cuda:-1", "cuda:0 ", "", 0, None])
def test_an_unknown_device(device):
    assert refusal(device=device).startswith(f"device is {device!r}; choose cpu, cuda")


def test_a_cluster():
    with pytest.raises(ct2vec.SettingsError, match="use one rank"):
        Hardware.of(1, SimpleNamespace(size=2, allgather=lambda place: [place]), "cuda")


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert "pip install '.[cuda]'" in refusal()


def test_no_driver_no_such_gpu_and_an_old_gpu(stand_in):
    def no_driver():
        raise RuntimeError("cudaErrorInsufficientDriver: too old\nand more")

    assert refusal(device="cuda:2").endswith("set device to cuda:0 or cuda:1 or cpu")
    stand_in.facts["minor"] = 0
    assert "older than Turing" in refusal()
    stand_in.cuda.runtime.getDeviceCount = no_driver
    assert re.match(r"no NVIDIA GPU .*Driver: too old\); .* set device to cpu", refusal())


def test_a_kernel_that_does_not_compile(stand_in, monkeypatch):
    monkeypatch.setattr(kernel, "source", lambda _: "#error no compiler\n")
    assert re.fullmatch(r"cuda:0 failed \(.*no compiler\); set device to cpu", refusal())


def test_too_little_memory_is_found_as_early_as_it_can_be(stand_in):
    message = "training needs at least 0.28 GB of memory on cuda:0, and 0.27 GB are free; lower"
    stand_in.free_bytes = 270_000_000
    large = train(TEXT, sg=1, epochs=1, vector_size=40_000)
    assert refusal(init_model=large).startswith(message)
    with pytest.raises(ct2vec.SettingsError, match=message):
        train(TEXT, sg=1, vector_size=40_000, device="cuda")
    stand_in.largest_array = 100  # as when another program has taken the memory meanwhile
    with pytest.raises(ct2vec.SettingsError, match="cuda:0 ran out of memory; lower vector_size"):
        train(TEXT, sg=1, device="cuda")


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("(z < 0 ? 1 : e)", "(z < 0 ? 1 : 0.99f * e)", "in its inputs and outputs;"),
        ("BLOCK_INPUTS];\n    __syncwarp();", "BLOCK_INPUTS];", "loss"),
        ("reader.tokens += taken;", "", "in its count of words;"),
    ],
    ids=["a slope", "a barrier", "a count"],
)
def test_the_self_check_stops_a_spoiled_kernel(stand_in, monkeypatch, right, wrong, message):
    source = kernel.source(5)
    assert source.count(right) == 1
    monkeypatch.setattr(kernel, "source", lambda _: source.replace(right, wrong))
    with pytest.raises(ct2vec.SettingsError, match=f"disagree on a test batch.*{message}"):
        train(TEXT, sg=1, device="cuda")
    assert len(stand_in.launches) == 1


@pytest.mark.parametrize(
    ("size", "changes"),
    [(1, {"window": 1}), (3000, {"shuffle": True}), (8, {"window": 1000, "negative": 33})],
)
def test_the_self_check_passes_a_sound_kernel_at_far_settings(device, size, changes):
    step = make_step(**{"tree_gain": 0, "negative": 5} | changes)
    check_one_batch(device, device.compile(kernel.source(step.negative), kernel.NAME), step, size)
