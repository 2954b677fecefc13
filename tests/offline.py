"""Runs what reaches for outside hosts in a network namespace of its own, with an empty environment and home."""

import inspect
import json
import runpy
import subprocess
import sys
from pathlib import Path

from chaingym.env.seeds import SECRET, secret_or_default
from chaingym.harness_adapters.harbor.sidecar import install
from chaingym.toolchain.cache import cache_dir
from chaingym.toolchain.process import Child
from chaingym.toolchain.userland import USERLAND


def start_offline(home, arguments, env=None, flags=(), **streams):
    """Start Python there, in `home`, with `home/bin` first on the PATH. `flags` are further ones for bubblewrap."""
    bare = {"PATH": f"{home}/bin:/usr/bin:/bin", "HOME": str(home), "CHAINGYM_CACHE": str(cache_dir())}
    bare[SECRET] = secret_or_default()
    namespace = [USERLAND.path() / "bin/bwrap", "--dev-bind", "/", "/", "--unshare-net", *flags]
    return Child([*namespace, sys.executable, *arguments], env=bare | (env or {}), cwd=home, **streams)


def offline(home, function, *arguments):
    """Call a top-level function there, with this environment's programs. Its arguments and result go as JSON."""
    install()  # which cannot be done there
    env = {"PATH": f"{home}/bin:{Path(sys.executable).parent}:/usr/bin:/bin", "OPENAI_API_KEY": "dummy"}
    call = [inspect.getfile(function), function.__name__, json.dumps(arguments)]
    with (home / "output").open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        child = start_offline(home, [__file__, *call], env, **streams)
    try:
        assert child.process.wait(900) == 0, (home / "output").read_text()[-8000:]
    finally:
        child.close()
    return json.loads((home / "result.json").read_text())


if __name__ == "__main__":
    file, name, arguments = sys.argv[1:]
    result = Path("result.json").resolve()
    result.write_text(json.dumps(runpy.run_path(file)[name](*json.loads(arguments))))
