"""The flags of ``ct2vec-train`` that give it a graph in place of a text."""

from typing import Any

from ct2vec._corpus.file_names import expanded
from ct2vec._errors import SettingsError, option
from ct2vec._graphs.reading import GraphReading
from ct2vec._training.graphs import refuse_text_keywords
from ct2vec.cli._train_flags import SECTIONS


def chosen_graph(flags: dict[str, Any]) -> GraphReading | None:
    given = {flag.key: flags[flag.key] for flag in SECTIONS["graph"] if flag.key in flags}
    if (paths := given.pop("graph", None)) is None:
        for keyword in given:
            raise SettingsError(f"{option(keyword)} is for a graph; name its edges with -graph")
        return None
    if "train" in flags:
        raise SettingsError("give a text with -train or a graph with -graph, not both")
    given |= {key: flags[key] for key in ("separator", "encoding") if key in flags}
    refuse_text_keywords(flags | {"separator": None})
    return GraphReading(expanded(paths), "utf-8", None, keywords=given)
