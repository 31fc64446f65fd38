import json
import mmap
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from ct2vec import InputError, InputWarning, load_vectors
from ct2vec._files.packed_words import pack_words
from ct2vec._vectors.formats import read_vectors, write_vectors

VERSION_1 = Path(__file__).with_name("version-1.ctv")
WORDS = ["ika", "sea cow", "語", "ab\udce8"]
VECTORS = np.float32([[1, 2], [3, 4], [5, 6], [0.1, -0.0]])
COUNTS = np.int64([3_000_000_000, 3, 2, 1])
TENSORS = {"vectors": VECTORS, "words": pack_words(WORDS), "counts": COUNTS}
FIRST = {"format": "ct2vec-vectors", "version": "1"}


def assert_whole(file, limit=None):
    assert (file.layout, file.words) == ("native", WORDS[:limit])
    assert file.vectors.tobytes() == VECTORS[:limit].tobytes()
    assert np.array_equal(file.counts, COUNTS[:limit])


@pytest.mark.parametrize("limit", [None, 0, 2, 10**30])
def test_version_1_still_opens(limit):
    assert_whole(read_vectors(VERSION_1, limit=limit), limit)


def test_version_2_still_opens():
    file = read_vectors(VERSION_1.with_name("version-2.ctv"))
    assert (file.words, file.vectors.tolist()) == ([42, -7], [[1, 2], [3, 4]])
    attributes = {attr: values.tolist() for attr, values in file.attributes.items()}
    assert (file.counts.tolist(), attributes) == ([9, 0], {"weight": [0.5, 0], "tag": ["語", 0]})


def test_a_mapped_matrix_is_read_only():
    owner = vectors = load_vectors(VERSION_1, mmap=True).vectors
    while isinstance(owner, np.ndarray):
        owner = owner.base
    assert isinstance(owner.obj, mmap.mmap)
    assert not vectors.flags.writeable


@pytest.mark.skipif(sys.platform != "linux", reason="needs a sparse file")
def test_a_matrix_over_4_gb_is_mapped_to_its_last_number(tmp_path):
    count, size = 2200, 1_000_000  # more than 2**31 numbers
    words, end = pack_words(map(str, range(count))), 4 * count * size
    header = {
        "__metadata__": {"format": "ct2vec-vectors", "version": "1"},
        "vectors": {"dtype": "F32", "shape": [count, size], "data_offsets": [0, end]},
        "words": {"dtype": "U8", "shape": [len(words)], "data_offsets": [end, end + len(words)]},
    }
    with open(tmp_path / "v", "wb") as file:
        file.write((504).to_bytes(8, "little") + json.dumps(header).encode().ljust(504))
        file.seek(end - 4, 1)
        file.write(np.float32(7).tobytes() + words.tobytes())
    assert load_vectors(tmp_path / "v", mmap=True)["2199"][-2:].tolist() == [0, 7]


def test_saving_over_an_open_file_leaves_its_map_whole(saved):
    path = saved(VERSION_1.read_bytes())
    file = read_vectors(path)
    write_vectors(path, file.words[:1], file.vectors[:1], "native")
    assert_whole(file)


def test_a_compressed_file_opens_and_leaves_no_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    write_vectors(tmp_path / "v.ctv.gz", WORDS, VECTORS, "native", counts=COUNTS)
    assert_whole(read_vectors(tmp_path / "v.ctv.gz"))
    assert [path.name for path in tmp_path.iterdir()] == ["v.ctv.gz"]


def test_the_library_reads_what_we_write(tmp_path):
    write_vectors(tmp_path / "v", WORDS, np.asfortranarray(VECTORS), "native", counts=COUNTS)
    np.testing.assert_equal(safetensors.numpy.load_file(tmp_path / "v"), TENSORS)


def test_a_file_written_by_the_library_opens(saved):
    others = {"nodes": np.ones((3, 2), np.float32), "none": np.ones((0, 2), np.float32)}
    assert_whole(read_vectors(saved(safetensors.numpy.save(TENSORS | others, FIRST))))


def test_non_finite_rows_are_still_warned_of(tmp_path):
    write_vectors(tmp_path / "v", ["ika", "tako"], np.float32([[1], [np.nan]]), "native")
    with pytest.warns(InputWarning, match="nan or inf.*'tako'"):
        read_vectors(tmp_path / "v")


@pytest.mark.parametrize(
    ("tensors", "metadata", "message"),
    [
        ({}, {"format": "pt"}, "another program's"),
        ({}, {"version": "5"}, "upgrade ct2vec"),
        ({}, {"words_crc32": "0"}, "checksum"),
        ({"counts": COUNTS[:3]}, {}, "tensor counts"),
        ({"vectors": VECTORS.ravel()}, {}, "tensor vectors"),
        ({"vectors": np.float64(VECTORS)}, {}, "tensor vectors"),
        ({"words": pack_words([*WORDS, "more"])}, {}, "5 words for 4 vectors"),
        ({"words": pack_words([7] * 4)}, {}, "repeats a word"),
        ({"attribute.tag": COUNTS[:3]}, {}, "attributes cannot be read"),
        ({"attribute_json.tag": np.frombuffer(b'"abcd"', np.uint8)}, {}, "attributes cannot"),
        ({"words": pack_words(["ika"] * 4)}, {}, "repeats a word"),
        ({"words": np.frombuffer(b"a\xffb\xffc\xff\xe8\xff", np.uint8)}, {}, "is damaged"),
    ],
)
def test_a_file_at_odds_with_itself_is_refused(saved, tensors, metadata, message):
    with pytest.raises(InputError, match=message):
        read_vectors(saved(safetensors.numpy.save(TENSORS | tensors, FIRST | metadata)))


def test_a_file_of_any_other_length_is_refused(saved):
    content = VERSION_1.read_bytes()
    for length in [*range(len(content)), len(content) + 1]:
        with pytest.raises(InputError):
            read_vectors(saved((content + b"\0")[:length]))
