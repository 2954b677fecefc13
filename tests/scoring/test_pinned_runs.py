"""Runs with pinned parameters are played with them, and kept apart from the others."""

import pytest
from typer.testing import CliRunner

from chaingym import Episode, UsageError
from chaingym.cli import app
from chaingym.results.attempt import Attempt
from chaingym.results.card import Card
from chaingym.results.compare import compare
from chaingym.results.config import MCP_AGENT
from chaingym.results.run_folder import records_of
from chaingym.results.runs import find_runs
from chaingym.results.verify import faults

TASK = "optimize-debt-netting"


def command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "-j1"], catch_exceptions=False).output


def run(folder, agent, *pins):
    printed = command("run", TASK, "--agent", agent, "--out", folder, *pins)
    return Card.read(folder / "card.json"), printed


def test_a_pinned_run_is_played_confirmed_and_run_again_with_its_pins(tmp_path):
    card, printed = run(tmp_path / "first", "reference", "--param", "size=10")
    assert "Pinned: size=10." in printed and card.total.score == 80
    assert [record.params for record in records_of(card.plan, tmp_path / "first")] == [{"size": 10}]
    assert not list(faults(card, tmp_path / "first"))
    command("rerun", tmp_path / "first", "--out", tmp_path / "again")
    assert Card.read(tmp_path / "again" / "card.json").plan == card.plan


def test_only_runs_with_the_same_pins_are_compared(tmp_path):
    small, _ = run(tmp_path / "small", "reference", "--param", "size=10")
    same, _ = run(tmp_path / "same", "noop", "--param", " size = 10")
    larger, _ = run(tmp_path / "larger", "noop", "--param", "size=11")
    assert compare(small, same).wins == 1 and small.plan.scope == same.plan.scope != larger.plan.scope
    with pytest.raises(UsageError, match="under the same terms"):
        compare(small, larger)


def test_served_episodes_with_other_pins_are_other_runs(tmp_path):
    for seed, pins in enumerate([{}, {"amount": "0.125"}, {"amount": "0.125"}]):
        with Episode("wrap-eth", seed, pins) as episode:
            attempt = Attempt(episode, MCP_AGENT, tmp_path)
            attempt.begin()
            attempt.finish()
    planned = [run.card.plan.tasks["wrap-eth"] for run in find_runs([tmp_path])]
    assert [(task.seeds, task.params) for task in planned] == [((0,), {}), ((1, 2), {"amount": "0.125"})]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ([TASK, "send-eth", "--param", "size=10"], "send-eth: There is no parameter 'size'"),
        ([TASK, "--param", "size=0"], "must be a whole number"),
        (["--suite", "v1", "send-eth", "--param", "amount=1"], "takes no --param"),
    ],
)
def test_a_pin_that_cannot_apply_is_refused_before_the_run(tmp_path, asked, message):
    with pytest.raises(UsageError, match=message):
        command("run", *asked, "--agent", "noop", "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()
