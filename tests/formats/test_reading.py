import bz2
import gzip
import io
import lzma
import os
import pickle
import struct
import subprocess
import sys
import tarfile
import zipfile

import numpy as np
import pytest

from ct2vec import InputError, InputWarning, SettingsError
from ct2vec._vectors.formats import read_vectors, write_vectors


def F(*values):
    return struct.pack(f"<{len(values)}f", *values)


GLOVE = b"ika 1 2\ntako 3 4\n"
TEXT = b"2 2\n" + GLOVE
BINARY = b"2 2\nika " + F(1, 2) + b"\ntako " + F(3, 4) + b"\n"
CLEAN = {"ika": [1, 2], "tako": [3, 4]}


def table(path, **options):
    file = read_vectors(path, **options)
    assert file.vectors.dtype == np.float32
    return dict(zip(file.words, file.vectors.tolist(), strict=True))


def warned(path, message):
    with pytest.warns(InputWarning, match=message) as caught:
        found = table(path)
    assert len(caught) == 1
    return found


@pytest.mark.parametrize("row_end", [b"", b"\n"])
@pytest.mark.parametrize(
    "floats",
    [
        F(1, 2),
        b"\n \n? \n @",
        b"\n" * 8,
        b" " * 8,
        b"1\n\x80?2 \x80?",
        b"\r\n\r?\0\0\0\0",
        b"abcdefg?",
    ],
)
def test_binary_rows_are_read_by_length(saved, floats, row_end):
    file = read_vectors(saved(b"2 2\nika " + floats + row_end + b"tako " + floats[::-1] + row_end))
    assert (file.layout, file.words) == ("binary", ["ika", "tako"])
    assert file.vectors.tobytes() == floats + floats[::-1]


HABITS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "crcrlf": lambda text: text.replace(b"\n", b"\r\r\n"),
    "cr": lambda text: text.replace(b"\n", b"\r"),
    "bom": lambda text: b"\xef\xbb\xbf" + text,
    "tabs": lambda text: text.replace(b" ", b"\t"),
    "aligned": lambda text: b"  " + text.replace(b" ", b"   ").replace(b"\n", b"\n  "),
    "trailing spaces": lambda text: text.replace(b"\n", b" \t\n"),
    "blank lines": lambda text: b"\n" + text.replace(b"\n", b"\n \n\n"),
    "no last line end": lambda text: text.rstrip(),
    "other spellings": lambda text: text.replace(b"1 2", b"+1. 20E-1").replace(b"4", b".4e+01"),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize(("layout", "text"), [("text", TEXT), ("glove", GLOVE)])
def test_text_as_people_save_it(saved, habit, layout, text):
    path = saved(HABITS[habit](text))
    assert (read_vectors(path).layout, table(path)) == (layout, CLEAN)


