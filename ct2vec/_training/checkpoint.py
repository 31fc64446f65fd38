"""A saved model that also says what run it belongs to, and how far that run has come."""

import os
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from ct2vec._backends.protocol import Baseline, Totals
from ct2vec._cluster.team import Team
from ct2vec._errors import InputError, SettingsError, option, spelled
from ct2vec._files import is_stream
from ct2vec._files.paths import anchored
from ct2vec._model.choices import Choices
from ct2vec._model.model import Model, model_from, save_model
from ct2vec._model.saving import Saved, open_model
from ct2vec._model.settings import FIELDS
from ct2vec._storage.tensors import damaged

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
    has_fused_edits: bool = False


class Checkpoint:
    """Refuses a file that contradicts ``choices`` at once, before the text is read.

    A run goes on with the settings that it began with, even if the defaults have changed since.
    """

    def __init__(self, path: str, seconds: float, choices: Choices, team: Team) -> None:
        self.name, self._path = path, anchored(path)
        self.position = Position()
        """Where the run is to start."""
        self._seconds, self._team, self._last_save = seconds, team, time.monotonic()
        self._given = choices.asked
        self._digests: dict[str, str] = {}
        self._found: Saved | None = None
        if is_stream(path):
            raise SettingsError(f"{option('checkpoint')} is read again, so it must be a plain file")
        if os.path.exists(path) and os.path.getsize(path):
            self._found = self._open(choices)
            choices.fix(self._found.settings)
        self.tokenizer = self._found.vectors.tokenizer if self._found else None

    def resume(self, start: Model, digests: Mapping[str, str]) -> Model | None:
        """The model in the file, if there is one. ``digests`` are of the run's inputs, by name."""
        found, theirs = self._found, self._digests
        self._found, self._digests = None, dict(digests)
        if found is None:
            return None
        for what, digest in digests.items():
            if theirs.get(what, digest) != digest:
                raise self._refusal(f"was made with another {what}")
        if found.parameters.vocabulary.words != start._parameters.vocabulary.words:
            raise self._refusal("was made with another corpus")
        start._parameters.matrices.clear()  # so that memory never holds both models
        model = model_from(found, self.name)
        model.wv._with_rule(start._view.wv._tokenizer)  # which may be a function
        return model

    def is_due(self) -> bool:
        """By rank 0's clock, so that all ranks agree."""
        return self._team.allgather(time.monotonic() - self._last_save >= self._seconds)[0]

    def save(self, model: Model, position: Position) -> None:
        if self._team.is_root:
            run = {"position": asdict(position), "digests": self._digests, "given": self._given}
            save_model(model, self._path, checkpoint=run)
        self._last_save = time.monotonic()

    def _open(self, choices: Choices) -> Saved:
        try:
            found = open_model(self.name)
        except InputError as error:
            message = spelled(error, option)
            cause = message.rpartition("; ")[0] or message
            raise self._refusal(f"cannot be resumed ({cause})") from error
        if not (run := found.notes.get("checkpoint")):
            raise self._refusal(f"is a finished model, for {option('init_model')}")
        try:
            self.position, self._digests = _position(**run["position"]), {**run["digests"]}
            named = {*run["given"], *choices.asked, "method"}
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise damaged(self.name, "it does not say how far training had come") from error
        for name in [name for name in FIELDS if name in named]:
            old, new = getattr(found.settings, name), getattr(choices.provisional, name)
            if old != new:
                if isinstance(new, bool):  # whose flag may have the opposite sense
                    raise self._refusal(f"was made with the other value of {option(name)}")
                old, new = ("unset" if each is None else each for each in (old, new))
                new = new if name in choices.given else "the default"
                raise self._refusal(f"was made with {option(name)} {old}, not {new}")
        return found

    def _refusal(self, fault: str) -> InputError:
        return InputError(
            f"the checkpoint {self.name} {fault}; to start afresh, delete it or name another"
        )


def _position(
    epochs: Any,
    fraction: Any,
    totals: Any,
    seconds: Any,
    baselines: Any,
    has_fused_edits: Any = False,
) -> Position:
    position = Position(
        epochs=int(epochs),
        fraction=float(fraction),
        totals=Totals() + Totals(**totals),
        seconds=float(seconds),
        baselines=[(float(mean), int(count)) for mean, count in baselines],
        has_fused_edits=bool(has_fused_edits),
    )
    counts_fit = all(0 <= count < 2**62 for _, count in position.baselines)
    if position.epochs < 0 or not 0 <= position.fraction < 1 or not counts_fit:
        raise ValueError(position)
    return position
