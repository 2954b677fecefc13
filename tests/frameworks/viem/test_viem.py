"""A scripted viem agent, which `--agent cmd` plays in a network namespace of its own."""

import json
import shutil
from pathlib import Path

from offline import offline

from chaingym.results.record import Record
from chaingym.results.replay import replay
from chaingym.toolchain import npm

HERE = Path(__file__).parent
PACKAGES = [npm.NpmPackage(**row) for row in json.loads((HERE / "packages.json").read_text())]


def run(home):
    import subprocess

    command = f"{home}/bin/node {home}/agent.mjs"
    subprocess.run(["chaingym", "run", "ens-register", "--agent", "cmd", "--cmd", command, "--out", "out"], check=True)


def test_it_simulates_waits_registers_and_resolves(tmp_path):
    npm.install(PACKAGES)
    for package in PACKAGES:  # These are copies, because the command cannot see the cache.
        shutil.copytree(package.path(), tmp_path / "node_modules" / package.name)
    shutil.copytree(npm.node().parent.parent, tmp_path, symlinks=True, dirs_exist_ok=True)
    shutil.copy(HERE / "agent.mjs", tmp_path)
    offline(tmp_path, run, str(tmp_path))

    (record,) = map(Record.read, tmp_path.glob("out/episodes/*.json"))
    assert record.verdict.outcome == "pass", record.verdict
    assert json.loads(record.answer) == {
        "before": None,
        "simulated": ["success", "failure", "success"],
        "confirmations": 13,
        "rentWasForeseen": True,
        "address": record.wallet,
        "name": f"{record.params['name']}.eth",
        "text": None,
    }
    sending = "eth_sendRawTransaction"
    assert [step.name for step in record.steps] == ["lookup", "lookup", sending, "wait", sending, "submit"]
    assert replay(record).reward == 1
