"""One request to train: the text, the settings, and where things go."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ct2vec._cluster.team import Team
from ct2vec._corpus import Corpus, Vocabulary, corpus_paths
from ct2vec._files import StrPath, check_output
from ct2vec._model.settings import Settings, Spelling, checked_count
from ct2vec._training.joint import Joint
from ct2vec._training.start import Start

CHECKPOINT_SECONDS = 600


@dataclass(frozen=True, kw_only=True)
class Job:
    corpus: Corpus
    given: Mapping[str, Any]
    """The settings that the user chose."""
    threads: int
    encoding: str = "utf-8"
    scratch_dir: StrPath | None = None
    read_vocab: StrPath | None = None
    save_vocab: StrPath | None = None
    log: StrPath | None = None
    start: Start = field(default_factory=Start)
    checkpoint: StrPath | None = None
    checkpoint_seconds: int = CHECKPOINT_SECONDS
    joint: Joint | None = None
    team: Team = field(default_factory=Team)
    spell: Spelling = str
    settings: Settings = field(init=False)
    """Checked and complete, but the defaults that follow the text's length are provisional."""

    def __post_init__(self) -> None:
        checked_count(self.spell("checkpoint_seconds"), self.checkpoint_seconds, 0, 10**9)
        object.__setattr__(self, "settings", self.start.choose_settings(self.given, self.spell, 0))

    def settings_for(self, vocabulary: Vocabulary) -> Settings:
        return self.start.choose_settings(self.given, self.spell, int(vocabulary.counts.sum()))

    def check_outputs(self, *more: StrPath | None) -> None:
        """Raise now if an output cannot be written, or would replace an input or another output."""
        if not self.team.is_root:
            return
        inputs = (*corpus_paths(self.corpus), self.read_vocab, self.start.path)
        taken = [path for path in inputs if path is not None]
        taken += self.joint.request.files if self.joint else []
        for output in (self.save_vocab, self.log, self.checkpoint, *more):
            if output is not None:
                check_output(output, taken)
                taken.append(output)
