"""Each setting on the page of limits works at its limit, and is refused by name just past it."""

import os
import re

import pytest
from doc_pages import PAGES
from topic_runs import text_file

from ct2vec.cli import _main, _train

LIMITS = PAGES["reference/limits.md"]


def documented(option):
    rows = [line.split("|") for line in LIMITS.splitlines() if line.startswith("|")]
    (limit,) = (row[2] for row in rows if f"`{option}`" in row[1] and row[2][1].isdigit())
    return int(limit.split()[0].replace(",", ""))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("flag", ["-size", "-window", "-negative", "-threads", "-iter", "-ct-iter"])
def test_a_flag_past_its_limit_is_refused_before_the_text_is_opened(capsys, flag):
    limit = documented(flag)
    assert _train.main(["-train", "missing", "-output", "v", flag, str(limit + 1)]) == 2
    assert re.search(f"{flag} is {limit + 1}; .* to {limit:,}$", capsys.readouterr().err)


@pytest.mark.parametrize("flag", ["-size", "-window", "-negative", "-threads"])
def test_a_flag_at_its_limit_trains(tmp_path, flag):
    text = text_file(tmp_path / "text", count=40)
    text.write_text(text.read_text().replace("\n", " ") * (4 if flag == "-window" else 1))
    line = f"-train text -save-model m {flag} {documented(flag)} -method ct -iter 1 -ct-iter 1"
    assert _train.main([*line.split(), "-sample", "0", "-alpha", "1e-4", "-alpha-cb", "1e-4"]) == 0
    assert os.path.exists("m")


@pytest.mark.parametrize(
    ("option", "test"),
    [
        ("--resamples", "--similarity pairs"),
        ("--hidden-size", "--classify pairs pairs --classifier bilstm"),
    ],
)
def test_a_scoring_option_past_its_limit_is_refused(tmp_path, capsys, option, test):
    (tmp_path / "v").write_text("a 1 2\nb 3 4\nc 5 7\n")
    (tmp_path / "pairs").write_text("a b 1\na c 2\nb c 3\n")
    limit = documented(option)
    assert _main.main(f"evaluate v {test} {option} {limit + 1}".split()) == 2
    assert f"to {limit:,}\n" in capsys.readouterr().err
