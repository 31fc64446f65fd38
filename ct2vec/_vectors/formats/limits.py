"""How large a file of vectors may be. Each limit lies far above real use."""

MAX_ROWS = 1 << 32
MAX_DIMENSIONS = 1_000_000
MAX_WORD_CHARACTERS = 1 << 20  # in a word that is written as text or binary
MAX_ROW_BYTES = 64 << 20  # holds the longest word beside the longest vector
