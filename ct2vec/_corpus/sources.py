"""Tells the kinds of corpus apart, and checks them before any is read."""

import os
import stat
from collections.abc import Generator, Iterable, Sequence
from typing import cast

from ct2vec._corpus.arrays import array_blocks, as_id_array
from ct2vec._corpus.blocks import Block, IntegerBlock
from ct2vec._corpus.encoded import EncodedCorpus, open_encoded
from ct2vec._corpus.text_files import file_blocks
from ct2vec._corpus.token_lists import shared_list_blocks
from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name, is_remote, open_input
from ct2vec._files.reading import text_codec
from ct2vec._files.tensors import is_safetensors

Corpus = (
    StrPath | Sequence[StrPath] | Iterable[Iterable[str]] | Iterable[Iterable[int]] | EncodedCorpus
)
"""A path, a list or tuple of paths (``-`` is standard input), lists or an array of tokens, or an
encoded text."""

_TOKEN_LIST_HINT = "; if it is text rather than a path, pass token lists, as in [text.split()]"


def corpus_paths(corpus: Corpus) -> list[StrPath]:
    """The files that ``corpus`` names: none if it is token lists. No iterator is consumed."""
    if isinstance(corpus, str | os.PathLike):
        return [corpus]
    if isinstance(corpus, list | tuple) and all(isinstance(x, str | os.PathLike) for x in corpus):
        return list(corpus)
    return []


def opened_if_encoded(corpus: Corpus) -> Corpus:
    """The ``EncodedCorpus`` in the file that ``corpus`` names, or else ``corpus`` itself."""
    paths = corpus_paths(corpus)
    encoded = [path for path in paths if _is_encoded(path)]
    if encoded and len(paths) > 1:
        raise InputError(
            f"{display_name(encoded[0])} is an encoded corpus, which takes no other text beside "
            "it; encode all the texts together"
        )
    return open_encoded(encoded[0]) if encoded else corpus


def _is_encoded(path: StrPath) -> bool:
    """A pipe can be read only once, so it always counts as text."""
    if os.fspath(path) == "-" or not (is_remote(path) or os.path.isfile(path)):
        return False
    with open_input(path) as file:
        return is_safetensors(file.read(16))


def corpus_blocks(
    corpus: Corpus, encoding: str, share: tuple[int, int]
) -> Generator[Block | IntegerBlock, None, None]:
    """Check ``corpus`` now, and return its text in blocks, to be read on demand."""
    text_codec(encoding)
    if paths := corpus_paths(corpus):
        for path in paths:
            _check_readable(path, is_alone=len(paths) == 1, is_divided=share[1] > 1)
        return file_blocks(paths, encoding, share)
    if isinstance(corpus, bytes) or not (
        isinstance(corpus, Iterable) or hasattr(corpus, "__getitem__")
    ):
        raise InputError(
            "the corpus must be a path, a list of paths or an iterable of token lists, "
            f"not {type(corpus).__name__}"
        )
    if (array := as_id_array(corpus)) is not None:
        return array_blocks(array, share)
    return shared_list_blocks(cast(Iterable[object], corpus), share)


def _check_readable(path: StrPath, *, is_alone: bool, is_divided: bool) -> None:
    name = os.fspath(path)
    # Text given by mistake is a sentence, or one of a sentence's words.
    may_be_text = isinstance(path, str) and (" " in name or (name.isalpha() and not is_alone))
    if is_remote(name) or (name != "-" and _is_regular_file(name, may_be_text=may_be_text)):
        with open_input(path):  # never a pipe: opening and closing one would end its writer
            pass
    elif is_divided:
        raise InputError(
            f"{display_name(path)} can be read only once, so it cannot be divided among workers; "
            "save it as a file that they all can read"
        )


def _is_regular_file(name: str, *, may_be_text: bool) -> bool:
    try:
        mode = os.stat(name).st_mode
    except (OSError, ValueError) as error:
        shown = name if name.isprintable() and 0 < len(name) < 200 else repr(name[:60])
        cause = getattr(error, "strerror", None) or error
        hint = _TOKEN_LIST_HINT if may_be_text else ""
        raise InputError(f"cannot read {shown}: {cause}{hint}") from None
    if stat.S_ISDIR(mode):
        raise InputError(f"cannot read {name}: it is a folder; name the files in it")
    return stat.S_ISREG(mode)
