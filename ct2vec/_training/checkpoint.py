"""A saved model that also says what run it belongs to, and how far that run has come."""

import hashlib
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, is_dataclass
from typing import Any

import numpy as np

from ct2vec._corpus import Vocabulary
from ct2vec._errors import InputError, SettingsError
from ct2vec._files import StrPath, is_stream
from ct2vec._files.tensors import damaged
from ct2vec._model.model import Model
from ct2vec._model.saving import Saved, map_model
from ct2vec._model.settings import Settings, Spelling
from ct2vec._row_blocks import row_blocks
from ct2vec._training.trainer import Totals


@dataclass(kw_only=True)
class Position:
    """How far a run has come, with all of its state that is not in the model."""

    epochs: int = 0
    """Those finished, across the phases."""
    fraction: float = 0
    """Of the next epoch. The three fields below are those of that part."""
    totals: Totals = field(default_factory=Totals)
    seconds: float = 0
    bytes_sent: int = 0
    baselines: list[tuple[float, int]] = field(default_factory=list)
    """Each rank's threads' running mean of the reward."""


class Checkpoint:
    """Refuses a file with other settings at once, before the text is read."""

    def __init__(
        self,
        path: StrPath,
        seconds: float,
        settings_for: Callable[[Vocabulary], Settings],
        spell: Spelling,
    ) -> None:
        self.name = os.fspath(path)
        self._seconds = seconds
        self._spell = spell
        self._last_save = time.monotonic()
        self._origins: Mapping[str, str] = {}
        self._found: Saved | None = None
        if is_stream(path):
            raise SettingsError(f"{spell('checkpoint')} is read again, so it must be a plain file")
        if os.path.exists(path) and os.path.getsize(path):
            self._found = self._open()
            ours = settings_for(self._found.parameters.vocabulary)
            self._check_settings(self._found.settings, ours)

    def resume(self, model: Model, origins: Mapping[str, str]) -> Position | None:
        """Bring ``model`` to where the file is, if there is one.

        ``origins`` name all else that decides the result, each with its fingerprint.
        """
        self._origins = origins
        found, self._found = self._found, None
        if found is None:
            return None
        try:
            theirs = {**found.notes["origins"]}
            position = _position(**found.notes["position"])
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise damaged(self.name, "it does not say how far training had come") from error
        for what, fingerprint in origins.items():
            if theirs.get(what) != fingerprint:
                raise self._refusal(f"was made with another {what}")
        if found.parameters.vocabulary.words != model._parameters.vocabulary.words:
            raise damaged(self.name, "its words are not those of its corpus")
        model._restore(found, self.name)
        return position

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._last_save >= self._seconds

    def save(self, model: Model, position: Position) -> None:
        model._write(self.name, model.history, origins=self._origins, position=asdict(position))
        self._last_save = time.monotonic()

    def _open(self) -> Saved:
        try:
            found = map_model(self.name)
        except InputError as error:
            cause = str(error).rpartition("; ")[0] or error
            raise self._refusal(f"cannot be resumed ({cause})") from error
        if "position" not in found.notes:
            raise self._refusal(f"is a finished model, for {self._spell('init_model')}")
        return found

    def _check_settings(self, theirs: Settings, ours: Settings) -> None:
        for name, value in asdict(ours).items():
            if (old := getattr(theirs, name)) != value:
                flag = self._spell(name)
                if flag == "-cbow":  # the opposite of sg
                    old, value = not old, not value
                raise self._refusal(f"was made with {flag} {_shown(old)}, not {_shown(value)}")

    def _refusal(self, fault: str) -> InputError:
        return InputError(
            f"the checkpoint {self.name} {fault}; to start afresh, delete it or name another"
        )


def _shown(value: object) -> object:
    return "unset" if value is None else int(value) if isinstance(value, bool) else value


def _position(
    epochs: Any, fraction: Any, totals: Any, seconds: Any, baselines: Any, bytes_sent: Any = 0
) -> Position:
    position = Position(
        epochs=int(epochs),
        fraction=float(fraction),
        totals=Totals() + Totals(**totals),
        seconds=float(seconds),
        bytes_sent=int(bytes_sent),
        baselines=[(float(mean), int(count)) for mean, count in baselines],
    )
    counts_fit = all(0 <= count < 2**62 for _, count in position.baselines)
    if position.epochs < 0 or not 0 <= position.fraction < 1 or not counts_fit:
        raise ValueError(position)
    return position


def fingerprint(*values: object) -> str:
    """A digest of arrays and plain values, which dataclasses, lists and dicts may hold."""
    digest = hashlib.sha256()

    def add(value: object) -> None:
        if isinstance(value, np.ndarray):
            for rows in row_blocks(value):
                digest.update(np.ascontiguousarray(value[rows]).data)
        elif is_dataclass(value):
            add(vars(value))
        elif isinstance(value, dict):
            add(sorted(value.items()))
        elif isinstance(value, list) and value and isinstance(value[0], str):
            digest.update(ascii(value).encode())  # a vocabulary, at one go
        elif isinstance(value, list | tuple):
            for item in value:
                add(item)
        else:
            digest.update(f"{value!a},".encode())

    add(values)
    return digest.hexdigest()
