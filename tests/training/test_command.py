"""``ct2vec-train``, as its users meet it."""

import bz2
import gzip
import json
import lzma
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors as GensimVectors
from topic_runs import TRAIN, command, text_file

import ct2vec
from ct2vec.cli._train import main

SMALL = "-min-count 1 -sample 0 -size 8 -threads 1 -iter 2"


@pytest.fixture(autouse=True)
def _in_a_folder_with_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text_file(tmp_path / "text", count=400)


def train(flags):
    assert main(flags.split()) == 0


def log_lines():
    return [json.loads(line) for line in Path("log").read_text().splitlines()]


@pytest.mark.parametrize("binary", [0, 1])
def test_gensim_loads_both_models_with_the_line_end_first(binary):
    train(f"-train text -output sg -output-cb cb -binary {binary} {SMALL}")
    model = ct2vec.train("text", min_count=1, sample=0, vector_size=8, workers=1, epochs=2)
    for name, expected in (("sg", model.wv), ("cb", model.wv_cb)):
        loaded = GensimVectors.load_word2vec_format(name, binary=binary)
        assert loaded.index_to_key == ["</s>", *expected.index_to_key]
        assert np.array_equal(loaded.vectors[1:], expected.vectors)


@pytest.mark.parametrize(
    ("flags", "headline"),
    [
        ("", "ct (fused recipe)"),
        ("-recipe tuned", "ct (tuned recipe)"),
        ("-recipe paper", "ct (paper recipe)"),
        ("-method word2vec", "word2vec (CBOW, negative sampling)"),
        ("-cbow 0", "word2vec (skip-gram, negative sampling)"),
        ("--hs 1", "word2vec (CBOW, hierarchical softmax and negative sampling)"),
        ("-method full-gradient", "full-gradient"),
    ],
)
def test_the_first_line_names_the_method(capsys, flags, headline):
    train(f"-train text -output v {SMALL} {flags}")
    assert capsys.readouterr().out.startswith(f"Method: {headline}")


def test_private_copies_take_most_writes_off_the_shared_rows(capsys):
    text_file(Path("text"), count=20_000)
    shares = []
    for threads in (1, 2):
        train(f"-train text -output v -hs 1 -iter 1 -sample 0 -debug 3 -threads {threads}")
        shares += re.findall(r"shared rows, word2vec: (.*)%", capsys.readouterr().out)
    assert float(shares[0]) == 100
    assert 0 < float(shares[1]) < 2


def test_word2vecs_defaults():
    train("-train text -save-model m -method word2vec")
    found = ct2vec.load_model("m").settings
    assert (found.vector_size, found.window, found.sample, found.min_count) == (100, 5, 1e-3, 5)
    assert (found.sg, found.hs, found.negative, found.epochs, found.alpha) == (0, 0, 5, 5, 0.05)
    train("-train text -save-model m -cbow 0")
    assert ct2vec.load_model("m").settings.alpha == 0.025


def test_the_log_has_a_line_for_each_epoch():
    train(f"-train text -output v -log log -recipe paper -ct-iter 1 {SMALL}")
    found = [(line["phase"], line["epoch"], line["tokens"]) for line in log_lines()]
    assert found == [("pretrain", 1, 3200), ("pretrain", 2, 3200), ("complementary", 3, 3200)]
    assert all(line["loss"] > 0 < line["loss_cb"] and line["seconds"] > 0 for line in log_lines())


@pytest.mark.parametrize("threads", [1, 12])
@pytest.mark.parametrize("text", ["a b c " * 300, "a b\nb c d\n", "a b c " * 40_000])
def test_every_token_is_trained_once_an_epoch(text, threads):
    Path("text").write_text(text.rstrip(" "))
    train(f"-train text -output v -log log -threads {threads} -cbow 1 -min-count 1 -sample 0")
    assert [line["tokens"] for line in log_lines()] == [len(text.split())] * 5
    # The loss of five words shows only how many negatives were drawn.
    assert log_lines()[-1]["loss"] < log_lines()[0]["loss"] or len(text.split()) == 5


def test_the_same_text_gives_the_same_bytes_however_it_comes():
    data = Path("text").read_bytes()
    train(f"-train text -output expected {SMALL}")
    variants = {
        "t.gz": gzip.compress(data),
        "t.bz2": bz2.compress(data),
        "t.xz": lzma.compress(data),
        "windows": b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"),
        "mac": data.replace(b"\n", b"\r"),
    }
    for name, content in variants.items():
        Path(name).write_bytes(content)
        train(f"-train {name} -output v {SMALL}")
        assert Path("v").read_bytes() == Path("expected").read_bytes(), name
    piped = command(*f"-train - -output /dev/stdout {SMALL}".split(), input=data.decode())
    assert piped.stdout == Path("expected").read_text()
    train(f"-train text -output v -seed 2 {SMALL}")
    assert Path("v").read_bytes() != Path("expected").read_bytes()


