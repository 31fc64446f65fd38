"""A classifier in ct2vec's own format. docs/reference/formats.md lists what the file holds."""

import math
from typing import Any, get_args

import numpy as np

from ct2vec._classifying.dictionary import MAX_WORD_NGRAM, Dictionary
from ct2vec._classifying.labelled import Label
from ct2vec._classifying.parameters import ClassifierParameters, Loss, Recipe, decoded
from ct2vec._corpus.unicode_words import NEWEST_EDITION
from ct2vec._errors import InputError
from ct2vec._storage.container import Container
from ct2vec._storage.tensors import Tensors, damaged, json_tensor
from ct2vec._vectors.ngrams import MAX_NGRAM

_LIMITS = {
    "word_count": 2**31 - 1,
    "bucket": 2**31 - 1,
    "min_n": MAX_NGRAM,
    "max_n": MAX_NGRAM,
    "word_ngrams": MAX_WORD_NGRAM,
}


def pack_classifier(parameters: ClassifierParameters) -> Container:
    dictionary = parameters.dictionary
    settings = {name: int(getattr(dictionary, name)) for name in _LIMITS} | {
        "label_prefix": dictionary.label_prefix.decode("utf-8", "surrogateescape"),
        "labels": parameters.labels,
        "loss": parameters.loss,
        "recipe": parameters.recipe and parameters.recipe.plain_values(),
    }
    tensors: Tensors = {"inputs": decoded(parameters.inputs), "outputs": parameters.outputs}
    if dictionary.kept_buckets is not None:
        tensors["kept_buckets"] = dictionary.kept_buckets
    tensors["label_counts"] = parameters.label_counts
    tensors["spellings"] = np.frombuffer(dictionary.spellings, np.uint8)
    return Container(tensors | {"settings": json_tensor(settings)})


def unpack_classifier(name: str, content: Container) -> ClassifierParameters:
    """The input rows stay mapped."""
    try:
        settings = content.json("settings")
        labels, loss, recipe = tuple(settings["labels"]), settings["loss"], settings["recipe"]
        if not labels or not all(isinstance(label, Label) for label in labels):
            raise ValueError("its labels cannot be read")
        counts = content.tensor("label_counts", "<i8", len(labels))
        if counts.min() < bool(recipe) or counts.sum(dtype=np.float64) > 2.0**62:
            raise ValueError("the counts of its labels are out of range")
        if loss not in (("softmax", "ova") if recipe else get_args(Loss)):
            raise ValueError("its loss is unknown")
        dictionary = _dictionary(content, settings)
        inputs = content.tensor("inputs", "<f4", dictionary.table.row_count, None)
        outputs = content.tensor("outputs", "<f4", len(labels), inputs.shape[1] or -1)
        recipe = None if recipe is None else _recipe(name, Recipe.of(recipe))
    except InputError:
        raise
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged(name, "its settings cannot be read") from error
    except ValueError as error:
        raise damaged(name, str(error)) from error
    return ClassifierParameters(
        dictionary, inputs, np.array(outputs), labels, np.array(counts), loss, recipe
    )


def _dictionary(content: Container, settings: dict[str, Any]) -> Dictionary:
    numbers = {key: settings[key] for key in _LIMITS}
    if not all(type(n) is int and 0 <= n <= _LIMITS[key] for key, n in numbers.items()):
        raise ValueError("its n-grams are out of range")
    is_pruned = "kept_buckets" in content.tensors
    return Dictionary(
        content.tensor("spellings", "u1", None).tobytes(),
        kept_buckets=np.array(content.tensor("kept_buckets", "<u4", None)) if is_pruned else None,
        label_prefix=settings["label_prefix"].encode("utf-8", "surrogateescape"),
        **numbers,
    )


def _recipe(name: str, recipe: Recipe) -> Recipe:
    if recipe.edition > NEWEST_EDITION:
        raise InputError(f"{name} splits text by the rule of a later release; upgrade ct2vec")
    counts, numbers = (recipe.edition, recipe.text_count), (recipe.usual_gain, *recipe.link)
    are_counts = all(type(count) is int and 0 <= count < 2**62 for count in counts)
    are_numbers = all(type(x) is float and math.isfinite(x) for x in numbers)
    if not (are_counts and are_numbers and recipe.link.upper_slope > 0):
        raise ValueError("its recipe is out of range")
    return recipe
