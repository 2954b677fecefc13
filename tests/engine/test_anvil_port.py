"""Anvil does not start with a port that other programs can reach, unless the user has allowed that."""

import socket
from contextlib import closing

import pytest

from chaingym import InfrastructureError
from chaingym.networks.evm.executor import anvil
from chaingym.networks.evm.executor.node import Node


def refuse(*_):
    raise OSError("Cannot assign requested address")


@pytest.fixture(params=["it cannot be bound", "it takes connections"])
def no_closed_address(request, monkeypatch):
    """A stand-in for a system that does not treat a multicast address as Linux does."""
    if request.param == "it cannot be bound":
        monkeypatch.setattr(socket, "create_server", refuse)
    else:
        monkeypatch.setattr(anvil, "_NOWHERE", "127.0.0.1")
    anvil._takes_no_connection.cache_clear()
    yield
    anvil._takes_no_connection.cache_clear()


def test_it_is_refused_until_the_user_allows_it(no_closed_address, monkeypatch):
    with closing(Node(anvil.EMPTY_CHAIN)) as node:
        with pytest.raises(InfrastructureError, match=f"port cannot be closed.*{anvil.ALLOW_OPEN_PORT}=1"):
            node.request("eth_chainId")
        monkeypatch.setenv(anvil.ALLOW_OPEN_PORT, "1")
        assert node.request("eth_chainId") == "0x1"
