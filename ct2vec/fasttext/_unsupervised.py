"""From the arguments of fastText's ``train_unsupervised`` to the content of a ``.bin``."""

import io
from typing import Any

from ct2vec._errors import SettingsError, spelled
from ct2vec._files import resolve_path
from ct2vec._machine.cores import checked_threads
from ct2vec._machine.memory import check_memory
from ct2vec._vectors.formats.fasttext_parsing import StoredModel, parse_model
from ct2vec._vectors.formats.fasttext_writing import write_fasttext
from ct2vec.fasttext._arguments import SHOWN, Arguments, by_name
from ct2vec.fasttext._training import SETTINGS, settings_for, train_vectors

_NAMES = ("input", "model", *SHOWN)
_NAME_OF_KEYWORD = {keyword: name for keyword, (name, *_) in SETTINGS.items()} | {
    "workers": "thread",
    "init_vectors": "pretrainedVectors",
}


def trained_vectors(*arguments: Any, **keywords: Any) -> tuple[StoredModel, dict[str, Any]]:
    """The model, and the settings that fastText gives it as attributes."""
    given = by_name("train_unsupervised", _NAMES, arguments, keywords)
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
    shown = {name: given.get(name, stored[name]) for name in SHOWN}
    return model, shown | {"loss": stored["loss"]}