@pytest.mark.parametrize("content", [TEXT, GLOVE, BINARY])
@pytest.mark.parametrize(("extension", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_compressed(saved, content, extension, module):
    packed = module.compress(content)
    assert table(saved(packed, "v" + extension)) == CLEAN
    with pytest.raises(InputError, match=f"end its name with {extension}"):
        read_vectors(saved(packed))
    with pytest.raises(InputError, match="ends early"):
        read_vectors(saved(packed[:-9], "v" + extension))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", [TEXT, GLOVE])
def test_wide_encodings_have_to_be_named(saved, encoding, text):
    path = saved(text.decode().encode(encoding))
    with pytest.raises(InputError, match=f"--encoding {encoding[:6]}"):
        read_vectors(path)
    assert table(path, encoding=encoding) == CLEAN


def test_legacy_encodings(saved):
    assert table(saved("烏賊 1 2\n".encode("shift-jis")), encoding="shift-jis") == {"烏賊": [1, 2]}
    assert table(saved(b"1 2\ncaf\xe9 " + F(1, 2)), encoding="cp1252") == {"café": [1, 2]}
    with pytest.raises(SettingsError, match="unknown encoding"):
        read_vectors(saved(TEXT), encoding="klingon")


@pytest.mark.parametrize(
    ("layout", "content"),
    [
        ("binary", b"2 2\nab\xe8 " + F(1, 2) + b"\nab\xe9 " + F(3, 4) + b"\n"),
        ("text", b"2 2\nab\xe8 1.0 2.0\nab\xe9 3.0 4.0\n"),
    ],
)
def test_words_cut_inside_a_character_keep_their_bytes(saved, tmp_path, layout, content):
    found = warned(saved(content), "not utf-8 in 2 words")
    write_vectors(tmp_path / "again", list(found), np.float32(list(found.values())), layout)
    assert (tmp_path / "again").read_bytes() == content


@pytest.mark.parametrize("header", ["", "5 2\n"])
def test_only_ascii_separates_and_the_last_fields_are_the_vector(saved, header):
    words = ["sea cow", "n\u00a0b", ". . .", "\x85", "\u3000"]
    text = header + "".join(f"{word} {row} 2\n" for row, word in enumerate(words))
    assert table(saved(text.encode())) == {word: [row, 2] for row, word in enumerate(words)}


def test_numbers_can_be_words(saved):
    assert table(saved(b"7 0.5 2\nnan 3 4\n")) == {"7": [0.5, 2], "nan": [3, 4]}


@pytest.mark.parametrize(
    ("content", "message", "expected"),
    [
        (b"3 2\nika 1 2\nika 9 9\ntako 3 4\n", "repeats a word on 1 row .'ika'", CLEAN),
        (b"3" + BINARY[1:] + b"ika " + F(9, 9), "repeats a word", CLEAN),
        (b"2 2\nika 1 2\n 3 4\n", "no word on line 3", {"ika": [1, 2]}),
        (b" 0.5 6\n" + GLOVE + b"\t7 8\n", "no word on line 1 and 1 more", CLEAN),
        (b"3" + BINARY[1:] + b" " + F(9, 9), "no word on row 3", CLEAN),
        (b"1 2\n" + GLOVE, "more rows than the 1 of its header; 2 were", CLEAN),
        (b"0" + BINARY[1:], "more rows than the 0", CLEAN),
        (
            b"2 2\nika 1 2\nroute 66 3 4\n",
            "more than 2 numbers",
            {"ika": [1, 2], "route 66": [3, 4]},
        ),
        (b"ika 1e39 -inf\n", "nan or inf in the vectors of 1 word", {"ika": [np.inf, -np.inf]}),
        (b"2 2\n0 a 1 2\n1 b 3 4\n", "index column", {"0 a": [1, 2], "1 b": [3, 4]}),
    ],
)
def test_each_odd_thing_is_one_warning(saved, content, message, expected):
    assert warned(saved(content), message) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"0.5 1 2\n1.5 3 4\n", "matrix without words"),
        (b"the 90\nof 40\n", "words with counts"),
        (b'"a" 1 2\n"b" 3 4\n', "quotation marks"),
        (b"\tword\t0\t1\n7\ta\t.5\t2\n", "index column"),
        (b"w\t0\t1\t2\nika\t.5\t1\t2\n", "headings"),
        (b"2 1\nika 0.50 0.20\ntako -1.50 2.00\n", "on every row"),
        (b"2 2\nika .1 .2\nebi .3 .4 tako .5 .6\n", "too many numbers on the row 'ebi"),
    ],
)
def test_a_table_whose_words_would_be_misread_is_refused(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        table(saved(content))


@pytest.mark.parametrize("words", [["250.00", "401.9"], ['"a"', '"b"'], ["1 a", "2 b"]])
def test_such_words_still_open_where_ct2vec_wrote_them(tmp_path, words):
    write_vectors(tmp_path / "v", words, np.float32([[1, 0.1], [3, 4]]), "glove")
    assert list(warned(tmp_path / "v", "seems to")) == words


@pytest.mark.parametrize("header", [b"", b"2 2\n"])
@pytest.mark.parametrize("form", [b"%.3f", b"%.6f", b"%.8e"])
def test_a_file_cut_anywhere_in_its_last_number_is_told(saved, header, form):
    whole = header + b"elk F F\nyak F F".replace(b"F", form) % (0.125, 0.375, 0.625, 0.875)
    assert table(saved(whole))["yak"] == [0.625, 0.875]
    for cut in range(1, len(form % 0.875)):
        with pytest.raises((InputWarning, InputError), match=r"may be cut|line \d"):
            table(saved(whole[:-cut]))


def test_numbers_of_any_length_need_no_last_line_end(saved):
    assert len(table(saved(b"elk 0.12345678 -0.034567891\nyak 0.62512344 0.875123"))) == 2
    assert len(table(saved(b"elk 0.12345678 -0.034567891\nyak 0.62512344 1e-05"))) == 2


def zipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("glove.txt", GLOVE)
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("glove.txt")
        member.size = len(GLOVE)
        archive.addfile(member, io.BytesIO(GLOVE))
    return buffer.getvalue()


def numpy_file(save):
    save(buffer := io.BytesIO(), np.ones((2, 2)))
    return buffer.getvalue()


PAGE = b"\n<!DOCTYPE html>\n<html><title>Error 404\n</title>\n<body>Not found</body></html>\n"
FAULTS = [
    (b"3 2\n" + GLOVE, "promises 3 words, but it has 2"),
    (b"3" + BINARY[1:], "promises 3 words, but it has 2"),
    (BINARY[:-3], "promises 2 words, but it has 1"),
    (b"2 2\n", "promises 2 words, but it has 0"),
    (b"4000000000 2\n" + GLOVE, "promises 4,000,000,000 words, but it has 2"),
    (b"2 3\nika 1 2 3\ntako 7\n", "line 3: expected a word and 3 numbers .* it has 1"),
    (b"2 3\rika 1 2 3\r\rtako 7\r", "line 4"),
    (b"2 2\nika 1 2\n3 4\n", "line 3"),
    (b"ika 1\ntako 3 4\n", "line 1"),
    (b"2 2\nika 1 2\ntako 3 x\n", "line 3.*'x' is not a number"),
    (b"2 2\nika 1 2\ntako 3 0x10\n", "line 3"),
    (b"2 2\nika 1,50 2,5\ntako 3,50 4,5\n", "line 2.*decimal comma"),
    (b"ika 1,5 2,5\n", "line 1.*decimal comma"),
    (b"ika,1,2\ntako,3,4\n", "line 1.*commas"),
    (b'"ika"\t"1"\t"2"\n', "line 1.*quotation marks"),
    (b"my vectors\n" + GLOVE, "line 1"),
    (b"the quick brown fox\n", "not a file of word vectors.*ct2vec-train"),
    (b"2 2\n 1 2\n 3 4\n", "no words"),
    (b"2 1" + BINARY[3:], "binary row 2"),
    (BINARY.replace(b"tako", b"sea cow"), "stray bytes"),
    (BINARY[4:], "lacks the header"),
    (b"99999999999 99999\nika 1 2\n", "header claims 99,999,999,999 words"),
    (b"999999999 99999\nika 1 2\n", "header claims 999,999,999 words .* only 24 bytes"),
    (b"2 0\nika\ntako\n", "0 dimensions"),
    (b"", "is empty"),
    (b"\xef\xbb\xbf \r\n", "is empty"),
    (bytes(500), "zero bytes"),
    (PAGE, "web page"),
    (b'<?xml version="1.0"?><Error>AccessDenied</Error>', "web page"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:0f\nsize 12\n", "git lfs pull"),
    (zipped(), "zip archive; unpack it"),
    (tarred(), "tar archive; unpack it"),
    (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText model.*is cut"),
    *((pickle.dumps({"ika": 1}, level), "pickle.*save_word2vec_format") for level in (2, 3, 4, 5)),
    (numpy_file(np.save), "NumPy array"),
    (numpy_file(np.savez), "NumPy archive"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_each_fault_is_one_line_that_names_the_file(saved, content, message):
    path = saved(content)
    with pytest.raises(InputError, match=message) as caught:
        read_vectors(path)
    assert str(caught.value).startswith(str(path))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (gzip.compress(tarred()), "v.tar.gz", "tar archive; unpack it"),
        (gzip.compress(tarred()), "v.tgz", "unpack it"),
        (PAGE, "v.bin.gz", "web page"),
        (b"", "v.bin.gz", "is empty"),
        (b"", "v.bin.xz", "is empty"),
    ],
    ids=range(5),
)
def test_failed_downloads_under_compressed_names(saved, content, name, message):
    with pytest.raises(InputError, match=message):
        read_vectors(saved(content, name))


@pytest.mark.parametrize("layout", ["text", "glove", "binary"])
@pytest.mark.parametrize("name", ["v", "v.gz"])
def test_limit_never_reaches_the_cut_end_of_a_file(tmp_path, layout, name):
    path = tmp_path / name
    vectors = np.random.default_rng(0).standard_normal((2000, 100), np.float32)
    write_vectors(path, [f"w{row}" for row in range(2000)], vectors, layout)
    assert np.array_equal(read_vectors(path, limit=10**30).vectors, vectors)
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(InputError):
        read_vectors(path)
    for limit in 0, 1, 700:
        assert np.array_equal(read_vectors(path, limit=limit).vectors, vectors[:limit])


def test_a_fault_far_into_a_file_has_the_right_line(saved):
    rows = b"".join(b"w%d 1 2\r\n" % row for row in range(99_999))
    with pytest.raises(InputError, match="line 100001:"):
        read_vectors(saved(b"100000 2\r\n" + rows + b"tako 3\r\n"))


@pytest.mark.parametrize(
    ("before", "place"),
    [(b"", "line 1"), (b"1 2\n", "(line 2|row 1)"), (GLOVE, "line 3"), (BINARY, "row 3")],
)
def test_a_row_just_past_the_limit_is_refused(saved, monkeypatch, before, place):
    limit = 1_200_000
    for module in "rows", "detection", "limits":
        monkeypatch.setattr(f"ct2vec._vectors.formats.{module}.MAX_ROW_BYTES", limit)
    vector = F(1, 2) if before == BINARY else b"1 2"
    if before != BINARY:  # which has no room in its header
        assert "x" * (limit - 9) in table(saved(before + b"x" * (limit - 9) + b" 1 2\n"))
    with pytest.raises(InputError, match=f"{place}: .* limit of 1 MiB"):
        read_vectors(saved(before + b"x" * limit + b" " + vector + b"\n"))


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="ASan maps terabytes")
@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_a_matrix_beyond_memory_is_refused(saved):
    path = saved(gzip.compress(b"4000000000 2\n" + GLOVE), "v.gz")
    code = (
        "import resource, sys, ct2vec;"
        "resource.setrlimit(resource.RLIMIT_AS, (16 << 30, 16 << 30));"
        "ct2vec.load_vectors(sys.argv[1])"
    )
    result = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert "does not fit in memory: 4,000,000,000 words of 2 dimensions" in result.stderr
