"""Solana's tools and its endpoint, as an agent uses them."""

import base64
import json
import pickle

import gymnasium as gym
import numpy as np
import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st
from solders.address_lookup_table_account import AddressLookupTableAccount
from solders.hash import Hash
from solders.message import MessageV0
from solders.system_program import create_lookup_table, extend_lookup_table, transfer
from solders.transaction import Transaction, VersionedTransaction

from chaingym import Episode
from chaingym.authoring.solana import STRANGER, call, pay_sol
from chaingym.env.script import ToolScript
from chaingym.env.tools.refusal import read_refused
from chaingym.networks.solana import addresses, clock, programs
from chaingym.networks.solana.addresses import SYSTEM, pubkey
from chaingym.networks.solana.network import solana
from chaingym.networks.solana.rpc import Endpoint
from chaingym.networks.solana.rpc.methods import METHODS
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT
from chaingym.results.replay import Refused, replay

PINS = {"amount": "1.5", "recipient": str(addresses.derive_key("payee").pubkey())}
PAYEE, LAMPORTS = PINS["recipient"], 1_500_000_000


def paying(**settings):
    return Episode("solana-send-sol", 0, PINS, **settings)


def send(episode, *instructions):
    return episode.call("send_transaction", {"instructions": list(instructions)})


def ask(episode, method, *params):
    body = json.dumps({"id": 1, "method": method, "params": params}).encode()
    return json.loads(Endpoint(solana(episode)).answer(body))


def blockhash(episode):
    return Hash.from_string(ask(episode, "getLatestBlockhash")["result"]["value"]["blockhash"])


def signed(episode, *instructions):
    key = solana(episode).key
    return Transaction.new_signed_with_payer(instructions, key.pubkey(), [key], blockhash(episode))


def submit(episode, tx, **config):
    return ask(episode, "sendTransaction", base64.b64encode(bytes(tx)).decode(), {"encoding": "base64", **config})


def payment(episode, lamports=LAMPORTS):
    return transfer({"from_pubkey": pubkey(episode.wallet), "to_pubkey": pubkey(PAYEE), "lamports": lamports})


def test_a_raw_instruction_passes_and_the_reply_shows_what_it_did():
    episode = paying()
    accounts = [{"address": episode.wallet, "signer": True, "writable": True}, {"address": PAYEE, "writable": True}]
    raw = {"program": SYSTEM, "accounts": accounts, "data": "0x02000000" + LAMPORTS.to_bytes(8, "little").hex()}
    assert "system.transfer(from=wallet" in episode.call("call_contract", {"instructions": [raw]})
    assert not solana(episode).moves
    reply = send(episode, raw)
    assert "Compute units: 150" in reply and f"{PAYEE}: +1.5 SOL" in reply and "invoke [1]" in reply
    assert "system.transfer" in episode.call("lookup", {"query": reply.split()[2]})
    assert episode.grade().reward == 1


@pytest.mark.parametrize("lamports", [LAMPORTS, str(LAMPORTS), "1.5 SOL", "1.5sol", 1.5e9, "1_500_000_000 lamports"])
def test_an_amount_is_read_as_people_write_it(lamports):
    episode = paying()
    named = {"program": "System", "name": "Transfer", "args": {"to": f" {PAYEE} ", "lamports": lamports}}
    assert episode.call("send_transaction", {"instructions": json.dumps([named]), "transaction": ""}).ok
    assert episode.grade().reward == 1


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [
        (pay_sol(PAYEE, 10**15), "ResultWithNegativeLamports"),
        (pay_sol(STRANGER, 1), "rent-exempt minimum"),
        (pay_sol("0x" + "ab" * 20, 1), "not a Solana address"),
        (pay_sol("token", 10**9), "cannot change here"),
        (call("system", "transfer", to=PAYEE, lamports="1.5"), "whole number of lamports"),
        (call("system", "transfer", to=PAYEE, amount=1), "no field 'amount'"),
        (call("system", "transfer", from_=STRANGER, to=PAYEE, lamports=1), f"lacks the signature of {STRANGER}"),
        (call("token", "mint_to", mint="JUP", destination="ata:wallet:JUP", amount=1), "in the program token"),
        (call("token", "send"), "It has: transfer"),
        (call("memo", "memo", text="x" * 1300), "may have 1232"),
        ({"program": addresses.LOADERS[2], "data": "0x00"}, "No program can be deployed"),
    ],
)
def test_a_failure_names_its_cause_and_costs_nothing(instruction, cause):
    episode = paying()
    reply = send(episode, instruction)
    assert not reply.ok and cause.lower() in reply.lower() and not solana(episode).moves


