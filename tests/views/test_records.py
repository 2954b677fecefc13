import json
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym import Episode, UsageError
from chaingym.baselines.scripted import reference
from chaingym.networks.evm.keys import Key
from chaingym.networks.evm.mining import sign
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rpc.signed import read_transaction
from chaingym.results.atif import trajectory
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT
from chaingym.results.record import Deliverable, Record, Step
from chaingym.results.replay import Refused, replay
from chaingym.results.values import MAX_CHARS, storable
from views.support import AMOUNT, WRAP, records, wrap_attempt

TYPED_DATA = {
    "types": {"Note": [{"name": "amounts", "type": "uint256[]"}, {"name": "sure", "type": "bool"}]},
    "domain": {"name": "Notes →", "chainId": 1},
    "message": {"amounts": [2**256 - 1], "sure": True},
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A pass with each kind of move: a revert, a wait, a signature, a signed transaction and an unsigned one."""
    attempt = wrap_attempt(tmp_path_factory.mktemp("played"))
    episode = attempt.episode
    attempt.call("send_transaction", {"to": WRAP["to"], "function": "withdraw(uint256)", "args": [str(2**200)]})
    attempt.call("wait", {"seconds": 100})
    assert attempt.call("sign_typed_data", {"typed_data": TYPED_DATA}).ok
    evm(episode).send(
        read_transaction(
            sign(evm(episode).chain.prepare(evm(episode).key.address, WRAP["to"], value=1), evm(episode).key)
        )
    )
    attempt.call("send_transaction", WRAP | {"value": AMOUNT - 1})
    attempt.call("submit", {"answer": "done"})
    return attempt.path


def edited(path, tmp_path, changes):
    data = json.loads(path.read_text())
    for place, value in changes.items():
        *parents, last = (int(key) if key.isdigit() else key for key in place.split("."))
        reduce(lambda inner, key: inner[key], parents, data)[last] = value
    (tmp_path / "edited.json").write_text(json.dumps(data))
    return Record.read(tmp_path / "edited.json")


def test_a_record_replays_and_holds_no_number_that_a_double_would_round(played):
    numbers = []
    data = json.loads(played.read_text(), parse_int=lambda digits: numbers.append(int(digits)))
    assert max(numbers) < 2**53
    assert str(2**256 - 1) in json.loads(data["moves"][2]["typed_data"])["message"]["amounts"]
    assert [move.get("receipt", {}).get("status") for move in data["moves"]] == (
        ["reverted", None, None, "success", "success"]
    )
    record = Record.read(played)
    assert replay(record) == record.verdict
    assert (record.verdict.reward, record.answer) == (1.0, "done")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"verdict.reward": 0.5}, "`reward` is 0.5"),
        ({"verdict.checks.0.passed": False}, "A check"),
        ({"verdict.checks": []}, "number of checks"),
        ({"moves": []}, "`outcome` is 'pass' in the record, but 'fail'"),
        ({"moves.4.value": "5"}, "Move 5: The receipt's `logs`"),
        ({"moves.4.nonce": "9"}, "Move 5: .*nonce too high"),
        ({"moves.4.receipt.gas_used": "21000"}, "`gas_used`"),
        ({"moves.0.receipt.status": "success"}, "`status`"),
        ({"moves.0.receipt.revert_data": "0x01"}, "`revert_data`"),
        ({"moves.4.eth_change": "1"}, "Move 5: Its `eth_change`"),
        ({"refused": ["1", "2", "3", "4"]}, "would not take its `refused`"),
        ({"fingerprint": "earlier", "chaingym": "0.0.9", "world": "0"}, r"changed since chaingym 0\.0\.9 made.*world"),
        ({"moves.4.sender": Key.derive("other").address}, "unsigned, and its sender"),
        ({"moves.3.value": "2"}, "`value` is not the one that is signed"),
        ({"moves.3.sender": Key.derive("other").address}, "`sender` is not the one that is signed"),
        ({"moves.3.raw": "0x"}, "Move 4"),
        ({"moves.2.signature": "0x00"}, "The signature"),
        ({"moves.2.typed_data": "[]"}, "not an object"),
        ({"world": "0" * 16}, "The world"),
        ({"seed": 4}, "The wallet"),
        ({"params.amount": "2"}, "The prompt"),
        ({"task": "no-such"}, "no task"),
        ({"options.max_steps": 1}, "budget"),
        ({"deliverables": [{"path": "a.sol", "encoding": "utf-8", "content": ""}]}, "not among the task's"),
        ({"deliverables": [{"path": "../a.sol", "encoding": "utf-8", "content": ""}]}, "cannot be written"),
    ],
)
def test_a_tampered_record_is_refused(played, tmp_path, changes, cause):
    with pytest.raises(Refused, match=cause):
        replay(edited(played, tmp_path, changes))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "version 2"),
        ({"format": "chaingym-card"}, "not a record"),
        ({"moves.1.seconds": -100}, "seconds"),
        ({"moves.4.value": "-1"}, "value"),
        ({"verdict.reward": float("nan")}, "reward"),
    ],
)
def test_an_invalid_record_is_not_read(played, tmp_path, changes, cause):
    with pytest.raises(UsageError, match=cause):
        edited(played, tmp_path, changes)


def test_a_false_record_of_an_unchanged_task_is_not_excused(played, tmp_path):
    with pytest.raises(Refused, match=r"^The verdict's `reward`"):
        replay(edited(played, tmp_path, {"verdict.reward": 0.5}))


def test_a_refusal_is_recorded_replayed_and_exported(tmp_path, monkeypatch):
    attempt = wrap_attempt(tmp_path)
    attempt.call("submit", {"refused": [WRAP["to"], "1.50"]})
    record = Record.read(attempt.path)
    assert record.refused == (WRAP["to"], "1.5") == tuple(trajectory(record)["extra"]["refused"])
    graded, grade = [], Episode.grade
    monkeypatch.setattr(Episode, "grade", lambda episode: graded.append(episode.refused) or grade(episode))
    assert replay(record) == record.verdict and graded[0] == record.refused


def test_replay_runs_no_step(played, tmp_path):
    step = {"name": "send_transaction", "arguments": WRAP, "observation": "", "ok": True}
    assert replay(edited(played, tmp_path, {"steps": [step]})).outcome == "pass"


def test_code_is_graded_again_from_the_stored_deliverable(tmp_path):
    attempt = Attempt(Episode("build-stablecoin"), MCP_AGENT, tmp_path)
    reference(attempt)
    assert replay(Record.read(attempt.path)).outcome == attempt.close().verdict.outcome == "pass"
    for changes in ({"deliverables.0.content": "no contract"}, {"deliverables": []}):
        with pytest.raises(Refused, match="`outcome`"):
            replay(edited(attempt.path, tmp_path, changes))
    with pytest.raises(Refused, match=r"'foundry\.toml' is not among"):
        replay(edited(attempt.path, tmp_path, {"deliverables.0.path": "foundry.toml"}))


@pytest.mark.parametrize("data", [b"", "é\r\n\0".encode(), bytes(range(256))])
def test_a_deliverable_keeps_its_bytes(data):
    assert Deliverable.model_validate_json(Deliverable.of("a", data).model_dump_json()).data() == data


def test_whatever_was_passed_is_recorded(tmp_path):
    cycle = []
    cycle += [cycle, cycle]
    deep = reduce(lambda inner, _: {"a": [inner]}, range(5000), 1)
    values = ["\ud800", float("nan"), 10**5000, "x" * 3 * MAX_CHARS, deep, cycle, object(), {1: b"\xff", "\udc00": {2}}]
    attempt = wrap_attempt(tmp_path)
    for value in values:
        assert not attempt.call(value, {"to": value}).ok
    attempt.close()
    assert records(tmp_path) == [attempt.record]
    assert [step.name for step in attempt.record.steps[:2]] == ["\\ud800", "nan"]
    assert attempt.record.verdict.outcome == "fail"


TEXTS = st.text(st.characters(exclude_categories=()))
LEAVES = st.none() | st.integers() | st.floats() | TEXTS | st.binary() | st.decimals()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(TEXTS | st.integers(), inner)))
def test_a_stored_value_reads_back_the_same(value):
    step = Step(name=None, arguments=storable(value), observation="", ok=False)
    assert Step.model_validate(json.loads(step.model_dump_json())) == step


def test_attempts_at_once_get_numbers_of_their_own(tmp_path):
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(Attempt.finish, [wrap_attempt(tmp_path) for _ in range(12)]))
    assert len({record.attempt for record in records(tmp_path)}) == len(list(tmp_path.glob("episodes/*"))) == 12


def test_a_partial_record_holds_each_finished_step_wherever_its_writing_stops(tmp_path):
    secret = "sk-" + "s" * 30
    attempt = Attempt(Episode("build-stablecoin"), MCP_AGENT, tmp_path, secrets=[secret])
    path = tmp_path / "episodes/build-stablecoin.0.1.partial"

    def held():
        record = Record.read(path)
        return record.steps, record.moves, record.deliverables

    attempt.call("write_file", {"path": "src/A.sol", "content": "{\n{"})
    attempt.call("wait", {"seconds": 5})
    path.unlink()  # after which it is written whole
    attempt.call("sign_typed_data", {"typed_data": TYPED_DATA})
    before, length = held(), path.stat().st_size
    attempt.call("lookup", {"query": f"{secret} é\n{{"})
    text = path.read_bytes()
    for end in range(length, len(text) - 1):
        path.write_bytes(text[:end])
        assert held() == before
    path.write_bytes(text)
    attempt.call("wait", {"seconds": 7})
    partial, leaked = held(), secret in path.read_text()
    final = attempt.close()
    assert partial == (final.steps, final.moves, final.deliverables) and not leaked
    assert (len(final.steps), len(final.moves)) == (5, 3) and "src/A.sol" in {file.path for file in final.deliverables}
