"""The log: a line of JSON for each epoch, written as the epoch ends."""

import json
from dataclasses import asdict

from ct2vec._files import StrPath, is_stream, open_output
from ct2vec._model.model import Epoch, Model
from ct2vec._training.observer import Observer


class Log(Observer):
    def __init__(self, path: StrPath) -> None:
        self._path = path

    def training_began(self, model: Model) -> None:
        if model.history:  # a resumed run
            self._write(model.history)

    def epoch_ended(self, model: Model, epoch: Epoch) -> None:
        # A file is written whole, so a resumed run neither loses nor repeats a line.
        self._write([epoch] if is_stream(self._path) else model.history)

    def _write(self, epochs: list[Epoch]) -> None:
        with open_output(self._path) as file:
            for each in epochs:
                known = {key: value for key, value in asdict(each).items() if value is not None}
                file.write(json.dumps(known).encode() + b"\n")
