"""``ct2vec.read_corpus``, and the description of a text that training reads for itself."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

from ct2vec._corpus.arrays import array_blocks, as_id_array
from ct2vec._corpus.blocks import Block, IntegerBlock
from ct2vec._corpus.cells import Cells, cell_blocks, with_lists_read
from ct2vec._corpus.columns import chosen_column, column_cells, is_column
from ct2vec._corpus.counting import count_words
from ct2vec._corpus.encoded import EncodedCorpus
from ct2vec._corpus.file_names import are_texts, check_readable, expanded, names_of
from ct2vec._corpus.lines import line_cells
from ct2vec._corpus.long_tables import LongTable
from ct2vec._corpus.rereading import EncodedShare
from ct2vec._corpus.scan import Scan
from ct2vec._corpus.scratch import Scratch
from ct2vec._corpus.sources import Corpus, corpus_paths, opened_if_encoded
from ct2vec._corpus.tables import table_cells
from ct2vec._corpus.text_files import file_blocks
from ct2vec._corpus.token_lists import share_of, token_list_blocks
from ct2vec._corpus.tokenizers import SPACES, Tokenize, Tokenizer, hint_if_raw
from ct2vec._corpus.ungrouped import refuse_rows_as_baskets, refuse_two_columns
from ct2vec._errors import InputError, SettingsError, option, warn
from ct2vec._files import StrPath, resolve_path
from ct2vec._files.reading import text_codec
from ct2vec._files.records import checked_separator, refuse_table
from ct2vec._machine.cores import checked_threads


@dataclass(frozen=True)
class Reading:
    """A corpus with its paths resolved, and how it is to be read."""

    corpus: Corpus
    encoding: str
    scratch_dir: str | None
    tokenizer: Tokenizer | None = None
    """The rule that the user chose."""
    column: str | None = None
    """That of the files."""
    separator: str | None = None
    """That of the files' cells. Without a column, each row is a list of tokens."""
    blanks: bytes = b""
    """The bytes that separate the words of a text file, beside spaces and tabs."""
    long_table: LongTable | None = None
    """The columns of a corpus that has a row for each item."""
    whole_texts: bool = False
    """Whether each string or cell is one sentence, whatever line ends it holds."""
    rule_for_strings: Tokenizer | None = None
    """Takes the place of an inherited rule, if the corpus turns out to hold texts."""

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        encoding: str,
        scratch_dir: StrPath | None,
        tokenize: Tokenize | None = None,
        column: str | int | None = None,
        separator: str | None = None,
        group_by: str | int | None = None,
        order_by: str | int | None = None,
        *,
        whole_texts: bool = False,
    ) -> Self:
        folder = None if scratch_dir is None else resolve_path(scratch_dir)
        tokenizer = None if tokenize is None else Tokenizer.of(tokenize)
        separator = checked_separator(separator)
        long_table = LongTable.of(column, group_by, order_by)
        if long_table and tokenizer and tokenizer.name != "spaces":
            raise SettingsError(f"{option('tokenize')} has no effect on items; leave it out")
        if not (paths := corpus_paths(corpus)):
            if separator:
                raise SettingsError(f"{option('separator')} is only for files; leave it out")
            if long_table:
                return cls(corpus, encoding, folder, tokenizer, long_table=long_table)
            refuse_two_columns(chosen := chosen_column(corpus, column))
            return cls(chosen, encoding, folder, tokenizer, whole_texts=whole_texts)
        is_table = column is not None or separator
        may_be_texts = (tokenizer or whole_texts) and not is_table
        if may_be_texts and isinstance(corpus, list | tuple) and are_texts(corpus):
            # Only a list or a tuple is ever taken for paths.
            return cls(deque(corpus), encoding, folder, tokenizer, whole_texts=whole_texts)
        heading = None if column is None else str(column)
        return cls(
            expanded(paths),
            encoding,
            folder,
            tokenizer,
            heading,
            separator,
            long_table=long_table,
            whole_texts=whole_texts,
        )

    def as_in_fasttext(self) -> Self:
        """fastText's files of words cannot hold these bytes, since it splits at them."""
        return replace(self, blanks=b"\v\f\0")

    @property
    def paths(self) -> list[StrPath]:
        return corpus_paths(self.corpus)

    @property
    def name(self) -> str:
        return names_of(self.paths) or "the corpus"

    def scan(
        self,
        threads: int,
        on_progress: Callable[[int], object] | None = None,
        share: tuple[int, int] = (0, 1),
        inherited: Tokenizer = SPACES,
    ) -> Scan:
        """Count the words, and keep the text as numbers in a scratch file.

        ``on_progress`` gets the tokens read so far, on the calling thread. With ``share=(r, n)``
        only part r of n is read. In rank order the n parts are the whole text, and some may be
        empty. They meet at line ends, unless a line is longer than 1 MiB, which may then count as
        several. Unless the user chose a rule, texts are split by the ``inherited`` one.
        """
        if not 0 <= share[0] < share[1]:
            raise ValueError(f"there is no share {share[0]} of {share[1]}")
        if isinstance(encoded := opened_if_encoded(self.corpus), EncodedCorpus):
            tokenizer = self._rule_of_encoded(encoded, inherited)
            return Scan(EncodedShare(encoded, share), Scratch(self.scratch_dir), tokenizer)
        tokenizer = inherited.unless(self.tokenizer or self.rule_for_strings)
        with closing(self.blocks(share, tokenizer)) as blocks:
            scratch = Scratch(self.scratch_dir)
            try:
                tally = count_words(blocks, scratch, threads, on_progress or (lambda _: None))
            except BaseException:
                scratch.close()
                raise
        if tokenizer is self.rule_for_strings and not tally.is_from_words:
            tokenizer = inherited
        may_be_raw = not self.tokenizer and tally.is_from_spaces
        return Scan(tally, scratch, tokenizer, may_be_raw=may_be_raw)

    def blocks(
        self, share: tuple[int, int], tokenizer: Tokenizer
    ) -> Generator[Block | IntegerBlock, None, None]:
        """Check the corpus now, and return its text in blocks, to be read on demand."""
        corpus: Any = self.corpus
        table = self.long_table
        text_codec(encoding := self.encoding)
        if paths := self.paths:
            is_table = self.column is not None or self.separator is not None
            for path in paths:
                check_readable(path, is_alone=len(paths) == 1, is_divided=share[1] > 1)
                if not is_table:
                    refuse_table(path, encoding, splits_at_spaces=tokenizer.name == "spaces")
            if table:
                rows = table.file_rows(paths, encoding, self.separator)
                return table.blocks(self.name, rows, self.scratch_dir, share)
            if is_table:
                placed = table_cells(paths, self.column, encoding, self.separator, share)
                placed = with_lists_read(placed, tokenizer)
            elif tokenizer.is_function:
                placed = line_cells(file_blocks(paths, encoding, share))
            else:
                return file_blocks(paths, encoding, share, tokenizer.edition, self.blanks)
            cells = Cells(self.name, placed, tells_of_empty=is_table)
        elif table:
            return table.blocks(self.name, table.rows_of(corpus), self.scratch_dir, share)
        elif isinstance(corpus, bytes) or not (
            isinstance(corpus, Iterable) or hasattr(corpus, "__getitem__")
        ):
            raise InputError(
                "the corpus must be a path, a list of paths or an iterable of token lists, "
                f"not {type(corpus).__name__}"
            )
        elif (array := as_id_array(corpus)) is not None:
            if self.tokenizer and tokenizer.name != "spaces":
                raise SettingsError(f"{option('tokenize')} has no effect on ids; leave it out")
            return array_blocks(array, share)
        elif self.tokenizer or tokenizer.name != "spaces" or self.whole_texts or is_column(corpus):
            cells = column_cells(corpus, share, tokenizer)
        else:
            part = share_of(corpus, share)
            return token_list_blocks(
                islice(corpus, part.start, part.stop),
                "the corpus",
                lambda index: f"sentence {part.start + index + 1} of the corpus",
            )
        return cell_blocks(
            cells, tokenizer, is_chosen=self.tokenizer is not None, are_whole=self.whole_texts
        )

    def _rule_of_encoded(self, corpus: EncodedCorpus, inherited: Tokenizer) -> Tokenizer:
        """The rule that a model of ``corpus`` keeps. Options that come too late are refused."""
        own, chosen = corpus._tokenizer, self.tokenizer
        differs = chosen and chosen.name != own.name
        given = {"column": self.column, "separator": self.separator, "tokenize": differs}
        given["group_by"] = self.long_table is not None
        for keyword in filter(given.get, given):
            raise SettingsError(
                f"the corpus is encoded already, so {option(keyword)} has no effect; "
                "leave it out, or give it when the text is encoded"
            )
        if not chosen and inherited.name not in ("spaces", own.name):
            warn(
                f"the corpus was encoded with {option('tokenize')} set to {own.name}, "
                f"and the model's text with {inherited.name}; their words may not match"
            )
        if own.edition:
            return own
        return chosen or (inherited if own.name in ("spaces", inherited.name) else own)

    def check_baskets(self) -> None:
        """For a corpus that is to be trained as baskets."""
        if not (self.long_table or self.column):
            refuse_rows_as_baskets(self.corpus, self.name, self.encoding, self.separator)

    def no_words(self) -> InputError:
        return InputError(f"{self.name} has no words; give a text to train on")


