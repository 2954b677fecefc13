"""Remembers how bytes were computed, so that warm-start data can show a model computing them with its own tools."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

Kind = Literal["calldata", "abi-encode", "keccak", "create"]


class Recipe(NamedTuple):
    """A Foundry command that gives some bytes, with its inputs as Python values."""

    kind: Kind
    inputs: tuple[Any, ...]


_recipes: ContextVar[dict[bytes, Recipe] | None] = ContextVar("recipes", default=None)


def noted(result: bytes, kind: Kind, *inputs: object) -> bytes:
    """Return `result`, and remember how it was made if this thread is inside `recording`."""
    recipes = _recipes.get()
    if recipes is not None:
        recipes.setdefault(result, Recipe(kind, inputs))
    return result


@contextmanager
def recording() -> Iterator[dict[bytes, Recipe]]:
    """Collect the recipe of each value that is encoded, hashed or compiled inside the block."""
    recipes: dict[bytes, Recipe] = {}
    token = _recipes.set(recipes)
    try:
        yield recipes
    finally:
        _recipes.reset(token)
