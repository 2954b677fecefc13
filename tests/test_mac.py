"""What a Mac's user meets, on the stand-in in tests/fake_mac. No real Mac runs these."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from examples import ROOT
from views.support import records

from chaingym.env.registry import load_task
from chaingym.harness_adapters.run import QUICK_SAMPLE

# Print what each language's sandbox would mount, and install nothing.
MOUNTS = """
import json
from pathlib import Path
from chaingym.env.registry import load_task, summaries
from chaingym.env.sandbox import near, supervised
from chaingym.toolchain import cache, conda, foundry, npm, pypi

for module in (cache, conda, npm, pypi, near, supervised):
    module.cached = lambda name, *_: Path(name)
tasks = {task.language: task.id for task in summaries(["execute", "build"])}
toolchains = [load_task(id).instance(0, {}).layout().toolchain for id in tasks.values()]
mounted = {str(path) for toolchain in toolchains for path in supervised.host_files(toolchain).values()}
print(json.dumps({"mounted": sorted(mounted), "anvil": foundry.package("anvil").name}))
"""


@pytest.fixture
def on_a_mac(tmp_path):
    """Run a command on a Mac that has no Docker."""
    environment = os.environ | {
        "PYTHONPATH": str(ROOT / "tests/fake_mac"),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "DOCKER_HOST": f"unix://{tmp_path}/none",
    }

    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    return run


def test_the_guide_plays_the_onchain_sample_and_says_what_docker_would_add(on_a_mac, tmp_path):
    (script,) = re.findall(r"^```sh tested\n(.*?)^```", (ROOT / "docs/mac.md").read_text(), re.DOTALL | re.MULTILINE)
    result = on_a_mac("bash", "-ec", script)
    onchain = [id for id in QUICK_SAMPLE if load_task(id).track == "execute"]
    assert {record.task: record.verdict.reward for record in records(tmp_path / "runs/first")} == dict.fromkeys(
        onchain, 1
    )
    said = " ".join(result.stderr.split())
    assert "Docker would add" in said and "leaves out build-stablecoin" in said and "bubblewrap" not in said


def test_the_host_gets_programs_for_macos_and_every_sandbox_programs_for_linux(on_a_mac):
    found = json.loads(on_a_mac(sys.executable, "-c", MOUNTS).stdout)
    assert found["anvil"] == "@foundry-rs/anvil-darwin-arm64"
    native = [path for path in found["mounted"] if path.startswith(("conda/", "npm/@foundry-rs"))]
    for program in ("userland", "node", "rust", "forge", "cast"):
        assert any(f"{program}-" in path for path in native), program
    assert [path for path in native if not re.search("-linux-(aarch64|arm64)", path)] == []
