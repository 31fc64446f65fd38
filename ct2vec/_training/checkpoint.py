"""A saved model that also says what run it belongs to, and how far that run has come."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ct2vec._backends.protocol import Baseline, Totals
from ct2vec._checks import checked_count
from ct2vec._cluster.team import Team
from ct2vec._errors import InputError, SettingsError, option, spelled
from ct2vec._files import is_stream
from ct2vec._files.paths import anchored
from ct2vec._files.tensors import damaged
from ct2vec._model.choices import Choices
from ct2vec._model.model import Model, parameters_of, restore, save_with_notes
from ct2vec._model.saving import Saved, map_model
from ct2vec._model.settings import FIELDS, Settings
from ct2vec._training.corpus import TrainingCorpus
from ct2vec._training.fingerprints import fingerprint
from ct2vec._training.phases import Phase

CHECKPOINT_SECONDS = 600


@dataclass(kw_only=True)
class Position:
    """How far a run has come, with all of its state that is not in the model."""

    epochs: int = 0
    """Those finished, across the phases."""
    fraction: float = 0
    """Of the next epoch. The two fields below are those of that part."""
    totals: Totals = field(default_factory=Totals)
    seconds: float = 0
    baselines: list[Baseline] = field(default_factory=list)


def open_checkpoint(
    path: str | None, seconds: int, choices: Choices, team: Team
) -> "Checkpoint | None":
    seconds = checked_count("checkpoint_seconds", seconds, 0, 10**9)
    return None if path is None else Checkpoint(path, seconds, choices, team)


class Checkpoint:
    """Refuses a file that contradicts ``choices`` at once, before the text is read."""

    def __init__(self, path: str, seconds: float, choices: Choices, team: Team) -> None:
        self.name, self._path = path, anchored(path)
        self.choices = choices
        """With the defaults that the run began with."""
        self.position = Position()
        """Where the run is to start."""
        self._seconds = seconds
        self._team = team
        self._last_save = time.monotonic()
        self._origins: dict[str, str] = {}
        self._found: Saved | None = None
        if is_stream(path):
            raise SettingsError(f"{option('checkpoint')} is read again, so it must be a plain file")
        if os.path.exists(path) and os.path.getsize(path):
            self._found = self._open()
            self.choices = choices.going_on_from(self._found.settings)
            self._check_settings(self._found.settings, self.choices.provisional, self.choices.given)

    def resume(self, model: Model, text: TrainingCorpus, phases: Sequence[Phase]) -> bool:
        """Bring the untrained ``model`` to where the file is, and say whether there was one."""
        parameters = parameters_of(model)
        digests = self._team.allgather(text.stream.digest())
        inputs = {
            "number of ranks": str(self._team.size),
            "corpus": fingerprint(text.vocabulary.words, text.counts, digests),
            "starting model or vectors": fingerprint(parameters.matrices, padded=True),
        }
        plan = {"lexicon, or another version of ct2vec": fingerprint(phases)}
        self._origins = inputs | plan
        found, self._found = self._found, None
        if found is None:
            return False
        try:
            theirs = {**found.notes["origins"]}
            self.position = _position(**found.notes["position"])
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise damaged(self.name, "it does not say how far training had come") from error
        # The inputs decide some settings, and those the plan, so this order finds the first cause.
        self._check_origins(theirs, inputs)
        self._check_settings(found.settings, model.settings, FIELDS)
        self._check_origins(theirs, plan)
        if found.parameters.vocabulary.words != parameters.vocabulary.words:
            raise damaged(self.name, "its words are not those of its corpus")
        restore(model, found, self.name)
        return True

    def is_due(self) -> bool:
        """By rank 0's clock, so that all ranks agree."""
        return self._team.allgather(time.monotonic() - self._last_save >= self._seconds)[0]

    def save(self, model: Model, position: Position) -> None:
        if self._team.is_root:
            save_with_notes(model, self._path, origins=self._origins, position=asdict(position))
        self._last_save = time.monotonic()

    def _open(self) -> Saved:
        try:
            found = map_model(self.name)
        except InputError as error:
            message = spelled(error, option)
            cause = message.rpartition("; ")[0] or message
            raise self._refusal(f"cannot be resumed ({cause})") from error
        if "position" not in found.notes:
            raise self._refusal(f"is a finished model, for {option('init_model')}")
        return found

    def _check_origins(self, theirs: dict[str, str], ours: dict[str, str]) -> None:
        for what, digest in ours.items():
            if theirs.get(what) != digest:
                raise self._refusal(f"was made with another {what}")

    def _check_settings(self, theirs: Settings, ours: Settings, names: Iterable[str]) -> None:
        for name in sorted(names, key=list(FIELDS).index):
            old, new = getattr(theirs, name), getattr(ours, name)
            if old != new and isinstance(new, bool):  # whose flag may have the opposite sense
                raise self._refusal(f"was made with the other value of {option(name)}")
            if old != new:
                old, new = ("unset" if each is None else each for each in (old, new))
                raise self._refusal(f"was made with {option(name)} {old}, not {new}")

    def _refusal(self, fault: str) -> InputError:
        return InputError(
            f"the checkpoint {self.name} {fault}; to start afresh, delete it or name another"
        )


def _position(
    epochs: Any, fraction: Any, totals: Any, seconds: Any, baselines: Any, bytes_sent: Any = 0
) -> Position:
    """The first release kept ``bytes_sent`` beside the totals."""
    position = Position(
        epochs=int(epochs),
        fraction=float(fraction),
        totals=Totals(bytes_sent=int(bytes_sent)) + Totals(**totals),
        seconds=float(seconds),
        baselines=[(float(mean), int(count)) for mean, count in baselines],
    )
    counts_fit = all(0 <= count < 2**62 for _, count in position.baselines)
    if position.epochs < 0 or not 0 <= position.fraction < 1 or not counts_fit:
        raise ValueError(position)
    return position
