"""Opening inputs, and what that assumes of smart_open."""

import gzip
import sys

import pytest
from corpus_texts import COMPRESSORS, saved
from smart_open import compression

from ct2vec import InputError, SettingsError
from ct2vec._files import is_remote, open_input, open_output, open_text
from ct2vec._files.reading import PLAIN_SUFFIXES


def contents(path):
    with open_input(path) as file:
        return file.read()


def test_no_suffix_that_is_opened_directly_is_a_compressed_one():
    assert not set(PLAIN_SUFFIXES) & set(compression.get_supported_extensions())


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("form", ["wiki:en", "[1] #2?", "~/a", "file://{folder}/a"])
def test_a_local_file_by_any_of_its_names(tmp_path, monkeypatch, form, suffix):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    saved(tmp_path, "text", form.rpartition("/")[2] + suffix)
    assert contents(form.format(folder=tmp_path) + suffix) == b"text"


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_joined_archives_with_an_upper_case_extension(tmp_path, suffix):
    path = tmp_path / f"A{suffix.upper()}"
    path.write_bytes(COMPRESSORS[suffix](b"one ") + COMPRESSORS[suffix](b"two"))
    assert contents(path) == b"one two"


def test_only_an_address_is_remote():
    names = ["s3://bucket/a", "file:///a", "wiki:en", "C://a", "see s3://bucket/a"]
    assert [is_remote(name) for name in names] == [True, False, False, False, False]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.txt", "No such file"),
        ("missing.gz", "No such file"),
        (".", "Is a directory"),
        ("a\0b", "null byte"),
        ("unknown://a", "scheme"),
    ],
)
def test_what_cannot_be_opened(name, cause):
    with pytest.raises(InputError, match=f"^cannot read .*{cause}"):
        contents(name)


@pytest.mark.parametrize("place", [12, -6], ids=["data", "checksum"])
def test_a_damaged_gzip_file(tmp_path, place):
    data = bytearray(gzip.compress(bytes(range(100)) * 9))
    data[place] ^= 0xFF
    (tmp_path / "a.gz").write_bytes(data)
    with pytest.raises(InputError, match=r"cannot read .*a\.gz"):
        contents(tmp_path / "a.gz")


@pytest.mark.parametrize("suffix", [".zst", ".lz4"])
def test_an_optional_compression_is_refused_clearly_whether_installed_or_not(tmp_path, suffix):
    with pytest.raises(InputError, match=rf"cannot read .*a\{suffix}"):
        contents(saved(tmp_path, "not compressed at all", f"a{suffix}"))


@pytest.mark.parametrize(
    ("suffix", "library"),
    [
        (".zst", "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"),
        (".lz4", "lz4.frame"),
    ],
)
def test_an_optional_compression_is_written_and_a_cut_file_is_refused(tmp_path, suffix, library):
    decompress = pytest.importorskip(library).decompress
    path, text = tmp_path / f"a{suffix}", b" ".join(b"%d" % n for n in range(100_000))
    with open_output(path) as file:
        file.write(text)
    assert decompress(path.read_bytes()) == contents(path) == text
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="ends early"):
        contents(path)


def test_a_missing_decompressor_names_what_to_install(tmp_path, monkeypatch):
    path = saved(tmp_path, "text", "a.bz2")
    monkeypatch.setitem(sys.modules, "bz2", None)
    with pytest.raises(InputError, match="pip install"):
        contents(path)


def test_a_callers_own_error_is_not_blamed_on_the_file(tmp_path):
    with pytest.raises(RuntimeError, match=r"^mine$"), open_input(saved(tmp_path, "text")):
        raise RuntimeError("mine")


def test_text_has_no_mark_and_one_kind_of_line_end(tmp_path):
    with open_text(saved(tmp_path, "\ufeffa\r\nb\rc\n", "a.gz")) as file:
        assert list(file) == ["a\n", "b\n", "c\n"]


def test_text_in_another_encoding(tmp_path):
    path = saved(tmp_path, "café".encode("cp1252"))
    with open_text(path, "cp1252") as file:
        assert file.read() == "café"
    with pytest.raises(InputError, match=r"not utf-8 text.*--encoding"), open_text(path) as file:
        file.read()


@pytest.mark.parametrize("encoding", ["utf-9", "base64", None])
def test_what_is_no_encoding(tmp_path, encoding):
    with pytest.raises(SettingsError, match="unknown encoding"), open_text(tmp_path, encoding):
        pass
