"""The training runs of Song and Shi, which their figure and their three tables share."""

from dataclasses import dataclass, replace

from .data import Lines, Unlabelled
from .vectors import Trained, settings

PRETRAINING, FURTHER = 3, 2

COMPLEMENTARY = {"method": "ct", "update": "advantage"}
MAGNITUDE = {"method": "ct", "update": "magnitude"}
CONTROL = {"method": "ct", "update": "none"}
FULL_GRADIENT = {"method": "full-gradient"}


@dataclass(frozen=True)
class Runs:
    """Those on one text with one seed. Each has a skip-gram and a CBOW model."""

    text: Lines | Unlabelled
    dimensions: int
    seed: int
    sample: float = 1e-3
    held_out: Lines | None = None

    @property
    def plain(self):
        return self._run(method="ct", epochs=PRETRAINING, ct_epochs=0)

    def from_random(self, rule):
        """The paper's R. It gets the epochs of ``plain``, which is thus its control."""
        return self._run(**rule, epochs=0, ct_epochs=PRETRAINING)

    def from_pretrained(self, rule, start=None):
        """The paper's P: further epochs on this text, by default after its own ``plain``."""
        return replace(self._run(**rule, epochs=0, ct_epochs=FURTHER), start=start or self.plain)

    def _run(self, **keywords):
        common = {"vector_size": self.dimensions, "seed": self.seed, "sample": self.sample}
        chosen = settings(recipe="paper", **common, **keywords)
        return Trained(self.text, chosen, held_out=self.held_out)


def default_rows(data, text, dimensions, seed):
    """What a user gets without asking for the paper's recipe, alone and with a teacher."""
    chosen = {"vector_size": dimensions, "seed": seed}
    rows = {"Default": Trained(text, settings(**chosen))}
    if data.teacher:
        rows["Taught"] = Trained(text, settings(**chosen, teacher=data.teacher))
    return rows


def large_runs(data, size, seed):
    return Runs(data.wiki(size.large), size.dimensions, seed, size.wiki_sample)


def small_runs(data, size, seed):
    text = data.wiki(size.small)
    held_out = replace(text, start=text.stop, stop=text.stop + size.held_out_tokens)
    return Runs(text, size.dimensions, seed, size.wiki_sample, held_out)
