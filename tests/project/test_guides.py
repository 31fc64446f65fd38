"""Each guide runs from top to bottom in an empty folder, and gives what it tells its reader."""

import subprocess
import sys
from pathlib import Path

import pytest
from doc_pages import GUIDES, ROOT

import ct2vec


def nearest(path, key, count=3, **options):
    return {
        other for other, _ in ct2vec.load_vectors(path, **options).most_similar(key, topn=count)
    }


def classifiers(printed):
    assert "[['news']\n ['review']]" in printed
    assert "(('__label__neg'," in printed
    assert Path("news.jsonl").read_text().count('"kind": "news"') > 290
    assert Path("confusions.png").read_bytes().startswith(b"\x89PNG")


def first_vectors(_):
    assert nearest("vectors.ctv", "june") & {"september", "october", "november", "december"}
    assert Path("words.png").read_bytes().startswith(b"\x89PNG")


def items(_):
    assert nearest("products.ctv", 705, 5) <= set(range(700, 720))
    assert len(Path("similar.csv").read_text().splitlines()) == 1 + 200 * 20


def graphs(_):
    assert nearest("nodes.ctv", 120, 5) <= set(range(100, 150))


def large_jobs(printed):
    assert "2 ranks" in printed


def lexicons(_):
    assert "small" in nearest("vectors.bin", "large") - nearest("better.bin", "large")


def migrating(_):
    assert "firefighters" in nearest("model.bin", "firefihgters")


def more_text(printed):
    assert "\nTrue\n" in printed


def texts(printed):
    assert "fire" in " ".join(printed.lower().splitlines()[:3])


@pytest.mark.slow
@pytest.mark.parametrize("page", GUIDES)
def test_a_guide_can_be_followed(page, environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = [sys.executable, ROOT / "tests/follow_guide.py", page]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    globals()[Path(page).stem.replace("-", "_")](done.stdout)
