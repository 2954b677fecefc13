"""What this machine is. A sandbox is always Linux, on the same kind of processor."""

import platform


def is_linux() -> bool:
    """Return whether the host can run the Linux programs that a sandbox has."""
    return platform.system() == "Linux"


def processor() -> str:
    """Return the processor by Linux's name for it: `x86_64` or `aarch64`."""
    return "aarch64" if platform.machine() == "arm64" else platform.machine()
