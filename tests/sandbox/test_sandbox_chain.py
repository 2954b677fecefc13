"""The shell reaches the episode's chain."""

import pickle

import pytest

from chaingym.env.episode import Episode
from chaingym.networks.evm.network import evm

RECIPIENT = "0x" + "42" * 20
WEB3 = f"""python - <<'END'
import os
from web3 import Web3
w3 = Web3(Web3.HTTPProvider(os.environ["ETH_RPC_URL"]))
account = w3.eth.account.from_key(os.environ["PRIVATE_KEY"])
tx = dict(to="{RECIPIENT}", value=10**18 // 2, gas=21000, gasPrice=2 * w3.eth.gas_price, chainId=w3.eth.chain_id)
signed = account.sign_transaction(tx | dict(nonce=w3.eth.get_transaction_count(account.address)))
assert w3.eth.wait_for_transaction_receipt(w3.eth.send_raw_transaction(signed.raw_transaction)).status
END"""
CAST = f"cast send --private-key $PRIVATE_KEY {RECIPIENT} --value 0.5ether"


@pytest.fixture
def episode():
    with Episode("send-eth", params={"amount": "0.5", "recipient": RECIPIENT}) as episode:
        yield episode


def shell(episode, command):
    reply = episode.call("shell", {"command": command})
    assert reply.ok, reply
    return reply.splitlines()[-1]


@pytest.mark.parametrize("command", [CAST, WEB3], ids=["cast", "web3"])
def test_a_transaction_from_the_shell_counts(episode, command):
    shell(episode, command)
    assert episode.grade().outcome == "pass"


def test_thirty_transactions_at_once_are_all_mined(episode):
    send = CAST.replace("0.5ether", "1")
    first = evm(episode).chain.nonce(evm(episode).key.address)
    shell(episode, f"for nonce in $(seq {first + 29} -1 {first}); do {send} --nonce $nonce > /dev/null & done; wait")
    assert evm(episode).chain.balance(RECIPIENT) == 30


def test_the_limit_on_connections_is_named(episode):
    crowd = "import socket; held = [socket.create_connection(('127.0.0.1', 8545)) for _ in range(129)]"
    assert "128 connections" in shell(episode, f'python -c "{crowd}; print(held[-1].recv(999))"')


def test_copies_have_the_files_and_a_chain_of_their_own(episode):
    shell(episode, f"echo '{CAST}' > /tmp/pay.sh")
    for twin in (episode.branch(), pickle.loads(pickle.dumps(episode))):
        with twin:
            assert shell(twin, f"sh /tmp/pay.sh; cast balance --ether {RECIPIENT}").startswith("0.5")
    assert shell(episode, f"cast balance {RECIPIENT}") == "0"