def read_corpus(
    source: Corpus,
    *,
    tokenize: Tokenize | None = None,
    column: str | int | None = None,
    separator: str | None = None,
    group_by: str | int | None = None,
    order_by: str | int | None = None,
    encoding: str = "utf-8",
    workers: int | None = None,
    scratch_dir: StrPath | None = None,
) -> EncodedCorpus:
    """Count and encode a text once, for any number of runs.

    Args:
        source: Anything that ``train`` takes as its text: files, texts, a table, or lists of tokens
            or ids. A file that ``EncodedCorpus.save`` wrote is checked and copied to scratch.
        tokenize: How texts are split: at ``"spaces"``, into Unicode's lower-case ``"words"``, or by
            a function. A model that is trained on the result keeps the rule.
        column: The column of a table that holds the texts, or the lists.
        separator: What separates the cells of the files. Without ``column``, each row is a basket.
        group_by: In a table with a row for each item, the column that says which basket it is in.
        order_by: The column of numbers or times that orders the items of a basket.
        encoding: That of the text files.
        workers: The threads that count, by default the usable cores.
        scratch_dir: The folder for the encoded text, by default the system's temporary one.

    Returns:
        All the words of the text, however rare, and the text as their numbers.

    Raises:
        InputError: The text cannot be read, or has no words.

    Example:
        >>> corpus = ct2vec.read_corpus("corpus.txt")
        >>> models = [ct2vec.train(corpus, window=window) for window in (2, 10)]
    """
    threads = checked_threads(workers)
    reading = Reading.of(
        source, encoding, scratch_dir, tokenize, column, separator, group_by, order_by
    )
    with reading.scan(threads) as scan:
        if not scan.token_count:
            raise reading.no_words()
        vocabulary = scan.vocabulary(1)
        if scan.may_be_raw:
            hint_if_raw(vocabulary.words, reading.name)
        return EncodedCorpus(vocabulary, scan.encode(vocabulary.words).ids, scan.tokenizer)
