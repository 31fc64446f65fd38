"""Loss by epoch, from the JSON lines that ``ct2vec-train -log`` writes."""

import json
import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ct2vec._errors import InputError
from ct2vec._files import display_name, open_text
from ct2vec._printable import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Curve:
    source: str
    field: str  # "loss" or "loss_cb"
    losses: dict[float, float]  # by epoch
    phases: dict[float, str]


def read_curves(path: str) -> list[Curve]:
    """The file's ``loss``, and its ``loss_cb`` if two models trained."""
    name = display_name(path)
    records: dict[float, dict[str, Any]] = {}
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                record = _record(line, f"{name}, line {number}")
                records[record["epoch"]] = record  # a resumed run may repeat an epoch
    epochs = sorted(records)
    phases = {epoch: str(records[epoch].get("phase", "")) for epoch in epochs}
    curves = []
    for field in "loss", "loss_cb":
        losses = {e: records[e][field] for e in epochs if _is_number(records[e].get(field))}
        if losses:
            curves.append(Curve(name, field, losses, phases))
    if not curves:
        raise InputError(f"{name} holds no loss; give a file that ct2vec-train -log wrote")
    return curves


def draw(axes: "Axes", curves: list[Curve]) -> None:
    """A colour for each file, dashes for its CBOW model, and a rule where a new phase starts."""
    sources = list(dict.fromkeys(curve.source for curve in curves))
    lines, labels = [], []
    for curve in curves:
        style = "--s" if curve.field == "loss_cb" else "-o"
        colour = f"C{sources.index(curve.source)}"
        epochs, losses = zip(*curve.losses.items(), strict=True)
        lines += axes.plot(epochs, losses, style, color=colour, markersize=4)
        # The space keeps a name that starts with "_" in the legend.
        labels.append(f" {printable(curve.source)}{' (CBOW)' if curve.field == 'loss_cb' else ''}")
    starts = {
        (epoch - 0.5, phase)
        for curve in curves
        for (_, before), (epoch, phase) in pairwise(curve.phases.items())
        if phase != before
    }
    for place, phase in sorted(starts):
        axes.axvline(place, color="grey", linestyle=":", linewidth=1)
        top = axes.get_xaxis_transform()
        axes.text(place, 0.99, f" {printable(phase)}", transform=top, va="top", color="grey")
    axes.legend(lines, labels, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.set(xlabel="epoch", ylabel="loss (mean negative log-likelihood)")
    axes.grid(axis="y", alpha=0.3)


def _record(line: str, place: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except ValueError:
        record = None
    if not isinstance(record, dict) or not _is_number(record.get("epoch")):
        raise InputError(f"{place}: expected JSON with an epoch, as ct2vec-train -log writes")
    return record


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
