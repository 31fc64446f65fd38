"""Tells the kinds of corpus apart, and checks them before any is read."""

import os
import stat
from collections.abc import Generator, Iterable, Sequence
from typing import cast

from ct2vec._corpus.blocks import Block
from ct2vec._corpus.text_files import file_blocks
from ct2vec._corpus.token_lists import token_list_blocks
from ct2vec._errors import InputError
from ct2vec._files import StrPath, open_input
from ct2vec._files.reading import text_codec

Corpus = StrPath | Sequence[StrPath] | Iterable[Iterable[str]]
"""A path, a list or tuple of paths (``-`` is standard input), or an iterable of token lists."""

_TOKEN_LIST_HINT = "; if it is text rather than a path, pass token lists, as in [text.split()]"


def corpus_paths(corpus: Corpus) -> list[StrPath]:
    """The files that ``corpus`` names: none if it is token lists. No iterator is consumed."""
    if isinstance(corpus, str | os.PathLike):
        return [corpus]
    if isinstance(corpus, list | tuple) and all(isinstance(x, str | os.PathLike) for x in corpus):
        return list(corpus)
    return []


def corpus_blocks(
    corpus: Corpus, encoding: str, share: tuple[int, int]
) -> Generator[Block, None, None]:
    """Check ``corpus`` now, and return its text in blocks, to be read on demand."""
    text_codec(encoding)
    if paths := corpus_paths(corpus):
        for path in paths:
            _check_readable(path, may_be_text=isinstance(path, str) and path is not corpus)
        return file_blocks(paths, encoding, share)
    if isinstance(corpus, bytes) or not (
        isinstance(corpus, Iterable) or hasattr(corpus, "__getitem__")
    ):
        raise InputError(
            "the corpus must be a path, a list of paths or an iterable of token lists, "
            f"not {type(corpus).__name__}"
        )
    return token_list_blocks(cast(Iterable[object], corpus), share)


def _check_readable(path: StrPath, *, may_be_text: bool) -> None:
    name = os.fspath(path)
    if name == "-":
        return
    if "://" not in name or " " in name.partition("://")[0]:
        try:
            mode = os.stat(os.path.expanduser(name)).st_mode
        except (OSError, ValueError) as error:
            shown = name if name.isprintable() and 0 < len(name) < 200 else repr(name[:60])
            cause = getattr(error, "strerror", None) or error
            hint = _TOKEN_LIST_HINT if may_be_text or len(name.split()) > 1 else ""
            raise InputError(f"cannot read {shown}: {cause}{hint}") from None
        if stat.S_ISDIR(mode):
            raise InputError(f"cannot read {name}: it is a folder; name the files in it")
        if not stat.S_ISREG(mode):
            return  # opening and closing a pipe would end its writer
    with open_input(path):
        pass
