"""What a run records as it goes: its vocabulary, a line of JSON an epoch, and Python's log."""

import json
import logging
import warnings
from dataclasses import asdict

from ct2vec._corpus import Vocabulary, write_vocabulary
from ct2vec._errors import InputWarning
from ct2vec._files import is_stream, open_output
from ct2vec._files.paths import anchored
from ct2vec._files.writing import append_to
from ct2vec._model.model import Epoch, Model
from ct2vec._training.observer import Observer
from ct2vec._training.progress import Lines

logger = logging.getLogger("ct2vec")


def records(log: str | None, save_vocab: str | None) -> list[Observer]:
    """The observers that write the files that were asked for."""
    writers = (_VocabularyFile, save_vocab), (_EpochFile, log)
    return [writer(anchored(path)) for writer, path in writers if path is not None]


class _VocabularyFile(Observer):
    def __init__(self, path: str) -> None:
        self._path = path

    def counted(self, vocabulary: Vocabulary, tokens: int, lines: int) -> None:
        write_vocabulary(self._path, vocabulary, lines)


class _EpochFile(Observer):
    def __init__(self, path: str) -> None:
        self._path = path
        self._has_begun = self._has_failed = False

    def training_began(self, model: Model) -> None:
        # A resumed run starts the file again, so it neither loses nor repeats a line.
        if model.history:
            self._write(model.history)

    def epoch_ended(self, model: Model, epoch: Epoch) -> None:
        self._write([epoch])

    def _write(self, epochs: list[Epoch]) -> None:
        if self._has_failed:
            return
        appends = self._has_begun and not is_stream(self._path)
        try:
            with append_to(self._path) if appends else open_output(self._path) as file:
                for each in epochs:
                    known = {key: value for key, value in asdict(each).items() if value is not None}
                    file.write(json.dumps(known).encode() + b"\n")
        except OSError as error:
            # The log is not worth the hours of training that an error would throw away.
            self._has_failed = True
            message = f"the log ends here, and training goes on: {error}"
            warnings.warn(message, InputWarning, stacklevel=1)
        self._has_begun = True


class LogMessages(Lines):
    """Tells the logger ``ct2vec`` what the command prints, and the settings too."""

    def __init__(self) -> None:
        super().__init__(logger.info)

    def training_began(self, model: Model) -> None:
        self.say(repr(model.settings))