def test_a_long_word_is_kept_whole_from_any_encoding():
    Path("text").write_text(f"{'語' * 40} a\n", "utf-16")
    train(f"-train text -output v -encoding utf-16 {SMALL}")
    assert "語" * 40 in ct2vec.load_vectors("v")


def test_a_saved_vocabulary_gives_the_same_vectors():
    train("-train text -save-vocab vocab -min-count 1")
    assert Path("vocab").read_text().startswith("</s> 400\n")
    train(f"-train text -output counted {SMALL}")
    train(f"-train text -output listed -read-vocab vocab {SMALL}")
    assert Path("listed").read_bytes() == Path("counted").read_bytes()


def test_counts_over_32_bits():
    Path("vocab").write_text("a0 7\na1 3000000000\na2 9\n")
    train(f"-train text -output v -read-vocab vocab -hs 1 {SMALL}")
    assert ct2vec.load_vectors("v").index_to_key == ["</s>", "a1", "a2", "a0"]


def test_classes_keep_topics_apart():
    train("-train text -output v -classes 7 -cbow 0 -min-count 1 -sample 0 -size 8 -threads 1")
    first, *rows = [line.split() for line in Path("v").read_text().splitlines()]
    assert first[0] == "</s>"
    assert len(rows) == 30
    assert len({(word[0], found) for word, found in rows}) == len({found for _, found in rows})


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-train empty -output v", "empty has no words"),
        ("-train missing -output v", "missing"),
        ("-train wide -output v", "-encoding"),
        ("-train lone -output v", "two known words"),
        ("-output v", "-train"),
        ("-train text -output v lone", "name the texts after -train"),
        ("-train text -output nodir/v", "nodir"),
        ("-train text -output text", "text"),
        ("-train text -output v -output-cb v", "v"),
        ("-train text -output v -min-count 9999", "lower -min-count"),
        ("-train text -output v -hs 0 -negative 0", "-hs and -negative"),
        ("-train text -output v -window 0", "-window is 0"),
        ("-train text -output v -size abc", "-size must be a whole number"),
        ("-train text -output v -size 70000", "-size is 70000"),
        ("-train text -output v -threads 5000", "-threads is 5000"),
        ("-train text -output v -alpha nan", "-alpha must be a number"),
        ("-train text -output v -sise 5", "did you mean -size"),
        ("-train text -output v -iter", "-iter needs a value"),
        ("-train text -output v -cbow 0 -iter 0", "no epochs"),
        ("-train text -output v -cbow 0 -lambda 1", "-lambda has no effect"),
        ("-train text -output v -cbow 0 -output-cb w", "two models"),
        ("-train text -output v -update printed", "choose from"),
        ("-train text -output v -alpha 5 -sample 0", "lower learning rate"),
        ("-train text -output v -alpha 5 -sample 0 -cbow 1", "lower learning rate"),
        ("-train text -output v -alpha 5 -sample 0 -cbow 0 -hs 1", "lower learning rate"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(capsys, flags, message):
    Path("empty").touch()
    Path("wide").write_text("a b c\n" * 9, "utf-16")
    Path("lone").write_text("a\nb\n" * 9)
    Path("v").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(flags.split()) != 0
    out, error = capsys.readouterr()
    assert message in error
    assert error.count("\n") == 1
    assert "Epoch" not in out
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_terminal_gets_a_bar_and_ctrl_c_stops_the_run():
    # One batch of this takes minutes, so a run that ends in time was stopped in mid-batch.
    Path("text").write_text("a b c d e f g " * 500_000)
    flags = (
        "-train text -output v -cbow 0 -window 1000 -negative 256 -size 9999 -alpha 1e-9 -sample 0"
    )
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "160"}
    with subprocess.Popen(
        TRAIN + flags.split(),
        stdout=theirs,
        stderr=subprocess.PIPE,
        env=environment,
        # A shell starts a background job, as these tests may be, with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)  # or the read below would wait for ever on a run that has died
        try:
            shown, deadline = b"", time.monotonic() + 60
            while not all(part in shown for part in (b"rate", b"loss", b"left")):
                assert time.monotonic() < deadline, shown
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            # The bar is drawn until the batch ends, and a terminal that nobody reads blocks it.
            deadline = time.monotonic() + 30
            subprocess.run(["cat"], stdin=ours, capture_output=True, timeout=30)
            _, error = process.communicate(timeout=deadline - time.monotonic())
        finally:
            process.kill()
            os.close(ours)
    assert process.returncode in (130, -signal.SIGINT)
    assert b"Traceback" not in error
    assert [path.name for path in Path().iterdir()] == ["text"]
