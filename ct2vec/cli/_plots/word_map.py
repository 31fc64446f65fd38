"""Words on the plane of their first two principal components."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ct2vec._printable import printable
from ct2vec._vectors import search
from ct2vec._vectors.search import Floats
from ct2vec._vectors.table import VectorTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Annotation

# Where a label may go, nearest first: (x, y) from its dot, in points.
_PLACES = [(x, y) for y in (0, 9, -9, 18, -18, 28, -28, 39, -39, 50, -50) for x in (5, -5)]
_FAR = 10


def draw(axes: "Axes", vectors: VectorTable, groups: dict[Any, list[Any]]) -> None:
    """Each chosen word in bold, in one colour with its neighbours."""
    colours = {word: f"C{place}" for place, word in enumerate(groups)}
    for word, neighbors in groups.items():
        for neighbor in neighbors:
            colours.setdefault(neighbor, colours[word])
    points, shares = project(search.unit(vectors[colours]))
    sizes = [45 if word in groups else 12 for word in colours]
    axes.scatter(points[:, 0], points[:, 1], s=sizes, c=list(colours.values()))
    axes.set(xticks=[], yticks=[])
    axes.set_xlabel(f"first principal component ({shares[0]:.0%} of the variance)")
    axes.set_ylabel(f"second principal component ({shares[1]:.0%})")
    axes.margins(0.2, 0.12)  # the labels stand beside their points
    axes.autoscale_view()
    taken = [np.tile(dot, 2) + np.array([-3, -3, 3, 3]) for dot in axes.transData.transform(points)]
    for (word, colour), point in zip(colours.items(), points, strict=True):
        label = axes.annotate(
            printable(str(word)),
            point,
            xytext=(0, 0),
            textcoords="offset points",
            va="center",
            color=colour,
            fontsize=11 if word in groups else 9,
            fontweight="bold" if word in groups else "normal",
        )
        taken.append(_place(label, np.array(taken)))
        if abs(label.xyann[1]) > _FAR:
            axes.annotate(
                "",
                point,
                xytext=label.xyann,
                textcoords="offset points",
                arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 0.4, "alpha": 0.6},
            )


def project(vectors: Floats) -> tuple[Floats, Floats]:
    """Each vector's two coordinates, and the share of the variance that each axis holds."""
    left, strengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points, shares = np.zeros((len(vectors), 2)), np.zeros(2)
    kept = min(2, len(strengths))
    # Rounded, or the axes would magnify the noise across a line of points.
    points[:, :kept] = np.round(left[:, :kept] * strengths[:kept], 5)
    shares[:kept] = strengths[:kept] ** 2 / ((strengths**2).sum() or 1)
    return points, shares


def _place(label: "Annotation", taken: Floats) -> Floats:
    """Move ``label`` to the nearest place that overlaps the ``taken`` boxes least; give its box."""
    scale = label.figure.dpi / 72
    x0, y0, x1, y1 = label.get_window_extent().extents
    boxes = np.array([[x0, y0, x1, y1]]) + scale * np.tile(_PLACES, 2)
    boxes[[x < 0 for x, _ in _PLACES], ::2] -= x1 - x0
    low = np.maximum(boxes[:, None, :2], taken[:, :2])
    high = np.minimum(boxes[:, None, 2:], taken[:, 2:])
    best = int(np.clip(high - low, 0, None).prod(axis=2).sum(axis=1).argmin())
    label.xyann = _PLACES[best]
    label.set_horizontalalignment("left" if _PLACES[best][0] > 0 else "right")
    return np.asarray(boxes[best])
