"""All that decides a model beside its text: its start, its settings, its words and its lexicon."""

from dataclasses import dataclass

from ct2vec._files import StrPath
from ct2vec._model.choices import Choices
from ct2vec._training.initializers import Initializer
from ct2vec._training.joint import Joint


@dataclass(frozen=True)
class RunConfig:
    initializer: Initializer
    choices: Choices
    read_vocab: str | None = None
    joint: Joint | None = None

    @property
    def paths(self) -> list[StrPath | None]:
        """The files that it is read from, which no output may replace."""
        return [
            self.initializer.path,
            self.read_vocab,
            *(self.joint.request.files if self.joint else ()),
        ]
