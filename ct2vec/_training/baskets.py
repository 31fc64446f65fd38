"""The settings that follow from a corpus of baskets, or from a graph."""

from collections.abc import Mapping
from typing import Any

from ct2vec._corpus import Reading
from ct2vec._graphs.mistaken import refuse_graph_rows
from ct2vec._graphs.reading import GraphReading
from ct2vec._model.choices import Choices
from ct2vec._model.recipes import recipe_of
from ct2vec._training.graphs import implied_by_graph
from ct2vec._training.initializers import Initializer


def choices_for(reading: Reading, initializer: Initializer, given: Mapping[str, Any]) -> Choices:
    """A grouped table holds items, and an order that was asked for is not shuffled away."""
    implied: dict[str, Any] = {}
    if table := reading.long_table:
        if initializer.parameters is None and not given.keys() & {"method", "recipe"}:
            implied["recipe"] = "items"
        if table.order_by is not None:
            implied["shuffle"] = False
    if is_graph := isinstance(reading, GraphReading):
        implied = implied_by_graph(reading, initializer, given)
    choices = initializer.choices({**implied, **given})
    recipe = None if is_graph else recipe_of(choices.provisional)
    if recipe == "items":
        reading.check_baskets()
    elif recipe == "walks" and not reading.column:
        refuse_graph_rows(reading.corpus, reading.name, reading.encoding, reading.separator)
    return choices
