"""A path means the same wherever it is given."""

from pathlib import Path

import pytest

from ct2vec import SettingsError
from ct2vec._files import resolve_path


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("~/a", "/house/a"),
        (Path("~/a"), "/house/a"),
        (b"~/a", "/house/a"),
        ("./~/a", "./~/a"),
        ("a%20b", "a%20b"),
        ("file:///a/b", "/a/b"),
        ("file://localhost/a", "/a"),
        ("file://~/a", "/house/a"),
        (Path("/a b/語").as_uri(), "/a b/語"),
        ("file://-", "./-"),
        ("-", "-"),
        ("s3://bucket/~/a%20b", "s3://bucket/~/a%20b"),
    ],
)
def test_a_path_is_resolved_once_and_for_all(monkeypatch, given, meant):
    monkeypatch.setenv("HOME", "/house")
    assert resolve_path(given) == resolve_path(meant) == meant


def test_a_file_that_has_a_percent_sign_in_its_name_is_still_found(tmp_path):
    (tmp_path / "a%20b").touch()
    assert resolve_path(f"file://{tmp_path}/a%20b") == f"{tmp_path}/a%20b"


@pytest.mark.parametrize("given", [None, 3, ["a.txt"]])
def test_what_is_no_path(given):
    with pytest.raises(SettingsError, match="expected a file's name"):
        resolve_path(given)
