import json
import random
from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from views.support import wrap_attempt

from chaingym import UsageError
from chaingym.env.registry import load_task
from chaingym.results.compare import compare
from chaingym.results.config import AgentConfig
from chaingym.results.gather import gather
from chaingym.results.statistics import Sample, difference, pass_all, pass_at, rate
from chaingym.results.usage import Usage
from chaingym.tasks import fingerprint
from scoring.support import idle, plan_of, run, solving

TASKS = ("send-eth", "wrap-eth")
MODEL = AgentConfig(name="stand-in", model="m", harness="claude-code")


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.booleans(), min_size=1, max_size=7), st.data())
def test_the_estimators_are_means_over_all_choices_of_k(outcomes, data):
    k = data.draw(st.integers(1, len(outcomes)))
    for estimator, holds in ((pass_at, any), (pass_all, all)):
        assert estimator(k, sum(outcomes), len(outcomes)) == pytest.approx(fmean(map(holds, combinations(outcomes, k))))


def test_intervals():
    apart = [Sample(str(at), 1, at < 5) for at in range(10)]
    assert rate(apart) == pytest.approx((0.5, 0.173, 0.827), abs=0.001)  # Clopper-Pearson at 9 trials
    assert rate(apart * 50)[1] < 0.2  # more seeds of the same families tell no more
    assert rate([Sample(str(at), 1, 1) for at in range(10)] * 50) == pytest.approx((1, 0.6915, 1), abs=0.001)
    assert rate([*apart, Sample("idle", 0, 1)]) == rate(apart) == rate([it._replace(weight=0) for it in apart])
    assert difference(apart) == pytest.approx((0.5, 0.123, 0.877), abs=0.001)


def test_the_interval_covers_when_families_differ():
    draw, covered = random.Random(0), 0
    for _ in range(400):
        chances = [draw.betavariate(0.7, 0.3) for _ in range(20)]
        _, low, high = rate([Sample(str(at), 1, draw.random() < p) for at, p in enumerate(chances) for _ in range(5)])
        covered += low <= 0.7 <= high
    assert covered >= 0.94 * 400


def test_a_card(tmp_path):
    seen = set()

    def uneven(turn):
        episode = turn.attempt.episode
        solves = episode.task.id == "wrap-eth" or episode.task.id not in seen
        seen.add(episode.task.id)
        solving()(turn) if solves else idle(turn)
        return Usage(cost_usd=0.25, effort="low")

    _, card = run(tmp_path, uneven, plan_of(TASKS, agent=MODEL, attempts=2))
    assert [rate.score for rate in (*card.pass_at_k.values(), *card.pass_hat_k.values())] == [75, 100, 75, 50]
    assert (card.name, card.variant, card.cost_usd, card.cost_source, card.tokens) == (
        "m@low",
        "low",
        1,
        "measured",
        None,
    )
    assert card.tracks["execute"] == card.difficulties["easy"] == card.total and card.failures == {"did-nothing": 1}
    stored = json.loads((tmp_path / "card.json").read_text())
    cenobench = "name model harness variant skill executor_cmd judge_cmd started benchmarks tracks total rows"
    assert stored.keys() >= set(cenobench.split())
    row = "id benchmark track kind seconds rc reply files detail ungraded pass weight subscore"
    assert stored["rows"][0].keys() >= set(row.split())


def test_one_unknown_cost_makes_the_sum_unknown(tmp_path):
    _, card = run(tmp_path, lambda turn: Usage(cost_usd=1) if turn.attempt.episode.seed else None, plan_of(seeds=2))
    assert (card.cost_usd, card.effort, card.variant) == (None, "unrecorded", None)


def test_a_fingerprint_follows_the_oracle_the_world_and_the_fixture(monkeypatch):
    def after_editing(name):
        real = fingerprint.Path.read_bytes
        with monkeypatch.context() as patch:
            patch.setattr(fingerprint.Path, "read_bytes", lambda path: real(path) + b" " * (name in str(path)))
            fingerprint._hash.cache_clear()
            found = [fingerprint.fingerprint.__wrapped__(load_task(id)) for id in ("wrap-eth", "build-stablecoin")]
        fingerprint._hash.cache_clear()
        return found

    before = after_editing("no file has this name")
    edits = {"authoring/ledger.py": [1, 0], "tokens/usdc": [1, 0], "build-stablecoin/hidden": [0, 1], "/cli/": [0, 0]}
    for name, changes in edits.items():
        assert [old != new for old, new in zip(before, after_editing(name), strict=True)] == changes, name


