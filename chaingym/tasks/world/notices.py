"""The notices that go with every copy of the world: the list of third-party works, and their licences in full."""

from importlib.resources import files
from pathlib import Path

from chaingym.tasks.protocols import built_in
from chaingym.tasks.world.build import packages

# Uniswap's V4 periphery carries the PoolManager, whose licence is with its sources.
_LICENCE_FILES = ("LICENSE*", "lib/v4-core/licenses/*")


def write_notices(path: Path) -> None:
    """Write the list of third-party works, followed by the licence of each package that the world uses."""
    parts = [files("chaingym").joinpath("NOTICES.md").read_text(encoding="utf-8")]
    for package in packages(built_in()):
        folder = package.path()
        for pattern in _LICENCE_FILES:
            for file in sorted(folder.glob(pattern)):
                parts.append(f"## {package.name} {package.version}: {file.relative_to(folder)}\n")
                parts.append(f"````\n{file.read_text(encoding='utf-8').strip()}\n````\n")
    path.write_text("\n".join(parts), encoding="utf-8")
