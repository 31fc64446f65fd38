import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ct2vec import InputError, InputWarning, OutputError
from ct2vec._vectors.formats import read_vectors, write_vectors

every_layout = pytest.mark.parametrize("layout", ["text", "glove", "binary", "native", "fasttext"])
seeded = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

WORDS = st.one_of(
    st.text(min_size=1, max_size=5),
    st.text("a1.-e \t\r\0<", min_size=1, max_size=5),
    st.binary(min_size=1, max_size=5).map(lambda raw: raw.decode(errors="surrogateescape")),
)


@st.composite
def tables(draw):
    words = draw(st.lists(WORDS, max_size=5, unique=True))
    shape = (len(words), draw(st.integers(1, 4)))
    return words, draw(arrays(np.float32, shape, elements=st.floats(width=32, allow_nan=False)))


def read_quietly(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        return read_vectors(path)


@every_layout
@seeded
@given(table=tables())
def test_what_is_written_reads_back_bit_for_bit(tmp_path, layout, table):
    words, vectors = table
    try:
        write_vectors(tmp_path / "v", words, vectors, layout)
    except OutputError:
        assert layout != "native"
        assert not words or not all(map(str.isalnum, words))
        return
    file = read_quietly(tmp_path / "v")
    assert (file.words, file.vectors.shape) == (words, vectors.shape)
    assert file.vectors.tobytes() == vectors.tobytes()


@every_layout
def test_a_damaged_file_is_refused_or_read_as_a_sound_table(tmp_path, saved, layout):
    random = np.random.default_rng(0)
    vectors = random.standard_normal((3, 3), np.float32)
    write_vectors(
        tmp_path / "v", ["ika", "tako", "語"], vectors, layout, counts=np.int64([3, 2, 1])
    )
    sound, read = (tmp_path / "v").read_bytes(), 0
    for _ in range(400):
        content = bytearray(sound)
        for place in random.integers(len(content), size=random.integers(1, 4)):
            noise = random.choice(
                [*b"0199 \n\r-.e\0\xff", random.integers(256)], random.integers(3)
            )
            content[place : place + random.integers(3)] = noise.tolist()
        with suppress(InputError):
            file = read_quietly(saved(content))
            assert len(set(file.words)) == len(file.words) == len(file.vectors)
            assert file.counts is None or len(file.counts) == len(file.words)
            assert len(file.vectors.tobytes()) <= 2 * len(content)  # and every cell is touched
            read += 1
            del file  # its map must not outlive the content
    assert 0 < read < 400
