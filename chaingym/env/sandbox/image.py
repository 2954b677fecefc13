"""The image of a Docker sandbox: a C library and little else. The programs are mounted, as under bubblewrap."""

import io
import tarfile
from typing import Any

from docker.errors import ImageNotFound
from filelock import FileLock

from chaingym.env.sandbox.system import NOBODY, c_library, etc
from chaingym.errors import InfrastructureError
from chaingym.toolchain.cache import cache_dir, key_of
from chaingym.toolchain.machine import processor
from chaingym.toolchain.userland import GLIBC

LABEL = "chaingym"
_REPOSITORY = "chaingym-sandbox"
_LINKS = {"bin": "usr/bin", "lib64": "lib", "var/tmp": "/tmp"}
_FILES = {f"etc/{name}": content for name, content in etc(NOBODY).items()}
_TAG = key_of((GLIBC.digest, processor(), _LINKS, _FILES))
OWN_IMAGE = f"{_REPOSITORY}:{_TAG}"


def own_image(api: Any) -> str:
    """Return the name of our image, after making it if the engine lacks it."""
    if not api.images(OWN_IMAGE, quiet=True):
        cache_dir().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_dir() / "image.lock"):
            if not api.images(OWN_IMAGE, quiet=True):
                api.import_image_from_data(_archive(), _REPOSITORY, _TAG, changes=[f"LABEL {LABEL}=image"])
    return OWN_IMAGE


def image_environment(api: Any, name: str) -> dict[str, str]:
    """Return the variables that a task's image sets. Raise `InfrastructureError` if it cannot be a sandbox."""
    try:
        config = api.inspect_image(name)["Config"] or {}
    except ImageNotFound:
        raise InfrastructureError(f"The Docker engine has no image {name}. Build or pull it first.") from None
    if volumes := config.get("Volumes"):
        raise InfrastructureError(f"The image {name} has the VOLUME {min(volumes)}, which no disk limit would hold.")
    return dict(entry.partition("=")[::2] for entry in config.get("Env") or ())


def _archive() -> bytes:
    folder = GLIBC.path() / f"{processor()}-conda-linux-gnu/sysroot/lib64"
    files = _FILES | {target.lstrip("/"): source.read_bytes() for target, source in c_library(folder).items()}
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as tar:

        def add(name: str, kind: bytes, content: bytes = b"", target: str = "") -> None:
            member = tarfile.TarInfo(name)
            member.type, member.mode, member.size, member.linkname = kind, 0o755, len(content), target
            tar.addfile(member, io.BytesIO(content))

        for name in ("etc", "lib", "var"):
            add(name, tarfile.DIRTYPE)
        for name, content in files.items():
            add(name, tarfile.REGTYPE, content)
        for name, target in _LINKS.items():
            add(name, tarfile.SYMTYPE, target=target)
    return archive.getvalue()