def write_sources(root):
    """Made-up results, in the two forms."""
    theirs = {
        "name": "m",
        "model": "m",
        "harness": "claude code",
        "skill": None,
        "started": "2026-09-21T17:09:26+00:00",
    }
    rows = [
        {"id": "a", "pass": True},
        {"id": "b", "pass": False},
        {"id": "c", "dead": True},
        {"id": "d", "pass": False},
    ]
    ethevals = {"manifest": "new", "pillars": {"concepts": {"pass": 1, "total": 3}}, "total": {"pass": 1, "total": 3}}
    count = {"pass": 1, "total": 2, "score": 55.0}
    cenobench = {"benchmarks": {"dapp": {"manifest": "new"}}, "tracks": {"build": count}, "total": count}
    files = {
        "sources/ethevals.yaml": "id: ethevals\nname: ETHEVALS\ndir: eth\nresults_glob: results/*.json\ntracks: [a]\n",
        "sources/dapp.yaml": "id: Dapp\nresults_glob: results/*.json\ncurrent_manifest: catalogue.json#dapp\n",
        "catalogue.json": {"benchmarks": [{"id": "dapp", "manifest": "new"}]},
        "eth/results/m.json": theirs | ethevals | {"rows": rows},
        "eth/results/index.json": [],
        "results/m.json": theirs | cenobench,
        "results/old.json": theirs | cenobench | {"name": "old", "benchmarks": {"dapp": {"manifest": "old"}}},
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return root / "sources"


def test_the_index(tmp_path):
    prompted = MODEL.model_copy(update={"system_prompt": "Hurry."})
    for name, agent, config in (("early", idle, MODEL), ("late", solving(), MODEL), ("other", solving(), prompted)):
        run(tmp_path / "runs" / name, agent, plan_of(agent=config))
    gathered = gather([tmp_path / "runs"], [write_sources(tmp_path)])
    first, second, old = gathered.index.configs
    assert {id: it.score for id, it in first.benchmarks.items()} == {"chaingym": 100, "dapp": 55, "ethevals": 25}
    assert (first.id, first.mark, first.cost_usd, first.benchmarks["ethevals"].unscored) == (MODEL.id, 60, None, 1)
    assert (second.mark, old.config, old.stale, first.stale) == (100, "old", True, False)
    assert first.config != second.config and [each.folder.name for each in gathered.runs] == ["late", "other"]
    (tmp_path / "results/m.json").write_text('{"total": {"pass": 3, "total": 2}}')
    with pytest.raises(UsageError, match=r"m\.json is not a card: total"):
        gather([], [tmp_path / "sources"])


def test_stale_killed_and_served_runs_are_read(tmp_path):
    plan = plan_of()
    changed = plan.tasks["wrap-eth"].model_copy(update={"fingerprint": "before"})
    run(tmp_path / "stale", solving(), plan.model_copy(update={"tasks": {"wrap-eth": changed}}))
    (tmp_path / "stale/card.json").unlink()
    wrap_attempt(tmp_path / "served").finish()
    gathered = gather([tmp_path])
    assert [(it.config, it.stale, it.mark) for it in gathered.index.configs] == [
        ("mcp", False, 0),
        ("stand-in", True, 100),
    ]
    assert len(gathered.index.benchmarks) == 2
    assert all(each.record(each.card.rows[0]).task == "wrap-eth" for each in gathered.runs)


def test_a_comparison_pairs_the_same_seeds(tmp_path):
    _, good = run(tmp_path / "good", solving(), plan_of(TASKS, seeds=3))
    _, bad = run(
        tmp_path / "bad", lambda turn: (solving() if turn.attempt.episode.seed else idle)(turn), plan_of(TASKS, 2)
    )
    found = compare(good, bad)
    assert (found.pairs, found.unpaired, found.wins, found.losses, found.ties, found.difference.score) == (
        4,
        2,
        2,
        0,
        2,
        50,
    )
    assert found.difference.low < 0
    with pytest.raises(UsageError, match="same terms"):
        compare(good, run(tmp_path / "hurried", idle, plan_of(time_limit=5))[1])
