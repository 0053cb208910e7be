"""Make a step pass over many words, and over only those whose files or settings are new to it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from sensedrift.store.folders import Files
from sensedrift.store.keys import key_of
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.word import Word

P = ParamSpec("P")
S = TypeVar("S", bound=Settings)
Step = Callable[Concatenate[Store, list[Word], S, P], Files]


def word_by_word(step: Callable[Concatenate[Store, Word, S, P], Files]) -> Step[S, P]:
    """Loop a function of one word. It is given no other word's settings."""

    @wraps(step)
    def loop(
        store: Store, words: list[Word], given: S, /, *args: P.args, **kwargs: P.kwargs
    ) -> Files:
        keys = _keys(store, step, words, given, (args, kwargs))
        for word in store.each(word for word in words if keys[word.name.target] not in store.memo):
            its = given.of_words(target := word.name.target)
            store.memo[keys[target]] = step(store, word, its, *args, **kwargs)
        return {path: file for key in keys.values() for path, file in store.memo[key].items()}

    return loop


def in_one_pass(step: Step[S, P]) -> Step[S, P]:
    """Do the same for a function that takes the words together, as it reads a corpus only once."""

    @wraps(step)
    def loop(
        store: Store, words: list[Word], given: S, /, *args: P.args, **kwargs: P.kwargs
    ) -> Files:
        keys = _keys(store, step, words, given, (args, kwargs))
        if new := [word for word in words if keys[word.name.target] not in store.memo]:
            made: dict[str, Files] = {word.name.target: {} for word in new}
            for path, file in step(store, new, given, *args, **kwargs).items():
                made[file.name.target if file.name.target in made else file.name.owner][path] = file
            store.memo |= {keys[target]: files for target, files in made.items()}
        return {path: file for key in keys.values() for path, file in store.memo[key].items()}

    return loop


def _keys(
    store: Store, step: Any, words: list[Word], given: Settings, shared: object
) -> dict[str, str]:
    """These need no file to be opened. The cache's own keys go by less, and so outlast more."""
    common, fields = store.key(step, given.of_words(), shared), given.by_word().values()
    return {
        word.name.target: key_of(common, word.name, [f.get(word.name.target) for f in fields], word)
        for word in words
    }
