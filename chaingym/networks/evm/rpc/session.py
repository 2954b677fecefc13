"""What the endpoint remembers besides the journal. It is one client's, so no branch or pickle needs it."""

import contextlib

from chaingym.errors import ToolError
from chaingym.networks.evm.journal import Transaction
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.rpc.history import History
from chaingym.networks.evm.rpc.params import LogFilter
from chaingym.networks.evm.traces import transaction_hash

MAX_QUEUED = 100


class Session:
    """One client's filters and queued transactions."""

    def __init__(self, network: EvmNetwork) -> None:
        self._network = network
        self.chain = network.chain
        self.history = History(self.chain)
        self.queued: dict[tuple[str, int], Transaction] = {}  # by sender and nonce
        # By id: what it matches, or None for new blocks; and the last block that it has reported.
        self.filters: dict[int, tuple[LogFilter | None, int]] = {}

    def waiting(self, hash: str) -> Transaction | None:
        """Return the queued transaction that has this hash, if there is one."""
        return next((tx for tx in self.queued.values() if transaction_hash(tx) == hash), None)

    def submit(self, tx: Transaction, *, may_wait: bool) -> str:
        """Mine it, or keep it until its nonce is next: `forge script` sends several at once, in any order."""
        self._network.require_writable()
        hash = transaction_hash(tx)
        if self.history.holding(hash) or self.waiting(hash):
            raise ToolError("already known")
        ahead = tx.nonce - self.chain.nonce(tx.sender)
        payable = tx.max_fee >= self.chain.settings.base_fee and self.chain.balance(tx.sender) > 0
        if may_wait and payable and 0 < ahead <= MAX_QUEUED and len(self.queued) < MAX_QUEUED:
            self.queued[tx.sender, tx.nonce] = tx
            return hash
        self._network.send(tx)
        while following := self.queued.pop((tx.sender, self.chain.nonce(tx.sender)), None):
            with contextlib.suppress(ToolError):  # dropped, as from a node's pool
                self._network.send(following)
        return hash
