"""The embedded world: protocols at their mainnet addresses, built into the cache at first use.

Every task has the built-in protocols. An outside protocol is only in the world of the families that need it.
"""

import hashlib
import shutil
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from chaingym.env.sandbox.foundry import OPENZEPPELIN
from chaingym.errors import UsageError
from chaingym.networks.evm.keyless import KeylessSpec
from chaingym.networks.evm.spec import EvmSpec
from chaingym.networks.evm.stored import STATE_FILE, load
from chaingym.networks.evm.tools.explorer import Describer
from chaingym.networks.evm.world import World
from chaingym.tasks.protocols import Package
from chaingym.toolchain import foundry, solc
from chaingym.toolchain.cache import cached, key_of

_ROOT = Path(__file__).parent.parent.parent
_BUILDERS = (
    *("authoring/artifacts.py", "authoring/builder.py", "authoring/tokens.py"),
    *("networks/evm/builder.py", "networks/evm/rules.py", "tasks/world/build.py"),
)


def _digest(files: Iterable[Path], *others: object) -> str:
    return key_of([*others, *((file.name, hashlib.sha256(file.read_bytes()).digest()) for file in files)], 16)


# This is taken at import, so that a process which outlives an edit does not file its old world under the new name.
_RECIPE = _digest(
    [*(_ROOT / name for name in _BUILDERS), *Package(_ROOT / "protocols", "").sources()],
    *(foundry.VERSION, solc.SOLC, OPENZEPPELIN),
)


def _built(outside: tuple[Package, ...]) -> Path:
    def build_into(folder: Path) -> None:
        # These import every protocol, which a process that finds the world in the cache may not need.
        from chaingym.tasks.world.build import build
        from chaingym.tasks.world.declared import built_in_order

        if outside:
            build(folder, outside, base=_built(()))
        else:
            build(folder, built_in_order())

    sources = [file for package in outside for file in package.sources()]
    return cached(f"world/{_digest(sources, _RECIPE)}", build_into)


def _describers(outside: tuple[Package, ...]) -> Sequence[Describer]:
    from chaingym.tasks.world.declared import protocols

    return protocols(outside).describers


def world() -> World:
    """Return the world of the built-in protocols."""
    return world_with(())


@cache
def world_with(outside: tuple[Package, ...]) -> World:
    """Return the world that also has these protocols, which are in the order of their deployment."""
    loaded = load(_built(outside))
    loaded.describers = partial(_describers, outside)
    return loaded


@cache
def ethereum(outside: tuple[Package, ...] = (), holds_key: bool = True) -> EvmSpec:
    """Return the network of the onchain tasks, whose world also has these protocols."""
    kind = EvmSpec if holds_key else KeylessSpec
    return kind("ethereum", partial(world_with, outside))


@cache
def other_network(name: str, outside: tuple[Package, ...] = ()) -> EvmSpec:
    """Return the network of a chain that a built-in protocol or one of these declares. It is built at first use."""
    from chaingym.tasks.world.build import build_chain
    from chaingym.tasks.world.declared import protocols

    declared = protocols(outside)
    if name not in declared.chains:
        raise UsageError(f"No protocol declares the chain {name!r}. There is: {', '.join(declared.chains)}.")
    chain = declared.chains[name]

    @cache
    def its_world() -> World:
        sources = [file for package in outside for file in package.sources()]
        folder = cached(f"world/{_digest(sources, _RECIPE, name)}", partial(build_chain, chain=chain))
        loaded = load(folder, chain.settings)
        loaded.describers = lambda: declared.on[name].describers
        return loaded

    return EvmSpec(name, its_world, chain.settings)


# The network of a task that is not judged by its chain. The agent has an ether there to try things with.
SCRATCH_CHAIN = EvmSpec("ethereum", world, balance=10**18)


def export_state(path: str | Path) -> Path:
    """Write the world as a file for `anvil --load-state`, and its licences beside it. Return the path of those."""
    from chaingym.tasks.world.notices import write_notices

    state = _built(()) / STATE_FILE
    try:
        shutil.copyfile(state, path)
        notices = Path(path).with_suffix(".NOTICES.md")
        write_notices(notices)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror or error}.") from error
    return notices
