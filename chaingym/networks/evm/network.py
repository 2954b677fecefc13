"""One episode's state on an EVM chain: the chain, the wallet's key, and the moves that the agent has made."""

import copy
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from chaingym.env.episode import Episode
from chaingym.env.network import Cost, Network
from chaingym.env.options import Options
from chaingym.errors import ToolError, UsageError
from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import checksum
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.errors import Rejected
from chaingym.networks.evm.journal import Receipt, Transaction
from chaingym.networks.evm.keys import Key
from chaingym.networks.evm.typed_data import Signed, sign_typed_data
from chaingym.networks.evm.world import Contract, World

READ_ONLY = "In this task you can only read. Put your transactions, unsigned, in the answer that you submit."
SETTLE_SECONDS = 86_400

Move = Transaction | int | Signed  # a transaction, a wait in seconds, or a signature


class EvmNetwork(Network):
    """An episode's wallet and chain. `world_for` gives the base state, and the wallet starts with `balance` wei."""

    def __init__(self, key: Key, options: Options, world_for: Callable[[Options], World], balance: int = 0) -> None:
        self.key = key
        self.wallet = checksum(key.address)
        self.options = options
        self.read_only = options.bundle  # until the bundle is run
        self.moves: list[Move] = []  # all that the agent did to the chain, by any route
        self.heights: list[int] = []  # how many blocks the chain had just after each move, before anyone reacted
        self.start = 0  # how many of the chain's blocks are the task's setup
        self.added: Sequence[Contract] = ()  # the contracts that the setup deployed, for `lookup` and decoding
        self.react: Callable[[EvmNetwork], None] | None = None  # lets others act, after each transaction and wait
        self.next_event: Callable[[EvmNetwork], int | None] | None = None  # when `react` next has something to do
        self.linked: Mapping[str, EvmNetwork] = {}  # all of the episode's by name, or none if this is the only one
        # Where a service holds the wallet's key, this stands for it. It raises `ToolError` for what it will not sign.
        self.review: Callable[[Transaction], None] | None = None
        self.submitted_at: int | None = None  # the height at which the agent was done, if others then went on acting
        self.engine: Callable[[World], Chain] = Chain  # makes the chain. Replay sets one that also mines
        self._world_for = world_for
        self._balance = balance
        self._chain: Chain | None = None
        self._shared_lock: threading.RLock | None = None

    @property
    def world(self) -> World:
        """The base state. It is loaded at first use, which a task that never touches its chain is spared."""
        return self._chain.world if self._chain else self._world_for(self.options)

    @property
    def chain(self) -> Chain:
        """The episode's own chain."""
        if self._chain is None:
            chain = self.engine(self.world)
            chain.signer = self.key
            chain.precedent = tuple(chain.world.last_setup(self.key.address))
            chain.lock = self._shared_lock or chain.lock
            if self._balance:
                chain.patch({self.key.address: {"balance": hex(self._balance), "nonce": "0x0"}})
            self._chain, self.start = chain, len(chain.blocks)
        return self._chain

    @property
    def contracts(self) -> Mapping[str, Contract]:
        """The known contracts of the world and of the setup, by address."""
        known = self.chain.world.contracts
        if not self.added:
            return known
        return known | {contract.address: contract for contract in self.added}

    @property
    def receipts(self) -> list[Receipt]:
        """The receipts of the agent's own transactions."""
        blocks = self.chain.blocks[self.start :] if self.moves else []
        own = {move for move in self.moves if isinstance(move, Transaction)}
        return [block.receipt for block in blocks if block.receipt and block.receipt.tx in own]

    # The agent's moves. They take only the chain's lock, since `cast send` arrives while `shell` holds the episode's.

    def send(self, tx: Transaction) -> Receipt:
        """Mine one of the agent's transactions. Raises `ToolError`."""
        with self.chain.lock:
            self._require_room()
            if self.review:
                self.review(tx)
            receipt = self.chain.send(tx, capped=True)
            self._record(tx)
            return receipt

    def wait(self, seconds: int) -> None:
        """Move the clock for the agent."""
        with self.chain.lock:
            self._require_room()
            end = self.chain.timestamp + seconds
            self._run_events(until=end)
            self.chain.wait(max(1, end - self.chain.timestamp))
            self._record(seconds)

    def sign(self, typed_data: Mapping[str, Any]) -> Signed:
        """Sign EIP-712 typed data with the wallet's key."""
        with self.chain.lock:
            self._require_room()
            signed = sign_typed_data(self.key, typed_data)
            self._record(signed)
            return signed

    def require_writable(self) -> None:
        """Raise `ToolError` if the agent may only read."""
        if self.read_only:
            raise ToolError(READ_ONLY)

    def _require_room(self) -> None:
        self.require_writable()
        if len(self.moves) >= rules.MAX_BLOCKS:
            raise Rejected(f"an episode may have {rules.MAX_BLOCKS} transactions, waits and signatures")

    def _record(self, move: Move) -> None:
        self.moves.append(move)
        self.note_move()
        self.heights.append(len(self.chain.blocks))
        if not isinstance(move, Signed):
            self._let_others_act()

    # Others' moves, and the clock that linked networks share

    def settle(self) -> None:
        """Let others finish what the agent set in motion, as they would after it has submitted, for up to a day."""
        for network in self.linked.values() or [self]:
            network.submitted_at = len(network.chain.blocks)
        self._run_events(until=self.chain.timestamp + SETTLE_SECONDS)

    def _run_events(self, until: int) -> None:
        """Move the clock to each event that is due before a time, so that a long wait skips none."""
        while self.next_event:
            due = self.next_event(self)
            if due is None or max(due, self.chain.timestamp + 1) >= until:
                return
            self.chain.wait(max(1, due - self.chain.timestamp))
            self._let_others_act()

    def _let_others_act(self) -> None:
        self._share_the_time()
        if self.react:
            self.react(self)
            self._share_the_time()

    def _share_the_time(self) -> None:
        if self.linked:
            chains = [network.chain for network in self.linked.values()]
            now = max(chain.timestamp for chain in chains)
            for chain in chains:
                if chain.timestamp < now:
                    chain.wait(now - chain.timestamp)

    # What the episode asks of any network

    def link(self, networks: Mapping[str, Network]) -> None:
        self.linked = {name: network for name, network in networks.items() if isinstance(network, EvmNetwork)}
        # A move on one chain changes the others, so they have one lock. The first to be linked makes it.
        first = next(iter(self.linked.values()))
        self._shared_lock = threading.RLock() if self is first else first._shared_lock
        if self._chain and self._shared_lock:
            self._chain.lock = self._shared_lock

    def base_hash(self) -> str:
        return self.world.hash

    def begin(self) -> None:
        self._share_the_time()
        if self._chain:
            self.start = len(self._chain.blocks)
            if any(block.receipt for block in self._chain.blocks):
                self._chain.world.last_setup(self.key.address)[:] = self._chain.blocks

    def cost(self) -> Cost:
        receipts = self.receipts
        return Cost(sum(receipt.gas_used for receipt in receipts), sum(receipt.fee for receipt in receipts))

    def branch(self, options: Options) -> Self:
        twin = copy.copy(self)
        twin.options, twin.read_only = options, self.read_only and options.bundle
        twin.moves, twin.heights = list(self.moves), list(self.heights)
        twin._chain = self._chain and self._chain.at()
        return twin

    def save(self) -> Any:
        if self._chain is None:
            return None
        return self._chain.world.hash, list(self._chain.blocks), list(self.moves), list(self.heights)

    def restore(self, saved: Any) -> None:
        if saved:
            world = self.chain.world
            played_in, blocks, self.moves, self.heights = saved
            if played_in != world.hash:
                raise UsageError(f"This episode was played in world {played_in}, but ours is {world.hash}.")
            self._chain = Chain(world, blocks)


def evm_networks(episode: Episode) -> list[EvmNetwork]:
    """Return an episode's EVM networks as they are, whether or not it has been set up."""
    return [network for network in episode.networks.values() if isinstance(network, EvmNetwork)]


def evm(episode: Episode) -> EvmNetwork:
    """Set an episode up, and return its first EVM network."""
    episode.set_up()
    return evm_networks(episode)[0]
