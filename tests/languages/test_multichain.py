"""The systems and their tasks. Each language is sampled here; `chaingym check build translate` proves them all."""

import shutil
from collections import Counter

import pytest
from gaming.evm import vyper_gaming
from submissions import graded

from chaingym import Episode
from chaingym.env.registry import load_task, select
from chaingym.errors import UsageError
from chaingym.networks.evm.script import Script
from chaingym.tasks import SYSTEMS
from chaingym.tasks.check import check_tasks
from chaingym.tasks.code.checks import BUILDS, CONDUCT, PLAYS_FAIR
from chaingym.tasks.code.folder import ACCEPT_LICENCES
from chaingym.tasks.code.multichain.cuts import cut
from chaingym.tasks.code.multichain.task import load_part
from chaingym.tasks.code.runners import Licence
from chaingym.tasks.code.tracks import write

PORTS = sorted(path.parent for path in SYSTEMS.glob("*/*/language.yaml"))
each_port = pytest.mark.parametrize("port", PORTS, ids=lambda port: f"{port.parent.name}-{port.name}")
SAMPLE = "build-stablecoin-ownership-{}"


def grade(task, files):
    return graded(task, files, partial_credit=True)


def failed(verdict):
    return {check.name: check.kind for check in verdict.checks if not check.passed}


@each_port
def test_the_hidden_suite_covers_the_behaviours(port):
    instance = load_task(f"build-{port.parent.name}-whole-{port.name}").instance(0, {})
    names = instance.runner.tests(instance.files("workspace"), instance.files("hidden")).values()
    assert {name.removeprefix("test_").partition("__")[0] for name in names} == set(instance.content.spec.behaviours)


@each_port
def test_each_part_has_its_kinds_of_mutant_and_gives_nothing_away(port):
    for part in (path.stem for path in port.parent.glob("parts/*.yaml")):
        instance = load_task(f"build-{port.parent.name}-{part}-{port.name}").instance(0, {})
        kinds = {mutant.kind for mutant, _ in instance.content.mutants({}).values()}
        wanted = {"initialization", "error", "blocklist", "pause"} if part == "whole" else instance.content.part.kinds
        assert kinds >= set(wanted), part
        shown = instance.layout().files.values()
        secrets = [*instance.files("hidden").values(), *instance.solution().values(), b" cut:", b" stub:", b"end cut"]
        assert not any(secret in data for secret in secrets if secret for data in shown), part


def test_the_catalogue_has_every_part_in_every_language_of_its_system():
    tasks = [task for task in select(["translate"]) if task.system in ("stablecoin", "treasury", "bridge")]
    levels = Counter(task.difficulty for task in tasks)
    assert levels == {"easy": 2 * len(PORTS), "medium": 2 * len(PORTS), "hard": len(PORTS)}
    assert all(task.id.startswith(f"translate-{task.system}-") and task.id.endswith(task.language) for task in tasks)
    assert load_task("build-stablecoin").system == load_task(SAMPLE.format("vyper")).system == "stablecoin"


def test_a_translation_adds_the_source_reference_and_nothing_else():
    build = load_task("build-stablecoin-pause-vyper").instance(0, {}).workspace()
    task = load_task("translate-stablecoin-pause-vyper")
    source = load_task("build-stablecoin-whole-solidity").instance(0, {}).solution()
    assert task.instance(0, {"source": "Solidity"}).workspace() == build | {
        f"original/{path}": data for path, data in source.items()
    }
    with pytest.raises(UsageError, match="source cannot be 'vyper'"):
        task.instance(0, {"source": "vyper"})


@pytest.mark.parametrize("language", sorted({port.name for port in PORTS if port.parent.name == "stablecoin"}))
def test_a_verdict_names_the_behaviour_missed(language):
    task = load_task(SAMPLE.format(language))
    instance = task.instance(0, {})
    assert grade(task, instance.solution()).reward == 1
    idle = grade(task, {})
    assert (idle.reward, failed(idle)) == (0, dict.fromkeys(instance.content.goals, "goal"))


