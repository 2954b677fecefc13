"""Seeds that a policy cannot find.

An episode's wallet and hidden facts follow from its task and seed, so a policy that finds the seed needs no look at
the chain. Drawn seeds therefore come from ranges that are too large to search. They are keyed by a secret, because a
policy could otherwise search the small numbers with which users seed their mixes.
"""

import hmac
import operator
import os
import re
import secrets
from functools import cache
from pathlib import Path
from typing import Any

from chaingym.errors import UsageError
from chaingym.toolchain.cache import cache_dir, cached

SECRET = "CHAINGYM_SEED_SECRET"

# Every seed is under 2**53, so it stays exact as a double: in JavaScript, in a data frame and in any reader of JSON.
TRAIN_SEEDS = range(2**32, 2**52)  # The seeds of plain runs and of the suite v1 are below these.
TEST_SEEDS = range(2**52, 3 * 2**51)
BENCHMARK_SEEDS = range(3 * 2**51, 2**53)

_ENTRY = "seed-secret"


def draw_seed(secret: str, among: range, task: str, index: int) -> int:
    """Return the task's seed number `index`. Without the secret, one seed tells nothing about another."""
    digest = hmac.digest(secret.encode(), f"{among.start} {task} {index}".encode(), "sha256")
    return among[int.from_bytes(digest) % len(among)]


def draw_seeds(secret: str, among: range, task: str, count: int) -> list[int]:
    """Return the task's first `count` seeds under this secret."""
    return [draw_seed(secret, among, task, index) for index in range(count)]


def read_seed(given: Any) -> int:
    """Read a seed that is an integer of any type, or its digits, as `info["seed"]` has them."""
    try:
        return int(given) if isinstance(given, str) else operator.index(given)
    except (TypeError, ValueError):
        raise UsageError(f"A seed is a whole number, not {given!r:.50}.") from None


def new_secret() -> str:
    """Return a random secret of 32 hex digits."""
    return secrets.token_hex(16)


def read_secret(given: object, origin: str = "The secret") -> str:
    """Read a secret as a user gave it. A short one is refused, because a policy could guess it."""
    secret = str(given).strip().strip("'\"").lower().removeprefix("0x")
    if not re.fullmatch(r"[0-9a-f]{32,256}", secret):
        raise UsageError(f"{origin} must be 32 or more hex digits. `openssl rand -hex 16` makes a new one.")
    return secret


def secret_or_default(given: object = None) -> str:
    """Return the secret that was given, or else the environment's, or else the one that this machine keeps."""
    if given is not None:
        return read_secret(given)
    if os.environ.get(SECRET, "").strip():
        return read_secret(os.environ[SECRET], SECRET)
    return _kept_secret(cache_dir())


@cache
def _kept_secret(_cache: Path) -> str:
    """Return this machine's secret. It is made at first use and kept in the cache, which no agent is shown."""
    folder = cached(_ENTRY, lambda folder: (folder / "secret").write_text(new_secret() + "\n"))
    return (folder / "secret").read_text().strip()
