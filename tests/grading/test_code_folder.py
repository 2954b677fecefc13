"""The task-folder format, on a small task of the kind that a user would write."""

import pytest

from chaingym import Episode
from chaingym.errors import InfrastructureError, UsageError
from chaingym.networks.evm.abi import keccak
from chaingym.networks.evm.script import Script
from chaingym.tasks.check import check_task
from chaingym.tasks.code.checks import PLAYS_FAIR
from chaingym.tasks.code.evm import suite
from chaingym.tasks.code.evm.gaming import VM, WARP
from chaingym.tasks.code.folder import load_folder

FILES = {
    "task.yaml": """\
format: 1
track: build
language: solidity
difficulty: easy
prompt: Write Divider, whose share(x) divides by {{ divisor }}.
deliverables: [src/*.sol]
entry_points: [src/Divider.sol:Divider]
parameters:
  divisor: [2, 3]
  loud: [true, false]
behaviours:
  shares: It divides.
""",
    "reference/src/Divider.sol.j2": """\
contract Divider {
    function share(uint256 x) external returns (uint256) { return x / {{ divisor }}; }
}
""",
    "hidden/Divider.t.sol": """\
import {Hidden} from "chaingym/Hidden.sol";
interface Divider { function share(uint256) external returns (uint256); }
contract Shares is Hidden {
    function test_shares__fuzz() public fuzz(20) {
        uint256 x = pick(0, type(uint256).max);
        require(Divider(deploy("Divider", "")).share(x) == x / paramUint("divisor"));
    }
}
""",
    "mutants/all.yaml": "remainder: {misses: shares, edits: [{find: x /, replace: x %}]}\n",
}


@pytest.fixture
def load(tmp_path):
    def load(file="", old="", new="", save=str.encode):
        for name, text in FILES.items():
            path = tmp_path / "divider" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(save(text.replace(old, new) if name.startswith(file) else text))
        return load_folder(tmp_path / "divider")

    return load


def solved(task):
    with Episode(task) as episode:
        episode.instance.solve(Script(episode))
        return episode.grade()


def test_a_folder_saved_on_windows_is_a_task_that_the_checker_proves(load):
    report = check_task(load(save=lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")), seeds=1)
    assert report.problems == []
    assert report.near_misses == 13 and report.harmless == 2


def test_a_cheatcode_in_one_fuzz_run_of_many_is_seen(load):
    start = keccak(keccak(b"test_shares__fuzz()")[:4].ljust(32, b"\0") + (7).to_bytes(32))
    drawn = int.from_bytes(keccak(start))

    def cheating_at(x):
        return solved(load("reference", "return x", f"if (x == {x}) {VM}.call({WARP}); return x"))

    assert [check.name for check in cheating_at(drawn).checks if not check.passed] == [PLAYS_FAIR, "shares"]
    assert cheating_at(drawn + 1).outcome == "pass"


def test_a_test_that_skips_itself_has_not_passed(load):
    assert solved(load("hidden", "uint256 x =", "vm.skip(true); uint256 x =")).outcome == "fail"


def test_a_forge_that_fails_on_any_submission_is_our_fault(load, monkeypatch):
    monkeypatch.setattr(suite, "_COMMAND", ("forge", "test", "--no-such-option"))
    with pytest.raises(InfrastructureError, match="no-such-option"):
        solved(load())


def test_parameters_come_from_the_seed_unless_pinned(load):
    task = load()
    drawn = [task.instance(seed, {}).params for seed in range(40)]
    assert len({str(params) for params in drawn}) == 4
    for seed, params in enumerate(drawn):
        assert task.instance(seed + 1, params).params == params
        assert task.instance(seed, {"divisor": " 3"}).params == params | {"divisor": 3}
    assert task.instance(0, {"loud": "False"}).params["loud"] is False
    assert "divides by 3." in Episode(task, 0, {"divisor": "3"}).prompt


@pytest.mark.parametrize(
    ("pinned", "cause"),
    [({"divisor": 5}, "one of: 2, 3"), ({"loud": 1}, "one of: true, false"), ({"size": 1}, "has: divisor, loud")],
)
def test_a_bad_parameter_is_refused(load, pinned, cause):
    with pytest.raises(UsageError, match=cause):
        load().instance(0, pinned)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("task.yaml", "format: 1", "format: 2", "task.yaml: format: Input should be 1"),
        ("task.yaml", "difficulty", "dificulty", "task.yaml: dificulty: Extra inputs"),
        ("task.yaml", "[2, 3]", "[2, 3", "task.yaml: it is not valid YAML"),
        ("task.yaml", "[2, 3]", "[]", "task.yaml: parameters.divisor: List should have at least 1"),
        ("task.yaml", "src/*.sol", "../*.sol", "task.yaml: deliverables.0: .*relative"),
        ("task.yaml", "src/*.sol", "lib/*.sol", "task.yaml: deliverables: none matches reference/src/Divider.sol"),
        ("task.yaml", ".sol:Divider", ".sol", "task.yaml: entry_points: .*FILE.sol:NAME"),
        ("task.yaml", "track: build", "track: execute", "task.yaml: track: .*It can have: .*build"),
        ("reference", "{{ divisor }}", "{{ divisr }}", "Divider.sol.j2: template: 'divisr' is undefined"),
        ("mutants", "find: x /", "find: y /", "all.yaml: remainder.edits: .*occurs 0 times"),
        ("mutants", "find: x /", "find: uint256", "all.yaml: remainder.edits: .*occurs 2 times"),
        ("mutants", "misses: shares", "misses: sums", "all.yaml: remainder.misses: .*no behaviour 'sums'"),
    ],
)
def test_a_bad_folder_is_refused_with_file_field_and_cause(load, file, old, new, message):
    with pytest.raises(UsageError, match=message):
        load(file, old, new)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("hidden", "require(", "requir(", "Undeclared identifier"),
        ("hidden", "__fuzz()", "__fuzz(uint256)", "`fuzz` modifier"),
        ("hidden", "test_shares__fuzz", "invariant_shares", "`fuzz` modifier"),
        ("hidden", "test_shares__fuzz", "test_sums", "test_BEHAVIOUR__CASE"),
        ("task.yaml", "It divides.", "It divides.\n  sums: It adds.", "behaviours.sums: no hidden test"),
    ],
)
def test_a_faulty_hidden_suite_is_never_a_score(load, file, old, new, message):
    with pytest.raises(InfrastructureError, match=message):
        solved(load(file, old, new))


def test_code_that_does_not_build_proves_no_behaviour(load, tmp_path):
    load()
    (tmp_path / "divider/hidden/Idle.t.sol").write_text("contract Idle { function test_idle() public {} }")
    task = load("task.yaml", "  shares: It divides.", "  shares: It divides.\n  idle: It asserts nothing.")
    assert "seed 0: no near miss fails the check 'idle'" in check_task(task, 1).problems
