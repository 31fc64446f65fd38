"""``ct2vec quantize``, which is ``fasttext quantize``."""

import argparse

from ct2vec._files import check_outputs
from ct2vec._vectors.formats.fasttext_reading import map_stored_model
from ct2vec._vectors.formats.fasttext_writing import write_stored_model
from ct2vec.cli._supervised_flags import FLAGS, QUANTISING, TRAINING, add_flags, given
from ct2vec.fasttext._arguments import Arguments
from ct2vec.fasttext._quantising import quantise
from ct2vec.fasttext._supervised_arguments import checked

__all__ = ["EXAMPLE", "FLAGS", "add_arguments", "run"]

EXAMPLE = """
ct2vec quantize -output model    # turns model.bin into model.ftz
ct2vec quantize -input train.txt -output model -cutoff 50000 -retrain -qnorm
"""

_USED = (*QUANTISING, "lr", "epoch", "thread", "verbose", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = {"lr": Arguments.lr, "epoch": "the model's"}
    add_flags(parser, "reads NAME.bin and writes NAME.ftz", _USED, defaults)
    for name in (name for name in TRAINING if name not in _USED):
        # Scripts pass the flags of training again. The model has them, so fastText ignores them.
        parser.add_argument(FLAGS[name], f"-{FLAGS[name]}", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    source, output = f"{args.output}.bin", f"{args.output}.ftz"
    check_outputs([output], [source, args.input])
    model = map_stored_model(source)
    arguments = checked(given(args, _USED), Arguments.of(model.header, qout=False), is_trained=True)
    write_stored_model(output, quantise(model, arguments))
