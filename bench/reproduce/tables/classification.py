"""Song and Shi, table 3: classification with vectors from Wikipedia (S) and from the task (T)."""

from dataclasses import replace

from ..claims import beats
from ..data import Sample, Unlabelled
from ..results import Table, by_cell
from ..runs import COMPLEMENTARY, CONTROL, FULL_GRADIENT, Runs, default_rows, large_runs
from ..scores import FastTextScore, RecipeScore, TextScore, labelled_texts
from ..vectors import Cbow, Combined, Given

TASKS = ("20NG", "ATIS", "TREC", "IMDB")
_MUCH_TEXT, _LITTLE_TEXT = ("20NG", "IMDB"), ("ATIS", "TREC")
_PUBLISHED = {
    "fastText T": (82.56, 96.30, 88.60, 89.65),
    "GloVe S": (82.45, 96.30, 90.20, 90.08),
    "GloVe T": (81.08, 95.30, 89.00, 90.14),
    "CB S": (82.33, 96.08, 90.00, 90.20),
    "SG S": (82.41, 96.30, 91.00, 90.18),
    "CB T": (82.82, 95.86, 90.20, 91.14),
    "SG T": (82.58, 95.41, 89.60, 90.70),
    "CB S⊕T": (82.42, 96.19, 90.20, 90.51),
    "SG S⊕T": (82.85, 95.86, 90.80, 90.86),
    "CB Avg(S, T)": (82.56, 95.97, 89.80, 90.34),
    "SG Avg(S, T)": (82.10, 95.74, 90.20, 90.71),
    "FGSG S→S": (82.45, 96.09, 90.60, 90.02),
    "FGSG T→T": (82.78, 95.52, 89.20, 90.89),
    "FGSG S→T": (82.84, 96.19, 91.20, 90.44),
    "CTCB S→S": (82.72, 96.19, 90.20, 90.45),
    "CTSG S→S": (82.65, 96.42, 91.00, 91.08),
    "CTCB T→T": (83.49, 96.08, 91.20, 92.23),
    "CTSG T→T": (83.27, 95.74, 90.40, 92.05),
    "CTCB T→S": (82.51, 95.63, 90.00, 90.29),
    "CTSG T→S": (82.80, 95.52, 89.40, 90.11),
    "CTCB S→T": (82.98, 97.42, 92.00, 91.09),
    "CTSG S→T": (82.90, 97.20, 91.20, 90.84),
}


def cells(data, size, seed):
    found = {}
    for task in TASKS:
        classifier = size.classifiers[task]
        texts = labelled_texts(data, task, classifier)
        found["fastText T", task] = FastTextScore(texts, size.dimensions, seed)
        found["train_classifier T", task] = RecipeScore(texts, seed)
        for row, vectors in _rows(data, size, seed, task).items():
            found[row, task] = TextScore(vectors, texts, classifier, seed)
    return found


def _rows(data, size, seed, task):
    own_text = Unlabelled(Sample(data.labelled(task, "train"), size.task_texts))
    domains = {
        "S": large_runs(data, size, seed),
        "T": Runs(own_text, size.dimensions, seed),
    }
    rows = {}
    for name, runs in domains.items():
        rows |= {f"CB {name}": Cbow(runs.plain), f"SG {name}": runs.plain}
    for model in "CB", "SG":
        parts = rows[f"{model} S"], rows[f"{model} T"]
        rows[f"{model} S⊕T"] = Combined(parts, "concatenate")
        rows[f"{model} Avg(S, T)"] = Combined(parts, "average")
    for first, second in "SS", "TT", "ST", "TS":
        route, runs = f"{first}→{second}", domains[second]
        if route == "T→S":
            runs = replace(runs, text=data.wiki(size.after_task))
        complementary, control, full_gradient = (
            replace(runs.from_pretrained(rule, domains[first].plain), saved=route == "S→S")
            for rule in (COMPLEMENTARY, CONTROL, FULL_GRADIENT)
        )
        rows |= {f"CTCB {route}": Cbow(complementary), f"CTSG {route}": complementary}
        rows |= {f"CB control {route}": Cbow(control), f"SG control {route}": control}
        if route != "T→S":  # which the paper does not have
            rows[f"FGSG {route}"] = full_gradient
    for name, run in default_rows(data, domains["S"].text, size.dimensions, seed).items():
        rows[f"{name} S"] = run
    for name, corpus in ("S", size.large.name), ("T", task):
        if corpus in data.glove:
            rows[f"GloVe {name}"] = Given(data.glove[corpus])
    return rows


def _claims(route, baseline, tasks):
    """The paper's baseline is T where the task has much text, and S where it has little."""
    where = f"on {', '.join(tasks[:-1])} and {tasks[-1]}"
    pairs = [(f"CT{model} {route}", f"{model} {baseline}") for model in ("CB", "SG")]
    claim = beats(f"CT {route} beats {baseline} {where}", tasks, *pairs)
    controls = (f"{model} control {route}" for model in ("CB", "SG"))
    return claim, claim.against(f"**CT {route} beats the control** there", *controls)


def _describe(size):
    tasks = "; ".join(f"{task}: {size.classifiers[task].describe()}" for task in TASKS)
    count = f"at most {size.task_texts:,}" if size.task_texts else "all"
    return (
        f"S is {size.on(size.large)}; T is {count} training texts; "
        f"T→S goes on to {size.after_task.name}; {tasks}"
    )


TABLE = Table(
    name="table-3",
    cells=cells,
    seeds=lambda size: size.classification_seeds,
    describe=_describe,
    published=by_cell(TASKS, _PUBLISHED),
    claims=(
        *_claims("T→T", "T", _MUCH_TEXT),
        *_claims("S→T", "S", _LITTLE_TEXT),
        *_claims("S→S", "S", TASKS),
        beats("T beats S on 20NG and IMDB", _MUCH_TEXT, ("CB T", "CB S"), ("SG T", "SG S")),
        beats("S beats T on ATIS and TREC", _LITTLE_TEXT, ("CB S", "CB T"), ("SG S", "SG T")),
        beats(
            "CTCB beats CTSG in T→T and S→T",
            TASKS,
            ("CTCB T→T", "CTSG T→T"),
            ("CTCB S→T", "CTSG S→T"),
        ),
        beats(
            "CT S→T beats Avg(S, T)",
            TASKS,
            ("CTCB S→T", "CB Avg(S, T)"),
            ("CTSG S→T", "SG Avg(S, T)"),
        ),
        beats("CTCB S→T beats fastText", TASKS, ("CTCB S→T", "fastText T")),
    ),
)
