"""The embedded world: protocols at their mainnet addresses, built into the cache at first use."""

import hashlib
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import orjson

from chaingym.env.chain import rules
from chaingym.env.chain.anvil import EMPTY_CHAIN, RULES
from chaingym.env.chain.world import Contract, StoredWorld, Token, World
from chaingym.env.sandbox.foundry import OPENZEPPELIN
from chaingym.env.tools.explorer import Describer
from chaingym.errors import UsageError
from chaingym.toolchain import foundry, solc
from chaingym.toolchain.cache import cached

STATE_FILE = "state.json"
INDEX_FILE = "index.json"


def _recipe() -> str:
    """A digest of all that the world is built from. Packages are pinned in its source files."""
    here = Path(__file__).parent
    outside = (foundry.VERSION, solc.SOLC, OPENZEPPELIN, RULES, EMPTY_CHAIN, rules.COINBASE)
    digest = hashlib.sha256(repr(outside).encode())
    for path in sorted(path for path in here.rglob("*") if path.suffix in (".py", ".sol")):
        digest.update(path.relative_to(here).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


# Taken at import, so that a process which outlives an edit does not file its old code's world under the new name.
_ENTRY = f"world/{_recipe()}"


def _build(folder: Path) -> None:
    from chaingym.tasks.world.build import build

    build(folder)


def _describers() -> Sequence[Describer]:
    from chaingym.tasks.onchain.explorer import DESCRIBERS  # They import this package's protocols and its builder.

    return DESCRIBERS


def load(folder: Path) -> World:
    """The world that was built into `folder`."""
    index = orjson.loads((folder / INDEX_FILE).read_bytes())
    contracts = [Contract(**row | {"token": row["token"] and Token(*row["token"])}) for row in index["contracts"]]
    loaded = StoredWorld(index["hash"], folder / STATE_FILE, contracts)
    loaded.describers = _describers
    return loaded


@cache
def world() -> World:
    return load(cached(_ENTRY, _build))


def export_state(path: str | Path) -> Path:
    """Write the world as a file for `anvil --load-state`, and its licences beside it. Return the path of those."""
    from chaingym.tasks.world.notices import write_notices

    state = cached(_ENTRY, _build) / STATE_FILE
    try:
        shutil.copyfile(state, path)
        notices = Path(path).with_suffix(".NOTICES.md")
        write_notices(notices)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror or error}.") from error
    return notices
