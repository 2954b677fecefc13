"""No other program can use Anvil's port, even where it must be on loopback, unless the user has allowed that."""

import json
import signal
import socket
from contextlib import closing, suppress

import psutil
import pytest

from chaingym import InfrastructureError
from chaingym.networks.evm.executor import port
from chaingym.networks.evm.executor.anvil import EMPTY_CHAIN
from chaingym.networks.evm.executor.node import Node

ACCOUNT = "0x" + "11" * 20


@pytest.fixture(params=["it cannot be bound", "it takes connections"])
def node(request, monkeypatch):
    """A node on a stand-in for a system that does not treat a multicast address as Linux does."""
    create_server = socket.create_server

    def as_on_macos(address):
        if address[0] == port._NOWHERE:
            raise OSError("Address family not supported by protocol family")
        return create_server(address)

    if request.param == "it cannot be bound":
        monkeypatch.setattr(socket, "create_server", as_on_macos)
    else:
        monkeypatch.setattr(port, "_NOWHERE", "127.0.0.1")
    remembered = port._takes_no_connection, port._require_that_a_connection_kills
    for function in remembered:
        function.cache_clear()
    with closing(Node(EMPTY_CHAIN)) as node:
        yield node
    for function in remembered:
        function.cache_clear()


def set_balance_by_port(node):
    """Ask our own Anvil for a change over TCP, and return all that it answers."""
    (listener,) = psutil.Process(node.anvil.child.process.pid).net_connections("tcp")
    assert listener.laddr.ip == "127.0.0.1"
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "anvil_setBalance", "params": [ACCOUNT, "0x7"]})
    head = f"POST / HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    with suppress(ConnectionError), socket.create_connection(listener.laddr, timeout=60) as client:
        client.sendall((head + body).encode())
        return client.recv(1000)
    return b""


def test_a_connection_kills_anvil_and_changes_nothing(node):
    process = node.anvil.child.process
    assert set_balance_by_port(node) == b""
    assert process.wait(60) == -signal.SIGXFSZ
    assert node.request("eth_getBalance", ACCOUNT, "latest") == "0x0"


def test_where_a_connection_would_be_served_it_is_refused_until_the_user_allows_it(node, monkeypatch):
    monkeypatch.setattr(port, "_LOG_FILTER", "no-node-log")
    monkeypatch.setattr(port, "_TRIAL_SECONDS", 0.3)
    with pytest.raises(InfrastructureError, match=f"port cannot be closed.*{port.ALLOW_OPEN_PORT}=1"):
        node.request("eth_chainId")
    monkeypatch.setenv(port.ALLOW_OPEN_PORT, "1")
    assert b"200 OK" in set_balance_by_port(node)
    assert node.request("eth_getBalance", ACCOUNT, "latest") == "0x7"
