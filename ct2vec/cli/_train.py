"""The ``ct2vec-train`` command: word2vec's flags in, word2vec's files out."""

import io
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, TextIO

import numpy as np

from ct2vec._checks import checked_count
from ct2vec._cluster.team import Team
from ct2vec._corpus import Reading
from ct2vec._corpus.file_names import FileNames
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import SettingsError, warn
from ct2vec._files import is_standard_output, write_all
from ct2vec._files.columns import columns_from_flags
from ct2vec._files.packed_words import as_words
from ct2vec._model.model import Model
from ct2vec._model.parameters import randomize
from ct2vec._model.settings import Settings
from ct2vec._model.word_rows import ngrams_of
from ct2vec._training.config import RunConfig
from ct2vec._training.corpus import read_text
from ct2vec._training.hardware import Hardware
from ct2vec._training.initializers import open_initializer
from ct2vec._training.joint import choose_joint
from ct2vec._training.progress import printer, reporter
from ct2vec._training.run import train_on
from ct2vec._vectors.classes import find_classes, write_classes
from ct2vec._vectors.formats import layout_for, write_file
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec.cli._running import run, version
from ct2vec.cli._train_flags import chosen_settings, spell, usage
from ct2vec.cli._train_graph import chosen_graph
from ct2vec.cli._train_ranks import flags_and_team

# The flags that ask for something trained.
_RESULTS = ("log", "checkpoint", "output", "output_cb", "save_model")
_OF_THE_RUN = ("read_vocab", "save_vocab", "log", "checkpoint", "checkpoint_seconds", "teacher")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return the exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    return run("ct2vec-train", lambda: _dispatch(arguments), spell, prints_results=False)


def _dispatch(arguments: list[str]) -> None:
    if not arguments or {"-h", "-help", "--help"} & set(arguments):
        print(usage())
    elif arguments in (["-version"], ["--version"]):
        print(version())
    else:
        with flags_and_team(arguments) as (flags, team):
            if (model := _train(flags, team)) is not None and team.is_root:
                _write_results(model, flags)


def _train(flags: dict[str, Any], team: Team) -> Model | None:
    """It writes no vectors, so that the corpus's memory is free by the time that they are made."""
    if not flags.keys() & {"train", "graph"}:
        raise SettingsError(
            "name the text with -train FILE, or a graph with -graph FILE; see ct2vec-train -help"
        )
    checked_count("classes", flags.setdefault("classes", 0), 0, 2**31 - 1)
    config = _config(flags, team)
    if "output_cb" in flags and not config.choices.provisional.has_two_models:
        raise SettingsError("-output-cb needs two models; leave it out, or set -method to ct")
    out: TextIO = io.StringIO()
    if team.is_root:
        outputs = [flags[key] for key in ("save_vocab", *_RESULTS) if key in flags]
        out = sys.stderr if any(map(is_standard_output, outputs)) else sys.stdout
        printer(out)(config.headline)
        _warn_if_subwords_go_unsaved(config.choices.provisional, flags)
    with reporter(flags.get("debug", 2), out) as observer:
        observers = [*config.records, observer]
        text = read_text(config, observers)
        if not flags.keys() & _RESULTS:
            print("There is no -output, so the words were only counted.", file=out)
            return None
        return train_on(text, config, observers)


def _config(flags: dict[str, Any], team: Team) -> RunConfig:
    encoding, lexicon, exclude = (
        flags.get("encoding", "utf-8"),
        flags.get("lexicon", ()),
        flags.get("exclude", ()),
    )
    columns, one_way = columns_from_flags(flags.get("columns", ())), flags.get("one_way", False)
    initializer = open_initializer(flags.get("init_model"), flags.get("init_vectors"))
    settings = chosen_settings(flags)
    return RunConfig(
        hardware=Hardware.of(flags.get("workers"), team, flags.get("device", "cpu")),
        reading=chosen_graph(flags)
        or Reading.of(
            FileNames(flags["train"]),
            encoding,
            flags.get("scratch_dir"),
            flags.get("tokenize"),
            flags.get("column"),
            flags.get("separator"),
            flags.get("group_by"),
            flags.get("order_by"),
            whole_texts=initializer.is_for_texts(settings),
        ),
        joint=choose_joint(lexicon, flags.get("joint"), exclude, encoding, columns, one_way),
        initializer=initializer,
        settings=settings,
        outputs=[flags[key] for key in ("output", "output_cb", "save_model") if key in flags],
        keeps_model="save_model" in flags,
        **{key: flags[key] for key in _OF_THE_RUN if key in flags},
    )


def _warn_if_subwords_go_unsaved(provisional: Settings, flags: dict[str, Any]) -> None:
    """Before training, while stopping costs nothing."""
    writes_vectors = flags.keys() & {"output", "output_cb"} and not flags["classes"]
    keeps_them = "save_model" in flags or layout_for(flags.get("output", "")) == "native"
    if ngrams_of(provisional) and writes_vectors and not keeps_them:
        warn(
            "word2vec's files have no subwords, so there a word that is not listed has no vector; "
            "to keep them, write a .ctv file, or add -save-model FILE"
        )


def _write_results(model: Model, flags: dict[str, Any]) -> None:
    """The model, which is the largest, goes last, so that a disk that fills up keeps the rest."""
    writers = {
        "output": lambda path: _write(path, model.wv, flags),
        "output_cb": lambda path: _write(path, model.wv_cb, flags),
        "save_model": model.save,
    }
    write_all(*(partial(write, flags[key]) for key, write in writers.items() if key in flags))


def _write(path: str, vectors: KeyedVectors, flags: dict[str, Any]) -> None:
    if layout_for(path) == "native" and not flags["classes"]:
        return vectors.save(path)
    # Readers of word2vec's files expect this row. It is untrained there too.
    line_end = np.empty((1, vectors.vector_size), np.float32)
    randomize(line_end, (0,))
    file = vectors._as_file("binary" if flags.get("binary") else "text")
    if LINE_END_WORD in vectors.key_to_index:  # as in a model that fastText began
        file = file.select([row for row, word in enumerate(file.words) if word != LINE_END_WORD])
    if flags["classes"]:
        classes = find_classes(np.concatenate([line_end, file.vectors]), flags["classes"])
        write_classes(path, [LINE_END_WORD, *as_words(file.words)], classes)
    else:
        write_file(path, file, first_row=(LINE_END_WORD, line_end[0]))


if __name__ == "__main__":
    sys.exit(main())
