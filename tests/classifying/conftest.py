from pathlib import Path

import pytest
from classifier_files import made_up_classifier, topic_classifier

import ct2vec


@pytest.fixture(autouse=True)
def _in_a_folder_with_classifiers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("topics.bin").write_bytes(topic_classifier())
    rich = {"dim": 16, "labels": 7, "lengths": (2, 4), "word_ngrams": 2, "bucket": 997, "dsub": 0}
    content = made_up_classifier(loss="softmax", prefix="__label__", has_line_end=1, **rich)[0]
    Path("m.bin").write_bytes(content)


@pytest.fixture
def classifier():
    """Its answers depend on every byte of a text."""
    return ct2vec.load_classifier("m.bin")
