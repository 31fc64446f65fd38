"""A classifier's parameters as plain values, so that a pickle names no class that may change."""

from dataclasses import fields
from typing import Any

from ct2vec._classifying.dictionary import Dictionary
from ct2vec._classifying.parameters import ClassifierParameters, Recipe
from ct2vec._errors import InputError
from ct2vec._vectors.formats.fasttext_quantised import QuantisedMatrix


def check_pickle_version(version: int, known: int) -> None:
    if version > known:
        raise InputError("this model was pickled by a later release of ct2vec; upgrade ct2vec")


def plain_values(parameters: ClassifierParameters) -> dict[str, Any]:
    values, inputs = _fields_of(parameters), parameters.inputs
    values["dictionary"] = _fields_of(parameters.dictionary)
    values["inputs"] = _fields_of(inputs) if isinstance(inputs, QuantisedMatrix) else inputs
    values["recipe"] = parameters.recipe and parameters.recipe.plain_values()
    return values


def from_plain_values(values: dict[str, Any]) -> ClassifierParameters:
    if isinstance(inputs := values["inputs"], dict):
        inputs = QuantisedMatrix(**inputs)
    parts = {"dictionary": Dictionary(**values["dictionary"]), "inputs": inputs}
    parts["recipe"] = values.get("recipe") and Recipe.of(values["recipe"])
    return ClassifierParameters(**values | parts)


def _fields_of(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}
