"""A stand-in for Across's relayers and its refunds. It acts through the two real pools, and remembers nothing."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from math import floor
from typing import NamedTuple

from chaingym.authoring import ETH, MAX_UINT256, Chain, Stage, account, calldata, deal, encode, keccak
from chaingym.authoring.evm import Receipt
from chaingym.protocols.base.sides import SIDES, Side
from chaingym.protocols.base.transfers import RELAY_FIELDS, Chains, Transfer, transfers

RELAYER = account("across relayer")
FILL_SECONDS = 60  # from a deposit to its fill
REFUND_SECONDS = 3600  # from a deposit's deadline to its refund
MAX_DEPOSITS = 30  # in an episode. Later ones are neither filled nor refunded
ABOUT = (
    "Between Ethereum and Base, a relayer fills a deposit of WETH or USDC for the same token in about a minute, if its "
    "fee is enough and it has no message. An unfilled one is refunded an hour after its deadline"
)

_MAX_UPDATES = 5  # of one deposit, the latest of which are looked at
_GAS = 500_000
_RELAY = "(bytes32,bytes32,bytes32,bytes32,bytes32,uint256,uint256,uint256,uint256,uint32,uint32,bytes)"
_LEAF = "(uint256,uint256,uint256[],uint32,address,address[])"


class _Job(NamedTuple):
    """One transaction that is due. It is sent once, whether or not it succeeds."""

    due: int
    side: Side
    sender: str
    data: bytes
    leaf: tuple[object, ...] | None = None  # the refund that the transaction allows, if it is no fill


class Relayer(NamedTuple):
    """Fills each deposit whose fee is at least `percent` of its output, and refunds those that nobody fills."""

    percent: Decimal

    def set_up(self, stage: Stage) -> None:
        """Give the relayer its funds on both chains."""
        for side in SIDES:
            there = stage.on(side.name)
            for token in (side.weth, side.usdc):
                there.patch(deal(token, RELAYER, token.for_usd(10**9)))
                there.allow(token, side.pool, MAX_UINT256, owner=RELAYER)
            there.patch(deal(ETH, RELAYER, 10**19) | deal(ETH, side.admin, 10**19))

    def next_time(self, stage: Stage) -> int | None:
        """Return the time at which it next has something to do."""
        return min((job.due for job in self._jobs(chains_of(stage))), default=None)

    def act(self, stage: Stage) -> None:
        """Do all that is due."""
        chains = chains_of(stage)
        while job := min(self._jobs(chains), key=lambda job: job.due, default=None):
            chain = chains[job.side.name]
            if job.due > chain.timestamp:
                return
            receipt = _send(chain, job.sender, job.side, job.data)
            if job.leaf:
                bundle = int(receipt.logs[0].topics[1], 16)
                refund = calldata(f"executeRelayerRefundLeaf(uint32,{_LEAF},bytes32[])", bundle, job.leaf, [])
                _send(chain, RELAYER, job.side, refund)

    def _jobs(self, chains: Chains) -> Iterator[_Job]:
        receipts = (block.receipt for chain in chains.values() for block in chain.blocks if block.receipt)
        actors = {RELAYER, *(side.admin for side in SIDES)}
        sent = {receipt.tx.data for receipt in receipts if receipt.tx.sender in actors}
        for transfer in transfers(chains)[:MAX_DEPOSITS]:
            if transfer.filled_at is None:
                yield from (job for job in (*self._fills(transfer), _refund(transfer)) if job.data not in sent)

    def _fills(self, transfer: Transfer) -> Iterator[_Job]:
        """Yield a fill for the deposit as it was made, and one for each change of it, if that pays."""
        event, there = transfer.event, transfer.origin.other
        if not transfer.token or event["message"] or event["recipient"][:12] != bytes(12):
            return
        relay = *(event[name] for name in RELAY_FIELDS), b""
        head = relay, event["origin"], encode("address", RELAYER)
        offers = [(transfer.time, event["output"], calldata(f"fillRelay({_RELAY},uint256,bytes32)", *head))]
        for time, update in transfer.updates[-_MAX_UPDATES:]:
            function = f"fillRelayWithUpdatedDeposit({_RELAY},uint256,bytes32,uint256,bytes32,bytes,bytes)"
            change = update["output"], update["recipient"], b"", update["signature"]
            if not update["message"]:
                offers.append((time, update["output"], calldata(function, *head, *change)))
        for time, output, data in offers:
            due = max(time + FILL_SECONDS, transfer.time + FILL_SECONDS, event["exclusive_until"] + 1)
            pays = event["amount"] - output >= floor(output * Fraction(self.percent) / 100)
            if pays and due < transfer.deadline:
                yield _Job(due, there, RELAYER, data)


def _refund(transfer: Transfer) -> _Job:
    """The pool's admin sends it the root of a list of refunds. Ours has one entry, so the root is that one's hash."""
    event, side = transfer.event, transfer.origin
    token, depositor = ("0x" + event[name][12:].hex() for name in ("input_token", "depositor"))
    leaf = 0, side.settings.chain_id, [event["amount"]], transfer.number, token, [depositor]
    data = calldata("relayRootBundle(bytes32,bytes32)", keccak(encode(_LEAF, leaf)), bytes(32))
    return _Job(max(transfer.time, transfer.deadline) + REFUND_SECONDS, side, side.admin, data, leaf)


def _send(chain: Chain, sender: str, side: Side, data: bytes) -> Receipt:
    return chain.send(chain.prepare(sender, side.pool, data, gas=_GAS))


def chains_of(stage: Stage) -> Chains:
    """Return both chains of a stage."""
    return {side.name: stage.on(side.name).chain for side in SIDES}
