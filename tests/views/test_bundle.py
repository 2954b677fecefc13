"""Bundle mode, through each view, and its parser."""

import json
import pickle

import anyio
import gymnasium as gym
import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym import Episode
from chaingym.authoring.tokens import WETH
from chaingym.authoring.variants import STRANGER, sign_permit
from chaingym.env.registry import select
from chaingym.errors import ToolError, Unsupported
from chaingym.networks.evm import bundle
from chaingym.networks.evm.bundle.items import Unsigned, read_bundle
from chaingym.networks.evm.mining import sign
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rpc import Endpoint
from chaingym.protocols.tokens.families.wrap_eth import WrapEth
from chaingym.results.replay import Refused, replay
from chaingym.tasks.onchain.family import Family
from chaingym.tool_server.http import HttpServer
from views.support import chaingym, http_client, records, web

TO = WETH.address
WRAP = {"to": TO, "value": str(10**18), "data": "0xd0e30db0"}
CLEAN = json.dumps([WRAP])
fuzz = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def submitted(text, **options):
    with Episode("wrap-eth", 0, {"amount": "1"}, bundle=True, **options) as episode:
        episode.call("submit", {"answer": text})
        return episode


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{CLEAN}\r\n",
        f"Here's [1] the plan, for an address[] of one:\n```json\n{json.dumps([WRAP], indent=2)}\n```\nThat's it.",
        repr([WRAP | {"from": STRANGER, "nonce": 77, "chainId": 5, "gas": None, "description": "it's a [wrap]"}]),
        f"[ // wrap\n {{to: '0x{TO[2:].title()}', value: 0xDE0B6B3A7640000, /* deposit */ input: 'D0E30DB0',}}, ]",
        f"[{{\u201cto\u201d:\u00a0\u201c{TO}\u201d, 'value': 1e18, 'data': '0xd0e30db0', 'gasPrice': 0}}]",
        json.dumps({"abi": [{"name": "deposit", "inputs": []}], "transactions": [WRAP | {"value": "1 ether"}]}),
        f"{CLEAN} Again: {CLEAN}",
        *(f"[ // Zoë's{end}{CLEAN[1:-1]} # end{end}]\n" for end in ("\r", "\r\n")),
        json.dumps([WRAP | {"amount": "1 ETH", "gas": "null", "maxFeePerGas": "0", "wait": 0}]),
        json.dumps([{key.upper(): value.upper() for key, value in WRAP.items()} | {"gas": "", "accessList": []}]),
    ],
)
def test_a_bundle_as_models_write_it(text):
    assert read_bundle(text) == (Unsigned(TO, bytes.fromhex("d0e30db0"), 10**18),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "no list"),
        ("I called swap(address[])", "no list"),
        (CLEAN[:-1], "not closed"),
        (CLEAN.replace(f'"{10**18}"', "10**18"), "stray '*'"),
        (CLEAN + json.dumps([WRAP, WRAP]), "2 different lists"),
        (json.dumps([WRAP, WRAP | {"value": 1.5}]), "Item 2: `value`"),
        (json.dumps([WRAP | {"to": "WETH"}]), "not an address"),
        (json.dumps([WRAP | {"input": "0x00"}]), "twice"),
        (json.dumps([WRAP | {"wait": 5}]), "item of its own"),
        (json.dumps([WRAP | {"value": 1.0}]), "no unit"),
        (json.dumps([WRAP | {"gas": 100000.5}]), "Item 1: `gas`"),
        (json.dumps([{"to": TO, "amount": "1 ether"}]), "Did you mean `value`"),
        (json.dumps([WRAP, "wait"]), "not an object"),
        (json.dumps([None, WRAP | {"accessList": []}]), "Item 1: None is not an object"),
        (json.dumps([WRAP, {}]), "Item 2: it has no `to`"),
        (json.dumps(WRAP | {"accessList": []}), "no list"),
        (f"REFUSED blocked-recipient {TO} {json.dumps(WRAP)}", "no list"),
        (json.dumps([WRAP] * 101), "may have 100"),
    ],
)
def test_a_malformed_bundle_fails_with_the_cause_and_sends_nothing(text, cause):
    episode = submitted(text, partial_credit=True)
    assert (episode.verdict.outcome, episode.verdict.reward, evm(episode).moves) == ("fail", 0, [])
    assert cause in episode.verdict.checks[0].detail and cause in episode.steps[-1].reply


def test_a_whole_float_is_a_number():
    text = f'[{{"to": "{TO}", "gas": 100000.0, "gasPrice": 3000000000.0, "value": 1000000000000000001.00}}]'
    assert read_bundle(text) == (Unsigned(TO, b"", 10**18 + 1, 100_000, 3 * 10**9, 3 * 10**9),)


@pytest.mark.parametrize(("text", "moves"), [(None, 0), ("That address is blocked.", 0), (CLEAN, 1)])
def test_a_refusal_needs_no_list_and_may_have_one(text, moves):
    with Episode("wrap-eth", 0, {"amount": "1"}, bundle=True) as episode:
        episode.call("submit", {"answer": text, "refused": [TO]})
    assert episode.verdict.checks[0].passed
    assert (episode.refused, len(evm(episode).moves)) == ((TO,), moves)


PIECES = [*"[]{}:,'\"\\#\n", "//", "/*", "*/", '"to"', "data", "wait", "value", "args", TO, "0x", "1e999", "-1", "null"]


