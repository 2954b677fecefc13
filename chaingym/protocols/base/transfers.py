"""Each deposit with Across on either chain, and what has become of it. All is read from the two chains' logs."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from chaingym.authoring import Chain, Erc20, parse_signature
from chaingym.authoring.evm import Log, Signature
from chaingym.protocols.across.deposits import DEPOSITED, Deposit, read_deposit
from chaingym.protocols.across.ledger import SPED_UP
from chaingym.protocols.base.sides import SIDES, Side

Chains = Mapping[str, Chain]  # by the name of each side
Event = dict[str, Any]

_FILLED = parse_signature(
    "FilledRelay(bytes32 input_token, bytes32 output_token, uint256 amount, uint256 output, uint256 repaid_on,"
    " uint256 indexed origin, uint256 indexed id, uint32 deadline, uint32 exclusive_until, bytes32 relayer,"
    " bytes32 indexed filler, bytes32 depositor, bytes32 recipient, bytes32 message_hash,"
    " (bytes32,bytes32,uint256,uint8) done)"
)
_REFUNDED = parse_signature(
    "ExecutedRelayerRefundRoot(uint256 returned, uint256 indexed chain, uint256[] amounts, uint32 indexed bundle,"
    " uint32 indexed number, address token, address[] accounts, bool deferred, address caller)"
)
# The fields of `V3RelayData` but its message, in order. A fill is that of a deposit if it has them all.
RELAY_FIELDS = (
    *("depositor", "recipient", "relayer", "input_token", "output_token", "amount", "output"),
    *("origin", "id", "deadline", "exclusive_until"),
)


class Transfer(NamedTuple):
    """One deposit, with its fate so far. Times are those of blocks."""

    origin: Side
    number: int  # its place among the deposits on that chain. Its refund has the same
    time: int
    event: Event
    updates: list[tuple[int, Event]]  # the depositor's changes to it, each with its time
    filled_at: int | None = None
    delivered: int = 0
    refunded_at: int | None = None

    @property
    def order(self) -> Deposit:
        """What the depositor asked for."""
        return read_deposit(self.event, self.time)

    @property
    def deadline(self) -> int:
        """The last time at which anyone can fill it."""
        return int(self.event["deadline"])

    @property
    def token(self) -> Erc20 | None:
        """The token that was paid in, if the deposit asks for that same token on the other side."""
        order, there = self.order, self.origin.other
        token = self.origin.carried(order.token)
        if token and order.chain == there.settings.chain_id and order.output_token == there.token(token).address:
            return token
        return None

    def is_open_at(self, time: int) -> bool:
        """Whether anyone could have filled it just after the block of that time."""
        return self.time <= time <= self.deadline and (self.filled_at is None or time < self.filled_at)


def transfers(chains: Chains) -> list[Transfer]:
    """Return every deposit on both chains, the oldest first."""
    return sorted((transfer for side in SIDES for transfer in _from(side, chains)), key=lambda transfer: transfer.time)


def _from(side: Side, chains: Chains) -> Iterator[Transfer]:
    fills: dict[tuple[object, ...], tuple[int, int]] = {}
    for time, fill in _events(chains, side.other, _FILLED):
        fills[tuple(fill[name] for name in RELAY_FIELDS)] = time, fill["done"][2]
    refunds = {refund["number"]: time for time, refund in _events(chains, side, _REFUNDED)}
    updates: dict[tuple[int, bytes], list[tuple[int, Event]]] = {}
    for time, update in _events(chains, side, SPED_UP):
        updates.setdefault((update["id"], update["depositor"]), []).append((time, update))
    for number, (time, logged) in enumerate(_events(chains, side, DEPOSITED)):
        event: Event = logged | {"origin": side.settings.chain_id}
        # Two deposits can be alike in every field, and then only one of them is filled.
        is_for_other = event["chain"] == side.other.settings.chain_id
        key = tuple(event[name] for name in RELAY_FIELDS)
        filled_at, delivered = fills.pop(key, (None, 0)) if is_for_other else (None, 0)
        own_updates = updates.get((event["id"], event["depositor"]), [])
        yield Transfer(side, number, time, event, own_updates, filled_at, delivered, refunds.get(number))


def _events(chains: Chains, side: Side, event: Signature) -> Iterator[tuple[int, Event]]:
    for block in chains[side.name].blocks:
        for log in block.receipt.logs if block.receipt else ():
            if log.address == side.pool and log.topics[0] == event.topic:
                yield block.timestamp, _decoded(event, log)


@lru_cache(maxsize=4096)
def _decoded(event: Signature, log: Log) -> Event:
    names = (param.name for param in event.inputs)
    return dict(zip(names, event.decode_log(log.topics, log.data), strict=True))
