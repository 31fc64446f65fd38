"""``ct2vec.train``, which speaks gensim's keywords."""

from collections.abc import Callable, Iterable
from typing import Any

from ct2vec._cluster.launcher import mpi_team
from ct2vec._cluster.team import Team
from ct2vec._corpus import Corpus
from ct2vec._errors import SettingsError
from ct2vec._files import StrPath
from ct2vec._lexicons import Paths, Sources
from ct2vec._model.model import Epoch, Model
from ct2vec._model.settings import checked_count
from ct2vec._training.job import CHECKPOINT_SECONDS, Job
from ct2vec._training.joint import JointRule, choose_joint
from ct2vec._training.machine import MAX_THREADS, default_threads
from ct2vec._training.observer import Observer
from ct2vec._training.run import run_job
from ct2vec._training.start import open_start
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keywords import refuse

# gensim's keywords that ct2vec lacks: the value that asks for what ct2vec does anyway, and advice.
_GENSIM_ONLY: dict[str, tuple[object, str]] = {
    "size": (None, "use vector_size"),
    "iter": (None, "use epochs"),
    "threads": (None, "use workers"),
    "cbow": (None, "use sg, which is 0 for CBOW"),
    "cbow_mean": (1, "CBOW always takes the mean of its context"),
    "max_vocab_size": (None, "counts are exact; max_final_vocab caps the vocabulary"),
    "hashfxn": (hash, "seed alone decides the starting vectors"),
    "null_word": (0, "add one afterwards with model.wv.add_vector"),
    "trim_rule": (None, "list the words to keep in a read_vocab file"),
    "sorted_vocab": (1, "words are always sorted by count"),
    "batch_words": (10000, "leave it out, since the work is shared automatically"),
    "comment": (None, "leave it out"),
}
_GENSIM_HOOKS = ("on_train_begin", "on_epoch_begin", "on_epoch_end", "on_train_end")


def train(
    corpus: Corpus | None = None,
    *,
    sentences: Corpus | None = None,
    corpus_file: StrPath | None = None,
    workers: int | None = None,
    encoding: str = "utf-8",
    scratch_dir: StrPath | None = None,
    read_vocab: StrPath | None = None,
    save_vocab: StrPath | None = None,
    log: StrPath | None = None,
    init_model: StrPath | Model | None = None,
    init_vectors: StrPath | KeyedVectors | None = None,
    checkpoint: StrPath | None = None,
    checkpoint_seconds: int = CHECKPOINT_SECONDS,
    lexicon: Sources = (),
    joint: JointRule | None = None,
    exclude: Paths = (),
    comm: object = None,
    callbacks: Iterable[Callable[[Model, Epoch], object] | object] = (),
    **settings: Any,
) -> Model:
    """Train word vectors on a path, several paths, or an iterable of token lists.

    ``sentences`` and ``corpus_file`` are gensim's names for ``corpus``. The other keywords are the
    fields of ``ct2vec.Settings``. The method is ``"word2vec"`` if ``sg``, ``hs`` or ``negative``
    is given, and otherwise ``"ct"``. ``workers`` defaults to the usable cores.

    ``init_model`` continues a model on this text, and ``init_vectors`` starts from any vectors.
    Neither is changed. ``checkpoint`` is a file that is saved after each epoch, and every
    ``checkpoint_seconds`` within one; the same call again resumes from it.

    With a ``lexicon``, each word of the text also predicts one of its words there
    (``joint="sampled"``) or ``"all"`` of them, less the pairs of the test files ``exclude``.

    With ``comm``, an mpi4py communicator, all its ranks make this call and train one model. Each
    reads a share of the corpus and gets the whole model back, and rank 0 writes the files.

    A callback is a function, called with the model and the ``Epoch`` that has just ended, or an
    object with any of the ``on_...`` methods of gensim's ``CallbackAny2Vec``.
    """
    sources = [source for source in (corpus, sentences, corpus_file) if source is not None]
    if len(sources) != 1:
        raise SettingsError("give the text once: as corpus, sentences or corpus_file")
    settings.pop("compute_loss", None)  # gensim's; model.history has the loss either way
    for keyword, (allowed, advice) in _GENSIM_ONLY.items():
        refuse(keyword, settings.pop(keyword, allowed), advice, allowed=allowed)
    team = Team() if comm is None else mpi_team(comm)
    with team.failing_together():
        cores = default_threads(team)
        start = open_start(init_model, init_vectors)
        job = Job(
            corpus=sources[0],
            given=settings,
            threads=checked_count("workers", cores if workers is None else workers, 1, MAX_THREADS),
            encoding=encoding,
            scratch_dir=scratch_dir,
            read_vocab=read_vocab,
            save_vocab=save_vocab,
            log=log,
            start=start,
            joint=choose_joint(lexicon, joint, exclude, encoding),
            team=team,
            checkpoint=checkpoint,
            checkpoint_seconds=checkpoint_seconds,
        )
        job.check_outputs()
        if not isinstance(callbacks, Iterable):
            raise SettingsError("callbacks takes a list; put the callback in brackets")
        return run_job(job, [_Callback(callback) for callback in callbacks])


class _Callback(Observer):
    def __init__(self, callback: object) -> None:
        self._hooks = {n: getattr(callback, n) for n in _GENSIM_HOOKS if hasattr(callback, n)}
        self._function = callback if callable(callback) and not self._hooks else None
        if not self._hooks and self._function is None:
            raise SettingsError(
                f"the callback {callback!r} is no function, and has no on_epoch_end"
            )

    def _call(self, hook: str, model: Model) -> None:
        if hook in self._hooks:
            self._hooks[hook](model)

    def training_began(self, model: Model) -> None:
        self._call("on_train_begin", model)

    def epoch_began(self, model: Model) -> None:
        self._call("on_epoch_begin", model)

    def epoch_ended(self, model: Model, epoch: Epoch) -> None:
        self._call("on_epoch_end", model)
        if self._function is not None:
            self._function(model, epoch)

    def training_ended(self, model: Model) -> None:
        self._call("on_train_end", model)
