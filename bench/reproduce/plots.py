"""The papers' two figures. Bars are one standard deviation between seeds."""

import statistics

from matplotlib.figure import Figure

from .tables import likelihood, specializing

_LINES = {"plain": "tab:red", "R": "tab:blue", "control": "tab:gray", "P": "tab:green"}
_LEXICONS = {"Norms": "tab:orange", "Thesaurus": "tab:blue"}


def draw_likelihood(results):
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    for text, panels in zip(likelihood.TEXTS, figure.subplots(2, 2, sharex=True), strict=True):
        for model, axes in zip(likelihood.MODELS, panels, strict=True):
            for line, color in _LINES.items():
                row = likelihood.row(model, line, text)
                points = {epoch: (row, epoch) for epoch in likelihood.EPOCHS[line]}
                _curve(axes, results, points, label=line, color=color)
            axes.set_title(f"{model}, {text} text")
            axes.locator_params("x", integer=True)
    figure.axes[0].legend()
    figure.supxlabel("epoch")
    figure.supylabel("mean log-likelihood of a prediction")
    return figure


def draw_iterations(results):
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    for column, axes in zip(("SimLex", "MEN"), figure.subplots(1, 2), strict=True):
        for lexicon, color in _LEXICONS.items():
            points = {n: (f"{lexicon} × {n}", column) for n in specializing.ITERATIONS}
            _curve(axes, results, points, label=f"SG-Retrofit-{lexicon}", color=color)
        for row, color in zip(specializing.DASHED, ["tab:gray", *_LEXICONS.values()], strict=True):
            if values := results.values((row, column)):
                axes.axhline(statistics.mean(values.values()), ls="--", label=row, color=color)
        axes.set(title=column, xticks=specializing.ITERATIONS, xlabel="passes over the lexicon")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.supylabel("Spearman × 100")
    return figure


def _curve(axes, results, points, **style):
    found = {x: list(results.values(cell).values()) for x, cell in points.items()}
    found = {x: values for x, values in found.items() if values}
    means = [statistics.mean(values) for values in found.values()]
    spreads = [statistics.stdev(values) if len(values) > 1 else 0 for values in found.values()]
    axes.errorbar(list(found), means, spreads, marker="o", markersize=4, capsize=3, **style)


PLOTS = {likelihood.FIGURE.name: draw_likelihood, specializing.FIGURE.name: draw_iterations}
