"""Every name, parameter and flag that has been released is still there.

released.json lists them. Add to it when a release is made, and take nothing out without an
upgrade step in CHANGELOG.md.
"""

import dataclasses
import inspect
import json
from pathlib import Path

import ct2vec
import ct2vec.sklearn
from ct2vec.cli import _main
from ct2vec.cli._train_flags import SECTIONS

CONSTRUCTED = (
    *(ct2vec.KeyedVectors, ct2vec.FastTextKeyedVectors, ct2vec.Word2Vec, ct2vec.FastText),
    *(ct2vec.Phrases, ct2vec.FrozenPhrases),
)


def parameters(function):
    """Each one's name. Those that can be given by position come first, marked with their place."""
    listed = inspect.signature(function).parameters.values()
    return [
        (f"{place}:{each.name}" if each.kind is each.POSITIONAL_OR_KEYWORD else each.name)
        + ("" if each.default is each.empty else "=")
        for place, each in enumerate(listed)
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]


def python_interface():
    found = {}
    for name in ct2vec.__all__:
        value = getattr(ct2vec, name)
        found[name] = parameters(value) if inspect.isfunction(value) else []
        if not inspect.isclass(value):
            continue
        found[name] = [f"is {base.__name__}" for base in value.__mro__ if is_public(base)]
        if dataclasses.is_dataclass(value):
            found[name] += [field.name for field in dataclasses.fields(value)]
        for member, each in inspect.getmembers(value):
            if not member.startswith("_") and not hasattr(OSError, member):
                found[f"{name}.{member}"] = parameters(each) if callable(each) else []
    for kind in (*CONSTRUCTED, ct2vec.sklearn.TextVectorizer):
        found[f"{kind.__name__}()"] = parameters(kind)
    text = [["a", "b"]] * 9
    made = ct2vec.Word2Vec(text, hs=1), ct2vec.FastText(text, bucket=9), ct2vec.Phrases(text)
    for each in (*made, made[0].wv, made[1].wv, made[2].freeze(), ct2vec.train(text, sample=0)):
        found[f"a {type(each).__name__}"] = [name for name in dir(each) if name[0] != "_"]
    return found


def is_public(kind):
    return kind.__module__ == "builtins" or kind.__name__ in ct2vec.__all__


def command_interface():
    found = {"ct2vec-train": [f"-{flag.name}" for flags in SECTIONS.values() for flag in flags]}
    for name in _main.COMMANDS:
        actions = _main._parser(name)._actions
        found[f"ct2vec {name}"] = [flag for action in actions for flag in action.option_strings] + [
            f"{action.option_strings[-1]} {choice}"
            for action in actions
            if action.option_strings
            for choice in action.choices or ()
        ]
    return found


def test_nothing_released_is_gone_and_nothing_new_is_required():
    released = json.loads(Path(__file__).with_name("released.json").read_text())
    today = python_interface() | command_interface()
    for name, members in released.items():
        assert name in today
        lost = [each for each in members if not {each, f"{each}="} & set(today[name])]
        assert not lost, name
    for name in released.keys() - command_interface().keys():
        if not name.startswith("a ") and not any(each.startswith("is ") for each in today[name]):
            required = {each for each in today[name] if not each.endswith("=")}
            assert required <= set(released[name]), name
