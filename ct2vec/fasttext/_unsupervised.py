"""From the arguments of fastText's ``train_unsupervised`` to the content of a ``.bin``."""

import io
from itertools import chain
from typing import Any

from ct2vec._errors import SettingsError, spelled
from ct2vec._files import resolve_path
from ct2vec._machine.cores import checked_threads
from ct2vec._machine.memory import check_memory
from ct2vec._vectors.formats.fasttext_parsing import StoredModel, parse_model
from ct2vec._vectors.formats.fasttext_writing import write_fasttext
from ct2vec.fasttext._arguments import Arguments
from ct2vec.fasttext._training import SETTINGS, settings_for, train_vectors

# In fastText's order.
_NAMES = (
    *("input", "model", "lr", "dim", "ws", "epoch", "minCount", "minCountLabel", "minn", "maxn"),
    *("neg", "wordNgrams", "loss", "bucket", "thread", "lrUpdateRate", "t", "label", "verbose"),
    *("pretrainedVectors", "seed"),
)
_OTHER_NAMES = {
    "min_count": "minCount",
    "word_ngrams": "wordNgrams",
    "lr_update_rate": "lrUpdateRate",
    "label_prefix": "label",
    "pretrained_vectors": "pretrainedVectors",
}
_NAME_OF_KEYWORD = {keyword: name for keyword, (name, *_) in SETTINGS.items()} | {
    "workers": "thread",
    "init_vectors": "pretrainedVectors",
}


def trained_vectors(*arguments: Any, **keywords: Any) -> tuple[StoredModel, dict[str, Any]]:
    """The model, and the settings that fastText gives it as attributes."""
    given = _by_name(arguments, keywords)
    for name, choices in ("model", ("skipgram", "cbow")), ("loss", ("ns", "hs")):
        if given.setdefault(name, choices[0]) not in choices:
            raise SettingsError(f"{name} is {given[name]!r}; choose from {', '.join(choices)}")
    pretrained = resolve_path(path) if (path := given.get("pretrainedVectors")) else None
    settings = settings_for(
        {keyword: given.get(name) for keyword, name in _NAME_OF_KEYWORD.items()},
        sg=given["model"] == "skipgram",
        hs=given["loss"] == "hs",
        is_pretrained=pretrained is not None,
    )
    try:
        given["thread"] = checked_threads(given.get("thread"))
        file, training = train_vectors(
            given["input"],
            settings,
            threads=given["thread"],
            pretrained_path=pretrained,
            verbose=given.get("verbose", Arguments.verbose),
        )
    except SettingsError as error:
        raise SettingsError(spelled(error, lambda key: _NAME_OF_KEYWORD.get(key, key))) from None
    rows = 2 * len(file.words) + settings["bucket"] * (file.subwords is not None)
    check_memory(4 * rows * training.header.dim, "use a smaller bucket or dim")
    write_fasttext(content := io.BytesIO(), file, training)
    model = parse_model("the trained model", content.getbuffer())
    stored = vars(Arguments.of(model.header, qout=False))
    shown = {name: given.get(name, stored[name]) for name in _NAMES[2:]}
    return model, shown | {"loss": stored["loss"]}


def _by_name(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    if len(arguments) > len(_NAMES):
        raise TypeError(f"train_unsupervised takes at most {len(_NAMES)} arguments")
    given: dict[str, Any] = {}
    for typed, value in chain(zip(_NAMES, arguments, strict=False), keywords.items()):
        if (name := _OTHER_NAMES.get(typed, typed)) not in _NAMES:
            raise TypeError(f"unexpected keyword argument {typed!r}")
        if name in given:
            raise TypeError(f"multiple values for argument {name!r}")
        given[name] = value
    if "input" not in given:
        raise TypeError("train_unsupervised needs input, the file to train on")
    return given