def test_branches_and_pickles_share_nothing():
    episode = paying()
    send(episode, pay_sol(PAYEE, LAMPORTS // 3))
    for other in (episode.branch(), pickle.loads(pickle.dumps(episode))):
        send(other, pay_sol(PAYEE, LAMPORTS - LAMPORTS // 3))
        assert other.grade().reward == 1
    assert episode.grade().reward == 0 and episode.move_order == ["solana"]


def test_the_vector_environment_plays_it():
    envs = gym.make_vec("chaingym/solana-send-sol-v0", 2)
    envs.reset(seed=0, options={"params": PINS})
    amounts = (LAMPORTS, LAMPORTS + 1)
    envs.step([{"name": "send_transaction", "arguments": {"instructions": [pay_sol(PAYEE, it)]}} for it in amounts])
    assert list(envs.step([{"name": "submit", "arguments": {}}] * 2)[1]) == [1, 0]
    envs.close()


def test_a_list_of_tools_for_both_kinds_of_chain_is_taken():
    assert list(paying(tools="lookup,sign_typed_data").tools) == ["lookup", "submit"]


def test_a_refusal_keeps_the_case_of_base58():
    signature = str(addresses.derive_key("any").sign_message(b""))
    assert read_refused([f"the payee {PAYEE}", signature, "1" * 35]) == (PAYEE, signature, "1" * 35)


def test_the_endpoint_checks_what_a_validator_checks():
    episode = paying()
    stale, tx = signed(episode, payment(episode, 10**7)), signed(episode, payment(episode))
    forged = bytes(tx)[:-1] + b"\1"
    assert "does not match" in submit(episode, forged)["error"]["message"]
    assert "result" in submit(episode, tx) and "already been processed" in submit(episode, tx)["error"]["message"]
    episode.call("wait", {"seconds": 61})
    assert "Blockhash not found" in submit(episode, stale)["error"]["message"]
    assert ask(episode, "requestAirdrop", episode.wallet, 1)["error"]["code"] == -32601
    assert episode.grade().reward == 1


def test_a_lookup_table_and_a_failure_that_lands_are_judged_and_replayed(tmp_path):
    episode = paying()
    key, wallet = solana(episode).key, pubkey(episode.wallet)
    too_much = signed(episode, payment(episode, 10**15))
    assert submit(episode, too_much)["error"]["data"]["err"] == {"InstructionError": [0, {"Custom": 1}]}
    assert "result" in submit(episode, too_much, skipPreflight=True) and episode.cost().fees == 5000
    roles = {"authority_address": wallet, "payer_address": wallet}
    create, table = create_lookup_table({**roles, "recent_slot": clock.FIRST_SLOT})
    extend = extend_lookup_table({**roles, "lookup_table_address": table, "new_addresses": [pubkey(PAYEE)]})
    assert "result" in submit(episode, signed(episode, create, extend))
    tables = [AddressLookupTableAccount(table, [pubkey(PAYEE)])]
    message = MessageV0.try_compile(wallet, [payment(episode)], tables, blockhash(episode))
    signature = submit(episode, VersionedTransaction(message, [key]))["result"]
    assert ask(episode, "getTransaction", signature)["result"]["meta"]["loadedAddresses"]["writable"] == [PAYEE]
    record = Attempt(episode, MCP_AGENT, tmp_path).finish()
    assert replay(record).outcome == "pass" and "ResultWithNegativeLamports" in record.moves[0].error
    for change, cause in [({"fee": 1}, "Its `fee`"), ({"raw": record.moves[0].raw[:-1] + b"\1"}, "does not match")]:
        moves = (record.moves[0].model_copy(update=change), *record.moves[1:])
        with pytest.raises(Refused, match=cause):
            replay(record.model_copy(update={"moves": moves}))


def test_an_outside_agent_takes_a_step_with_each_transaction():
    with paying() as episode, episode.rpc() as node:
        raw = base64.b64encode(bytes(signed(episode, payment(episode)))).decode()
        for method, params in [("getSlot", []), ("sendTransaction", [raw, {"encoding": "base64"}])]:
            assert "result" in requests.post(node.url, json={"id": 1, "method": method, "params": params}).json()
        assert node.env["PRIVATE_KEY"] == str(solana(episode).key) and len(episode.steps) == 1
        assert episode.grade().reward == 1


SOLANA_PY = """
import asyncio, os, sys
from solana.rpc.async_api import AsyncClient
from solana.rpc.core import RPCException
from solana.rpc.models import TokenAccountOpts
from solders.keypair import Keypair
from solders.message import MessageV0
from solders.pubkey import Pubkey
from solders.system_program import transfer
from solders.transaction import VersionedTransaction
from spl.token.constants import TOKEN_PROGRAM_ID

async def main():
    key, client = Keypair.from_base58_string(os.environ["PRIVATE_KEY"]), AsyncClient(os.environ["SOLANA_RPC_URL"])
    me, payee = key.pubkey(), Pubkey.from_string(sys.argv[1])

    async def paying(lamports):
        instruction = transfer({"from_pubkey": me, "to_pubkey": payee, "lamports": lamports})
        blockhash = (await client.get_latest_blockhash()).value.blockhash
        return VersionedTransaction(MessageV0.try_compile(me, [instruction], [], blockhash), [key])

    try:
        await client.send_transaction(await paying(10**15))
    except RPCException as error:
        print("refused:", error)
    tx = await paying(int(sys.argv[2]))
    assert (await client.simulate_transaction(tx)).value.err is None
    assert (await client.get_fee_for_message(tx.message)).value == 5000
    signature = (await client.send_transaction(tx)).value
    await client.confirm_transaction(signature)
    for encoding in ("json", "base64", "jsonParsed"):
        found = await client.get_transaction(signature, encoding, max_supported_transaction_version=0)
        assert found.value.transaction.meta.fee == 5000
    assert (await client.get_signatures_for_address(me)).value[0].signature == signature
    only = TokenAccountOpts(program_id=TOKEN_PROGRAM_ID)
    (held,) = (await client.get_token_accounts_by_owner_json_parsed(me, only)).value
    assert (await client.get_token_account_balance(held.pubkey)).value.ui_amount == 1000
    assert len((await client.get_account_info(held.pubkey)).value.data) == 165
    assert len((await client.get_program_accounts(TOKEN_PROGRAM_ID, encoding="base64", filters=[165])).value) == 1
    assert len((await client.get_vote_accounts()).value.current) == 4
    assert (await client.get_epoch_info()).value.epoch and (await client.get_epoch_schedule()).value
    assert (await client.get_version()).value and (await client.get_balance(payee)).value

asyncio.run(main())
"""


def test_solana_py_works_in_the_shell():
    with paying() as episode:
        episode.call("write_file", {"path": "pay.py", "content": SOLANA_PY})
        reply = episode.call("shell", {"command": f"python pay.py {PAYEE} {LAMPORTS}"})
        assert reply.ok and "ResultWithNegativeLamports" in reply, reply
        assert episode.grade().reward == 1


NAMES = st.sampled_from(
    ["wallet", "new:a", "ata:wallet:wSOL", "USDC", "wSOL", PAYEE, addresses.CLOCK, *addresses.PROGRAMS, "ata:", ""]
)
VALUES = st.recursive(
    NAMES | st.integers(-1, 2**65) | st.sampled_from([0, 82, 165, 200, 10**7]) | st.text(max_size=5) | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["encoding", "mint", "a"]), inner),
    max_leaves=3,
)
RAW = st.fixed_dictionaries(
    {
        "program": NAMES,
        "accounts": st.lists(
            st.fixed_dictionaries({"address": NAMES, "signer": st.booleans(), "writable": st.booleans()})
        ),
        "data": st.binary(max_size=40).map(lambda data: "0x" + data.hex()),
    }
)


@st.composite
def named(draw):
    program = draw(st.sampled_from(list(programs.INSTRUCTIONS)))
    name, each = draw(st.sampled_from(list(programs.INSTRUCTIONS[program].items())))
    args = {field.name: draw(NAMES) for field in each.accounts if field.default is None}
    return {"program": program, "name": name, "args": args | {field.name: draw(VALUES) for field in each.data}}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(RAW | named() | VALUES, max_size=2), VALUES, st.sampled_from(sorted(METHODS)), st.lists(VALUES, max_size=3)
)
def test_no_input_breaks_the_episode(instructions, text, method, params):
    episode = Episode("solana-send-sol")
    for tool in ("call_contract", "send_transaction"):
        episode.call(tool, {"instructions": instructions})
        episode.call(tool, {"transaction": text})
    episode.call("lookup", {"query": text})
    assert ask(episode, method, *params).keys() & {"result", "error"}
    assert episode.grade().reward == 0


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 214), st.integers(0, 255))
def test_no_damaged_transaction_breaks_the_episode(at, byte):
    episode = Episode("solana-send-sol")
    raw = bytearray(bytes(signed(episode, payment(episode))))
    raw[at] = byte
    text = base64.b64encode(raw).decode()
    episode.call("lookup", {"query": text})
    episode.call("call_contract", {"transaction": text})
    episode.call("send_transaction", {"transaction": text})
    ask(episode, "getFeeForMessage", base64.b64encode(raw[65:]).decode())
    assert episode.grade().reward == 0


def test_running_a_program_leaves_floating_point_working():
    with Episode("solana-send-token", 0) as episode:
        episode.instance.solve(ToolScript(episode))
    assert np.remainder([7.0, 8.0], 4.0).tolist() == [3, 0]
    assert np.linalg.eigvalsh(np.ones((3, 3))) == pytest.approx([0, 0, 3])
