"""How large a file of vectors may be. Each limit lies far above real use."""

from ct2vec._errors import InputError

MAX_ROWS = 1 << 32
MAX_DIMENSIONS = 1_000_000
MAX_WORD_CHARACTERS = 1 << 20  # in a word that is written as text or binary
MAX_ROW_BYTES = 64 << 20  # holds the longest word beside the longest vector


def too_long(name: str, place: str) -> InputError:
    return InputError(
        f"{name}, {place}: it is longer than the limit of {MAX_ROW_BYTES >> 20} MiB, "
        "so the file is damaged; download or save it again"
    )
