"""Runs whose seeds are drawn from a secret."""

import pytest
from typer.testing import CliRunner

from chaingym import UsageError
from chaingym.cli import app
from chaingym.env.registry import select
from chaingym.env.seeds import BENCHMARK_SEEDS, secret_or_default
from chaingym.results import suite
from chaingym.results.card import Card
from chaingym.results.compare import compare
from chaingym.results.plan import Plan
from chaingym.results.run_folder import records_of
from chaingym.results.verify import faults


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`chaingym run` in this process, where a suite v2 of two tasks has just been pinned."""
    (suites := tmp_path / "suites").mkdir()
    (suites / "v1.yaml").write_bytes((suite.SUITES / "v1.yaml").read_bytes())
    monkeypatch.setattr(suite, "SUITES", suites)
    monkeypatch.setattr(suite, "select", lambda _: select(["wrap-eth", "send-eth"]))
    monkeypatch.chdir(tmp_path)
    suite.pin("v2")

    def run(*arguments, agent="reference"):
        return CliRunner().invoke(app, ["run", "-j1", "--agent", agent, *arguments], catch_exceptions=False).output

    return run


def seeds(card):
    return {row.seed for row in card.rows}


@pytest.mark.parametrize("asked", [["--suite", "v2"], ["wrap-eth", "--seeds", "6", "--secret", "new"]])
def test_a_secret_is_drawn_kept_published_and_pinned(run, asked, tmp_path):
    printed = run(*asked)
    (folder,) = (tmp_path / "runs").iterdir()
    card = Card.read(folder / "card.json")
    assert f"--secret {card.plan.secret}" in printed and card.plan.secret != secret_or_default()
    assert len(seeds(card)) == 6 and all(seed in BENCHMARK_SEEDS for seed in seeds(card))
    assert card.total.score == 100 and not list(faults(card, folder))

    (folder / card.rows[0].record).unlink()
    assert "5 episodes are scored, and 1 are to play" in run(*asked)
    assert Card.read(folder / "card.json").plan == card.plan

    run(*asked, "--out", "fresh", agent="noop")
    run(*asked, "--out", "pinned", "--secret", card.plan.secret.upper(), agent="noop")
    fresh, pinned = (Card.read(tmp_path / name / "card.json") for name in ("fresh", "pinned"))
    assert not seeds(fresh) & seeds(card) and fresh.plan.scope == card.plan.scope
    assert compare(card, pinned).wins == 6
    with pytest.raises(UsageError, match="same --secret"):
        compare(card, fresh)
    with pytest.raises(UsageError, match="differs in secret"):
        run(*asked, "--out", "fresh", "--secret", card.plan.secret, agent="noop")


@pytest.mark.parametrize(("secret", "fault"), [("ab" * 16, "its secret draws"), (None, "not those of the suite")])
def test_a_card_whose_seeds_are_not_its_secrets_is_refused(run, secret, fault, tmp_path):
    run("--suite", "v2", "--out", "run", agent="noop")
    folder = tmp_path / "run"
    plan = Plan.read(folder / "run.json").model_copy(update={"secret": secret})
    assert fault in " ".join(faults(Card.of(plan, records_of(plan, folder)), folder))


def test_plain_runs_and_v1_keep_their_seeds(run, tmp_path):
    run("wrap-eth", "--seeds", "2", "--out", "plain", agent="noop")
    run("wrap-eth", "--suite", "v1", "--out", "v1", agent="noop")
    assert seeds(Card.read(tmp_path / "plain/card.json")) == {0, 1}
    assert seeds(Card.read(tmp_path / "v1/card.json")) == {2**31, 2**31 + 1, 2**31 + 2}
    assert "secret" not in (tmp_path / "v1/run.json").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--suite", "v1", "--secret", "new"], "fixed seeds"), (["--suite", "v2", "--secret", "7"], "32 or more hex")],
)
def test_a_secret_that_will_not_do_is_named(run, flags, cause):
    with pytest.raises(UsageError, match=cause):
        run("wrap-eth", *flags)


def test_a_suite_is_not_pinned_again(run):
    with pytest.raises(UsageError, match="v1 exists"):
        suite.pin("v1")
