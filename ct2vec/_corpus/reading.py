"""``ct2vec.read_corpus``, and the description of a text that training reads for itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from ct2vec._corpus.encoded import EncodedCorpus
from ct2vec._corpus.scan import Scan, scan_corpus
from ct2vec._corpus.sources import Corpus, corpus_paths, opened_if_encoded
from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name, resolve_path
from ct2vec._machine.cores import checked_threads


@dataclass(frozen=True)
class Reading:
    """A corpus with its paths resolved, and how it is to be read."""

    corpus: Corpus
    encoding: str
    scratch_dir: str | None

    @classmethod
    def of(cls, corpus: Corpus, encoding: str, scratch_dir: StrPath | None) -> Self:
        paths = [resolve_path(path) for path in corpus_paths(corpus)]
        folder = None if scratch_dir is None else resolve_path(scratch_dir)
        return cls(paths or corpus, encoding, folder)

    @property
    def paths(self) -> list[StrPath]:
        return corpus_paths(self.corpus)

    @property
    def name(self) -> str:
        return ", ".join(map(display_name, self.paths)) or "the corpus"

    def scan(
        self,
        threads: int,
        on_progress: Callable[[int], object] | None = None,
        share: tuple[int, int] = (0, 1),
    ) -> Scan:
        return scan_corpus(
            self.corpus,
            threads=threads,
            encoding=self.encoding,
            scratch_dir=self.scratch_dir,
            on_progress=on_progress,
            share=share,
        )

    def no_words(self) -> InputError:
        return InputError(f"{self.name} has no words; give a text to train on")


def read_corpus(
    source: Corpus,
    *,
    encoding: str = "utf-8",
    workers: int | None = None,
    scratch_dir: StrPath | None = None,
) -> EncodedCorpus:
    """Count and encode a text once, for any number of runs.

    Args:
        source: Anything that ``train`` takes as its text: a path, several paths or an iterable of
            token lists. A file that ``EncodedCorpus.save`` wrote is mapped, not read again.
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
    reading = Reading.of(source, encoding, scratch_dir)
    if isinstance(encoded := opened_if_encoded(reading.corpus), EncodedCorpus):
        return encoded
    with reading.scan(threads) as scan:
        if not scan.token_count:
            raise reading.no_words()
        vocabulary = scan.vocabulary(1)
        return EncodedCorpus(vocabulary, scan.encode(vocabulary.words).ids)
