"""What the commands that use a fastText model share: how they open it, and how they print."""

import argparse
import sys
from collections.abc import Iterable

from ct2vec._errors import SettingsError
from ct2vec._files import resolve_path
from ct2vec._printable import printable
from ct2vec._vectors.formats.fasttext_reading import map_stored_model
from ct2vec.fasttext._engine import Engine


def add_model(parser: argparse.ArgumentParser, about: str = "a .bin or a .ftz") -> None:
    parser.add_argument("model", metavar="MODEL", type=resolve_path, help=about)


def mapped_model(path: str, texts: str = "-") -> Engine:
    if path == texts == "-":
        raise SettingsError("standard input cannot hold both the model and the texts")
    return Engine(map_stored_model(path), is_shared=True)


def shown(spelling: bytes) -> bytes:
    """A word or a label. Another program gets it as it is, and a terminal gets it safely."""
    if not sys.stdout.isatty():
        return spelling
    return printable(spelling.decode("utf-8", "surrogateescape")).encode()


def print_bytes(pieces: Iterable[bytes]) -> None:
    """At once, since the reader may wait for this answer before it asks again."""
    sys.stdout.buffer.write(b"".join(pieces))
    sys.stdout.buffer.flush()
