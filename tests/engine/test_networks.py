"""An episode holds any networks that its task names, and the EVM is only one kind."""

import json
import pickle
from contextlib import closing
from copy import copy
from functools import cache

import pytest
from eth_account import Account

from chaingym import Check, Episode, UsageError
from chaingym.env import registry
from chaingym.env.network import Cost, Network, NetworkSpec
from chaingym.env.task import Instance, Task, Variant
from chaingym.env.tools.tool import Arg, tool
from chaingym.networks.evm.abi import checksum
from chaingym.networks.evm.mining import MinedChain
from chaingym.networks.evm.rules import Settings
from chaingym.networks.evm.spec import EvmSpec
from chaingym.networks.evm.stored import STATE_FILE, StoredWorld
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT
from chaingym.results.record import Record
from chaingym.results.replay import Refused, replay
from chaingym.results.report.decoding import Decoder
from chaingym.tasks.check import check_task
from chaingym.tasks.world import SCRATCH_CHAIN, _built

OTHER = Settings(chain_id=8453, base_fee=10**7, block_seconds=2)
PAYEE = "0x" + "12" * 20


class Tally(Network):
    """A chain whose whole state is a number."""

    wallet, total = "me", 0

    def base_hash(self):
        return "zero"

    def begin(self):
        self.start = self.total

    def cost(self):
        return Cost(gas=self.total - self.start)

    def branch(self, options):
        return copy(self)

    def save(self):
        return self.total

    def restore(self, saved):
        self.total = saved


@tool(by=Arg("How much.", int, required=True))
def add(network, by):
    """Add to the tally."""
    network.total += by
    return str(network.total)


@tool(read_only=True)
def hint(episode):
    """Say how to do it."""
    return "Add 2 on the right."


class TallySpec(NetworkSpec):
    def __init__(self, name):
        self.name = name

    def open(self, label, options):
        return Tally()

    def tools(self, options):
        return [add]


class ReachThree(Instance):
    params = {}  # noqa: RUF012

    def setup(self, episode):
        if "right" in episode.networks:
            episode.networks["right"].total = 1

    def prompt(self, episode):
        return "Make the right tally 3."

    def judge(self, episode):
        yield Check("it is 3", episode.networks["right"].total == 3)

    def solve(self, agent):
        agent.use("add", by=2, network="right")

    def variants(self, reference):
        yield Variant("it adds on the left", lambda agent: agent.use("add", by=2))


class Made(Task):
    id, track, difficulty, max_steps, check_seeds = "made", "quiz", "easy", 10, 1

    def __init__(self, *networks, tools=()):
        self.networks, self.tools = networks, tools

    def instance(self, seed, pinned):
        return ReachThree()


TALLIES = Made(TallySpec("left"), TallySpec("right"), tools=(hint,))


def test_a_task_with_no_evm_has_its_own_tools_and_is_proven():
    episode = Episode(TALLIES)
    assert [name for name in episode.tools if "file" not in name] == ["get_task", "add", "shell", "hint", "submit"]
    assert "ETH_RPC_URL" not in episode.tools["shell"].description
    assert episode.call("hint") == "Add 2 on the right."
    assert "one of left, right" in episode.call("add", {"by": 1, "network": "up"})
    assert check_task(TALLIES).problems == []


def test_the_argument_network_is_offered_only_where_there_are_two():
    assert "network" in Episode(TALLIES).tools["add"].args
    assert "network" not in Episode(Made(TallySpec("left"))).tools["add"].args
    assert all("network" not in each.args for each in Episode("send-eth").tools.values())


def test_the_option_tools_knows_the_tasks_own():
    assert list(Episode(TALLIES, tools="hint").tools) == ["hint", "submit"]
    with pytest.raises(UsageError, match="no tool 'lookup'"):
        Episode(TALLIES, tools="lookup")


def test_each_network_branches_and_pickles(monkeypatch):
    monkeypatch.setattr(registry, "_listings", lambda: {"made": registry.Listing("made", lambda: TALLIES, "a test")})
    episode = Episode("made")
    assert episode.call("add", {"by": 1, "network": "Right"}) == "2"
    for other in (episode.branch(), pickle.loads(pickle.dumps(episode))):
        assert other.call("add", {"by": 1, "network": "right"}) == "3"
        assert (other.grade().reward, other.grade().gas_used) == (1, 2)
    assert episode.grade().reward == 0


