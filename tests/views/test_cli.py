import json
import os
import subprocess
import sys

import pytest

from chaingym import Episode, task_ids
from chaingym.cli.options import read_pins
from chaingym.cli.output import print_table
from chaingym.harness_adapters.run import QUICK_SAMPLE
from chaingym.results.card import Card
from chaingym.results.record import VERSION
from views.support import CHAINGYM, chaingym, records


@pytest.mark.parametrize(("agent", "reward"), [("reference", 1.0), ("noop", 0.0)])
def test_the_quick_sample(tmp_path, agent, reward):
    result = chaingym("run", "--agent", agent, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (folder,) = (tmp_path / "runs").iterdir()
    assert {record.task: record.verdict.reward for record in records(folder)} == dict.fromkeys(QUICK_SAMPLE, reward)
    assert all(task in result.stdout for task in QUICK_SAMPLE)
    card = Card.read(folder / "card.json")
    assert (card.name, card.total.total, card.total.score) == (agent, len(QUICK_SAMPLE), 100 * reward)
    assert all((folder / row.record).is_file() for row in card.rows)


def test_a_run_is_kept_and_replays(tmp_path):
    assert chaingym("run", "wrap-eth", "--agent", "reference", "--seeds", 2, "--out", tmp_path).returncode == 0
    before = records(tmp_path)
    for command in (["run", "wrap-eth", "--agent", "noop"], ["serve", "wrap-eth"]):
        again = chaingym(*command, "--out", tmp_path)
        assert again.returncode == 2 and "another --out" in again.stderr
    assert records(tmp_path) == before and [record.seed for record in before] == [0, 1]

    path = tmp_path / "episodes/wrap-eth.1.1.json"
    assert chaingym("replay", path).returncode == 0
    path.write_text(path.read_text().replace('"reward": 1.0', '"reward": 0.9'))
    result = chaingym("replay", tmp_path)
    assert result.returncode == 1 and "Confirmed" in result.stdout and "`reward` is 0.9" in result.stderr


def test_list_and_show():
    rows = json.loads(chaingym("list", "--json").stdout)
    assert [row["id"] for row in rows] == task_ids()
    family = {"id": "send-eth", "track": "execute", "language": None, "difficulty": "easy"}
    assert family | {"network": "ethereum", "instances": None} in rows
    assert all(row["instances"] >= 1 for row in rows if row["track"] == "build")
    assert {row["network"] for row in rows if row["track"] != "execute"} == {None}
    shown = chaingym("show", "send-eth", "--seed", 7, "--param", "amount=1.5").stdout
    assert Episode("send-eth", 7, {"amount": "1.5"}).prompt in shown and '"amount": "1.5"' in shown


def test_check_has_a_row_per_task():
    result = chaingym("check", "send-eth", "wrap-eth", "--seeds", 1)
    assert result.returncode == 0, result.stdout
    assert [(row.split()[0], row.split()[-1]) for row in result.stdout.splitlines()[2:]] == (
        [("send-eth", "ok"), ("wrap-eth", "ok")]
    )


def test_check_fails_an_oracle_that_passes_anything(tmp_path):
    (tmp_path / "lax.py").write_text(
        "from chaingym import Check\n"
        "from chaingym.protocols.tokens.families.wrap_eth import WrapEth\n"
        "from chaingym.tasks.onchain.family import Family\n"
        "class Lax(WrapEth):\n"
        "    def check(self, ledger): yield Check('anything', True)\n"
        "def tasks(): return {'lax': lambda: Family('lax', Lax)}\n"
    )
    (package := tmp_path / "lax-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: lax\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[chaingym.tasks]\nlax = lax:tasks\n")
    result = chaingym("check", "lax", "--seeds", 1, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert result.returncode == 1 and "lax: " in result.stdout and "problems: " in result.stdout


def test_world_export(tmp_path):
    assert chaingym("world", "export", tmp_path / "world.json").returncode == 0
    assert "0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2" in json.loads((tmp_path / "world.json").read_text())["accounts"]


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("show send-et", 2, "Did you mean send-eth"),
        ("list exeute", 2, "Did you mean execute"),
        ("show execute", 2, "`chaingym list execute`"),
        ("run --agent nobody", 2, "The agents are: "),
        ("serve", 2, "Name a task"),
        ("serve wrap-eth --param amount", 2, "NAME=VALUE"),
        ("serve wrap-eth --out file/runs", 2, "not a writable folder"),
        ("replay file", 1, "not a record"),
        ("run wrap-eth --agent noop", 1, "Could not install"),
    ],
)
def test_an_error_is_one_line(tmp_path, command, status, cause):
    (tmp_path / "file").touch()
    result = chaingym(*command.split(), cwd=tmp_path, env=os.environ | {"CHAINGYM_CACHE": str(tmp_path / "file")})
    (line,) = result.stderr.splitlines()
    assert result.returncode == status and cause in line


def test_version_and_help():
    assert chaingym("--version").stdout == f"chaingym {VERSION}\n"
    commands = chaingym("--help", env=os.environ | {"COLUMNS": "80"}).stdout.partition("Commands:")[2]
    assert "replay" in commands and "..." not in commands


def test_a_reader_that_stops_early_gets_no_error():
    read, write = os.pipe()
    os.close(read)
    with os.fdopen(write, "w") as closed:
        assert not subprocess.run([*CHAINGYM, "list", "quiz"], stdout=closed, stderr=subprocess.PIPE).stderr


def test_pins():
    assert read_pins([" amount = 1.5", "slippage=None", "amount=1.5"]) == {"amount": "1.5", "slippage": None}


def test_text_stays_text_in_a_table(capsys):
    print_table(["a"], [["[/bold] :smile: \x1b[2J\ud800"]])
    assert r"[/bold] :smile: \x1b[2J\ud800" in capsys.readouterr().out


def test_the_command_line_loads_no_server_or_engine():
    code = "import sys, chaingym.cli; print({'mcp', 'web3', 'uvicorn', 'chaingym.env.episode'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_listing_and_help_load_no_task_and_no_heavy_library():
    code = (
        "import sys; from chaingym.cli import app; app(['list'], standalone_mode=False);"
        "print({'yaml', 'eth_abi', 'mcp', 'rich'} & set(sys.modules))"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", code], text=True).splitlines() for _ in range(2)]
    assert outputs[0][:-1] == outputs[1][:-1] and outputs[1][-1] == "set()"
