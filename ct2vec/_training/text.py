"""Reads a job's text, and settles its vocabulary."""

from dataclasses import dataclass

import numpy as np

from ct2vec._corpus import (
    Scan,
    TokenStream,
    Vocabulary,
    corpus_paths,
    merge_vocabularies,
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
    """On a cluster, this rank's share. The other fields are of the whole text."""
    counts: Counts
    """Those that set the subsampling and the noise."""
    tokens: int
    sentences: int


def read_text(job: Job, observers: Observers) -> Text:
    team, known = job.team, job.start.known
    listed = None if job.read_vocab is None else read_vocabulary(job.read_vocab)

    def counting(tokens: int) -> None:
        team.check()
        for observer in observers:
            observer.counting(tokens * team.size)  # the shares are even

    with scan_corpus(
        job.corpus,
        threads=job.threads,
        encoding=job.encoding,
        scratch_dir=job.scratch_dir,
        on_progress=counting,
        share=(team.rank, team.size),
    ) as scan:
        if not any(team.allgather(scan.token_count)):
            raise InputError(f"{_name(job)} has no words; give a text to train on")
        vocabulary = _chosen_words(job, scan, listed)
        if not len(vocabulary) + len(known):
            source = _name(job) if job.read_vocab is None else display_name(job.read_vocab)
            raise InputError(
                f"no word of {source} occurs {job.settings.min_count} times; "
                f"lower {job.spell('min_count')}"
            )
        words = list(dict.fromkeys(known.words + vocabulary.words)) if known else vocabulary.words
        stream = scan.encode(words)
    with team.exchange():
        found = team.allreduce(stream.counts)
        lines, length = team.allreduce(np.array([scan.line_count, len(stream.ids)])).tolist()
    counts, tokens = found if known else vocabulary.counts, int(found.sum())
    if known:
        vocabulary = Vocabulary(words, counts + np.pad(known.counts, (0, len(words) - len(known))))
    if job.save_vocab is not None and team.is_root:
        write_vocabulary(job.save_vocab, vocabulary, lines)
    for observer in observers:
        observer.counted(vocabulary, tokens)
    return Text(vocabulary, stream, counts, tokens, length - tokens)


def _chosen_words(job: Job, scan: Scan, listed: Vocabulary | None) -> Vocabulary:
    limits = job.settings.min_count, job.settings.max_final_vocab
    if listed is not None:
        return listed.pruned(*limits)
    if job.team.size == 1:
        return scan.vocabulary(*limits)
    return job.team.broadcast(
        merge_vocabularies(job.team.gather(scan.first_seen())).pruned(*limits)
    )


def check_trainable(job: Job, text: Text) -> None:
    """Refuse a text that would leave the vectors as they started."""
    advice = f"lower {job.spell('min_count')}" if job.settings.min_count > 1 else "give more text"
    if len(text.vocabulary) < 2:
        raise InputError(f"the vocabulary is one word, and training needs two or more; {advice}")
    if text.tokens == text.sentences:
        raise InputError(
            f"no line of {_name(job)} has two known words, so none has a context; "
            f"put a sentence on each line with spaces between its words, or {advice}"
        )


def _name(job: Job) -> str:
    return ", ".join(map(display_name, corpus_paths(job.corpus))) or "the corpus"