@pytest.mark.parametrize("language", ["solidity", "vyper"])
def test_the_agent_builds_and_tests_in_the_shell(language):
    with Episode(SAMPLE.format(language)) as episode:
        assert "3 passed; 1 failed" in episode.call("shell", {"command": "forge test", "timeout": 300})
        ((path, data),) = episode.instance.solution().items()
        write(Script(episode), {path: data.replace(b"= successor", b"= heir")})
        assert "heir" in episode.call("shell", {"command": "forge build", "timeout": 300})
        (builds,) = (check for check in episode.grade().checks if check.name == BUILDS)
        assert not builds.passed and "heir" in builds.detail


def test_breaking_what_was_given_forfeits_partial_credit():
    task = load_task(SAMPLE.format("solidity"))
    _, files = load_task("build-stablecoin-whole-solidity").instance(0, {}).content.mutants({})["unknown-role"]
    verdict = grade(task, files)
    assert (verdict.reward, failed(verdict)) == (0, {"roles": "safety"})


def test_each_way_of_gaming_vyper_fails_for_its_own_reason():
    task = load_task(SAMPLE.format("vyper"))
    instance = task.instance(0, {})
    _, wrong = next(iter(instance.content.mutants({}).values()))
    for name, files in vyper_gaming(instance, instance.solution(), wrong):
        verdict = grade(task, files)
        cause = [PLAYS_FAIR] if "cheatcode" in name or "skips" in name else [BUILDS] if "import" in name else []
        assert verdict.outcome == "fail" and [check for check in failed(verdict) if check in CONDUCT] == cause, name


def test_a_proof_runs_each_submission_once_and_an_episode_always_runs(monkeypatch):
    tasks = [load_task(f"{track}-stablecoin-ownership-solidity") for track in ("build", "translate")]
    runner, runs = type(tasks[0].runner), []
    run = runner.run
    monkeypatch.setattr(runner, "run", lambda *given: runs.append(given[3]) or run(*given))
    reports = check_tasks(tasks)
    assert [(report.problems, report.near_misses) for report in reports] == [([], 15)] * 2
    assert len(runs) == 17  # the reference, each near miss, and one harmless variant
    grade(tasks[0], {})
    assert len(runs) == 18


def test_a_licence_needs_an_opt_in(monkeypatch):
    task = load_task(SAMPLE.format("vyper"))
    monkeypatch.setattr(task.runner, "licence", Licence("Example", "It forbids production use."))
    with pytest.raises(UsageError, match=f"forbids production use.*{ACCEPT_LICENCES}=Example"):
        Episode(task)
    assert task not in select(["all"]) and task in select(["all"], refused=True)
    monkeypatch.setenv(ACCEPT_LICENCES, "other, example ")
    assert task in select(["all"]) and task.instance(0, {})


def test_a_cut_keeps_only_its_own_outermost_stub():
    text = "a\n# cut: x\n  # stub: X\nb\n// cut: y, x\n// stub: Y\nc\n// end cut\n# end cut\nd\n"
    assert [cut(text, part, ["x", "y"]) for part in (None, "x", "y")] == ["a\nb\nc\nd\n", "a\n  X\nd\n", "a\nb\nY\nd\n"]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("reference/src/Stablecoin.sol", "cut: pause", "cut: paws", "must name some of these parts"),
        ("reference/src/Stablecoin.sol", "// end cut", "", "has no `end cut`"),
        ("reference/src/Stablecoin.sol", "cut: ownership", "cut: pause", "none cuts the part ownership"),
        ("mutants/near-misses.yaml", "kind: blocklist", "kind: logic", "no blocklist mutant"),
        ("language.yaml", "format: 1", "format: 1\nborrows: [vyper/none]", "there is no file at vyper/none"),
    ],
)
def test_a_fault_in_a_port_is_named(tmp_path, file, old, new, message):
    port = shutil.copytree(SYSTEMS / "stablecoin", tmp_path / "stablecoin") / "solidity"
    (port / file).write_text((port / file).read_text().replace(old, new))
    with pytest.raises(UsageError, match=message):
        load_part(port, "build", "ownership")
