"""Uniswap V4: its pools with no hooks, at V3's fees and tick spacings."""

import math
from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, WETH, Erc20, Script
from chaingym.authoring.evm import ZERO_ADDRESS, Chain, Log, encode, mapping_slot, parse_signature
from chaingym.authoring.swaps.venue import Call, Order, Pool
from chaingym.protocols.permit2.deployment import PERMIT2
from chaingym.protocols.uniswap import universal, v4
from chaingym.protocols.uniswap.v3 import TICK_SPACINGS
from chaingym.protocols.uniswap.venues import V2, V3, Concentrated

_SWAP = parse_signature("Swap(bytes32 indexed, address indexed, int128, int128, uint160, uint128, int24, uint24)")
_ROUTE = "address,(address,uint24,int24,address,bytes)[]"
_POOLS_SLOT = 6
_V4_SWAP = 0x10
_EXACT_IN, _EXACT_OUT, _SETTLE, _TAKE = 0x07, 0x09, 0x0B, 0x0E
_OWED = 0  # as an amount to settle or take


class UniswapV4(Concentrated):
    """Uniswap V4 as an exchange, traded on through the Universal Router."""

    name = "Uniswap V4"
    router = v4.UNIVERSAL_ROUTER
    main_pools = v4.POOLS
    liquidity_offset = 3

    def possible_pools(self, token0: Erc20, token1: Erc20) -> Iterator[Pool]:
        for fee in TICK_SPACINGS:
            yield Pool(v4.POOL_MANAGER, token0, token1, fee, v4.pool_id(token0, token1, fee))
            if WETH in (token0, token1):
                token = token1 if token0 == WETH else token0
                yield Pool(v4.POOL_MANAGER, WETH, token, fee, v4.pool_id(ETH, token, fee), native=True)

    def swapped(self, log: Log) -> tuple[Pool, int, int] | None:
        if log.address != v4.POOL_MANAGER or log.topics[0] != _SWAP.topic or log.topics[1] not in self.pools:
            return None
        _, _, out0, out1, *_ = _SWAP.decode_log(log.topics, log.data)
        return self.pools[log.topics[1]], out0, out1

    def slot(self, pool: Pool) -> int:
        return int(mapping_slot(_POOLS_SLOT, pool.id), 16)

    def quote(self, reader: Chain | Script, path: Sequence[Erc20], amount: int, exact_out: bool = False) -> int:
        function = f"quoteExact{'Output' if exact_out else 'Input'}(({_ROUTE},uint128))(uint256,uint256)"
        return int(reader.read(v4.QUOTER, function, (*_route(path, self.hops(path), exact_out), amount))[0])

    def push(self, chain: Chain, trader: str, pool: Pool, sold: Erc20, factor: float) -> Call:
        """The router takes no price limit, so the amount assumes that the liquidity stays as it is at this price."""
        liquidity = self.liquidity(chain, pool)
        root = max(1, self.root_price(chain, pool)) / 2**96  # the tried transaction may be what creates the pool
        reserve = liquidity / root if sold == pool.token0 else liquidity * root
        amount = max(1, int(reserve * (1 / math.sqrt(factor) - 1) / (1 - pool.fee / 1e6)))
        path = sold, pool.other(sold)
        order = Order(pool.currency(sold), pool.currency(path[1]), path, [pool], min(amount, 2**120), 0, trader)
        return self.call(order, trader)

    def call(self, order: Order, sender: str) -> Call:
        return universal.call(self, order, sender)

    def command(self, order: Order) -> tuple[int, bytes]:
        paid, got = order.pools[0].currency(order.path[0]), order.pools[-1].currency(order.path[-1])
        swap = *_route(order.path, order.pools, order.exact_out), order.amount, order.limit
        actions = {
            _EXACT_OUT if order.exact_out else _EXACT_IN: encode(f"({_ROUTE},uint128,uint128)", swap),
            _SETTLE: encode("address,uint256,bool", paid.address, _OWED, False),
            _TAKE: encode("address,address,uint256", got.address, universal.ITSELF, _OWED),
        }
        return _V4_SWAP, encode("bytes,bytes[]", bytes(actions.keys()), list(actions.values()))

    def approvals(self, token: Erc20, amount: int) -> list[Call]:
        return [Call(token.address, "approve(address,uint256)", (PERMIT2, amount)), universal.permit(token, amount)]


def _route(path: Sequence[Erc20], pools: Sequence[Pool], exact_out: bool) -> tuple[str, list[object]]:
    """Return the currency whose amount is exact, and each hop with its currency that is further from that one."""
    exact = pools[-1].currency(path[-1]) if exact_out else pools[0].currency(path[0])
    hops = zip(pools, path[:-1] if exact_out else path[1:], strict=True)
    return exact.address, [(p.currency(t).address, p.fee, TICK_SPACINGS[p.fee], ZERO_ADDRESS, b"") for p, t in hops]


V4 = UniswapV4()
VENUES = (V2, V3, V4)  # every version
