"""``ct2vec.train``, which speaks gensim's keywords."""

import sys
from contextlib import ExitStack
from typing import Any, TypedDict, Unpack

from ct2vec._cluster.launcher import mpi_team
from ct2vec._cluster.team import Team
from ct2vec._corpus import Corpus, Reading
from ct2vec._corpus.tokenizers import Tokenize
from ct2vec._errors import SettingsError
from ct2vec._files import StrPath, resolve_path
from ct2vec._files.columns import Columns
from ct2vec._lexicons import LexiconSources, Paths
from ct2vec._model.choices import given_settings
from ct2vec._model.model import Model
from ct2vec._model.settings import FIELDS, Method, Recipe, Settings, Update
from ct2vec._training.callbacks import Callbacks, as_observers
from ct2vec._training.checkpoint import CHECKPOINT_SECONDS
from ct2vec._training.config import RunConfig
from ct2vec._training.corpus import read_text
from ct2vec._training.graphs import graph_reading
from ct2vec._training.hardware import Hardware
from ct2vec._training.initializers import open_initializer
from ct2vec._training.joint import JointRule, choose_joint
from ct2vec._training.log import LogMessages, logger
from ct2vec._training.progress import progress_display
from ct2vec._training.run import train_on
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keywords import refuse

# gensim's keywords that ct2vec lacks: the value that asks for what ct2vec does anyway, and advice.
_GENSIM_ONLY: dict[str, tuple[object, str]] = {
    "size": (None, "use vector_size"),
    "iter": (None, "use epochs"),
    "threads": (None, "use workers"),
    "cbow": (None, "use sg, which is 0 for CBOW"),
    "max_vocab_size": (None, "counts are exact; max_final_vocab caps the vocabulary"),
    "hashfxn": (hash, "seed alone decides the starting vectors"),
    "null_word": (0, "add one afterwards with model.wv.add_vector"),
    "trim_rule": (None, "list the words to keep in a read_vocab file"),
    "sorted_vocab": (1, "words are always sorted by count"),
    "batch_words": (10000, "leave it out, since the work is shared automatically"),
    "comment": (None, "leave it out"),
}


class _GensimKeywords(TypedDict, total=False):
    """Those that are accepted at gensim's default. A type checker flags any other keyword."""

    compute_loss: bool
    max_vocab_size: None
    hashfxn: Any
    null_word: int
    trim_rule: None
    sorted_vocab: int
    batch_words: int
    comment: None


