"""How much work the tables get."""

from dataclasses import dataclass

_FIRST, _NEXT = "wiki-17m.txt.xz", "wiki-next-48m.txt.xz"


@dataclass(frozen=True)
class Corpus:
    name: str
    files: tuple[str, ...]
    tokens: int | None = None


WIKI_2M = Corpus("wiki-2m", (_FIRST,), 2_000_000)
WIKI_10M = Corpus("wiki-10m", (_FIRST,), 10_000_000)
WIKI_17M = Corpus("wiki-17m", (_FIRST,))
WIKI_65M = Corpus("wiki-65m", (_FIRST, _NEXT))


@dataclass(frozen=True)
class Classifier:
    """None takes all the texts, or leaves a setting at its default."""

    kind: str
    train_texts: int | None = None
    test_texts: int | None = None
    hidden_size: int | None = None
    epochs: int | None = None
    max_tokens: int | None = None

    def describe(self):
        names = {"logistic": "logistic regression", "svm": "linear SVM", "bilstm": "BiLSTM"}
        limits = {
            "{} units": self.hidden_size,
            "at most {} epochs": self.epochs,
            "the first {} tokens": self.max_tokens,
            "{:,} training texts": self.train_texts,
            "{:,} test texts": self.test_texts,
        }
        words = [names[self.kind], *(text.format(n) for text, n in limits.items() if n)]
        return ", ".join(words if self.train_texts or self.test_texts else [*words, "all texts"])


@dataclass(frozen=True, kw_only=True)
class Size:
    name: str
    small: Corpus = WIKI_2M
    large: Corpus
    kiela: Corpus
    after_task: Corpus
    """The Wikipedia text that T→S goes on to."""
    task_texts: int | None = None
    """How many of a task's training texts make the corpus T. None takes them all."""
    held_out_tokens: int = 200_000
    dimensions: int = 200
    kiela_dimensions: int = 300
    wiki_sample: float
    classifiers: dict[str, Classifier]
    small_seeds: int = 5
    large_seeds: int
    side_seeds: int
    """On the large corpus, for the rows that the main claim and its control do not need."""
    kiela_seeds: int
    classification_seeds: int

    def on(self, corpus, dimensions=None):
        width = dimensions or self.dimensions
        return f"{corpus.name}, {width} dimensions, sample {self.wiki_sample:g}"


SMALL = Size(
    name="small",
    large=WIKI_17M,
    kiela=WIKI_10M,
    after_task=WIKI_2M,
    task_texts=12_000,
    wiki_sample=1e-4,
    classifiers={
        "20NG": Classifier("logistic"),
        "ATIS": Classifier("bilstm", hidden_size=32, epochs=3),
        "TREC": Classifier("bilstm", hidden_size=32, epochs=3),
        "IMDB": Classifier("bilstm", 2000, 2000, hidden_size=32, epochs=3, max_tokens=100),
        "R8": Classifier("svm", 1000, 400),
    },
    large_seeds=3,
    side_seeds=1,
    kiela_seeds=3,
    classification_seeds=1,
)
PAPER = Size(
    name="paper",
    large=WIKI_65M,
    kiela=WIKI_65M,
    after_task=WIKI_65M,
    wiki_sample=1e-3,
    classifiers={
        "20NG": Classifier("logistic"),
        "ATIS": Classifier("bilstm", hidden_size=256),
        "TREC": Classifier("bilstm", hidden_size=256),
        "IMDB": Classifier("bilstm", hidden_size=1024),
        "R8": Classifier("svm"),
    },
    large_seeds=5,
    side_seeds=5,
    kiela_seeds=5,
    classification_seeds=5,
)
SIZES = {size.name: size for size in (SMALL, PAPER)}
