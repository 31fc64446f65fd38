"""The ``ct2vec-train`` command: word2vec's flags in, word2vec's files out."""

import io
import sys
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from ct2vec._cluster.team import Team
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import SettingsError
from ct2vec._files import is_standard_output
from ct2vec._model.parameters import randomize
from ct2vec._model.settings import Settings, checked_count
from ct2vec._training.job import Job
from ct2vec._training.joint import choose_joint
from ct2vec._training.machine import MAX_THREADS, default_threads
from ct2vec._training.run import run_job
from ct2vec._training.start import open_start
from ct2vec._training.text import read_text
from ct2vec._training.trainer import kernel_name
from ct2vec._vectors.classes import find_classes, write_classes
from ct2vec._vectors.formats import Layout, write_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec.cli._running import run, version
from ct2vec.cli._train_flags import spell, usage
from ct2vec.cli._train_progress import reporter
from ct2vec.cli._train_ranks import flags_and_team

# The flags that ask for something trained.
_RESULTS = ("output", "output_cb", "save_model")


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
            _train(flags, team)


def _train(flags: dict[str, Any], team: Team) -> None:
    job = _job(flags, team)
    checked_count("-classes", flags.setdefault("classes", 0), 0, 2**31 - 1)
    if "output_cb" in flags and not job.settings.has_two_models:
        raise SettingsError("-output-cb needs two models; leave it out, or set -method to ct")
    results = [flags[key] for key in _RESULTS if key in flags]
    job.check_outputs(*results)

    outputs = [path for path in (*results, job.log, job.save_vocab) if path is not None]
    out = sys.stderr if any(map(is_standard_output, outputs)) else sys.stdout
    if not team.is_root:
        out = io.StringIO()
    print(_headline(job), file=out, flush=True)
    with reporter(flags.get("debug", 2) if team.is_root else 0, out) as observer:
        if not results and job.log is None and job.checkpoint is None:
            read_text(job, [observer])
            print("There is no -output, so the words were only counted.", file=out)
            return
        model = run_job(job, [observer])
    if not team.is_root:
        return
    if "save_model" in flags:
        model.save(flags["save_model"])
    if "output" in flags:
        _write(flags["output"], model.wv, flags)
    if "output_cb" in flags:
        _write(flags["output_cb"], model.wv_cb, flags)


def _job(flags: dict[str, Any], team: Team) -> Job:
    if "train" not in flags:
        raise SettingsError("name the text with -train FILE; see ct2vec-train -help")
    settings = {field.name: flags.get(field.name) for field in fields(Settings)}
    if "sg" in flags:
        settings["sg"] = not flags["sg"]  # the flag is -cbow
    if flags.get("sample", 0) < 0 or flags.get("sample", 0) >= 1:
        settings["sample"] = 0  # either one keeps every word in word2vec
    given = {field.name: flags[field.name] for field in fields(Job) if field.name in flags}
    cores = default_threads(team)
    threads = checked_count("-threads", given.pop("threads", cores), 1, MAX_THREADS)
    given["joint"] = choose_joint(
        flags.get("lexicon", ()),
        flags.get("joint"),
        flags.get("exclude", ()),
        flags.get("encoding", Job.encoding),
        spell,
    )
    start = open_start(flags.get("init_model"), flags.get("init_vectors"), spell)
    return Job(
        corpus=flags["train"],
        given=settings,
        start=start,
        threads=threads,
        team=team,
        spell=spell,
        **given,
    )


def _headline(job: Job) -> str:
    settings = job.settings
    if settings.has_two_models:
        detail = f"{settings.recipe} recipe"
    else:
        objectives = {"hierarchical softmax": settings.hs, "negative sampling": settings.negative}
        used = " and ".join(name for name, on in objectives.items() if on)
        detail = f"{'skip-gram' if settings.sg else 'CBOW'}, {used}"
    threads = f"{job.threads} thread{'s' * (job.threads > 1)}"
    if job.team.size > 1:
        threads = f"{job.team.size} ranks of {threads}"
    return f"Method: {settings.method} ({detail}); {threads}; kernel {kernel_name()}"


def _write(path: str, vectors: KeyedVectors, flags: dict[str, Any]) -> None:
    # Readers of word2vec's files expect this row. It is untrained there too.
    line_end = np.empty((1, vectors.vector_size), np.float32)
    randomize(line_end, (0,))
    words = vectors.index_to_key
    if flags["classes"]:
        classes = find_classes(np.concatenate([line_end, vectors.vectors]), flags["classes"])
        write_classes(path, [LINE_END_WORD, *words], classes)
    else:
        layout: Layout = "binary" if flags.get("binary") else "text"
        write_vectors(path, words, vectors.vectors, layout, first_row=(LINE_END_WORD, line_end[0]))


if __name__ == "__main__":
    sys.exit(main())
