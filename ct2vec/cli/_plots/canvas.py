"""One pair of axes that becomes a PNG or SVG file."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ct2vec._errors import OutputError
from ct2vec._extras import needs_extra
from ct2vec._files import open_output
from ct2vec._printable import printable

with needs_extra("plot"):
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    from ct2vec.cli._plots.fonts import add_fonts_for


@contextmanager
def drawing(path: str, kind: str, title: str, labels: Iterable[object]) -> Iterator[Axes]:
    """Axes to draw ``labels`` on, which are saved when the block ends. It needs no display."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        # Words stay words: not formulas, and in SVG not outlines.
        matplotlib.rcParams["text.parse_math"] = matplotlib.rcParams["text.usetex"] = False
        matplotlib.rcParams["svg.fonttype"] = "none"
        # SVG is shown in the viewer's fonts.
        warnings.filterwarnings("ignore", ".*missing from|.*does not support .* natively")
        text = printable("".join(map(str, [title, *labels])))
        if kind == "png" and (missing := add_fonts_for(text)):
            raise OutputError(
                f"cannot write {path}: no installed font has {min(missing)!r}; "
                "write a .svg file, which is shown in the viewer's fonts"
            )
        figure = Figure(figsize=(9, 6.5), dpi=130)
        FigureCanvasAgg(figure)
        axes = figure.add_subplot(title=printable(title))
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        with open_output(path) as file:
            figure.savefig(file, format=kind, bbox_inches="tight")
