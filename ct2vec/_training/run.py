"""A whole job, from text to model. The command line and ``ct2vec.train`` both come here."""

import warnings
from collections.abc import Sequence

from ct2vec._errors import InputWarning, SettingsError
from ct2vec._model.memory import check_memory
from ct2vec._model.model import Model
from ct2vec._model.parameters import Parameters
from ct2vec._model.settings import Settings
from ct2vec._training.checkpoint import Checkpoint, Position, fingerprint
from ct2vec._training.epochs import Epochs
from ct2vec._training.job import Job
from ct2vec._training.log import Log
from ct2vec._training.observer import Observer
from ct2vec._training.phases import Phase, plan_phases
from ct2vec._training.text import Text, check_trainable, read_text
from ct2vec._training.trainer import kernel_name


def run_job(job: Job, observers: Sequence[Observer]) -> Model:
    """The caller has checked the outputs."""
    try:
        return _run(job, observers)
    except RuntimeError as error:
        if str(error) != "can't start new thread":  # Python has no class for it
            raise
        raise SettingsError(
            f"the system's limit on memory or processes has no room for {job.threads} threads; "
            "ask for fewer"
        ) from error


def _run(job: Job, observers: Sequence[Observer]) -> Model:
    kernel_name()
    if job.log is not None and job.team.is_root:
        observers = [Log(job.log), *observers]
    checkpoint = None
    if job.checkpoint is not None:
        checkpoint = Checkpoint(job.checkpoint, job.checkpoint_seconds, job.settings_for, job.spell)
    text = read_text(job, observers)
    check_trainable(job, text)

    links = job.joint.links(text.vocabulary.words, observers) if job.joint else None
    settings = job.settings_for(text.vocabulary)
    phases = plan_phases(settings, links)
    model, position = _starting_point(job, settings, text, phases, checkpoint, observers)
    if job.team.size > 1:
        _check_same_start(job, model, phases, position)
    Epochs(
        model=model,
        phases=phases,
        stream=text.stream,
        counts=text.counts,
        threads=job.threads,
        observers=observers,
        checkpoint=checkpoint,
        position=position,
        team=job.team,
    ).run()
    if not any(epoch.loss for epoch in model.history):
        message = (
            "subsampling left no word of this short text with a context, so nothing was learnt; "
            f"set {job.spell('sample')} to 0"
        )
        warnings.warn(message, InputWarning, stacklevel=4)
    return model


def _starting_point(
    job: Job,
    settings: Settings,
    text: Text,
    phases: Sequence[Phase],
    checkpoint: Checkpoint | None,
    observers: Sequence[Observer],
) -> tuple[Model, Position]:
    parameters = Parameters(text.vocabulary, settings.vector_size)
    matrices = set().union(*(phase.step.matrices for phase in phases))
    copies = 1 + (job.team.size > 1) / job.team.size  # a rank keeps its part of the last merge
    check_memory(
        int(copies * len(matrices) * parameters.matrix_bytes),
        f"lower {job.spell('vector_size')}, or raise {job.spell('min_count')}",
    )
    known = job.start.fill(parameters, matrices, text.counts, settings.seed)
    model = Model(parameters, settings)
    if checkpoint:
        digests = job.team.allgather(text.stream.digest())
        origins = {
            "number of ranks": str(job.team.size),
            "corpus": fingerprint(text.vocabulary.words, text.counts, digests),
            "starting model or vectors": fingerprint(parameters.matrices),
            "lexicon, or another version of ct2vec": fingerprint(phases),
        }
        if position := checkpoint.resume(model, origins):
            for observer in observers:
                observer.resumed(checkpoint.name, position.epochs + position.fraction)
            return model, position
    for observer in observers if known else ():
        observer.started_from(job.start.name, known, len(text.vocabulary))
    return model, Position()


def _check_same_start(job: Job, model: Model, phases: Sequence[Phase], position: Position) -> None:
    """Each rank has read the settings and the files for itself."""
    start = fingerprint(model.settings, phases, position, vars(model._parameters))
    starts = job.team.allgather(start)
    if odd := [rank for rank, theirs in enumerate(starts) if theirs != starts[0]]:
        raise SettingsError(
            f"ranks 0 and {odd[0]} would not start alike; give every rank the same settings, "
            "and keep the inputs and the checkpoint where every machine sees them"
        )
