"""The flags of fastText's ``supervised`` and ``quantize``."""

import argparse
from collections.abc import Iterable, Mapping
from typing import Any

from ct2vec._files import resolve_path
from ct2vec.fasttext._supervised_arguments import DEFAULTS, NUMBERS

TRAINING = (
    *("lr", "dim", "epoch", "wordNgrams", "minn", "maxn", "bucket", "loss", "neg", "minCount"),
    *("minCountLabel", "label", "pretrainedVectors", "seed", "thread", "verbose"),
    *("ws", "t", "lrUpdateRate"),
)
QUANTISING = ("cutoff", "retrain", "qnorm", "qout", "dsub")
TUNING = {
    "autotuneValidationFile": "-autotune-validation",
    "autotuneMetric": "-autotune-metric",
    "autotunePredictions": "-autotune-predictions",
    "autotuneDuration": "-autotune-duration",
    "autotuneModelSize": "-autotune-modelsize",
}
FLAGS = {name: f"-{name}" for name in ("input", "saveOutput", *TRAINING, *QUANTISING)} | TUNING

# For each flag that is not a number: its value, if it has one, and its help.
_OTHERS = {
    "loss": ("NAME", "softmax, ova (one-vs-all), hs or ns"),
    "label": ("PREFIX", "what a label starts with"),
    "pretrainedVectors": ("FILE", "start from these vectors, and keep all their words"),
    "saveOutput": ("", "write the output matrix too, as NAME.output"),
    "retrain": ("", "train the rows that the cutoff keeps again"),
    "qnorm": ("", "code each row's length apart from its direction"),
    "qout": ("", "code the output matrix too"),
    "autotuneValidationFile": ("FILE", "search for the settings that score best on these lines"),
    "autotuneMetric": (
        "NAME",
        "f1, precisionAtRecall:PERCENT or recallAtPrecision:PERCENT, perhaps with :LABEL",
    ),
    "autotuneModelSize": ("BYTES", "write NAME.ftz, of at most this size, such as 2M"),
}


def add_flags(
    parser: argparse.ArgumentParser,
    output_help: str,
    names: Iterable[str],
    defaults: Mapping[str, object] = {},
) -> None:
    """``defaults`` are those that the help shows, where they are not training's."""

    def add(name: str, about: str, **options: Any) -> None:
        flag = FLAGS.get(name, f"-{name}")
        parser.add_argument(flag, f"-{flag}", dest=name, help=about, **options)

    about = "a text on each line, with its labels"
    add("input", about, metavar="FILE", type=resolve_path, required="retrain" not in names)
    add("output", output_help, required=True, metavar="NAME", type=resolve_path)
    shown = vars(DEFAULTS) | {"loss": "softmax", "thread": "the usable cores"} | dict(defaults)
    for name in names:
        kind = type(getattr(DEFAULTS, name)) if name in NUMBERS else str
        kind = float if name == "autotuneDuration" else kind
        value, about = _OTHERS.get(name) or ("N" if kind is int else "X", NUMBERS[name].help)
        if not value:
            add(name, about, action="store_true")
        else:
            has_default = shown[name] != "" and about != "has no effect"
            add(name, about + f" (default: {shown[name]})" * has_default, metavar=value, type=kind)


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("input", *names)}
