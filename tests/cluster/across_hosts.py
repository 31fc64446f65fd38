"""Two ranks on two hosts, which share no file and no memory. `make test-hosts` runs these."""

import json
import subprocess
from pathlib import Path

import pytest
from topic_runs import command, purity, sentences

import ct2vec

TWO_HOSTS = Path(__file__).with_name("two_hosts.sh")
FLAGS = ["-distributed", 1, "-train", "text", "-output", "v", "-threads", 1, "-sample", 0]
LINES = sorted(" ".join(words) + "\n" for words in sentences("abcdef", 6000))


@pytest.fixture
def hosts(tmp_path):
    for host in "01":
        (tmp_path / host).mkdir()
        (tmp_path / host / "text").write_text("".join(LINES))
    return tmp_path


def on_hosts(folder, *flags):
    return command(*FLAGS, *flags, before=[TWO_HOSTS, folder], stdin=subprocess.DEVNULL)


def test_the_default_learns_a_sorted_text_over_the_link(hosts):
    done = on_hosts(hosts, "-log", "log")
    assert done.returncode == 0, done.stderr
    assert purity(ct2vec.load_vectors(hosts / "0/v"), "abcdef") > 0.9
    assert [path.name for path in (hosts / "1").iterdir()] == ["text"]
    epochs = [json.loads(line) for line in (hosts / "0/log").read_text().splitlines()]
    assert {epoch["tokens"] for epoch in epochs} == {8 * len(LINES)}
    assert 0 < sum(epoch["bytes_sent"] for epoch in epochs) < int((hosts / "sent").read_text())


def test_different_files_at_one_path_are_told(hosts):
    (hosts / "1/text").write_text("".join(reversed(LINES)))
    done = on_hosts(hosts)
    assert done.returncode
    (line,) = done.stderr.splitlines()
    assert "rank 1: text is not the same here as on rank 0" in line
    assert not (hosts / "0/v").exists()


def test_a_checkpoint_that_only_one_host_has_is_told(hosts):
    flags = ["-iter", 1, "-checkpoint", "checkpoint"]
    assert on_hosts(hosts, *flags).returncode == 0
    done = on_hosts(hosts, *flags)
    assert done.returncode
    assert "where every machine sees them" in done.stderr