def train(
    corpus: Corpus | None = None,
    *,
    sentences: Corpus | None = None,
    corpus_file: StrPath | None = None,
    settings: Settings | None = None,
    method: Method | None = None,
    recipe: Recipe | None = None,
    vector_size: int | None = None,
    window: int | None = None,
    shrink_windows: bool | int | None = None,
    shuffle: bool | int | None = None,
    min_count: int | None = None,
    max_final_vocab: int | None = None,
    sample: float | None = None,
    sg: bool | int | None = None,
    hs: bool | int | None = None,
    negative: int | None = None,
    ns_exponent: float | None = None,
    alpha: float | None = None,
    cbow_alpha: float | None = None,
    min_alpha: float | None = None,
    epochs: int | None = None,
    ct_epochs: int | None = None,
    update: Update | None = None,
    lambda_: float | None = None,
    weight_decay: float | None = None,
    center: bool | int | None = None,
    min_n: int | None = None,
    max_n: int | None = None,
    bucket: int | None = None,
    positions: bool | int | None = None,
    cbow_mean: bool | int | None = None,
    fusion: bool | int | None = None,
    spelling: float | None = None,
    text_epochs: int | None = None,
    teacher_weight: float | None = None,
    old_weight: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    device: str = "cpu",
    tokenize: Tokenize | None = None,
    column: str | int | None = None,
    separator: str | None = None,
    group_by: str | int | None = None,
    order_by: str | int | None = None,
    encoding: str = "utf-8",
    scratch_dir: StrPath | None = None,
    read_vocab: StrPath | None = None,
    save_vocab: StrPath | None = None,
    log: StrPath | None = None,
    progress: bool = False,
    init_model: StrPath | Model | None = None,
    init_vectors: StrPath | KeyedVectors | None = None,
    teacher: object = None,
    checkpoint: StrPath | None = None,
    checkpoint_seconds: int = CHECKPOINT_SECONDS,
    lexicon: LexiconSources = (),
    joint: JointRule | None = None,
    exclude: Paths = (),
    columns: Columns = None,
    one_way: bool = False,
    comm: object = None,
    callbacks: Callbacks = (),
    **gensim: Unpack[_GensimKeywords],
) -> Model:
    """Train word vectors on a text.

    With no settings, it trains the recipe ``"fused"``, whose values follow the length of the text.
    If ``sg``, ``hs`` or ``negative`` is given, it trains word2vec's model with word2vec's defaults.

    The keywords from ``method`` to ``seed`` are the fields of :class:`~ct2vec.Settings`. None
    always means the default, so ``sample=None`` leaves subsampling on, and ``sample=0`` turns it
    off. The run is logged to the logger ``ct2vec``, at the level INFO.

    Args:
        corpus: Files, folders or patterns; lists of tokens or of integer ids; an array of ids; a
            data frame or one of its columns; with ``tokenize``, texts; an ``EncodedCorpus``; or
            the ``Walks`` of a graph, for which the recipe is ``"walks"`` by default.
        sentences: gensim's name for ``corpus``.
        corpus_file: gensim's other name for ``corpus``.
        settings: Those of an earlier run, to repeat it. Other keywords override them.
        workers: The threads, by default the usable cores.
        device: ``"cpu"``, or an NVIDIA GPU as ``"cuda"`` or ``"cuda:1"``. A GPU trains only
            skip-gram with negative sampling, and needs the extra ``cuda``.
        tokenize: How texts are split: at ``"spaces"``, into Unicode's lower-case ``"words"``, or by
            a function. By default at spaces, or by the rule of the model that is continued.
        column: The column of a table that holds the texts, or the lists of tokens or ids.
        separator: What separates the cells of the files. Without ``column``, each row is a basket.
        group_by: In a table with a row for each item, the column that says which basket it is in.
            The recipe is then ``"items"`` by default.
        order_by: The column of numbers or times that orders a basket, which is then not shuffled.
        encoding: That of the text and the lexicons.
        scratch_dir: The folder for the encoded text, by default the system's temporary one.
        read_vocab: A file of words and counts, to use in place of the text's own.
        save_vocab: A file to write the words and their counts to.
        log: A file that gains a line of JSON for each epoch.
        progress: Whether to show a bar, in a terminal or a notebook.
        init_model: A model to continue on this text. It is not changed.
        init_vectors: Any vectors, for the words that they have to start from.
        teacher: A pretrained model to learn from as well: any vectors or their file, the name or
            folder of a sentence-transformers model, or an object with ``encode(list of str)``.
        checkpoint: A file that is saved after each epoch. The same call again resumes from it.
        checkpoint_seconds: How often the checkpoint is also saved within an epoch.
        lexicon: Lexicons, whose words each word of the text also predicts.
        joint: Whether each use of a word predicts one of them (``"sampled"``) or ``"all"``.
        exclude: Test files whose pairs are taken out of the lexicons.
        columns: What the columns of a lexicon or a test file hold, as ``"word,synonym,antonym"``,
            or a dict with such a value for each file that needs one.
        one_way: Whether a head word predicts the words listed for it, but they do not predict it.
        comm: An mpi4py communicator, all of whose ranks make this call and train one model.
            Each reads a share of the text and gets the whole model, and rank 0 writes the files.
        callbacks: Functions, each called with the model and the ``Epoch`` that has just ended, or
            objects with any of the ``on_...`` methods of gensim's ``CallbackAny2Vec``.
        **gensim: gensim's keywords for its own internals, which pass at their defaults.

    Returns:
        The trained model, whose vectors are ``model.wv``.

    Raises:
        SettingsError: A keyword is unknown, out of range or at odds with another.
        InputError: The text or another input cannot be used.
        OutputError: A file cannot be written.
        DivergenceError: The learning rate is too high.

    Example:
        >>> model = ct2vec.train("corpus.txt", vector_size=50)
        >>> again = ct2vec.train("corpus.txt", settings=model.settings, seed=2)
    """
    keywords = {name: value for name, value in locals().items() if name in FIELDS}
    sources = [source for source in (corpus, sentences, corpus_file) if source is not None]
    if len(sources) != 1:
        raise SettingsError("give the text once: as corpus, sentences or corpus_file")
    unknown = _without_gensims({**gensim})
    team = Team() if comm is None else mpi_team(comm)
    with team.failing_together(), ExitStack() as displays:
        files = {
            "read_vocab": read_vocab,
            "save_vocab": save_vocab,
            "log": log,
            "checkpoint": checkpoint,
        }
        graph = graph_reading(sources[0], recipe, tokenize, column, separator, group_by, order_by)
        observers = as_observers(callbacks)
        initializer = open_initializer(init_model, init_vectors)
        given = given_settings(keywords | unknown, settings)
        config = RunConfig(
            hardware=Hardware.of(workers, team, device),
            reading=graph
            or Reading.of(
                sources[0],
                encoding,
                scratch_dir,
                tokenize,
                column,
                separator,
                group_by,
                order_by,
                whole_texts=initializer.is_for_texts(given),
            ),
            initializer=initializer,
            settings=given,
            joint=choose_joint(lexicon, joint, exclude, encoding, columns, one_way),
            teacher=teacher,
            checkpoint_seconds=checkpoint_seconds,
            **{name: resolve_path(path) for name, path in files.items() if path is not None},  # type: ignore[arg-type]
        )
        if team.is_root:
            logger.info(config.headline)
            shown = [displays.enter_context(progress_display(sys.stderr))] if progress else []
            observers = [*config.records, LogMessages(), *shown, *observers]
        return train_on(read_text(config, observers), config, observers)


def _without_gensims(keywords: dict[str, Any]) -> dict[str, Any]:
    keywords.pop("compute_loss", None)  # model.history has the loss either way
    for keyword, (allowed, advice) in _GENSIM_ONLY.items():
        refuse(keyword, keywords.pop(keyword, allowed), advice, allowed=allowed)
    return keywords
