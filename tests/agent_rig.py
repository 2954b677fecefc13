"""Plays an agent against a scripted model, in a network namespace with an empty environment and home.

`Rig` starts this file there, and sends it one scene a line.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from offline import start_offline
from scripted_model import ScriptedModel

from chaingym.baselines import tool_loop
from chaingym.env.options import DEFAULTS
from chaingym.errors import UsageError
from chaingym.harness_adapters.agent import Setup
from chaingym.harness_adapters.agents import _client
from chaingym.harness_adapters.job import Job, play
from chaingym.harness_adapters.setup import configure, read_skill
from chaingym.tool_server import server
from chaingym.toolchain.npm import NpmPackage, install

# By program: the package, and the program's place in it.
CLIENTS = {
    "x86_64": {
        "claude": (
            NpmPackage(
                "@anthropic-ai/claude-code-linux-x64",
                "2.1.358",
                "sha512-hJzq7K+oWwLZAe6VlpCAvk2WE3ZQKybzSveBE3a+9VD5ICQHkoc+J5wu1aiabJuTafMImHES9i9CQYI6LfF1KA==",
            ),
            "claude",
        ),
        "codex": (
            NpmPackage(
                "@openai/codex",
                "0.177.4-linux-x64",
                "sha512-DRvCCqRt4krDATyxcEYVHHniCshGkSlDOAyZXp0APe1y9F3ZFlDnNKZSnGVtQVUPhjR/h5t4GeT8jCp/kUnfFw==",
            ),
            "vendor/*/bin/codex",
        ),
        "opencode": (
            NpmPackage(
                "opencode-linux-x64-baseline",
                "1.19.5",
                "sha512-9kA+st3XXtCXMPx5f3Ld1u19uoHTO2u2Btt8a2cqhJ4GIqVbD1mXLevj3LHFEmtuQoFGk+UstGnl38sCqXj5sQ==",
            ),
            "bin/opencode",
        ),
    },
    "aarch64": {
        "claude": (
            NpmPackage(
                "@anthropic-ai/claude-code-linux-arm64",
                "2.1.358",
                "sha512-Ygp6cwBQruDgABJMGuNqU9vzBke06TY2XnS6TWr+7LgQfiKSBwqrrTFmKCICdVQRZIw1+Z8OToxAMqvUq+caEg==",
            ),
            "claude",
        ),
        "codex": (
            NpmPackage(
                "@openai/codex",
                "0.177.4-linux-arm64",
                "sha512-vjnkpPe0ZsQRgJSin3gjQ7pxkwXwjNKl6JCVna1aATurelz76ezktRGvjhkZY+T8GK/bGsjFiBgVAtOXt1nM1Q==",
            ),
            "vendor/*/bin/codex",
        ),
        "opencode": (
            NpmPackage(
                "opencode-linux-arm64",
                "1.19.5",
                "sha512-u2HFRI6v1nNMVKiV34An8XrGBxJeZ+RCg2tYu3SqlGODKqKsr5RoEbaX1tnsfGb+rETh9AJVX9kS8dSZXPufsA==",
            ),
            "bin/opencode",
        ),
    },
}[platform.machine()]


def client(program):
    package, place = CLIENTS[program]
    return next(package.path().glob(place))


class Rig:
    def __init__(self, folder):
        install(package for package, _ in CLIENTS.values())
        (programs := folder / "bin").mkdir()
        for program in CLIENTS:
            (programs / program).symlink_to(client(program))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._child = start_offline(folder, [__file__], **pipes)

    def play(self, **scene):
        """Takes the arguments of `_play`."""
        process = self._child.process
        process.stdin.write(json.dumps(scene).encode() + b"\n")
        process.stdin.flush()
        return json.loads(process.stdout.readline())

    def close(self):
        with closing(self._child):
            self._child.process.communicate(timeout=60)


def _play(
    setup,
    script,
    task,
    home=None,
    env=None,
    options=None,
    seconds=120,
    margin=_client.MARGIN_SECONDS,
    beat=server.PROGRESS_SECONDS,
):
    """`home` has the user's files by path. MODEL_URL and HOME_DIR are filled in everywhere.

    The tool loop's waits between retries take no time, and are listed under `waits`.
    """
    before = dict(os.environ)
    server.PROGRESS_SECONDS = beat
    waits = []
    tool_loop.sleep = waits.append
    _client.MARGIN_SECONDS = margin  # a wide one brings the time limit near, however fast the machine is
    with ScriptedModel(turns := []) as model, tempfile.TemporaryDirectory(dir=".") as name:
        root, out = Path(name, "home").resolve(), Path(name, "out").resolve()
        root.mkdir()
        filled = json.dumps([setup, script, home or {}, env or {}]).replace("MODEL_URL", model.url)
        setup, turns[:], home, env = json.loads(filled.replace("HOME_DIR", str(root)))
        for path, text in home.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
            (root / path).chmod(0o700)
        os.environ |= {"HOME": str(root), "PATH": f"{root}/bin:{before['PATH']}", **env}
        try:
            setup = Setup(**setup | {"skill": setup.get("skill") and read_skill(root / setup["skill"])})
            job = Job(setup, configure(setup), task, 0, out, options=DEFAULTS.but(**options or {}), time_limit=seconds)
            record = play(job).model_dump(mode="json")
        finally:
            os.environ.clear()
            os.environ |= before
        after = {str(file.relative_to(root)): file for file in root.rglob("*") if file.is_file()}
        return record | {
            "requests": model.requests,
            "headers": model.headers,
            "waits": waits,
            "stored": "".join(file.read_text() for file in out.rglob("*") if file.is_file()),
            "changed": sorted(
                path
                for path in {*home, *after}
                if path not in after or after[path].read_text(errors="replace") != home.get(path)
            ),
        }


if __name__ == "__main__":
    for line in sys.stdin:
        try:
            print(json.dumps(_play(**json.loads(line))), flush=True)
        except UsageError as error:
            print(json.dumps({"refused": str(error)}), flush=True)
