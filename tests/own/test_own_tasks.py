"""Folders and packages of the user's own tasks."""

import os
import pickle
import subprocess
import sys
import zipfile
from functools import partial

import gymnasium
import pytest
from own_tasks import QUIZ, add_eval, write_eval
from views.support import chaingym

from chaingym import Episode, UsageError, add_tasks, task_ids
from chaingym.env.registry import TASKS, load_task
from chaingym.tasks.check import check_task
from chaingym.tasks.scaffold import scaffold


@pytest.mark.parametrize("track", ["build", "secure", "test", "audit"])
def test_a_scaffold_is_proven(tmp_path, track):
    assert add_tasks(scaffold(tmp_path / "mine", track)) == ["mine"]
    task = load_task("mine")
    assert (task.track, check_task(task).problems) == (track, [])


@pytest.mark.parametrize(
    ("name", "fault"), [("send-eth", "already"), ("My Task", "cannot be an id"), ("old", "exists")]
)
def test_a_scaffold_replaces_nothing(tmp_path, name, fault):
    (tmp_path / "old").mkdir()
    with pytest.raises(UsageError, match=fault):
        scaffold(tmp_path / name, "build")


@pytest.mark.parametrize(("id", "fault"), [("send-eth", "taken by a built-in task"), ("build", "cannot be an id")])
def test_a_refused_folder_changes_nothing(tmp_path, id, fault):
    before = task_ids()
    with pytest.raises(UsageError, match=fault):
        add_eval(tmp_path, id, QUIZ)
    assert task_ids() == before


def test_folders_may_nest_but_not_share_an_id(tmp_path):
    add_eval(tmp_path / "one", "ask", QUIZ)
    assert add_tasks(tmp_path / "one/benchmarks/demo") == ["ask"]
    with pytest.raises(UsageError, match=r"taken by .*one"):
        add_eval(tmp_path / "two", "ask", QUIZ)
    with pytest.raises(UsageError, match="not a folder"):
        add_tasks(tmp_path / "three")


def test_spawned_workers_have_the_gymnasium_id(tmp_path):
    add_eval(tmp_path, "ask", QUIZ)
    make = partial(gymnasium.make, "chaingym:chaingym/ask-v0")
    envs = gymnasium.vector.AsyncVectorEnv([make], context="spawn", shared_memory=False)
    try:
        envs.reset(seed=0)
        assert envs.step([{"name": "submit", "arguments": {"answer": "6"}}])[1].tolist() == [1.0]
    finally:
        envs.close()


def test_pickles_and_specs_bring_their_folder(tmp_path, monkeypatch):
    path = write_eval(tmp_path, "ask", QUIZ)
    add_tasks(tmp_path)
    data, spec = pickle.dumps(Episode("ask")), gymnasium.spec("chaingym/ask-v0")
    monkeypatch.setenv(TASKS, "")
    assert pickle.loads(data).call("submit", {"answer": "6"}).ok
    monkeypatch.setenv(TASKS, "")
    assert gymnasium.make(spec).reset()[1]["task"] == "ask"
    monkeypatch.setenv(TASKS, "")
    path.write_text(path.read_text().replace("6", "7"))
    code = "import pickle, sys; pickle.load(sys.stdin.buffer)"
    assert b"are not those" in subprocess.run([sys.executable, "-c", code], input=data, capture_output=True).stderr


def test_the_command_line(tmp_path):
    own, out = tmp_path / "own", tmp_path / "out"
    assert chaingym("new", own / "mine").returncode == 0
    write_eval(own, "ask", QUIZ)
    assert chaingym("check", "ask", "--tasks", own).returncode == 0
    assert "2 of 2 passed" in chaingym("run", "--tasks", own, "--agent", "reference", "--out", out).stdout
    assert chaingym("replay", out, "--tasks", own).stdout.count("Confirmed") == 3  # and the card
    assert "Give its folder with --tasks" in chaingym("replay", out).stderr
    (own / "mine/hidden/notes.txt").write_text("A change.")
    assert "digest of the task's files" in chaingym("replay", out, "--tasks", own).stderr


FAMILY = """
from chaingym.protocols.tokens.families.wrap_eth import WrapEth

class WrapPolitely(WrapEth):
    def wordings(self):
        return [f"Please: {wording}" for wording in super().wordings()]
"""


def test_an_installed_package_adds_a_family(tmp_path):
    files = {
        "polite.py": FAMILY,
        "polite-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: polite\nVersion: 1.0\n",
        "polite-1.0.dist-info/entry_points.txt": "[chaingym.families]\nwrap-politely = polite:WrapPolitely\n",
        "polite-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "polite-1.0.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(tmp_path / "polite-1.0-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    subprocess.run([sys.executable, "-m", "installer", "--prefix", tmp_path, wheel.filename], check=True)
    env = os.environ | {"PYTHONPATH": str(next(tmp_path.rglob("polite.py")).parent)}
    assert chaingym("check", "wrap-politely", "--seeds", 1, env=env).returncode == 0
    code = "import polite, gymnasium; print(gymnasium.make('chaingym/wrap-politely-v0').reset(seed=1)[0])"
    assert b"Please: " in subprocess.run([sys.executable, "-c", code], env=env, capture_output=True).stdout
