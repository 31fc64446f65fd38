"""Whatever ends a run, the old output and the last checkpoint stay whole."""

import multiprocessing
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from topic_runs import TRAIN, command, matrices, sentences, text_file, train

import ct2vec
from ct2vec.cli._train import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")

FLAGS = ["-train", "text", "-size", "40", "-sample", "0", "-threads", "1", "-output", "v"]
RESUMABLE = [*FLAGS, "-checkpoint", "c", "-checkpoint-seconds", "0"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text_file(tmp_path / "text", count=6000)
    (tmp_path / "v").write_text("old")
    return tmp_path


@pytest.mark.slow
def test_kills_at_random_moments_lose_nothing(folder):
    flags = [*RESUMABLE, "-iter", "20", "-ct-iter", "20", "-scratch-dir", "."]
    assert main([*FLAGS[:-1], "unbroken", "-iter", "20", "-ct-iter", "20"]) == 0
    unbroken = (folder / "unbroken").read_bytes()
    moments = random.Random(0)
    for _ in range(5):
        with subprocess.Popen([*TRAIN, *flags], stdout=subprocess.PIPE, text=True) as process:
            if any(line.startswith("Epoch") for line in process.stdout):
                time.sleep(moments.uniform(0, 0.05))
            process.kill()
        assert (folder / "v").read_bytes() in (b"old", unbroken)
        assert ct2vec.load_model("c").history
    assert main(flags) == 0
    assert (folder / "v").read_bytes() == unbroken
    assert sorted(os.listdir()) == ["c", "text", "unbroken", "v"]


def test_a_full_disk(folder):
    """A limit on the size of files stands in for it, and the checkpoint is the largest."""
    import resource

    class Stop:
        def on_epoch_end(self, _):
            raise KeyboardInterrupt

    text_file(folder / "text", count=50)
    with pytest.raises(KeyboardInterrupt):
        ct2vec.train("text", vector_size=40, sample=0, checkpoint="c", callbacks=[Stop()])
    before = (folder / "c").read_bytes()
    limit = (len(before) // 2,) * 2
    done = command(*RESUMABLE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert done.stderr == f"ct2vec-train: error: cannot write {folder}/c: File too large\n"
    assert ((folder / "c").read_bytes(), (folder / "v").read_text()) == (before, "old")
    assert sorted(os.listdir()) == ["c", "text", "v"]


@pytest.mark.parametrize("flag", ["-checkpoint", "-save-model"])
def test_a_read_only_folder_is_refused_before_any_work(folder, capsys, flag):
    locked = folder / "locked"
    locked.mkdir(0o555)
    if os.access(locked, os.W_OK):  # the superuser may write there, but not here
        locked = "/proc"
    assert main([*FLAGS, flag, f"{locked}/m"]) == 1
    printed = capsys.readouterr()
    assert not printed.out
    assert f"cannot write {locked}/m" in printed.err
    assert (folder / "v").read_text() == "old"


def test_divergence_never_reaches_the_checkpoint(folder, capsys):
    assert main([*RESUMABLE, "-alpha", "50"]) == 1
    assert "diverged" in capsys.readouterr().err
    assert sorted(os.listdir()) == ["text", "v"]


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="ASan maps terabytes")
@pytest.mark.parametrize("limit", ["-v", "-d"])
def test_a_model_over_the_memory_cap_is_refused(folder, limit):
    (folder / "text").write_text(" ".join(f"w{number}" for number in range(10_000)))
    capped = ["sh", "-c", f'ulimit {limit} 2000000 && exec "$@"', "sh"]
    done = command(
        *("-train", "text", "-output", "v", "-min-count", 1, "-cbow", 1, "-size", 30_000),
        *("-threads", 1),
        before=capped,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert "the model needs 2.40 GB of memory" in done.stderr
    assert done.stderr.endswith("lower -size, or raise -min-count\n")


def trained(seed):
    return matrices(train(sentences(count=500), seed=seed))


def test_two_trainings_at_once_do_not_disturb_each_other():
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(trained, (1, 2))) == [trained(1), trained(2)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_training_works_after_a_fork():
    train(sentences(count=500), workers=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(trained, (1,)).get(60) == trained(1)


def test_threads_that_the_system_refuses_are_one_line(monkeypatch, capsys):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    assert main(FLAGS) == 2
    assert capsys.readouterr().err.endswith("threads; ask for fewer\n")
