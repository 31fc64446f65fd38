"""One pair of axes that becomes a PNG or SVG file."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ct2vec._errors import InputWarning
from ct2vec._extras import needs_extra
from ct2vec._files import open_output
from ct2vec.cli._display import printable

with needs_extra("plot"):
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure


@contextmanager
def drawing(path: str, kind: str, title: str) -> Iterator[Axes]:
    """Axes to draw on, which are saved when the block ends. It needs no display."""
    with matplotlib.rc_context(), warnings.catch_warnings(record=True) as caught:
        # Words stay words: not formulas, and in SVG not outlines.
        matplotlib.rcParams["text.parse_math"] = matplotlib.rcParams["text.usetex"] = False
        matplotlib.rcParams["svg.fonttype"] = "none"
        warnings.simplefilter("always", UserWarning)
        figure = Figure(figsize=(9, 6.5), dpi=130)
        FigureCanvasAgg(figure)
        axes = figure.add_subplot(title=printable(title))
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        with open_output(path) as file:
            figure.savefig(file, format=kind, bbox_inches="tight")
    # matplotlib warns once for each character that its font lacks.
    others = [each for each in caught if "missing from" not in str(each.message)]
    if kind == "png" and len(others) < len(caught):
        message = f"{path}: the font lacks some characters; write .svg to use the viewer's fonts"
        warnings.warn(message, InputWarning, stacklevel=1)
    for each in others:
        warnings.warn(each.message, stacklevel=1)
