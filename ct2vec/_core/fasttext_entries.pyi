from _typeshed import ReadableBuffer

def split_entries(content: ReadableBuffer, start: int, count: int) -> tuple[bytes, bytes]:
    """The spellings, each with its NUL, and the nine bytes after each. EOFError if they are cut."""
