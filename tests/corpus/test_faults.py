"""Bad input and bad luck end in one clear line, and leave nothing behind."""

import gzip
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest
from corpus_texts import block_sizes, blocks_of, read, saved, seeded, sentences_in, texts
from hypothesis import given
from hypothesis import strategies as st

from ct2vec import InputError, OutputError, SettingsError
from ct2vec._core.text import MAX_WORD_BYTES

LINES = "".join(f"line {number}\n" for number in range(20_000))


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"a\r\nb\r\rcaf\xe9\n", "utf-8", "line 4: not utf-8 text"),
        (b"a\ncut \xe8\xaa", "utf-8", "line 2: not utf-8 text"),
        (b"a\n\xed\xa0\x80\n", "utf-8", "line 2: not utf-8 text"),
        (b"a\n\n\x81\n", "cp1252", "line 3: not cp1252 text"),
        ("a b\n".encode("utf-16"), "utf-8", "line 1: a NUL byte, so this is UTF-16, binary"),
        ("語語".encode("utf-16"), "utf-8", "line 1: not utf-8 text"),
        ("a b\n".encode("utf-16-le"), "utf-16", "line 1: not utf-16 text"),
        ("a\nb".encode("utf-16")[:-1], "utf-16", "line 2: not utf-16 text"),
        (gzip.compress(b"a b\n", mtime=0), "utf-8", "line 1: a NUL byte.*compressed"),
    ],
)
def test_undecodable_text_names_the_file_the_line_and_the_flag(tmp_path, data, encoding, message):
    with pytest.raises(InputError, match=rf"corpus\.txt, {message}.* -encoding"):
        read(saved(tmp_path, data), encoding=encoding)


@seeded
@given(texts, st.sampled_from([b"\xff", b"\0"]), texts, block_sizes, st.integers(1, 3))
def test_the_line_of_a_fault_is_the_one_an_editor_shows(
    tmp_path_factory, before, fault, after, size, threads
):
    line = len((before.encode() + fault).splitlines())
    path = saved(tmp_path_factory.getbasetemp(), before.encode() + fault + after.encode())
    with blocks_of(size), pytest.raises(InputError, match=f", line {line}: "):
        read(path, threads)


@seeded
@given(st.binary(max_size=12), block_sizes)
def test_any_bytes_are_read_or_refused_as_strict_decoding_says(tmp_path_factory, data, size):
    path = saved(tmp_path_factory.getbasetemp(), data)
    is_text = b"\0" not in data and data.decode(errors="ignore").encode() == data
    with blocks_of(size):
        if is_text:
            assert read(path) == sentences_in(data.decode("utf-8-sig"))
        else:
            with pytest.raises(InputError, match="-encoding"):
                read(path)


@pytest.mark.parametrize("length", [MAX_WORD_BYTES + 1, 5 * MAX_WORD_BYTES])
def test_a_word_over_the_limit(tmp_path, length):
    with pytest.raises(InputError, match=r"line 2: the word that starts 'xxx.*limit of 1 MiB"):
        read(saved(tmp_path, "a\nb " + "x" * length))
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read([["x" * length]])


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (["a plain string"], r"cannot read a plain string: .*\[text.split\(\)\]"),
        (["some", "tokens"], r"cannot read some: .*token lists"),
        ("long\ntext " * 999, r"cannot read 'long\\ntext .*token lists"),
        (["missing.txt"], r"cannot read missing.txt: No such file or directory$"),
        (iter(["a sentence"]), "sentence 1 of the corpus is the str 'a sentence'.*split"),
        ([["a"], b"bytes"], "sentence 2 of the corpus is the bytes"),
        ([["a"], None], "sentence 2 of the corpus is the NoneType None"),
        (iter([Path("a.txt")]), "a list that holds only paths"),
        ([["a"], ["b", 0.5]], "sentence 2 of the corpus has the float 0.5.*must be a str"),
        ([[b"a"]], "has the bytes b'a'"),
        ([["a\0b"]], "holds a NUL"),
        ([["a", "b\udce8"]], "holds a lone surrogate"),
        (7, "not int"),
    ],
    ids=range(13),
)
def test_a_corpus_of_the_wrong_kind(corpus, message):
    with pytest.raises(InputError, match=message) as caught:
        read(corpus)
    assert "\n" not in str(caught.value)


def test_mistakes_are_found_before_any_text_is_read(tmp_path):
    good = saved(tmp_path, LINES * 20)
    with pytest.raises(InputError, match="missing"):
        read([good, tmp_path / "missing"], on_progress=pytest.fail)
    with pytest.raises(SettingsError, match="unknown encoding 'utf-9'"):
        read(good, encoding="utf-9", on_progress=pytest.fail)
    with pytest.raises(OutputError, match=r"scratch file in .*nowhere"):
        read(good, scratch_dir=tmp_path / "nowhere", on_progress=pytest.fail)


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
def test_a_cut_or_misnamed_compressed_file(tmp_path, suffix):
    path = saved(tmp_path, LINES, f"corpus{suffix}")
    whole = path.read_bytes()
    for size in (len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match=rf"corpus\{suffix} ends early: the file is cut"):
            read(path)
    path.write_text(LINES)
    with pytest.raises(InputError, match=rf"cannot read .*corpus\{suffix}"):
        read(path)


@pytest.mark.parametrize("new_text", [LINES + "more\n", LINES[:100], LINES.upper()], ids=len)
def test_a_file_that_changes_while_it_is_read(tmp_path, new_text):
    path = saved(tmp_path, LINES)
    os.utime(path, (0, 0))  # so that a coarse clock cannot hide the change
    changes = [new_text]

    def change_once(_):
        if changes:
            path.write_text(changes.pop())

    with blocks_of(10_000), pytest.raises(InputError, match="changed while it was being read"):
        read(path, on_progress=change_once)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: open("/dev/full", "r+b"))  # noqa: SIM115
    with pytest.raises(OutputError, match=r"scratch file in .*: No space left on device"):
        read([["a"]], scratch_dir=tmp_path)


def test_an_iterables_own_error_comes_through_and_the_threads_end():
    def sentences():
        yield from [["a", "b"]] * 100
        raise OSError("the database went away")

    before = threading.active_count()
    with blocks_of(8), pytest.raises(OSError, match=r"^the database went away$"):
        read(sentences(), 4)
    assert threading.active_count() == before


ENDLESS_SCAN = """
import itertools, signal, sys
from ct2vec._corpus import Reading
signal.signal(signal.SIGINT, signal.default_int_handler)
sentences = itertools.repeat(["word" * 99] * 99)
Reading(sentences, "utf-8", sys.argv[1]).scan(2, lambda n: print(n, flush=1))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_ends_an_endless_scan_and_leaves_no_scratch_file(tmp_path, name):
    command = [sys.executable, "-c", ENDLESS_SCAN, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert int(process.stdout.readline()) > 0
            process.send_signal(signal.Signals[name])
            process.communicate(timeout=30)
        finally:
            process.kill()
    assert process.returncode == -signal.Signals[name]
    assert not list(tmp_path.iterdir())
