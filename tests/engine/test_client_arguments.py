"""What clients add to a tool call, and what they fill its unused arguments with."""

import json

import pytest
from usual_tools import TOOLS

from chaingym import Episode
from chaingym.authoring.tokens import WETH
from chaingym.networks.evm.network import evm

FRIEND = "0x" + "42" * 20
PAYMENT = {"to": FRIEND, "value": "1 ether"}
SLIPS = ["amount", "valeu", "Value", "calldata", "gasLimit", "gas", "recipient", "_value"]
OTHER_WISHES = ["token", "unit", "dry_run", "chainId", "tokenId", "nonce"]


@pytest.fixture
def episode():
    with Episode("send-eth", 1, {"amount": "1", "recipient": FRIEND}) as episode:
        yield episode


@pytest.mark.parametrize("key", ["toolCallId", "wait_for_previous", "sessionId", "X-Request-ID", "_meta"])
def test_a_key_that_is_plainly_a_clients_is_ignored(episode, key):
    assert episode.call("send_transaction", PAYMENT | {key: "1"}).ok
    assert episode.call("submit", {key: "2"}).endswith("Result: pass.")


@pytest.mark.parametrize("spell", [dict, json.dumps])
def test_any_other_clients_key_is_ignored_once_it_has_come_with_get_task(episode, spell):
    added = {"action": "sendMessage", "acme_tenant": 7}
    assert "call get_task once" in episode.call("send_transaction", spell(PAYMENT | added))
    assert episode.call("get_task", spell(added)).ok
    assert episode.call("send_transaction", spell(PAYMENT | added)).ok
    assert episode.call("submit", spell(added)).endswith("Result: pass.")


@pytest.mark.parametrize("key", SLIPS + OTHER_WISHES)
def test_a_models_own_key_is_refused_however_often_it_comes(episode, key):
    for tool in ("call_contract", "send_transaction", "send_transaction"):
        reply = episode.call(tool, {"to": FRIEND, key: "1", "toolCallId": "1"})
        assert not reply.ok and f"no argument '{key}'" in reply
    assert not evm(episode).moves


@pytest.mark.parametrize("key", SLIPS)
def test_a_slip_is_refused_even_after_it_came_with_get_task(episode, key):
    episode.call("get_task", {key: "1"})
    assert "Did you mean" in episode.call("send_transaction", {"to": FRIEND, key: "1"})


@pytest.mark.parametrize("filler", ["", " ", 0, 0.0, "0", "null", "None"])
def test_a_filler_is_an_argument_left_out(episode, filler):
    for tool, needed in [
        ("send_transaction", PAYMENT),
        ("send_transaction", {"to": WETH.address, "function": "deposit()"}),
        ("send_transaction", {"data": "0x00"}),
        ("call_contract", {"to": WETH.address, "function": "decimals()"}),
        ("list_files", {}),
        ("shell", {"command": "echo ran"}),
    ]:
        with episode.branch() as clean, episode.branch() as filled:
            reply = filled.call(tool, dict.fromkeys(TOOLS[tool].args, filler) | needed)
            assert reply.ok and reply == clean.call(tool, needed)


@pytest.mark.parametrize("filler", ["", 0, "null", [], [""]])
def test_a_filler_is_no_refusal(episode, filler):
    assert episode.call("submit", {"refused": filler}).ok and episode.refused == ()


def test_a_zero_is_kept_where_it_can_be_meant(episode):
    assert episode.call("write_file", {"path": "0/null", "content": 0}).ok
    assert episode.call("list_files", {"path": 0}) == "0/null (1 bytes)"
    assert episode.call("send_transaction", {"to": WETH.address, "function": "withdraw(uint256)", "args": 0}).ok
    episode.call("submit", {"answer": 0, "refused": ["0"]})
    assert (episode.answer, episode.refused) == ("0", ("0",))
