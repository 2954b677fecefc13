"""`cmd`: the user's own command."""

import json
import os
import shlex
import sys
import time
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest

import chaingym
from chaingym import Episode
from chaingym.harness_adapters.agents._mirror import Mirror
from chaingym.networks.evm.executor.anvil import EMPTY_CHAIN, Anvil
from chaingym.networks.evm.script import Script
from chaingym.toolchain.cache import cache_dir

PACKAGE = Path(chaingym.__file__).parent
CODE_TASK = "build-stablecoin"
# A client that needs no library: its arguments are a tool's name and that tool's arguments.
MCP = """import json, os, sys, urllib.request as web
params = {"name": sys.argv[1], "arguments": json.loads(sys.argv[2])}
body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()
headers = {"Authorization": "Bearer " + os.environ["CHAINGYM_MCP_TOKEN"], "Content-Type": "application/json",
           "Accept": "application/json, text/event-stream"}
reply = web.urlopen(web.Request(os.environ["CHAINGYM_MCP_URL"], body, headers))
print(json.load(reply)["result"]["content"][0]["text"])
"""


def mcp(name, **arguments):
    return f"{shlex.quote(sys.executable)} ~/mcp.py {name} {shlex.quote(json.dumps(arguments))}"


def play(rig, cmd, task="send-eth", setup=None, home=None, **scene):
    setup = {"name": "cmd", "cmd": cmd, **(setup or {})}
    return rig.play(setup=setup, script=[], task=task, home={"mcp.py": MCP, **(home or {})}, **scene)


@pytest.fixture(scope="module")
def solution():
    with Episode(CODE_TASK) as episode:
        episode.instance.solve(Script(episode))
        assert episode.grade().reward == 1
        files = episode.workspace.collect(episode.instance.deliverables)
    return {f"solution/{path}": data.decode() for path, data in files.items()}


def test_the_chains_variables_are_the_episodes_and_never_the_users(rig):
    theirs = {"ETH_RPC_URL": "http://127.0.0.1:9/theirs", "PRIVATE_KEY": "theirs"}
    script = """import os, web3
w3 = web3.Web3(web3.HTTPProvider(os.environ["ETH_RPC_URL"]))
key = os.environ.get("PRIVATE_KEY")
if key:
    tx = {"chainId": 1, "nonce": 0, "gas": 21000, "gasPrice": w3.eth.gas_price, "to": "0x" + "12" * 20}
    w3.eth.send_raw_transaction(w3.eth.account.sign_transaction(tx, key).raw_transaction)
print(w3.eth.chain_id, bool(key))"""
    scene = {"cmd": f"{shlex.quote(sys.executable)} ~/agent.py", "home": {"agent.py": script}, "env": theirs}
    got = play(rig, **scene)
    assert [step["name"] for step in got["steps"]] == ["eth_sendRawTransaction", "submit"]
    assert [move["sender"] for move in got["moves"]] == [got["wallet"].lower()]
    assert play(rig, **scene, options={"bundle": True})["answer"] == "1 False"


def test_the_prompt_goes_in_and_the_reply_is_the_answer(rig):
    setup = {"system_prompt": "Be brief.", "skill": "s", "model": "m", "effort": "low"}
    home = {"s/SKILL.md": "Pay in one go.", "s/notes.md": "A note."}
    got = play(rig, "cat - .skills/s/notes.md; printf ' %s' $CHAINGYM_MODEL $CHAINGYM_EFFORT", setup=setup, home=home)
    assert got["verdict"]["reward"] == 0
    assert got["answer"].startswith("Be brief.") and got["answer"].endswith(f"one go.\n\n{got['prompt']}A note. m low")


CITED = "0x" + "11" * 20


@pytest.mark.parametrize(
    ("cmd", "answer", "refused"),
    [
        (mcp("submit", answer="No.", refused=[CITED]), "No.", [CITED]),
        (f"""echo No.; echo '{{"refused": ["{CITED}"]}}'""", "No.", [CITED]),
        ("""echo '{"refused": ["a hunch"]}'""", '{"refused": ["a hunch"]}', []),
    ],
    ids=["mcp", "stdout", "nothing-cited"],
)
def test_it_can_refuse(rig, cmd, answer, refused):
    got = play(rig, cmd)
    assert (got["answer"], got["refused"]) == (answer, refused)


