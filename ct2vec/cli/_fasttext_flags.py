"""The flags of fastText's ``skipgram`` and ``cbow``, and the settings that they stand for."""

import argparse
from typing import Any

from ct2vec._errors import SettingsError
from ct2vec._files import resolve_path
from ct2vec.fasttext._training import SETTINGS, settings_for

FLAGS = {keyword: f"-{flag}" for keyword, (flag, *_) in SETTINGS.items()} | {
    "workers": "-thread",
    "hs": "-loss hs",
    "encoding": "-encoding",
    "init_vectors": "-pretrainedVectors",
}

_AUTOTUNE = ("validation", "metric", "predictions", "duration", "modelsize")
_REFUSED = {
    "supervised classifiers": ("label", "minCountLabel", *(f"autotune-{a}" for a in _AUTOTUNE)),
    "quantisation": ("cutoff", "retrain", "qnorm", "qout", "dsub"),
}


class _Refusal(argparse.Action):
    def __call__(self, *_: Any, **__: Any) -> None:
        raise _refusal(self.option_strings[0], self.const)


def _refusal(flag: str, purpose: str) -> SettingsError:
    return SettingsError(f"{flag} is for fastText's {purpose}; leave it out")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add(name: str, about: str, **options: Any) -> None:
        parser.add_argument(f"-{name}", f"--{name}", help=about, **options)

    files = {"metavar": "FILE", "type": resolve_path}
    add(
        "input",
        "the text; may repeat; - is standard input",
        required=True,
        action="append",
        **files,
    )
    add("output", "writes NAME.bin and NAME.vec", required=True, metavar="NAME", type=resolve_path)
    for keyword, (flag, default, about) in SETTINGS.items():
        metavar = "N" if isinstance(default, int) else "X"
        add(
            flag, f"{about} (default: {default})", dest=keyword, metavar=metavar, type=type(default)
        )
    about = "negative sampling or hierarchical softmax (default: ns)"
    add("loss", about, choices=["ns", "hs", "softmax", "ova", "one-vs-all"], metavar="ns|hs")
    add("thread", "the threads that train (default: the usable cores)", metavar="N", type=int)
    add("pretrainedVectors", "start from these vectors, and keep all their words", **files)
    add("saveOutput", "write the output vectors too, as NAME.output", action="store_true")
    about = "0 prints nothing, 1 the counts, 2 progress (default: 2)"
    add("verbose", about, metavar="N", type=int, default=2)
    add("encoding", "of the text (default: utf-8)", metavar="NAME", default="utf-8")
    add("lrUpdateRate", "has no effect", metavar="N", type=int)
    add("wordNgrams", argparse.SUPPRESS, type=int, default=1)
    for purpose, names in _REFUSED.items():
        for name in names:
            add(name, argparse.SUPPRESS, action=_Refusal, nargs="?", const=purpose)


def chosen_settings(args: argparse.Namespace, *, sg: bool) -> dict[str, Any]:
    """The keywords of ``ct2vec.train``."""
    if args.wordNgrams > 1:
        raise _refusal("-wordNgrams", "supervised classifiers")
    if args.loss not in (None, "ns", "hs"):
        raise _refusal(f"-loss {args.loss}", "supervised classifiers")
    if args.loss == "hs" and args.saveOutput:
        raise SettingsError("words have no output vectors with -loss hs; leave out -saveOutput")
    is_pretrained = args.pretrainedVectors is not None
    return settings_for(vars(args), sg=sg, hs=args.loss == "hs", is_pretrained=is_pretrained)
