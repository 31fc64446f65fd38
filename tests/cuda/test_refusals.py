"""What cannot work is one line with the cure, and never a fall back to the processor."""

import re
import sys

import pytest
from topic_runs import sentences, train

import ct2vec
from ct2vec._backends.cuda.program import Program
from ct2vec.cli import _train

TEXT = sentences(count=50)


class Unread:
    def __iter__(self):
        pytest.fail("the text was read")


def refusal(**keywords):
    with pytest.raises(ct2vec.Error) as caught:
        ct2vec.train(Unread(), **{"sg": 1, "device": "cuda"} | keywords)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_too_many_dimensions(stand_in, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("")  # which would be an error of its own, once read
    assert _train.main(["-train", "text", "-output", "v", "-device", "cuda", "-size", "4097"]) == 2
    message = "at most 4,096 dimensions; lower -size, or set -device to cpu\n"
    assert capsys.readouterr().err.endswith(message)


@pytest.mark.parametrize("device", ["gpu", "cuda:", "cuda:-1", "cuda:0 ", "", 0, None])
def test_an_unknown_device(device):
    assert refusal(device=device).startswith(f"device is {device!r}; choose cpu, cuda")


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert "pip install '.[cuda]'" in refusal()


def test_no_driver_no_such_card_and_an_old_card(stand_in):
    def no_driver():
        raise RuntimeError("cudaErrorInsufficientDriver: too old\nand more")

    assert refusal(device="cuda:2").endswith("set device to cuda:0 or cuda:1 or cpu")
    stand_in.facts["major"] = 7
    assert "older than Turing" in refusal()
    stand_in.cuda.runtime.getDeviceCount = no_driver
    assert re.match(r"no NVIDIA card .*Driver: too old\); .* set device to cpu", refusal())


def test_a_kernel_that_does_not_compile(stand_in, monkeypatch):
    monkeypatch.setattr(Program, "source", lambda _: "#error no compiler\n")
    with pytest.raises(ct2vec.Error, match=r"^cuda:0 failed \(.*no compiler\); set device to cpu$"):
        train(TEXT, sg=1, device="cuda")


def test_too_little_memory_is_found_as_early_as_it_can_be(stand_in):
    text = [[f"{line} {word}" for word in range(10)] for line in range(40)]
    message = "training needs at least 0.55 GB of memory on cuda:0, and 0.54 GB are free; lower"
    stand_in.free_bytes = 540_000_000
    assert refusal(init_model=train(text, sg=1, epochs=1, vector_size=4000)).startswith(message)
    with pytest.raises(ct2vec.SettingsError, match=message):
        train(text, sg=1, vector_size=4000, device="cuda")
    stand_in.largest_array = 100  # as when another program has taken the memory meanwhile
    with pytest.raises(ct2vec.SettingsError, match="cuda:0 ran out of memory; lower vector_size"):
        train(TEXT, sg=1, device="cuda")
