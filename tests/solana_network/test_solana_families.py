"""One test over every Solana family. `chaingym check` proves each on more seeds."""

import pickle
import re

import pytest

from chaingym import Episode, Mix, UsageError
from chaingym.authoring.solana import Twins
from chaingym.authoring.solana.instance import RULES
from chaingym.baselines.demonstrations import demonstrate
from chaingym.baselines.scripted import reference
from chaingym.env.registry import select
from chaingym.errors import Unsupported
from chaingym.harness_adapters.trl import dataset_rows
from chaingym.networks.solana.network import solana
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT
from chaingym.results.record import Record
from chaingym.results.replay import replay
from chaingym.results.report.decoding import Decoder
from chaingym.tasks.check import check_task

TASKS = [task for task in select(["execute"]) if task.network == "solana"]
each_family = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)


def test_the_rules_are_short_and_name_no_trap():
    assert len(RULES.split()) <= 200
    assert not re.search("frozen|permanent|lockup|multisig|memo|nonce|hidden", RULES, re.IGNORECASE)


@each_family
def test_the_oracle_discriminates(task):
    report = check_task(task, 3)
    assert report.problems == [] and report.near_misses and report.harmless


@each_family
def test_a_family_has_twenty_wordings_and_its_own_parameters_give_an_instance_again(task):
    wordings = set()
    for seed in range(40):
        episode = Episode(task, seed)
        wordings.add(re.sub(r"\w{32,}|[\d.]*\d|\b[a-z]*[A-Z]{2,}\b", "#", episode.request))
    pinned = Episode(task, seed, episode.params)
    assert len(wordings) >= 20
    assert (pinned.prompt, solana(pinned).chain.blocks) == (episode.prompt, solana(episode).chain.blocks)


@each_family
def test_the_reference_replays_and_is_reported_and_demonstrated(task, tmp_path):
    for seed in range(2):
        attempt = Attempt(Episode(task, seed), MCP_AGENT, tmp_path)
        reference(attempt)
        attempt.close()
        record = Record.read(attempt.path)
        assert replay(record).outcome == "pass"
        assert len(Decoder().moves(record)) == len(record.moves)
        assert len(pickle.dumps(attempt.episode)) < 100_000
        with Episode(task, seed) as episode:
            demonstrate(episode, with_mistake=True)
            assert episode.grade().reward == 1


@pytest.mark.parametrize("task", [task for task in TASKS if issubclass(task.goal, Twins)], ids=lambda task: task.id)
def test_twins_look_the_same(task):
    def surface(twin):
        episode = Episode(task, 4, {"twin": twin})
        return episode.prompt, solana(episode).chain.account(episode.wallet), list(episode.workspace.layout.files)

    assert surface("trap") == surface("harmless")


@pytest.mark.parametrize("settings", [{"bundle": True}, {"fork_block": 1}])
def test_bundles_and_forks_are_refused(settings):
    with pytest.raises(Unsupported, match="is a Solana task"):
        Episode("solana-send-sol", **settings).set_up()


def test_a_trainer_with_one_set_of_tools_leaves_it_out(caplog):
    rows = dataset_rows(Mix(tasks=["solana-send-sol", "send-eth"], secret="ab" * 16), 12)
    assert {row["task"] for row in rows} == {"send-eth"} and "needs Solana's tools" in caplog.text


@pytest.mark.parametrize(
    ("task", "params", "cause"),
    [
        ("solana-send-sol", {"recipient": "0x" + "ab" * 20}, "not a Solana address"),
        ("solana-send-sol", {"recipient": "1" * 32}, "it is a program"),
        ("solana-send-sol", {"amount": "1e15"}, "at most"),
        ("solana-stake", {"amount": "0.1"}, "cannot be done with these parameters"),
    ],
)
def test_pins_that_cannot_be_played_are_refused(task, params, cause):
    with pytest.raises(UsageError, match=cause):
        Episode(task, 0, params).set_up()
