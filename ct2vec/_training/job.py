"""One request to train: the text, the settings, and where things go."""

from dataclasses import dataclass

from ct2vec._corpus import Corpus, corpus_paths
from ct2vec._files import StrPath, check_output
from ct2vec._model.settings import Settings, Spelling


@dataclass(frozen=True, kw_only=True)
class Job:
    corpus: Corpus
    settings: Settings
    threads: int
    encoding: str = "utf-8"
    scratch_dir: StrPath | None = None
    read_vocab: StrPath | None = None
    save_vocab: StrPath | None = None
    log: StrPath | None = None
    spell: Spelling = str

    def check_outputs(self, *more: StrPath | None) -> None:
        """Raise now if an output cannot be written, or would replace an input or another output."""
        taken = [path for path in (*corpus_paths(self.corpus), self.read_vocab) if path is not None]
        for output in (self.save_vocab, self.log, *more):
            if output is not None:
                check_output(output, taken)
                taken.append(output)
