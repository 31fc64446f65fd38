"""``ct2vec.read_corpus``, and the description of a text that training reads for itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from ct2vec._corpus.columns import chosen_column
from ct2vec._corpus.encoded import EncodedCorpus
from ct2vec._corpus.file_names import are_texts, expanded, names_of
from ct2vec._corpus.scan import Scan, rule_of_encoded, scan_corpus
from ct2vec._corpus.sources import Corpus, Texts, corpus_paths, opened_if_encoded
from ct2vec._corpus.tokenizers import SPACES, Tokenize, Tokenizer, hint_if_raw
from ct2vec._errors import InputError
from ct2vec._files import StrPath, resolve_path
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

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        encoding: str,
        scratch_dir: StrPath | None,
        tokenize: Tokenize | None = None,
        column: str | int | None = None,
    ) -> Self:
        folder = None if scratch_dir is None else resolve_path(scratch_dir)
        tokenizer = None if tokenize is None else Tokenizer.of(tokenize)
        if not (paths := corpus_paths(corpus)):
            return cls(chosen_column(corpus, column), encoding, folder, tokenizer)
        if tokenizer and column is None and isinstance(corpus, list | tuple) and are_texts(corpus):
            return cls(Texts(corpus), encoding, folder, tokenizer)
        heading = None if column is None else str(column)
        return cls(expanded(paths), encoding, folder, tokenizer, heading)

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
        return scan_corpus(
            self.corpus,
            threads=threads,
            encoding=self.encoding,
            scratch_dir=self.scratch_dir,
            on_progress=on_progress,
            share=share,
            column=self.column,
            chosen=self.tokenizer,
            inherited=inherited,
        )

    def no_words(self) -> InputError:
        return InputError(f"{self.name} has no words; give a text to train on")


def read_corpus(
    source: Corpus,
    *,
    tokenize: Tokenize | None = None,
    column: str | int | None = None,
    encoding: str = "utf-8",
    workers: int | None = None,
    scratch_dir: StrPath | None = None,
) -> EncodedCorpus:
    """Count and encode a text once, for any number of runs.

    Args:
        source: Anything that ``train`` takes as its text: files, texts, a table, or lists of tokens
            or ids. A file that ``EncodedCorpus.save`` wrote is mapped, not read again.
        tokenize: How texts are split: at ``"spaces"``, into Unicode's lower-case ``"words"``, or by
            a function. A model that is trained on the result keeps the rule.
        column: The column of a table that holds the texts, or the lists.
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
    reading = Reading.of(source, encoding, scratch_dir, tokenize, column)
    if isinstance(encoded := opened_if_encoded(reading.corpus), EncodedCorpus):
        rule_of_encoded(encoded, reading.column, reading.tokenizer, SPACES)
        return encoded
    with reading.scan(threads) as scan:
        if not scan.token_count:
            raise reading.no_words()
        vocabulary = scan.vocabulary(1)
        if scan.may_be_raw:
            hint_if_raw(vocabulary.words, reading.name)
        return EncodedCorpus(vocabulary, scan.encode(vocabulary.words).ids, scan.tokenizer)
