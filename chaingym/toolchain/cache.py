"""The user's cache: each entry is built once, by one process, and counts only when it is whole."""

import hashlib
import logging
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from chaingym.errors import InfrastructureError
from chaingym.toolchain import inventory

_intact: set[Path] = set()  # the entries that this process has compared with their inventories
_used: ContextVar[set[Path]] = ContextVar("used")


def cache_dir() -> Path:
    """Return the cache's folder: CHAINGYM_CACHE, or else the system's usual place for caches."""
    return _named(*map(os.environ.get, ("CHAINGYM_CACHE", "XDG_CACHE_HOME", "HOME"))).absolute()


@cache
def _named(chosen: str | None, *_defaults: str | None) -> Path:
    """Resolve the folder once for each environment, since starting a sandbox asks for it twenty times."""
    return Path(chosen or user_cache_path("chaingym")).expanduser()


def is_cached(name: str) -> bool:
    """Return whether the entry was built to its end."""
    return (cache_dir() / f"{name}.complete").exists() and (cache_dir() / name).is_dir()


def cached(name: str, build: Callable[[Path], object], forget: Callable[[], object] = lambda: None) -> Path:
    """Return the folder `name` in the cache, after `build` has filled it if it was missing or damaged.

    An entry is built in place, since installed programs record their own path. Its marker, which lists its files, is
    written last, so the next process throws away the remains of an interrupted build. A process looks for damage when
    it first uses an entry. `forget` deletes whatever else may share a damaged entry's files.
    """
    folder = cache_dir() / name
    marker = Path(f"{folder}.complete")
    _used.get(set()).add(folder)
    try:
        if is_cached(name) and not _damage(folder):
            return folder
        from filelock import FileLock  # which imports asyncio

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if is_cached(name):
                if not (damage := _damage(folder)):
                    return folder
                logging.getLogger(__name__).warning("%s is damaged, and is installed again: %s.", folder, damage)
                forget()
            marker.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            with Path(f"{folder}.draft").open("wb") as draft:
                draft.write(inventory.take(folder))
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(marker)
    except OSError as error:
        raise InfrastructureError(f"Could not install {name} into {cache_dir()}: {error}") from error
    return folder


@contextmanager
def watched() -> Iterator[Callable[[], None]]:
    """Yield a function that raises `InfrastructureError` if an entry that this block has used is damaged now."""
    used: set[Path] = set()

    def require_intact() -> None:
        for folder in used:
            _intact.discard(folder)
            if damage := _damage(folder):
                raise InfrastructureError(f"{folder} is damaged, and will be installed again: {damage}.")

    token = _used.set(used)
    try:
        yield require_intact
    except InfrastructureError:
        _intact.difference_update(used)  # Damage may be the cause, so the next use looks for it.
        raise
    finally:
        _used.reset(token)


def _damage(folder: Path) -> str | None:
    if folder in _intact:
        return None
    try:
        damage = inventory.damage(folder, Path(f"{folder}.complete").read_bytes())
    except FileNotFoundError:  # another process has just begun to mend it
        return "its list of files is missing"
    if not damage:
        _intact.add(folder)
    return damage


def key_of(inputs: object, digits: int = 12) -> str:
    """Return a short name that changes whenever the `repr` of `inputs` does."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:digits]


def fingerprint(files: Mapping[str, bytes]) -> str:
    """Return a short name that changes with any file's path or content."""
    return key_of({name: hashlib.sha256(content).digest() for name, content in files.items()})


def cached_files(name: str, files: Mapping[str, bytes]) -> Path:
    """Return a folder of these files. Any user can read and run them, and its path does not tell their origin."""

    def build(folder: Path) -> None:
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
            (folder / path).chmod(0o755)

    return cached(f"{name}/{fingerprint(files)}", build)
