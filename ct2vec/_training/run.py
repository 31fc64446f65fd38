"""From an encoded text to a trained model: resolve the settings, build the model, and fit it."""

import warnings
from collections.abc import Sequence
from copy import deepcopy
from functools import partial

from ct2vec._backends.step import Links
from ct2vec._cluster.team import Team
from ct2vec._errors import InputWarning, SettingsError, option
from ct2vec._machine.memory import check_memory
from ct2vec._model.growth import MEMORY_ADVICE, new_parameters
from ct2vec._model.model import Model
from ct2vec._model.parameters import Parameters
from ct2vec._model.settings import Settings
from ct2vec._refining.refinement import Refinement
from ct2vec._training.checkpoint import Checkpoint
from ct2vec._training.config import RunConfig
from ct2vec._training.corpus import TrainingCorpus, check_trainable
from ct2vec._training.fingerprints import fingerprint
from ct2vec._training.fit import Sentences, fit
from ct2vec._training.observer import Observer
from ct2vec._training.phases import Phase, plan_phases


def train_on(text: TrainingCorpus, config: RunConfig, observers: Sequence[Observer]) -> Model:
    initializer, hardware, checkpoint = config.initializer, config.hardware, config.checkpoint
    team, vocabulary = hardware.team, text.vocabulary
    length = text.tokens / max(text.sentences, 1)
    settings = config.choices.resolve(int(vocabulary.counts.sum()), len(vocabulary), length)
    check_trainable(text, settings.min_count)
    links = config.joint.links(vocabulary.words, observers) if config.joint else None
    phases = plan_phases(settings, links)
    anchor, continuation = initializer.memory(settings, text.counts)
    if continuation:
        phases = continuation.adapted(phases)

    parameters = new_parameters(vocabulary, settings, initializer.parameters)
    if initializer.parameters:
        parameters.tags = deepcopy(initializer.parameters.tags)
    parameters.rare_counts = text.rare_counts
    matrices = set().union(*(phase.step.matrices for phase in phases))
    copies = 1 + (team.size > 1) / team.size  # a rank keeps its part of the last merge
    fusion_bytes = settings.fusion * 2 * len(vocabulary) * parameters.row_bytes
    check_memory(int(copies * parameters.bytes_for(matrices)) + fusion_bytes, MEMORY_ADVICE)
    model = Model(parameters, settings)
    model._view.wv._with_rule(text.tokenizer)
    known = initializer.fill(model, matrices, text.counts)

    def report(task: str, fraction: float) -> None:
        for observer in observers:
            observer.working(task, fraction)

    refinement = Refinement(settings, report, config.teacher, team)
    if checkpoint and (
        resumed := checkpoint.resume(model, _digests(text, parameters, links, config))
    ):
        model, at = resumed, checkpoint.position
        for observer in observers:
            observer.resumed(checkpoint.name, at.epochs + at.fraction)
    else:
        refinement.ask_teacher(parameters, text.stream.ids)
        for observer in observers if known else ():
            observer.started_from(initializer.name, known, len(vocabulary))
    if team.size > 1:
        _check_same_start(team, settings, phases, checkpoint, model._parameters)

    ids_for = partial(text.stream.ids_for, settings.seed)
    sentences = Sentences(ids_for=ids_for, counts=text.counts, tokens=text.tokens)
    backend = hardware.backend(text.stream)
    finish = continuation.finish if continuation else None
    with hardware.starting_threads():
        fit(
            model,
            sentences,
            phases,
            backend,
            observers,
            checkpoint,
            finish=finish,
            anchor=anchor,
            refinement=refinement,
        )
    if not any(epoch.loss for epoch in model.history):
        message = (
            "subsampling left no word of this short text with a context, so nothing was learnt; "
            f"set {option('sample')} to 0"
        )
        warnings.warn(message, InputWarning, stacklevel=3)
    return model


def _digests(
    text: TrainingCorpus, start: Parameters, links: Links | None, config: RunConfig
) -> dict[str, str]:
    """What a checkpoint must have been made with."""
    team = config.hardware.team
    streams = team.allgather(text.stream.digest())
    return {
        "number of ranks": str(team.size),
        "corpus": fingerprint(text.vocabulary.words, text.counts, streams),
        "starting model or vectors": fingerprint(start.matrices),
        "teacher": config.teacher.name if config.teacher else "",
        "lexicon": fingerprint(links and (links.starts, links.words, links.rule)),
    }


def _check_same_start(
    team: Team,
    settings: Settings,
    phases: Sequence[Phase],
    checkpoint: Checkpoint | None,
    parameters: Parameters,
) -> None:
    """Each rank has read the settings and the files for itself."""
    position = checkpoint.position if checkpoint else None
    starts = team.allgather(
        fingerprint(settings, phases, position, vars(parameters) | {"teacher_vectors": None})
    )
    if odd := [rank for rank, theirs in enumerate(starts) if theirs != starts[0]]:
        raise SettingsError(
            f"ranks 0 and {odd[0]} would not start alike; give every rank the same settings, "
            "and keep the inputs and the checkpoint where every machine sees them"
        )
