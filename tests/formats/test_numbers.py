from decimal import Decimal, localcontext

import numpy as np
import pytest

from ct2vec._core.numbers import is_number, parse_text, print_rows

RANDOM = np.random.default_rng(0)


def parsed(texts):
    room = np.empty((1, len(texts)), np.float32)
    assert parse_text(f"w {' '.join(texts)}\n".encode(), room, b"ascii", 10)[0] == ["w"]
    return room[0]


def printed(values):
    length = print_rows([b""], np.float32(values).reshape(1, -1), b" ", out := bytearray())
    return out[:length].decode().split()


def floats(bits):
    return np.asarray(bits, np.uint32).view(np.float32)


POWERS_OF_TWO = np.arange(1, 255) << 23
EDGES = floats(np.concatenate([range(99), *(POWERS_OF_TWO + step for step in (-1, 0, 1))]))
FINITE = np.concatenate([EDGES, floats(RANDOM.integers(0, 0x7F7FFFFF, 50_000))])


def test_printed_numbers_read_back_here_and_through_a_double():
    # The last but one is misread from its shortest form by way of a double.
    values = np.concatenate([FINITE, -FINITE, floats([0x15AE43FD, 0x7F7FFFFF])])
    texts = printed(values)
    assert parsed(texts).tobytes() == values.tobytes()
    assert np.float32([float(text) for text in texts]).tobytes() == values.tobytes()


def test_printed_numbers_are_as_short_as_numpys():
    def digits(text):
        return len(Decimal(text).normalize().as_tuple().digits)

    values = np.concatenate([RANDOM.standard_normal(20_000, np.float32), EDGES[EDGES < 2**24]])
    assert list(map(digits, printed(values))) == [digits(str(value)) for value in values]


def test_spelling():
    texts = "0.0 -0.0 1.0 0.1 -12.5 100.0 0.0001 1e-05 1.5e-07 16777216.0 1e+20 1e-45 inf -inf nan"
    assert printed([float(text) for text in texts.split()]) == texts.split()


def test_decimals_round_to_the_nearest_float_and_ties_to_even():
    low = FINITE[:3000]
    high = np.nextafter(low, np.float32(np.inf))
    even = np.where(low.view(np.uint32) % 2, high, low)
    with localcontext(prec=400):
        middles = [
            (Decimal(float(a)) + Decimal(float(b))) / 2 for a, b in zip(low, high, strict=True)
        ]
        for form in "ef":
            assert np.array_equal(parsed([format(middle, form) for middle in middles]), even)
            for place in 12, 17, 20, 150:
                for sign, expected in (-1, low), (1, high):
                    nudge = 1 + sign * Decimal(10) ** -place
                    texts = [format(middle * nudge, form) for middle in middles]
                    assert np.array_equal(parsed(texts), expected)


def test_extreme_spellings():
    zeros = "0" * 5000
    texts = [f"0.{zeros}1e5001", f"1{zeros}e-5000", f"{zeros}1", "1e" + "9" * 30, "1e-" + "9" * 30]
    assert parsed([*texts, "0e999", "-Infinity"]).tolist() == [1, 1, 1, np.inf, 0, 0, -np.inf]


@pytest.mark.parametrize(
    "text",
    ["", "-", ".", "-.", "e5", "1e", "1e+", "1.2.3", "--1", "1_0", "0x1", "in", "nano", ".nan"],
)
def test_what_is_not_a_number(text):
    assert not is_number(text.encode())
