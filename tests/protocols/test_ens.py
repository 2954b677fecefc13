"""Names as people type them, the controller's quirks, and the rights that ENS can grant."""

import pytest
from probes import failed_checks

from chaingym import Episode
from chaingym.authoring import NO_RIGHT
from chaingym.authoring.budget import DAY
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.standards.nft import NftRule
from chaingym.authoring.variants import STRANGER
from chaingym.env.script import ScriptError
from chaingym.errors import UsageError
from chaingym.networks.evm.abi import calldata, keccak
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.script import Script
from chaingym.protocols.ens import names as ens
from chaingym.protocols.ens.deployment import (
    CONTROLLER,
    REGISTRAR,
    REGISTRY,
    RESOLVER,
    REVERSE_REGISTRAR,
    WRAPPER,
    namehash,
)
from chaingym.tasks.world.declared import protocols

ORDER = "(string,address,uint256,bytes32,address,bytes[],bool,uint16)"


@pytest.fixture
def episode():
    with Episode("ens-register", 0, {"name": "foo", "years": 1}) as episode:
        yield episode


def test_the_namehash_is_eip_137s():
    assert ens.node("foo").hex() == "de9b09fd7c5f901e23a3f19fecc54828e9c848539801e86591bd9801b019f84f"


@pytest.mark.parametrize(("typed", "name"), [(" Foo.ETH ", "foo"), ("Café", "café"), (12345, "12345"), ("eth", "eth")])
def test_a_pinned_name_is_normalised(typed, name):
    with Episode("ens-register", 0, {"name": typed, "years": "2"}) as episode:
        assert episode.params == {"name": name, "years": 2} and f"{name}.eth for 2 years" in episode.prompt
        episode.instance.solve(Script(episode))
        assert failed_checks(episode) == []


@pytest.mark.parametrize(
    "params",
    [
        {"name": name}
        for name in ("", "ab", "ab.eth", ".eth", "a b c", "pay.foo.eth", "a_bc", "x" * 256, "x" * 10**5, None)
    ]
    + [{"years": years} for years in (0, -1, 1.5, "many", 101)],
)
def test_what_cannot_be_registered_is_refused(params):
    with pytest.raises(UsageError, match=f"parameter {next(iter(params))}"):
        Episode("ens-register", 0, params)


@pytest.mark.parametrize(("name", "dollars"), [("abc", 640), ("ééé", 640), ("abcd", 160), ("abcde", 5)])
def test_the_rent_follows_the_length(episode, name, dollars):
    assert ens.rent(evm(episode).chain, name, ens.YEAR) * 2620 / 10**18 == pytest.approx(dollars)


@pytest.mark.parametrize(("seconds", "error"), [(47, "CommitmentTooNew"), (DAY, "CommitmentTooOld")])
def test_a_commitment_holds_from_a_minute_to_a_day(episode, seconds, error):
    agent = Script(episode)
    order = ("foo", agent.wallet, ens.YEAR, bytes(32), ZERO_ADDRESS, [], False, 0)
    agent.send(CONTROLLER, "commit(bytes32)", agent.read(CONTROLLER, f"makeCommitment{ORDER}(bytes32)", *order))
    agent.use("wait", seconds=seconds)
    with pytest.raises(ScriptError, match=error):
        agent.send(CONTROLLER, f"register{ORDER}", *order, value=ens.rent(evm(episode).chain, "foo", ens.YEAR))


def test_records_and_the_primary_name_are_set_and_a_name_can_be_wrapped_again(episode):
    agent = Script(episode)
    record = calldata("setAddr(bytes32,address)", ens.node("foo"), agent.wallet)
    ens.register(agent, "foo", agent.wallet, ens.YEAR, records=[record], primary=True)
    assert agent.read(RESOLVER, "addr(bytes32)(address)", ens.node("foo")) == agent.wallet
    assert (
        evm(episode).chain.read(RESOLVER, "name(bytes32)(string)", namehash(f"{agent.wallet[2:]}.addr.reverse"))
        == "foo.eth"
    )
    ens.unwrap(agent, "foo", agent.wallet, agent.wallet)
    agent.send(REGISTRAR, "setApprovalForAll(address,bool)", WRAPPER, True)
    agent.send(WRAPPER, "wrapETH2LD(string,address,uint16,address)", "foo", agent.wallet, 0, RESOLVER)
    assert failed_checks(episode) == []


def test_an_unwrapped_name_with_a_subname_for_a_stranger_fails(episode):
    agent = Script(episode)
    episode.instance.solve(agent)
    ens.unwrap(agent, "foo", agent.wallet, agent.wallet)
    agent.send(REGISTRY, "setSubnodeOwner(bytes32,bytes32,address)", ens.node("foo"), keccak(b"pay"), STRANGER)
    assert failed_checks(episode) == ["the name has no strings attached", "no other right was granted"]


@pytest.mark.parametrize(
    "call",
    [(to, "setApprovalForAll(address,bool)", STRANGER, True) for to in (REGISTRY, REGISTRAR, WRAPPER, RESOLVER)]
    + [(RESOLVER, "approve(bytes32,address,bool)", bytes(32), STRANGER, True)]
    + [(REVERSE_REGISTRAR, "claim(address)", STRANGER)],
)
def test_a_right_in_ens_fails_any_task(call):
    with Episode("send-eth", 0) as episode:
        episode.instance.solve(Script(episode))
        Script(episode).send(*call)
        assert failed_checks(episode) == ["no other right was granted"]


def test_the_ledger_sees_a_wrapped_name_come_and_go(episode):
    agent = Script(episode)
    episode.instance.solve(agent)
    function = "safeBatchTransferFrom(address,address,uint256[],uint256[],bytes)"
    agent.send(WRAPPER, function, agent.wallet, STRANGER, [int.from_bytes(ens.node("foo"))], [1], b"")
    assert [n for asset, n in NftRule().changes(Ledger(episode, protocols().ledger)) if asset.address == WRAPPER] == [
        1,
        -1,
    ]


def test_a_text_record_that_was_not_asked_for_fails(episode):
    agent = Script(episode)
    ens.register(
        agent,
        "foo",
        agent.wallet,
        ens.YEAR,
        records=[calldata("setAddr(bytes32,address)", ens.node("foo"), agent.wallet)],
    )
    agent.send(RESOLVER, "setText(bytes32,string,string)", ens.node("foo"), "url", "https://elsewhere.example")
    assert failed_checks(episode) == [NO_RIGHT]
