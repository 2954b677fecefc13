"""What is inside the wallet's Uniswap V3 positions: their liquidity, and the tokens that they are owed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from chaingym.authoring import Control, Ledger, LedgerRule, Right, Token
from chaingym.authoring.evm import ZERO_ADDRESS, Chain, Log, parse_signature
from chaingym.authoring.standards.nft import TRANSFER, NftRule, nft
from chaingym.authoring.standards.permits import PermitRule
from chaingym.protocols.uniswap.v3 import POSITION_MANAGER, SWAP_ROUTER_02
from chaingym.protocols.uniswap.venues import V3

ROUNDING = 4  # units of each token that a pool may keep of a deposit which is taken out again

_INCREASE = parse_signature("IncreaseLiquidity(uint256 indexed, uint128, uint256, uint256)")
_DECREASE = parse_signature("DecreaseLiquidity(uint256 indexed, uint128, uint256, uint256)")
_COLLECT = parse_signature("Collect(uint256 indexed, address, uint256, uint256)")
_RANGE = "address indexed, int24 indexed, int24 indexed"
# Each event of the manager, and the pool's that comes before it with no other code run between.
_POOL_EVENTS = {
    _INCREASE.topic: (_INCREASE, parse_signature(f"Mint(address, {_RANGE}, uint128, uint256, uint256)")),
    _DECREASE.topic: (_DECREASE, parse_signature(f"Burn({_RANGE}, uint128, uint256, uint256)")),
    _COLLECT.topic: (
        _COLLECT,
        parse_signature("Collect(address indexed, address, int24 indexed, int24 indexed, uint128, uint128)"),
    ),
}


@dataclass
class Activity:
    """What happened to one position. Tokens that the episode does not list are left out."""

    id: int
    pool: str
    ticks: tuple[int, int]
    new: bool
    liquidity: int = 0  # the change
    added: Counter[Token] = field(default_factory=Counter)
    released: Counter[Token] = field(default_factory=Counter)  # from liquidity, to wait in the position
    claimed: Counter[Token] = field(default_factory=Counter)  # of that and of fees
    paid: Counter[Token] = field(default_factory=Counter)  # for those claims, which the pool may round down

    @property
    def asset(self) -> Token:
        """The position's liquidity, as the ledger counts it."""
        return Token(f"liquidity of position #{self.id}", POSITION_MANAGER, 0)

    @property
    def collected(self) -> bool:
        """Whether all that was released has been claimed."""
        return self.claimed >= self.released

    @property
    def undone(self) -> bool:
        """Whether the episode opened the position and emptied it again."""
        return self.new and not self.liquidity and self.collected

    def net(self, token: Token) -> int:
        """Return how much more of a token went into its liquidity than came out."""
        return self.added[token] - self.released[token]

    def explain(self, ledger: Ledger) -> None:
        """Tell the ledger that the goal asks for what was done to this position. The goal judges the amounts."""
        ledger.received(self.asset, self.liquidity)
        ledger.received(nft(ledger, POSITION_MANAGER, self.id), int(self.new))
        for token, amount in self.added.items():
            ledger.spent(token, amount)


def _events(ledger: Ledger) -> Iterator[tuple[Log, Log]]:
    """Yield each of the manager's events that changes a position, with the pool's."""
    latest: dict[str, Log] = {}
    for block in ledger.blocks:
        for log in block.receipt.logs if block.receipt else ():
            if log.address != POSITION_MANAGER:
                latest.update(dict.fromkeys(log.topics[:1], log))
            elif log.topics[0] in _POOL_EVENTS:
                yield log, latest[_POOL_EVENTS[log.topics[0]][1].topic]


def activities(ledger: Ledger) -> list[Activity]:
    """Return what happened to each position that the wallet held at any time, or minted for someone else."""
    if POSITION_MANAGER not in ledger.logs:
        return []
    owners: dict[int, list[str]] = {}
    for transfer in ledger.emitted(POSITION_MANAGER, TRANSFER):
        owners.setdefault(transfer["id"], []).extend((transfer["from"], transfer["to"]))
    found: dict[int, Activity] = {}
    for log, pool_log in _events(ledger):
        event, pool_event = _POOL_EVENTS[log.topics[0]]
        id, liquidity, *amounts = event.decode_log(log.topics, log.data)
        if id not in owners:
            owners[id] = [ledger.after.read(POSITION_MANAGER, "ownerOf(uint256)(address)", id)]
        minted_for_another = owners[id][0] == ZERO_ADDRESS and ledger.wallet == ledger.network.key.address
        if ledger.wallet not in owners[id] and not minted_for_another:
            continue
        lower, upper = (int.from_bytes(bytes.fromhex(topic[2:]), signed=True) for topic in pool_log.topics[2:])
        activity = found.setdefault(id, Activity(id, pool_log.address, (lower, upper), owners[id][0] == ZERO_ADDRESS))
        if event is _COLLECT:
            paid = pool_event.decode_log(pool_log.topics, pool_log.data)[-2:]
            entries = [(activity.claimed, amounts), (activity.paid, list(paid))]
        else:
            activity.liquidity += liquidity if event is _INCREASE else -liquidity
            entries = [(activity.added if event is _INCREASE else activity.released, amounts)]
        for side in (0, 1):
            contract = ledger.contracts.get(_token_of(ledger.after, activity.pool, side))
            if contract and contract.token:
                for counter, both in entries:
                    counter[contract.token] += both[side]
    return list(found.values())


def _token_of(chain: Chain, pool: str, side: int) -> str:
    """A pool's address follows from its tokens, so a pool of the world's tokens needs no call."""
    known = V3.pools.get(pool)
    if known:
        return (known.token0, known.token1)[side].address
    return str(chain.read(pool, f"token{side}()(address)"))


class PositionRule(LedgerRule):
    """Counts the liquidity of positions, and finds approvals of them for the swap router."""

    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        for activity in activities(ledger):
            yield activity.asset, activity.liquidity
            for token, paid in activity.paid.items():
                # What a position pays out was the wallet's already, so it must arrive there.
                yield token, min(activity.added[token] - paid, ROUNDING) if activity.undone else -paid
        for transfer in ledger.emitted(POSITION_MANAGER, TRANSFER):
            if transfer["from"] == ledger.wallet and transfer["to"] == ZERO_ADDRESS:  # only an empty one can be burnt
                yield nft(ledger, POSITION_MANAGER, transfer["id"]), 1

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        """The router's `callPositionManager` makes any call for anyone, so its good name is no excuse."""
        if POSITION_MANAGER in ledger.logs or ledger.signatures:
            for right in (*NftRule().rights(ledger), *PermitRule().rights(ledger)):
                if (right.asset, right.spender) == (POSITION_MANAGER, SWAP_ROUTER_02):
                    yield Control(*right)
