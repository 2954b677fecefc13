"""A code task's or a quiz's episode can be pickled before and after every step, and the copy ends as it does."""

import pickle

import pytest
from own_tasks import BUILD, BUILD_FILES, QUIZ, add_eval

from chaingym import Episode, add_tasks
from chaingym.env.registry import select
from chaingym.networks.evm.script import Script
from chaingym.tasks.scaffold import scaffold


class Relay:
    """A player that moves to a copy of its episode before every call."""

    def __init__(self, episode):
        self.episode, self.wallet = episode, episode.wallet

    def copy(self):
        with self.episode as old:
            self.episode = pickle.loads(pickle.dumps(old))
            assert (self.episode.prompt, self.episode.steps) == (old.prompt, old.steps)

    def call(self, name, arguments=None):
        self.copy()
        return self.episode.call(name, arguments)


def play_through_pickles(task):
    relay = Relay(Episode(task, 3))
    agent = Script(relay)
    agent.use("shell", command="mkdir notes; echo kept >notes/a; ln -s a notes/b; mkfifo notes/c")
    assert not agent.attempt("read_file", {"path": "missing"}).ok
    assert "kept" in agent.use("shell", command="cat notes/b")
    relay.episode.instance.solve(agent)
    relay.copy()
    verdict = relay.episode.grade()
    relay.copy()
    with relay.episode as last:
        assert last.done and last.grade() == verdict and verdict.outcome == "pass"


@pytest.mark.parametrize(
    "task",
    [
        *("build-batch-auction", "secure-crowdfund", "audit-rewards", "test-vesting"),
        *("translate-bridge-attesters-vyper", "build-stablecoin-pause-aptos-move"),
        *(task.id for task in select(["quiz"]) if task.id.startswith("quiz-")),
    ],
)
def test_a_built_in_task(task):
    play_through_pickles(task)


@pytest.mark.parametrize("language", ["near-rust", "cairo", "sui-move"])
def test_a_language_that_is_slow_to_grade(language):
    relay = Relay(Episode(f"translate-treasury-vesting-{language}"))
    instance = relay.episode.instance
    instance.solve(Script(relay))
    relay.copy()
    with relay.episode as last:
        assert last.workspace.files() == instance.layout().files | instance.solution()


@pytest.mark.parametrize(("fields", "files"), [(BUILD | {"exec": {"match": "test/ceno/*"}}, BUILD_FILES), (QUIZ, None)])
def test_an_eval(tmp_path, fields, files):
    play_through_pickles(add_eval(tmp_path, "pickled", fields, files))


def test_a_users_folder(tmp_path):
    scaffold(tmp_path / "pickled", "secure")
    add_tasks(tmp_path)
    play_through_pickles("pickled")
