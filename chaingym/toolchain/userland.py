"""The programs that every sandbox has under /usr, and bubblewrap itself."""

from dataclasses import dataclass
from pathlib import Path

from chaingym.toolchain.conda import GLIBC_VERSION, CondaEnv, Lock
from chaingym.toolchain.machine import is_linux
from chaingym.toolchain.process import run

PYTHON = "3.13"


@dataclass(frozen=True)
class _Userland(CondaEnv):
    # web3.py resolves no ENS name on a chain whose last block is older, and an episode's clock is not the wall's.
    stale_hours: int = 10**6

    def _build(self, prefix: Path) -> None:
        super()._build(prefix)
        (prefix / "bin/sh").symlink_to("bash")
        constants = prefix / f"lib/python{PYTHON}/site-packages/ens/constants.py"
        source = constants.read_text(encoding="utf-8")
        constants.unlink()  # It is a hard link into the cache of packages.
        constants.write_text(f"{source}\nACCEPTABLE_STALE_HOURS = {self.stale_hours}\n", encoding="utf-8")
        # A sandbox cannot write bytecode here, and without it this import takes several times as long.
        if is_linux():
            run([prefix / "bin/python", "-I", "-c", "import ctypes, web3"])


class _Glibc(CondaEnv):
    async def _solve(self) -> Lock:
        """Without the kernel's headers, some of whose names differ only in case."""
        files = await CondaEnv(self.name, (f"sysroot_{self._platform()}={GLIBC_VERSION}",), subdir=self.subdir)._solve()
        return {file: sha256 for file, sha256 in files.items() if "/sysroot_" in file}


GLIBC = _Glibc("glibc", ()).for_sandbox()  # for the image of a Docker sandbox
_TOOLS = ("bash", "bc", "coreutils", "curl", "diffutils", "findutils", "gawk", "grep", "jq", "sed", "which")
USERLAND = _Userland(
    "userland", ("bubblewrap>=0.11", *_TOOLS, f"python={PYTHON}", "web3", "numpy", "scipy"), mounted_at="/usr"
).for_sandbox()
