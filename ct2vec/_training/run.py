"""A whole job, from text to model. The command line and ``ct2vec.train`` both come here."""

from collections.abc import Sequence

from ct2vec._model.memory import check_memory
from ct2vec._model.model import Model
from ct2vec._model.parameters import Parameters
from ct2vec._training.epochs import Epochs
from ct2vec._training.job import Job
from ct2vec._training.log import Log
from ct2vec._training.observer import Observer
from ct2vec._training.phases import plan_phases
from ct2vec._training.text import check_trainable, read_text
from ct2vec._training.trainer import kernel_name


def run_job(job: Job, observers: Sequence[Observer]) -> Model:
    """The caller has checked the outputs."""
    kernel_name()
    settings = job.settings
    if job.log is not None:
        observers = [Log(job.log), *observers]
    vocabulary, stream = read_text(job, observers)
    check_trainable(job, vocabulary, stream)

    phases = plan_phases(settings)
    parameters = Parameters(vocabulary, settings.vector_size)
    matrices = set().union(*(phase.step.matrices for phase in phases))
    check_memory(
        len(matrices) * parameters.matrix_bytes,
        f"lower {job.spell('vector_size')}, or raise {job.spell('min_count')}",
    )
    model = Model(parameters, settings)
    Epochs(
        model=model,
        phases=phases,
        stream=stream,
        counts=vocabulary.counts,
        threads=job.threads,
        observers=observers,
    ).run()
    return model
