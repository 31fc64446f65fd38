"""Tells the kinds of corpus apart, and checks them before any is read."""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ct2vec._corpus.arrays import array_blocks, as_id_array
from ct2vec._corpus.blocks import Block, IntegerBlock
from ct2vec._corpus.cells import Cells, cell_blocks
from ct2vec._corpus.columns import column_cells, is_column
from ct2vec._corpus.encoded import EncodedCorpus, open_encoded
from ct2vec._corpus.file_names import check_readable, names_of
from ct2vec._corpus.lines import line_cells
from ct2vec._corpus.tables import refuse_table, table_cells
from ct2vec._corpus.text_files import file_blocks
from ct2vec._corpus.token_lists import shared_list_blocks
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files import StrPath, display_name, is_remote, open_input
from ct2vec._files.reading import text_codec
from ct2vec._files.tensors import is_safetensors

Corpus = StrPath | Sequence[StrPath] | Iterable[Any] | EncodedCorpus
"""A path or a list of paths, lists or an array of tokens, texts, a table, or an encoded text."""


@dataclass(frozen=True)
class Texts:
    """A list of strings that are texts, and not the names of files."""

    strings: Sequence[str]

    def __len__(self) -> int:
        return len(self.strings)

    def __iter__(self) -> Iterator[str]:
        return iter(self.strings)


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
    corpus: Any,
    encoding: str,
    share: tuple[int, int],
    column: str | None = None,
    chosen: Tokenizer | None = None,
    inherited: Tokenizer = SPACES,
) -> Generator[Block | IntegerBlock, None, None]:
    """Check ``corpus`` now, and return its text in blocks, to be read on demand.

    Texts are split by the rule that the user has ``chosen``, or else by that of a continued model.
    """
    text_codec(encoding)
    tokenizer = chosen or inherited
    if paths := corpus_paths(corpus):
        for path in paths:
            check_readable(path, is_alone=len(paths) == 1, is_divided=share[1] > 1)
            if column is None:
                refuse_table(path, encoding, splits_at_spaces=tokenizer.name == "spaces")
        if column is not None:
            placed = table_cells(paths, column, encoding, share)
            cells = Cells(names_of(paths), placed, tells_of_empty=True)
        elif tokenizer.is_function:
            placed = line_cells(file_blocks(paths, encoding, share))
            cells = Cells(names_of(paths), placed, tells_of_empty=False)
        else:
            return file_blocks(paths, encoding, share, is_raw=tokenizer.name == "words")
    elif isinstance(corpus, bytes) or not (
        isinstance(corpus, Iterable) or hasattr(corpus, "__getitem__")
    ):
        raise InputError(
            "the corpus must be a path, a list of paths or an iterable of token lists, "
            f"not {type(corpus).__name__}"
        )
    elif (array := as_id_array(corpus)) is not None:
        if chosen and chosen.name != "spaces":
            raise SettingsError(f"{option('tokenize')} has no effect on ids; leave it out")
        return array_blocks(array, share)
    elif chosen or tokenizer.name != "spaces" or is_column(corpus):
        cells = column_cells(corpus, share)
    else:
        return shared_list_blocks(corpus, share)
    return cell_blocks(cells, tokenizer, is_chosen=chosen is not None)