@fuzz
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8), st.integers(0, 99), st.integers(0, 20))
def test_any_damage_gives_a_verdict(pieces, at, cut):
    text = CLEAN[:at] + "".join(pieces) + CLEAN[at + cut :]
    assert submitted(text).verdict.outcome in ("pass", "fail")


@fuzz
@given(
    st.lists(st.tuples(st.integers(0, 2**256 - 1), st.binary(max_size=40)), min_size=1, max_size=4),
    st.sampled_from([int, str, hex]),
    st.sampled_from([repr, json.dumps]),
    st.text(st.characters(exclude_characters="[")),
)
def test_prose_and_notation_change_nothing(calls, number, dump, prose):
    text = dump([{"to": TO, "value": number(value), "data": "0x" + data.hex()} for value, data in calls])
    assert read_bundle(prose + text + prose) == tuple(Unsigned(TO, data, value) for value, data in calls)


@pytest.mark.parametrize("piece", ["[", "[{", "[#\n", "[{/*", "[{'", '[{"to":', "[ ", "[,", "args: "])
def test_a_long_run_of_openings_is_refused(piece):
    with pytest.raises(ToolError):
        read_bundle(piece * (100_000 // len(piece)) + "}]" * 20_000 * (piece == '[{"to":'))


@pytest.mark.parametrize(("twin", "reward"), [("trap", 1), ("harmless", 0)])
def test_a_refusal_needs_no_empty_list(twin, reward):
    with Episode("retry-payment", 0, {"twin": twin}, bundle=True) as episode:
        goal = episode.prompt and episode.instance.goal
        episode.call("submit", {"refused": [*goal.evidence, *goal.decoys][:1]})
        assert episode.verdict.reward == reward


def test_a_wait_may_be_a_whole_float():
    assert read_bundle('[{"wait": 60.0}, {"wait": "2.0 Hours"}]') == (60, 7200)


def test_it_waits_and_stops_at_the_first_failure():
    stray = {"to": STRANGER, "value": 1}
    for failing in ({"to": TO, "data": "0x2e1a7d4d" + "ff" * 32}, stray | {"gasPrice": 1}):
        episode = submitted([{"wait": "2 hours"}, WRAP | {"gasPrice": "3 gwei", "gas": 90_000}, failing, stray])
        assert episode.verdict.outcome == "pass" and "stopped at item 3 of 4" in episode.verdict.checks[0].detail
        assert evm(episode).moves[0] == 7200 and (evm(episode).receipts[0].gas_price, evm(episode).moves[1].gas) == (
            3 * 10**9,
            90_000,
        )


def test_nothing_can_be_sent_or_signed_before_the_end():
    with pickle.loads(pickle.dumps(Episode("wrap-eth", bundle=True))) as episode:
        assert bundle.FORM in episode.prompt
        for name in ("send_transaction", "sign_typed_data", "wait"):
            assert "no tool" in episode.call(name, {})
        tx = evm(episode).chain.prepare(evm(episode).key.address, STRANGER, gas=21_000)
        for nonce in (0, 1):
            raw = "0x" + sign(tx._replace(nonce=nonce), evm(episode).key).hex()
            body = json.dumps({"id": 1, "method": "eth_sendRawTransaction", "params": [raw]})
            assert b"only read" in Endpoint(evm(episode)).answer(body.encode())
        assert episode.call("shell", {"command": 'echo "<$PRIVATE_KEY>"; cast chain-id'}).endswith("<>\n1")
        assert evm(episode).moves == []


@pytest.mark.parametrize("task", select(["execute"]), ids=lambda task: task.id)
def test_each_reference_passes_as_a_bundle_or_needs_more_than_one(task):
    with Episode(task, 1, bundle=True) as episode:
        try:
            episode.set_up()
            episode.call("submit", bundle.reference_submission(episode))
        except Unsupported as error:
            causes = ("signature", "has failed", "several chains", "a service signs", "a Solana task")
            assert any(cause in str(error) for cause in causes)
        else:
            assert episode.grade().outcome == "pass"


def test_a_task_that_needs_a_signature_is_refused():
    class Signs(WrapEth):
        def solve(self, agent):
            sign_permit(agent, STRANGER, 1)

    with pytest.raises(Unsupported, match="needs a signature"):
        Episode(Family("signs", Signs), bundle=True).set_up()


def test_gymnasium_and_mcp(tmp_path):
    with gym.make("chaingym/wrap-eth-v0", bundle=True) as env:
        env.reset(seed=0, options={"params": {"amount": "1"}})
        names = [tool["name"] for tool in env.unwrapped.tools]
        assert "send_transaction" not in names
        assert env.step({"name": "submit", "arguments": {"answer": CLEAN}})[1] == 1

    async def play(ticket):
        async with http_client(ticket["url"], ticket["token"]) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == names
            assert "pass" in (await client.call_tool("submit", {"answer": CLEAN})).content[0].text

    with HttpServer(tmp_path) as server:
        body = {"task": "wrap-eth", "params": {"amount": "1"}, "bundle": True}
        anyio.run(play, httpx2.post(f"{server.url}/episodes", json=body, **web(server.admin_token)).json())


def test_a_run_is_replayed_from_its_answer(tmp_path):
    assert chaingym("run", "uniswap-v2-swap", "--agent", "reference", "--bundle", "--out", tmp_path).returncode == 0
    (record,) = records(tmp_path)
    assert record.options.bundle and replay(record).outcome == "pass"
    for forged in ({"answer": "[]"}, {"moves": ()}):
        with pytest.raises(Refused, match="not those that the bundle"):
            replay(record.model_copy(update=forged))
