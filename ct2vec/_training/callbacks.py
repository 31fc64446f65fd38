"""Lets users' functions and gensim's callback objects follow a run."""

from collections.abc import Callable, Iterable

from ct2vec._errors import SettingsError
from ct2vec._model.model import Epoch, Model
from ct2vec._training.observer import Observer

Callbacks = Iterable[Callable[[Model, Epoch], object] | object]

_GENSIM_HOOKS = ("on_train_begin", "on_epoch_begin", "on_epoch_end", "on_train_end")


def as_observers(callbacks: Callbacks) -> list[Observer]:
    if not isinstance(callbacks, Iterable):
        raise SettingsError("callbacks takes a list; put the callback in brackets")
    return [_Callback(callback) for callback in callbacks]


class _Callback(Observer):
    def __init__(self, callback: object) -> None:
        self._hooks = {n: getattr(callback, n) for n in _GENSIM_HOOKS if hasattr(callback, n)}
        self._function = callback if callable(callback) and not self._hooks else None
        if not self._hooks and self._function is None:
            raise SettingsError(
                f"the callback {callback!r} is no function, and has no on_epoch_end"
            )

    def _call(self, hook: str, model: Model) -> None:
        if hook in self._hooks:
            self._hooks[hook](model)

    def training_began(self, model: Model) -> None:
        self._call("on_train_begin", model)

    def epoch_began(self, model: Model) -> None:
        self._call("on_epoch_begin", model)

    def epoch_ended(self, model: Model, epoch: Epoch) -> None:
        self._call("on_epoch_end", model)
        if self._function is not None:
            self._function(model, epoch)

    def training_ended(self, model: Model) -> None:
        self._call("on_train_end", model)
