"""What a policy in training does to excess is refused with its limit, and the episode is still scored and recorded."""

import json
import pickle

import pytest
from probes import deploy
from usual_tools import TOOLS

from chaingym import Episode
from chaingym.env.gym import act
from chaingym.env.sizes import MAX_KEPT_CHARS
from chaingym.networks.evm import rules
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script, call_arguments
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT
from chaingym.results.record import Record

RECURSION = "5f5f5f5f5f305af1"


def typed(text="hello", **more):
    types = {"Note": [{"name": "text", "type": "string"}], **more}
    data = {"types": types, "primaryType": "Note", "domain": {"name": "x"}, "message": {"text": text}}
    return {"typed_data": data}


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def runtime(episode, code):
    episode.call("send_transaction", {"data": f"7f{code:0<64}5f5260205ff3"})
    return {"to": evm(episode).receipts[-1].created[0], "data": "0x00"}


def recorded(episode, folder):
    attempt = Attempt(episode, MCP_AGENT, folder)
    attempt.finish()
    return Record.read(attempt.path)


def test_a_100_mb_call_is_refused_and_not_kept():
    huge, circular = "1" * 10**8, []
    circular.append(circular)
    actions = [{"name": name, "arguments": {arg: huge}} for name, tool in TOOLS.items() for arg in tool.args]
    actions += [huge, {"name": huge}, {"name": "submit", "arguments": huge}, {"name": "wait", "arguments": {huge: 1}}]
    actions += [{"name": "submit", "arguments": {"answer": value}} for value in ([0] * 10**6, 1 << 10**8, circular)]
    with Episode("send-eth", max_steps=100) as episode:
        for action in actions:
            assert "too large" in act(episode, action)
        assert len(episode.steps) == len(actions) and len(pickle.dumps(episode)) < 10_000
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


def test_many_large_calls_are_made_but_not_all_kept():
    with Episode("send-eth", max_steps=100) as episode:
        for digit in "0123456789":
            assert episode.call("write_file", {"path": "a", "content": digit * 2_000_000}).ok
        assert episode.call("read_file", {"path": "a"}).startswith("999")
        assert episode.steps[-1].arguments == {"path": "a"} and episode.steps[-2].name == "write_file"
        assert MAX_KEPT_CHARS / 2 < len(pickle.dumps(episode.steps)) < MAX_KEPT_CHARS


def test_signatures_are_bounded(monkeypatch):
    monkeypatch.setattr(rules, "MAX_BLOCKS", 2)
    with Episode("send-eth") as episode:
        assert "characters" in episode.call("sign_typed_data", typed("x" * 300_000))
        assert "200 fields" in episode.call("sign_typed_data", typed(**{f"T{n}": [] for n in range(200)}))
        assert [episode.call("sign_typed_data", typed()).ok for _ in range(3)] == [True, True, False]
        assert len(evm(episode).moves) == 2


@pytest.mark.parametrize("odd", ["\ud800", "\0\xff", nested(5000), "[" * 50_000], ids=["lone", "nul", "deep", "text"])
def test_any_argument_of_any_tool_leaves_a_record(tmp_path, odd):
    with Episode("send-eth", max_steps=100) as episode:
        usual = {"to": episode.wallet, "function": "f(string)", "path": "a", "content": "a", "old": "a", "new": "a"}
        for name, tool in TOOLS.items():
            for arg in tool.args if name != "submit" else ():
                episode.call(name, {key: usual[key] for key in tool.args if key in usual} | {arg: odd})
        episode.call("sign_typed_data", typed(odd))
        episode.call("sign_typed_data", typed(**{odd: []}) if isinstance(odd, str) else typed(T=odd))
        episode.call("submit", {"answer": odd})
        assert recorded(episode, tmp_path).verdict.outcome == "fail"


def test_endless_loops_deep_calls_and_huge_returns(tmp_path):
    with Episode("send-eth", params={"amount": "100"}) as episode:
        loop, large = runtime(episode, "5b5f56"), runtime(episode, "621000005ff3")
        deep = call_arguments(deploy(episode, "Probe"), "nest(uint256,uint256)", [2000, 0])
        for tool, gas in ("call_contract", {}), ("send_transaction", {"gas_limit": rules.BLOCK_GAS_LIMIT}):
            assert "gas" in (reply := episode.call(tool, loop | gas)).lower() and not reply.ok
            assert str(rules.MAX_DATA_BYTES) in episode.call(tool, large | gas)
            episode.call(tool, deep | gas)
        recursion = runtime(episode, RECURSION)
        assert episode.call("send_transaction", recursion).ok
        assert "nested calls" in episode.call("send_transaction", recursion | {"gas_limit": rules.BLOCK_GAS_LIMIT})
        assert recorded(episode, tmp_path).verdict.outcome == "fail"


def test_code_that_is_too_heavy_only_in_an_oracles_trial_fails():
    with Episode("send-eth", params={"amount": "100"}, partial_credit=True) as episode:
        assert episode.call("send_transaction", runtime(episode, RECURSION)).ok
        with_more_gas = evm(episode).receipts[-1].tx._replace(gas=rules.BLOCK_GAS_LIMIT)
        episode.instance.goal.check = lambda ledger: ledger.chain.at(ledger.end - 1).send(with_more_gas)
        assert episode.grade().reward == 0 and "nested calls" in episode.grade().checks[0].detail


def test_history_tells_whether_a_transaction_landed():
    with Episode("send-eth") as episode:
        payment = json.dumps({"to": "0x" + "12" * 20, "value": "0.001 ether"})
        for sent in range(3):
            assert episode.call("lookup", {"query": "history"}).count("0.001 ETH, no data") == sent
            episode.call("send_transaction", payment)
