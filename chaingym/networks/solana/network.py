"""One episode's state on Solana: the chain, the keys that the agent holds, and the moves that it has made."""

import copy
import threading
from typing import Any, Self

from solders.keypair import Keypair
from solders.transaction import VersionedTransaction

from chaingym.env.episode import Episode
from chaingym.env.network import Cost, Network
from chaingym.env.options import Options
from chaingym.errors import ToolError, UsageError
from chaingym.networks.solana.chain import Chain, Receipt
from chaingym.networks.solana.transactions import UNSIGNED
from chaingym.networks.solana.world import TOKENS, WSOL, SplToken, base_accounts, world_hash

NAME = "solana"
MAX_MOVES = 500

_LISTED = {token.address: token for token in (WSOL, *TOKENS)}


class SolanaNetwork(Network):
    """A chain of its own, on which `key` is the wallet's."""

    def __init__(self, key: Keypair) -> None:
        self.key = key
        self.wallet = str(key.pubkey())
        self.chain = Chain(base_accounts())
        self.other_keys: tuple[Keypair, ...] = ()  # that the owner has also given the agent, such as a co-signer's
        self.tokens: dict[str, SplToken] = _LISTED  # those that are known by a symbol, by mint
        self.moves: list[Receipt | int] = []  # each transaction that landed, and each wait in seconds
        self.start = 0  # how many of the chain's blocks are the task's setup
        self.lock = threading.RLock()  # A shell's requests arrive while the episode's own lock is held.

    @property
    def receipts(self) -> list[Receipt]:
        """The agent's own transactions."""
        return [move for move in self.moves if isinstance(move, Receipt)]

    def send(self, tx: VersionedTransaction, *, preflight: bool = True, verify: bool = True) -> Receipt:
        """Land a transaction. With `preflight`, one that would fail is only simulated. Raises `ToolError`.

        Turn `verify` off only where every signature has just been made here.
        """
        with self.lock:
            self._require_room()
            require_signed(tx, verify)
            self.chain.require_valid(tx)
            receipt = self.chain.simulate(tx)
            if receipt.ok or (receipt.can_land and not preflight):
                self.chain.land(receipt)
                self._record(receipt)
            return receipt

    def wait(self, seconds: int) -> None:
        """Move the clock for the agent."""
        with self.lock:
            self._require_room()
            self.chain.wait(seconds)
            self._record(seconds)

    def _require_room(self) -> None:
        if len(self.moves) >= MAX_MOVES:
            raise ToolError(f"An episode may have {MAX_MOVES} transactions and waits.")

    def _record(self, move: Receipt | int) -> None:
        self.moves.append(move)
        self.note_move()

    def base_hash(self) -> str:
        return world_hash()

    def begin(self) -> None:
        self.start = len(self.chain.blocks)

    def cost(self) -> Cost:
        receipts = self.receipts
        fees = sum(receipt.fee for receipt in receipts if receipt.accounts[0].address == self.wallet)
        return Cost(sum(receipt.compute_units for receipt in receipts), fees)

    def branch(self, options: Options) -> Self:
        twin = copy.copy(self)
        twin.chain, twin.moves, twin.lock = self.chain.at(), list(self.moves), threading.RLock()
        return twin

    def save(self) -> Any:
        return world_hash(), list(self.chain.blocks), list(self.moves)

    def restore(self, saved: Any) -> None:
        played_in, blocks, self.moves = saved
        if played_in != world_hash():
            raise UsageError(f"This episode was played in world {played_in}, but ours is {world_hash()}.")
        self.chain = Chain(base_accounts(), blocks)


def require_signed(tx: VersionedTransaction, verify: bool = True) -> None:
    """Raise `ToolError` if a signature is missing or, where it is to `verify` them, wrong."""
    signatures = tx.signatures
    are_right = tx.verify_with_results() if verify else [signature != UNSIGNED for signature in signatures]
    for signer, signature, is_right in zip(tx.message.account_keys, signatures, are_right, strict=False):
        if signature == UNSIGNED:
            raise ToolError(f"The transaction lacks the signature of {signer}.")
        if not is_right:
            raise ToolError(f"The signature of {signer} does not match the transaction.")


def solana(episode: Episode) -> SolanaNetwork:
    """Set an episode up, and return its Solana network."""
    episode.set_up()
    network = episode.networks[NAME]
    assert isinstance(network, SolanaNetwork)
    return network
