"""From the arguments of ``train_supervised`` and ``quantize`` to a model."""

from collections.abc import Mapping
from typing import Any

from ct2vec._errors import SettingsError, option
from ct2vec.fasttext._autotune import Search
from ct2vec.fasttext._engine import Engine
from ct2vec.fasttext._quantising import quantise
from ct2vec.fasttext._supervised import Training
from ct2vec.fasttext._supervised_arguments import DEFAULTS, checked


def trained_classifier(given: Mapping[str, Any]) -> Engine:
    """``given`` has fastText's names, and None is a setting that was left out."""
    arguments = checked(given)
    named = [name for name, value in given.items() if value is not None]
    search = Search(arguments, named) if arguments.autotuneValidationFile else None
    for name in () if search else named:
        if name.startswith("autotune") and getattr(arguments, name) != getattr(DEFAULTS, name):
            needed = option("autotuneValidationFile")
            raise SettingsError(f"{option(name)} has no effect without {needed}")
    training = Training(arguments, adopts_size="dim" not in named)
    if search:
        model, arguments = search.best(training)
        return Engine(model, arguments=arguments)
    return Engine(training.train(training.arguments), arguments=training.arguments)


def quantised_classifier(engine: Engine, given: Mapping[str, Any]) -> Engine:
    """What ``given`` leaves out is as the model was trained."""
    arguments = checked(given, engine.getArgs(), is_trained=True)
    return Engine(quantise(engine.model, arguments), arguments=arguments)
