"""What the first release wrote still opens whole. Its own commands made the files in tests/data/0.1.0.

They are the runs of `reference` and `noop`, the folder of a server with two finished episodes and a killed one, the
index of those, and the task that `chaingym new` starts. Never edit them or make them again.
"""

import json
import shutil

import pytest

from chaingym.results.card import Card
from chaingym.results.index import Index
from chaingym.results.plan import Plan
from chaingym.results.record import Record
from chaingym.tasks.world import world
from views.reports import STORED
from views.support import chaingym

RESULTS = STORED / "results"
KINDS = {"card.json": Card, "run.json": Plan, "index.json": Index}


def assert_holds(read, stored):
    """Everything that was stored is there. Fields that were added since may stand beside it."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            assert_holds(read[name], value)
    elif isinstance(stored, list):
        for item, value in zip(read, stored, strict=True):
            assert_holds(item, value)
    else:
        assert read == stored


@pytest.mark.parametrize("path", sorted(STORED.rglob("*.json")), ids=lambda path: str(path.relative_to(STORED)))
def test_a_document_loses_nothing(path):
    assert_holds(KINDS.get(path.name, Record).read(path).model_dump(mode="json"), json.loads(path.read_text()))


def test_a_killed_episode_keeps_its_steps():
    record = Record.read(RESULTS / "mcp/episodes/wrap-eth.4.1.partial")
    assert [step.name for step in record.steps] == ["get_task", "send_transaction"]
    assert record.moves[0].value == 10**16


def test_the_report_has_the_same_scores(tmp_path):
    world()  # Its first build shows progress on stderr, where the report should have nothing to say.
    result = chaingym("report", RESULTS, "--out", tmp_path)
    assert result.returncode == 0 and not result.stderr, result.stderr
    now, then = (Index.read(folder / "index.json").configs for folder in (tmp_path, STORED))
    assert {entry.config: entry.mark_floor for entry in now} == {entry.config: entry.mark_floor for entry in then}
    assert all(entry.stale for entry in now)


def test_two_runs_are_compared():
    found = json.loads(chaingym("compare", RESULTS / "reference", RESULTS / "noop", "--json").stdout)
    assert (found["pairs"], found["wins"], found["difference"]["score"]) == (5, 5, 100)


def test_each_step_is_exported(tmp_path):
    assert chaingym("export", "atif", RESULTS / "reference", "--out", tmp_path).returncode == 0
    paths = sorted(RESULTS.glob("reference/episodes/*"))
    assert len(paths) == 5
    for path in paths:
        record = Record.read(path)
        exported = json.loads((tmp_path / f"{path.stem}.atif.json").read_text())
        first, *rest = exported["steps"]
        replies = [step["observation"]["results"][0]["content"] for step in rest]
        assert (first["message"], replies) == (record.prompt, [step.observation for step in record.steps])
        assert exported["extra"]["reward"] == 1


def test_replay_says_that_the_task_has_changed_and_which_version_made_the_record(tmp_path):
    run = shutil.copytree(RESULTS / "noop", tmp_path / "run")
    result = chaingym("replay", run, "--tasks", STORED / "tasks")
    said = result.stdout + result.stderr
    assert result.returncode == 1
    for task in Plan.read(run / "run.json").tasks:
        assert f"The task {task} has changed since chaingym 0.1.0 made this record." in said
    (of_card,) = [line for line in result.stderr.splitlines() if "card.json" in line]
    assert "have changed since chaingym 0.1.0 made it" in of_card


def test_the_task_folder_is_the_same_task_and_can_be_played(tmp_path):
    result = chaingym("run", "--tasks", STORED / "tasks", "--agent", "reference", "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    now, then = (Record.read(folder / "episodes/my-vault.0.1.json") for folder in (tmp_path, RESULTS / "reference"))
    assert (now.task_digest, now.verdict.reward) == (then.task_digest, 1)
    assert (now.own_tools, then.own_tools) == ("off", "unknown")


def test_records_with_no_card_need_the_folder_of_a_users_task(tmp_path):
    shutil.copytree(RESULTS / "reference/episodes", tmp_path / "served/episodes")
    assert "Give its folder with --tasks" in chaingym("report", "served", cwd=tmp_path).stderr
    assert chaingym("report", "served", "--tasks", STORED / "tasks", cwd=tmp_path).returncode == 0
