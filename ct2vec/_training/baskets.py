"""The settings that follow from a corpus of baskets."""

from collections.abc import Mapping
from typing import Any

from ct2vec._corpus import Reading
from ct2vec._model.choices import Choices
from ct2vec._model.recipes import recipe_of
from ct2vec._training.initializers import Initializer


def choices_for(reading: Reading, initializer: Initializer, given: Mapping[str, Any]) -> Choices:
    """A grouped table holds items, and an order that was asked for is not shuffled away."""
    implied: dict[str, Any] = {}
    if table := reading.long_table:
        if initializer.parameters is None and not given.keys() & {"method", "recipe"}:
            implied["recipe"] = "items"
        if table.order_by is not None:
            implied["shuffle"] = False
    choices = initializer.choices({**implied, **given})
    if recipe_of(choices.provisional) == "items":
        reading.check_baskets()
    return choices
