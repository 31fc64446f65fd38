"""The settings that follow from a graph, and the checks on walks that come as a text."""

from collections.abc import Mapping
from typing import Any

from ct2vec._corpus import Reading
from ct2vec._errors import SettingsError, option
from ct2vec._graphs.mistaken import LONGEST_EDGE, graph_for_walks, refuse_graph_object
from ct2vec._graphs.reading import GraphReading
from ct2vec._graphs.walks import Walks
from ct2vec._model.recipes import recipe_of
from ct2vec._model.settings import Settings
from ct2vec._training.initializers import Initializer

TEXT_KEYWORDS = ("tokenize", "column", "separator", "group_by", "order_by")


def graph_reading(corpus: Any, recipe: object, *for_texts: object) -> GraphReading | None:
    """None unless ``corpus`` is a ``Walks``. ``for_texts`` are the values of ``TEXT_KEYWORDS``."""
    if not isinstance(corpus, Walks):
        refuse_graph_object(corpus, is_for_walks=recipe == "walks" and for_texts[1] is None)
        return None
    refuse_text_keywords(dict(zip(TEXT_KEYWORDS, for_texts, strict=True)))
    return GraphReading(corpus, "utf-8", None)


def refuse_text_keywords(given: Mapping[str, object]) -> None:
    for keyword in (keyword for keyword in TEXT_KEYWORDS if given.get(keyword) is not None):
        cure = "give it to ct2vec.Walks" if keyword == "separator" else "leave it out"
        raise SettingsError(f"{option(keyword)} has no effect on the walks of a graph; {cure}")


def implied_by_graph(
    reading: GraphReading, initializer: Initializer, given: Mapping[str, Any]
) -> dict[str, Any]:
    """Every node gets a vector, and a number of walks that was asked for is not multiplied."""
    implied: dict[str, Any] = {"min_count": 1}
    if initializer.parameters is None and not given.keys() & {"method", "recipe"}:
        implied["recipe"] = "walks"
    if reading.has_own_count:
        implied["epochs"] = 1
    return implied


def check_walks(reading: Reading, settings: Settings, longest: int) -> None:
    """For edges whose source could not be looked at beforehand, such as standard input."""
    is_text = not isinstance(reading, GraphReading)
    if is_text and recipe_of(settings) == "walks" and 0 < longest <= LONGEST_EDGE:
        raise graph_for_walks(reading.name, f"has no row of more than {longest} nodes")
