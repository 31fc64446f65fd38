"""``ct2vec supervised``, which is ``fasttext supervised``."""

import argparse
from functools import partial

from ct2vec._files import check_outputs, write_all
from ct2vec._vectors.formats import write_vectors
from ct2vec._vectors.formats.fasttext_writing import write_stored_model
from ct2vec.cli._supervised_flags import FLAGS, TRAINING, TUNING, add_flags, given
from ct2vec.fasttext._classifiers import trained_classifier

__all__ = ["EXAMPLE", "FLAGS", "add_arguments", "run"]

EXAMPLE = """
ct2vec supervised -input train.txt -output model    # writes model.bin and model.vec
ct2vec supervised -input train.txt -output model -epoch 25 -lr 1 -wordNgrams 2
ct2vec supervised -input train.txt -output model -autotune-validation valid.txt
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, "writes NAME.bin and NAME.vec", (*TRAINING, *TUNING, "saveOutput"))


def run(args: argparse.Namespace) -> None:
    kinds = ("ftz" if args.autotuneModelSize else "bin", "vec", *["output"] * args.saveOutput)
    model_path, *text_paths = (f"{args.output}.{kind}" for kind in kinds)
    inputs = [args.input, args.pretrainedVectors, args.autotuneValidationFile]
    check_outputs([model_path, *text_paths], [path or None for path in inputs])
    engine = trained_classifier(given(args, (*TRAINING, *TUNING)))
    words, labels = engine.word_spellings, engine.label_spellings
    tables = (words, engine.word_vectors(words)), (labels, engine.model.outputs[:])
    write_all(
        partial(write_stored_model, model_path, engine.model),
        *(
            partial(write_vectors, path, list(map(_decoded, names)), rows, "text")
            for path, (names, rows) in zip(text_paths, tables, strict=False)
        ),
    )


def _decoded(spelling: bytes) -> str:
    return spelling.decode("utf-8", "surrogateescape")
