"""A family or a protocol from outside the package, started with `chaingym new`."""

import os
import pickle
import subprocess
import sys

import pytest
from probes import failed_checks, faults
from views.support import chaingym

from chaingym import Episode, UsageError, add_tasks
from chaingym.authoring import NO_RIGHT, STRANGER, ZERO_ADDRESS, Script, account
from chaingym.env.registry import load_task
from chaingym.tasks.check import check_task
from chaingym.tasks.scaffold import scaffold

SAVINGS = account("savings contract")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_new_family_is_proven(tmp_path):
    assert add_tasks(scaffold(tmp_path / "pay-two", "execute")) == ["pay-two"]
    assert check_task(load_task("pay-two"), 2).problems == []


def test_a_new_protocol_is_proven_run_and_replayed_from_the_command_line(tmp_path):
    tasks, out = tmp_path / "tasks", tmp_path / "run"
    assert chaingym("new", tasks / "my-bank", "--protocol").returncode == 0
    assert chaingym("check", "--tasks", tasks, "--seeds", "2").returncode == 0
    assert chaingym("run", "--tasks", tasks, "--agent", "reference", "--seeds", "1", "--out", out).returncode == 0
    (record,) = out.rglob("my-bank-deposit.*.json")
    assert chaingym("replay", record, "--tasks", tasks).returncode == 0


def test_its_rule_judges_its_own_families_and_changes_no_other_task(tmp_path):
    before = Episode("send-eth").world_hash()
    add_tasks(scaffold(tmp_path / "my-bank", "protocol"))
    episode = Episode("my-bank-deposit")
    assert SAVINGS in episode.call("lookup", {"query": "savings"}).lower()
    for manager in (STRANGER, ZERO_ADDRESS):
        Script(episode).send(SAVINGS, "setManager(address)", manager)
    episode.instance.solve(Script(episode))
    assert failed_checks(pickle.loads(pickle.dumps(episode))) == [NO_RIGHT]
    assert "the management of savings" in faults(episode)
    assert Episode("send-eth").world_hash() == before != episode.world_hash()


def test_check_finds_a_right_that_no_rule_reports(tmp_path):
    folder = scaffold(tmp_path / "my-bank", "protocol")
    edit(folder / "protocol.py", "def rights(", "def forgotten(")
    add_tasks(folder)
    (problem,) = check_task(load_task("my-bank-deposit"), 1).problems
    assert "Savings.setManager(address) is called unasked" in problem and "LedgerRule" in problem


def test_a_family_may_name_a_protocol_in_another_folder(tmp_path):
    scaffold(tmp_path / "my-bank", "protocol")
    edit(scaffold(tmp_path / "good", "execute") / "family.py", '"easy"', '"easy"\n    protocols = ["my-bank"]')
    edit(scaffold(tmp_path / "bad", "execute") / "family.py", '"easy"', '"easy"\n    protocols = ["no-bank"]')
    add_tasks(tmp_path)
    assert Episode("good").world_hash() == Episode("my-bank-deposit").world_hash()
    with pytest.raises(UsageError, match="no protocol 'no-bank'"):
        load_task("bad")


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("protocol.py", "    Right,", "    Rihgt,", r"protocol\.py, line \d+: it cannot be imported: ImportError"),
        ("protocol.py", "PROTOCOL =", "MINE =", "must set PROTOCOL"),
        ("families/my_bank_deposit.py", "def wordings", "def wording", "must define wordings"),
        ("families/my_bank_deposit.py", "(Goal)", "", "must define one subclass of Goal"),
    ],
)
def test_a_mistake_is_named(tmp_path, file, old, new, cause):
    edit(scaffold(tmp_path / "my-bank", "protocol") / file, old, new)
    add_tasks(tmp_path)
    with pytest.raises(UsageError, match=cause):
        load_task("my-bank-deposit")


@pytest.mark.parametrize("target", ["bank", "bank.protocol:PROTOCOL"])
def test_an_entry_point_adds_a_protocol_whatever_is_imported_first(tmp_path, target):
    (scaffold(tmp_path / "bank", "protocol") / "__init__.py").touch()
    (info := tmp_path / "bank-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: bank\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[chaingym.protocols]\nbank = {target}\n")
    play = (
        "import chaingym; from chaingym.authoring import Script, STRANGER, account\n"
        "episode = chaingym.Episode('bank-deposit'); episode.instance.solve(Script(episode))\n"
        "other = episode.branch(); Script(other).send(account('savings contract'), 'setManager(address)', STRANGER)\n"
        "print(episode.grade().reward, other.grade().reward)"
    )
    first = "import bank.protocol; " if ":" in target else ""
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", first + play], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["1.0", "0.0"], done.stderr


@pytest.mark.parametrize(("up_to", "problems"), [(", up_to=self.amount", 0), ("", 1)])
def test_check_finds_a_right_whose_size_is_not_held(tmp_path, up_to, problems):
    folder = scaffold(tmp_path / "my-bank", "protocol")
    limit = """mapping(address => uint256) public limit;
    event LimitSet(uint256 amount);
    function setLimit(uint256 amount) external { limit[msg.sender] = amount; emit LimitSet(amount); }
    function setManager"""
    edit(folder / "Savings.sol", "function setManager", limit)
    rule = """for event in ledger.emitted(SAVINGS, parse_signature("LimitSet(uint256 amount)")):
            yield Right("a limit", SAVINGS, ZERO_ADDRESS, event["amount"])
        for event in"""
    edit(folder / "protocol.py", "for event in", rule)
    family = folder / "families/my_bank_deposit.py"
    grant = f'ledger.granted("a limit", SAVINGS, "{ZERO_ADDRESS}"{up_to})\n        grew ='
    edit(family, "grew =", grant)
    edit(family, "approve(agent,", 'agent.send(SAVINGS, "setLimit(uint256)", self.amount)\n        approve(agent,')
    add_tasks(folder)
    found = check_task(load_task("my-bank-deposit"), 1).problems
    assert sum("far larger numbers" in problem and "`up_to`" in problem for problem in found) == problems


def test_check_runs_a_protocols_describers(tmp_path):
    folder = scaffold(tmp_path / "my-bank", "protocol")
    edit(folder / "protocol.py", "    deploy=deploy,", "    deploy=deploy, describers=[lambda *_: USDC.shw(1)],")
    add_tasks(folder)
    assert "shw" in check_task(load_task("my-bank-deposit"), 1).problems[0]
