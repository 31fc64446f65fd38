"""All that decides a run, gathered and checked before the text is read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ct2vec._checks import checked_count
from ct2vec._corpus import Reading
from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._errors import SettingsError, option
from ct2vec._files import check_outputs
from ct2vec._refining.teachers import open_teacher
from ct2vec._training.baskets import choices_for
from ct2vec._training.checkpoint import CHECKPOINT_SECONDS, Checkpoint
from ct2vec._training.hardware import Hardware
from ct2vec._training.initializers import Initializer
from ct2vec._training.joint import Joint
from ct2vec._training.log import records
from ct2vec._training.progress import headline


class RunConfig:
    """``outputs`` are the files that the caller will write. None may replace an input."""

    def __init__(
        self,
        reading: Reading,
        hardware: Hardware,
        initializer: Initializer,
        settings: Mapping[str, Any],
        *,
        joint: Joint | None = None,
        teacher: object = None,
        read_vocab: str | None = None,
        save_vocab: str | None = None,
        log: str | None = None,
        checkpoint: str | None = None,
        checkpoint_seconds: int = CHECKPOINT_SECONDS,
        outputs: Sequence[str] = (),
        keeps_model: bool = True,
    ) -> None:
        self.reading, self.hardware, self.initializer = reading, hardware, initializer
        self.choices = choices_for(reading, initializer, settings)
        self.joint, self.read_vocab = joint, read_vocab
        self.teacher = open_teacher(teacher)
        if not self.teacher and self.choices.given.get("teacher_weight") is not None:
            raise SettingsError(
                f"{option('teacher_weight')} has no effect without {option('teacher')}"
            )
        if reading.whole_texts and not initializer.known and initializer.tokenizer.name == "spaces":
            self.reading = replace(reading, rule_for_strings=Tokenizer.of("words"))
        self.keeps_model = keeps_model or checkpoint is not None
        """Whether more than the vectors is wanted."""
        seconds, team = (
            checked_count("checkpoint_seconds", checkpoint_seconds, 0, 10**9),
            hardware.team,
        )
        if team.is_root:
            inputs = [
                initializer.path,
                self.teacher.path if self.teacher else None,
                read_vocab,
                *(joint.request.files if joint else ()),
            ]
            check_outputs([save_vocab, log, checkpoint, *outputs], [*reading.paths, *inputs])
        self.records = records(log, save_vocab) if team.is_root else []
        """The observers that write the files that were asked for."""
        self.checkpoint = (
            None if checkpoint is None else Checkpoint(checkpoint, seconds, self.choices, team)
        )

    @property
    def tokenizer(self) -> Tokenizer:
        """The rule for the text, unless the user has chosen another."""
        begun = self.checkpoint and self.checkpoint.tokenizer
        return begun if begun and not begun.is_function else self.initializer.tokenizer

    @property
    def headline(self) -> str:
        return headline(self.choices.provisional, self.hardware.description)
