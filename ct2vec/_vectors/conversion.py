"""Takes gensim's vectors wherever ct2vec's own are taken."""

from collections.abc import Iterable

from ct2vec._errors import InputError, option
from ct2vec._files.packed_words import are_integers
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.wrapping import as_table, is_vectors

__all__ = ["as_vectors", "check_same_kind", "is_vectors"]


def as_vectors(source: object, name: str = "the vectors") -> KeyedVectors:
    """ct2vec's or gensim's ``KeyedVectors`` as ct2vec's. ``name`` is what a message calls them."""
    return as_table(source, name, KeyedVectors)


def check_same_kind(tables: Iterable[KeyedVectors]) -> None:
    """Raise unless the keys of ``tables`` can be matched with each other."""
    if len({are_integers(table.index_to_key) for table in tables if len(table)}) > 1:
        raise InputError(
            "some of the vectors have integer keys and some have strings; load a text or binary "
            f"file of ids, or convert it to .ctv, with {option('integer_keys')}"
        )
