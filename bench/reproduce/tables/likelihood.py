"""Song and Shi, figure 3: the log-likelihood after each epoch."""

from dataclasses import dataclass

from ..claims import Claim, beats
from ..results import Table
from ..runs import COMPLEMENTARY, CONTROL, FURTHER, PRETRAINING, small_runs
from ..vectors import Trained

MODELS = {"SG": "loss", "CB": "loss_cb"}
TEXTS = ("training", "held-out")
_FIRST, _LATER = range(1, PRETRAINING + 1), range(PRETRAINING + 1, PRETRAINING + FURTHER + 1)
EPOCHS = {"plain": _FIRST, "R": _FIRST, "control": _LATER, "P": _LATER}


@dataclass(frozen=True)
class LogLikelihood:
    run: Trained
    index: int
    text: str
    loss: str

    def measure(self, cache):
        return {"value": -cache.measure(self.run)[self.index][self.text][self.loss]}


def row(model, line, text):
    return f"{model} {line}, {text}"


def cells(data, size, seed):
    runs = small_runs(data, size, seed)
    lines = {
        "plain": runs.plain,
        "R": runs.from_random(COMPLEMENTARY),
        "control": runs.from_pretrained(CONTROL),
        "P": runs.from_pretrained(COMPLEMENTARY),
    }
    return {
        (row(model, line, text), epoch): LogLikelihood(run, index, text, loss)
        for line, run in lines.items()
        for index, epoch in enumerate(EPOCHS[line])
        for model, loss in MODELS.items()
        for text in TEXTS
    }


def _claims(model):
    def pair(ahead, behind, text="training"):
        return row(model, ahead, text), row(model, behind, text)

    last = (tuple(zip(pair("P", "plain"), (_LATER[-1], _FIRST[-1]), strict=True)),)
    return (
        beats(f"{model}: plain is above R in the first epoch", [1], pair("plain", "R")),
        Claim(f"{model}: P ends above plain", last, last),
        beats(f"{model}: P ends above the control", _LATER[-1:], pair("P", "control")),
        beats(
            f"{model}: P ends above the control on held-out text",
            _LATER[-1:],
            pair("P", "control", "held-out"),
        ),
    )


FIGURE = Table(
    name="figure-3",
    cells=cells,
    seeds=lambda size: size.small_seeds,
    describe=lambda size: (
        f"{size.on(size.small)}; the next {size.held_out_tokens:,} tokens are held out"
    ),
    claims=(*_claims("SG"), *_claims("CB")),
    scale=1,
    decimals=3,
)