@cache
def other_world():
    return StoredWorld("other", _built(()) / STATE_FILE, [], OTHER)


def test_a_second_evm_chain_has_its_own_id_fees_and_block_time_and_agrees_with_mining():
    episode = Episode(Made(SCRATCH_CHAIN, EvmSpec("other", other_world, OTHER, balance=10**18)))
    first, second = episode.networks.values()
    second.engine = MinedChain
    with closing(second.chain) as chain:
        episode.set_up()
        start = chain.timestamp
        assert episode.call("send_transaction", {"to": PAYEE, "value": "5", "network": "other"}).ok
        assert (first.chain.balance(PAYEE), chain.balance(PAYEE), chain.timestamp - start) == (0, 5, 2)
        assert episode.cost() == Cost(21_000, 21_000 * OTHER.base_fee)
        assert "Chain id 8453" in episode.call("lookup", {"query": "block", "network": "other"})

        def sent(chain_id):
            fields = {"chainId": chain_id, "nonce": 1, "to": checksum(PAYEE), "gas": 21_000, "gasPrice": OTHER.base_fee}
            raw = Account.sign_transaction(fields, second.key.secret).raw_transaction.to_0x_hex()
            body = json.dumps({"id": 1, "method": "eth_sendRawTransaction", "params": [raw]}).encode()
            return json.loads(episode.task.networks[1].shell_access(second).answer(body))

        assert "invalid chain id" in sent(1)["error"]["message"] and "result" in sent(8453)
        chain.audit()


@tool(wei=Arg("How much.", int, required=True))
def request_payment(episode, wei):
    """Have a service pay on the second chain."""
    network = episode.networks["other"]
    network.wait(5)
    network.send(network.chain.prepare(network.key.address, PAYEE, value=wei))
    return "Paid."


class PayOnBoth(ReachThree):
    def judge(self, episode):
        yield Check("it is paid", [each.chain.balance(PAYEE) for each in episode.networks.values()] == [2, 4])


class OnBoth(Made):
    def instance(self, seed, pinned):
        return PayOnBoth()


def test_a_record_has_the_moves_of_every_network_and_own_tool_in_their_order(monkeypatch, tmp_path):
    task = OnBoth(SCRATCH_CHAIN, EvmSpec("other", other_world, OTHER, balance=10**18), tools=(request_payment, hint))
    monkeypatch.setattr(registry, "_listings", lambda: {"made": registry.Listing("made", lambda: task, "a test")})
    begun = Episode("made")
    begun.call("send_transaction", {"to": PAYEE, "value": "1", "network": "other"})
    attempt = Attempt(pickle.loads(pickle.dumps(begun)).branch(), MCP_AGENT, tmp_path)
    attempt.call("send_transaction", {"to": PAYEE, "value": "2"})
    attempt.call("hint")
    attempt.call("request_payment", {"wei": 3})
    attempt.call("wait", {"seconds": 7})
    partial = Record.read(next(tmp_path.rglob("*.partial")))
    record = attempt.finish()
    assert partial.moves == record.moves and begun.move_order == ["other"]
    assert [(move.kind, getattr(move, "network", None)) for move in record.moves] == [
        ("transaction", "other"),
        ("transaction", "ethereum"),
        ("tool", None),
        ("wait", "other"),
        ("transaction", "other"),
        ("wait", "ethereum"),
    ]
    assert replay(Record.read(attempt.path)).outcome == "pass"
    assert Decoder().moves(record)[3]["title"] == "Wait 5 seconds (on other)"
    assert "net change on other" in dict(Decoder().wallet(record))

    def forged(index, **changes):
        moves = list(record.moves)
        moves[index] = moves[index].model_copy(update=changes)
        return record.model_copy(update={"moves": tuple(moves)})

    for forgery, cause in [
        (forged(0, network="moon"), "Move 1: .*no network 'moon'"),
        (forged(2, tool="submit"), "Move 3: .*no tool 'submit'"),
        (forged(3, seconds=6), "Move 4: Its `seconds`"),
    ]:
        with pytest.raises(Refused, match=cause):
            replay(forgery)