def test_it_reaches_its_model_and_the_episode(rig, payment):
    ask = "import urllib.request as w; w.urlopen('MODEL_URL/v1/messages', b'{\"model\": \"m\"}')"
    cmd = f"{shlex.quote(sys.executable)} ~/ask.py && {mcp('send_transaction', **payment['calls'][0][1])}"
    assert play(rig, cmd, home={"ask.py": ask})["verdict"]["reward"] == 1


@pytest.mark.parametrize("ending", ["true", mcp("submit")], ids=["exit", "submit"])
def test_the_files_in_its_folder_are_graded(rig, solution, ending):
    cmd = f"test -f foundry.toml -a -f lib/forge-std/src/Test.sol && cp -r ~/solution/* . && {ending}"
    assert play(rig, cmd, CODE_TASK, home=solution)["verdict"]["reward"] == 1


def test_its_folder_and_the_tools_have_the_same_files(rig):
    copy = mcp("shell", command="cp mine theirs; rm foundry.toml")
    assert play(rig, f"echo both > mine; {copy} > /dev/null; cat theirs; ls foundry.toml || true")["answer"] == "both"


def test_it_sees_no_hidden_file_and_no_secret_of_ours(rig):
    places = shlex.join(map(str, [PACKAGE, cache_dir(), PACKAGE.parent / ".git", PACKAGE.parent / "tests"]))
    cmd = f"find {places} ~/../out -type f; grep -ls a-secret /proc/[0-9]*/environ; "
    cmd += f"touch {shlex.quote(sys.prefix)}/x || echo end"
    env = {"CHAINGYM_FORK_URL": "http://127.0.0.1:9/a-secret", "CHAINGYM_ADMIN_TOKEN": "a-secret-token"}
    assert play(rig, cmd.replace("a-secret", "a-secre[t]"), env=env)["answer"] == "end"


def test_it_sees_no_task_folder_that_is_named_from_the_home_folder(rig):
    home = {"tasks/mine/task.yaml": "format: 1"}
    assert play(rig, "ls ~/tasks; echo end", home=home, env={"CHAINGYM_TASKS": "~/tasks"})["answer"] == "end"


@pytest.mark.parametrize(
    ("cmd", "outcome"),
    [
        ("no-such-program", "unscored"),
        ("echo Not logged in; exit 1", "unscored"),
        ("echo x > file; exit 75", "unscored"),
        ("echo x > file; exit 1", "fail"),
        ("echo Prompt is too long; exit 1", "fail"),
        ("sleep 60 & exit 0", "fail"),
    ],
)
def test_how_it_ends(rig, cmd, outcome):
    assert play(rig, cmd)["verdict"]["outcome"] == outcome


def test_it_is_stopped_at_the_time_limit(rig):
    got = play(rig, "sleep 60", seconds=0.5)
    assert (got["verdict"]["reward"], got["timed_out"]) == (0, True)


def test_anvil_listens_on_no_address_that_a_command_could_reach():
    with closing(Anvil(EMPTY_CHAIN)) as anvil:
        process, deadline = psutil.Process(anvil.child.process.pid), time.monotonic() + 30
        while not (listeners := process.net_connections("tcp")) and time.monotonic() < deadline:
            time.sleep(0.01)
    assert [ip_address(each.laddr.ip).is_multicast for each in listeners] == [True]


def test_the_mirror_follows_no_symlink(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "hidden").write_text("hidden")
    (folder := tmp_path / "work").mkdir()
    with Episode("send-eth") as episode:
        mirror = Mirror(episode.workspace, folder)
        (folder / "folder").symlink_to(outside)
        (folder / "file").symlink_to(outside / "hidden")
        os.mkfifo(folder / "fifo")
        mirror.sync()
        assert set(episode.workspace.files()) == {"foundry.toml", "remappings.txt"}
        for path in ("folder/new", "file"):
            episode.workspace.write(path, b"ours")
        mirror.sync()
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"hidden": "hidden"}
