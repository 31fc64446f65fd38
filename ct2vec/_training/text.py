"""Reads a job's text, and settles its vocabulary."""

from dataclasses import dataclass

import numpy as np

from ct2vec._corpus import (
    TokenStream,
    Vocabulary,
    corpus_paths,
    read_vocabulary,
    scan_corpus,
    write_vocabulary,
)
from ct2vec._errors import InputError
from ct2vec._files import display_name
from ct2vec._model.tree import Counts
from ct2vec._training.job import Job
from ct2vec._training.observer import Observers


@dataclass(frozen=True, eq=False)
class Text:
    vocabulary: Vocabulary
    """The model's, which for a continued model also counts the earlier texts."""
    stream: TokenStream
    counts: Counts
    """Those that set the subsampling and the noise."""


def read_text(job: Job, observers: Observers) -> Text:
    settings, known = job.settings, job.start.known
    listed = None if job.read_vocab is None else read_vocabulary(job.read_vocab)

    def counting(tokens: int) -> None:
        for observer in observers:
            observer.counting(tokens)

    with scan_corpus(
        job.corpus,
        threads=job.threads,
        encoding=job.encoding,
        scratch_dir=job.scratch_dir,
        on_progress=counting,
    ) as scan:
        if not scan.token_count:
            raise InputError(f"{_name(job)} has no words; give a text to train on")
        choose = scan.vocabulary if listed is None else listed.pruned
        vocabulary = choose(settings.min_count, settings.max_final_vocab)
        if not len(vocabulary) + len(known):
            source = _name(job) if job.read_vocab is None else display_name(job.read_vocab)
            raise InputError(
                f"no word of {source} occurs {settings.min_count} times; "
                f"lower {job.spell('min_count')}"
            )
        words = list(dict.fromkeys(known.words + vocabulary.words)) if known else vocabulary.words
        stream = scan.encode(words)
    counts = vocabulary.counts
    if known:
        counts = stream.counts
        vocabulary = Vocabulary(words, counts + np.pad(known.counts, (0, len(words) - len(known))))
    if job.save_vocab is not None:
        write_vocabulary(job.save_vocab, vocabulary, scan.line_count)
    for observer in observers:
        observer.counted(vocabulary, stream.token_count)
    return Text(vocabulary, stream, counts)


def check_trainable(job: Job, text: Text) -> None:
    """Refuse a text that would leave the vectors as they started."""
    vocabulary, stream = text.vocabulary, text.stream
    cure = f"lower {job.spell('min_count')}" if job.settings.min_count > 1 else "give more text"
    if len(vocabulary) < 2:
        raise InputError(f"the vocabulary is one word, and training needs two or more; {cure}")
    sentences = len(stream.ids) - stream.token_count
    if stream.token_count == sentences:
        raise InputError(
            f"no line of {_name(job)} has two known words, so none has a context; "
            f"put a sentence on each line with spaces between its words, or {cure}"
        )


def _name(job: Job) -> str:
    return ", ".join(map(display_name, corpus_paths(job.corpus))) or "the corpus"
