"""The ways in which a row of a table comes by its vectors. Each has a ``vectors(cache)``."""

import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache

import ct2vec

from .data import Lines, Source, Unlabelled

Settings = tuple[tuple[str, object], ...]
_STILL = 1e-30  # a rate at which no vector moves


def settings(**keywords):
    return tuple(sorted(keywords.items()))


@dataclass(frozen=True)
class Trained:
    """One call of ``ct2vec.train``, on one thread so that it gives the same bytes every time."""

    text: Lines | Unlabelled
    settings: Settings
    start: "Trained | None" = None
    lexicon: Source | None = None
    exclude: tuple[Source, ...] = ()
    held_out: Lines | None = None
    """A text whose likelihood is taken after each epoch."""
    saved: bool = field(default=True, repr=False)
    """Whether the model is worth its room on disk, since other tables need it."""

    def vectors(self, cache):
        return _result(self, cache).wv

    def run(self, cache):
        if not self.saved:
            return self._train(cache)
        return ct2vec.load_model(cache.file("models", self, lambda to: self._train(cache).save(to)))

    def measure(self, cache):
        """The losses of each epoch."""
        _result(self, cache)
        return json.loads(cache.path("epochs", self).read_text("utf-8"))

    def _train(self, cache):
        epochs = []

        def note(model, epoch):
            epochs.append({"training": asdict(epoch)})
            if self.held_out:
                epochs[-1]["held-out"] = asdict(self._read_held_out(model, cache))

        model = ct2vec.train(
            self.text.path(cache),
            init_model=self.start and _result(self.start, cache),
            old_weight=0 if self.start else None,  # the paper lets the later text alone decide
            lexicon=self.lexicon.path if self.lexicon else (),
            exclude=[each.path for each in self.exclude],
            callbacks=[note],
            workers=1,
            **dict(self.settings),
        )
        cache.file("epochs", self, lambda path: path.write_text(json.dumps(epochs), "utf-8"))
        return model

    def _read_held_out(self, model, cache):
        """A plain epoch that learns nothing, adds no word and draws the same windows every time."""
        return ct2vec.train(
            self.held_out.path(cache),
            init_model=model,
            old_weight=0,
            method="ct",
            recipe="paper",
            epochs=1,
            ct_epochs=0,
            alpha=_STILL,
            cbow_alpha=_STILL,
            sample=model.settings.sample,
            min_count=2**62,
            seed=0,
            workers=1,
        ).history[-1]


@dataclass(frozen=True)
class Retrofitted:
    """One call of ``ct2vec.specialize``. As in the papers, unlisted words keep their vectors."""

    start: "Trained | Cbow"
    lexicon: Source
    settings: Settings
    exclude: tuple[Source, ...] = ()

    def vectors(self, cache):
        return _result(self, cache).wv

    def run(self, cache):
        is_model = isinstance(self.start, Trained)
        return ct2vec.specialize(
            _result(self.start, cache) if is_model else self.start.vectors(cache),
            self.lexicon.path,
            exclude=[each.path for each in self.exclude],
            unlisted="keep",
            **dict(self.settings),
        )


@dataclass(frozen=True)
class Cbow:
    """The CBOW vectors of a run with two models."""

    of: Trained | Retrofitted

    def vectors(self, cache):
        return _result(self.of, cache).wv_cb


@dataclass(frozen=True)
class Combined:
    parts: tuple[Trained | Cbow, ...]
    method: str

    def vectors(self, cache):
        parts = [part.vectors(cache) for part in self.parts]
        return ct2vec.combine_vectors(parts, self.method, words="all", align=False)


@dataclass(frozen=True)
class Given:
    source: Source

    def vectors(self, cache):
        return _result(self, cache)

    def run(self, cache):
        return ct2vec.load_vectors(self.source.path)


# Neighbouring cells ask for the same run, and for the ones that it started from.
@lru_cache(maxsize=4)
def _result(work, cache):
    return work.run(cache)
