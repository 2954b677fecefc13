"""Uniswap V2 and V3."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from chaingym.authoring import ETH, WETH, Erc20, Script, balance_of, deal
from chaingym.authoring.evm import Chain, Log, State, calldata, encode, mapping_slot, merge, parse_signature, word
from chaingym.authoring.swaps.venue import DEADLINE, Call, Order, Pool
from chaingym.protocols.uniswap import universal, v2, v3
from chaingym.protocols.uniswap.universal import ITSELF, UniswapVenue

V2_FEE = 3000
EXACT_INPUT = "exactInput((bytes,address,uint256,uint256))"
EXACT_OUTPUT = "exactOutput((bytes,address,uint256,uint256))"
EXACT_INPUT_SINGLE = "exactInputSingle((address,address,uint24,address,uint256,uint256,uint160))"

_V2_RESERVES_SLOT = 8
_V2_SWAP = parse_signature("Swap(address indexed, uint256, uint256, uint256, uint256, address indexed)")
_V3_SWAP = parse_signature("Swap(address indexed, address indexed, int256, int256, uint160, uint128, int24)")


class UniswapV2(UniswapVenue):
    """Uniswap V2 as an exchange."""

    name = "Uniswap V2"
    router = v2.ROUTER
    main_pools = tuple((pair[0], pair[1], V2_FEE) for pair in v2.PAIRS)

    def possible_pools(self, token0: Erc20, token1: Erc20) -> Iterator[Pool]:
        yield Pool(v2.pair_address(token0.address, token1.address), token0, token1, V2_FEE)

    def swapped(self, log: Log) -> tuple[Pool, int, int] | None:
        if not (pool := self.pools.get(log.address)) or log.topics[0] != _V2_SWAP.topic:
            return None
        _, in0, in1, out0, out1, _ = _V2_SWAP.decode_log(log.topics, log.data)
        return pool, out0 - in0, out1 - in1

    def _reserves(self, chain: Chain, pool: Pool) -> tuple[int, int]:
        packed = chain.storage(pool.address, _V2_RESERVES_SLOT)
        return packed % 2**112, (packed >> 112) % 2**112

    def price(self, chain: Chain, pool: Pool) -> float:
        first, second = self._reserves(chain, pool)
        return second / first

    def repriced(self, chain: Chain, pool: Pool, ticks: int, root: Fraction) -> State:
        """The reserve of WETH stays, since ether backs it."""
        side = int(pool.token0 == WETH)
        old = self._reserves(chain, pool)[side]
        new = int(old * root ** (2 if side else -2))
        packed = chain.storage(pool.address, _V2_RESERVES_SLOT) + (new - old << 112 * side)
        reserves: State = {pool.address: {"stateDiff": {word(_V2_RESERVES_SLOT): word(packed)}}}
        return reserves | deal(pool.other(WETH), pool.address, new)

    def quote(self, reader: Chain | Script, path: Sequence[Erc20], amount: int, exact_out: bool = False) -> int:
        function = f"getAmounts{'In' if exact_out else 'Out'}(uint256,address[])(uint256[])"
        return int(
            reader.read(self.router, function, amount, [token.address for token in path])[0 if exact_out else -1]
        )

    def push(self, chain: Chain, trader: str, pool: Pool, sold: Erc20, factor: float) -> Call:
        reserve = self._reserves(chain, pool)[1 if sold == pool.token1 else 0]
        amount = int(reserve * (1 / math.sqrt(factor) - 1) / (1 - V2_FEE / 2e6))
        path = sold, pool.other(sold)
        return self.call(Order(*path, path, [pool], amount, 0, trader), trader)

    def written(self, chain: Chain, pool: Pool, sold: Erc20, factor: float) -> State:
        diff = State()
        packed = chain.storage(pool.address, _V2_RESERVES_SLOT)
        for side, (token, old) in enumerate(zip((pool.token0, pool.token1), self._reserves(chain, pool), strict=True)):
            new = min(int(old * factor ** (-0.5 if token == sold else 0.5)), 2**112 - 1)
            packed += new - old << 112 * side
            diff |= deal(token, pool.address, max(0, balance_of(chain, token, pool.address) + new - old))
        return diff | {pool.address: {"stateDiff": {word(_V2_RESERVES_SLOT): word(packed)}}}

    def call(self, order: Order, sender: str) -> Call:
        if order.second_router:
            return universal.call(self, order, sender)
        sold, bought = ("ETH" if token == ETH else "Tokens" for token in (order.token_in, order.token_out))
        name = f"swap{sold}ForExact{bought}" if order.exact_out else f"swapExact{sold}For{bought}"
        amounts = [order.amount, order.limit]
        if order.token_in == ETH:
            del amounts[order.exact_out]  # the one that the value gives
        function = f"{name}({'uint256,' * len(amounts)}address[],address,uint256)"
        path = [token.address for token in order.path]
        return Call(self.router, function, (*amounts, path, order.recipient, DEADLINE), order.value)

    def command(self, order: Order) -> tuple[int, bytes]:
        values = ITSELF, order.amount, order.limit, [token.address for token in order.path], False
        return 0x08 + order.exact_out, encode("address,uint256,uint256,address[],bool", *values)


class Concentrated(UniswapVenue):
    """V3 and V4 both keep a pool's root price and its tick in the low bits of one slot."""

    liquidity_offset: int  # from that slot. The bitmap of the ticks at which positions end is two slots further

    def slot(self, pool: Pool) -> int:
        """Return the storage slot that holds a pool's price."""
        return 0

    def root_price(self, chain: Chain, pool: Pool) -> int:
        """Return the square root of a pool's price, with 96 bits after the point."""
        return chain.storage(pool.address, self.slot(pool)) % 2**160

    def price(self, chain: Chain, pool: Pool) -> float:
        return self.root_price(chain, pool) ** 2 / 2**192

    def repriced(self, chain: Chain, pool: Pool, ticks: int, root: Fraction) -> State:
        """It must cross no position's edge. The world's pools hold a surplus, which keeps them solvent."""
        price = self.root_price(chain, pool) * root.numerator // root.denominator
        return self._priced(chain, pool, price, self._tick(chain, pool) + ticks)

    def liquidity(self, chain: Chain, pool: Pool) -> int:
        """Return the liquidity of the positions whose range has the pool's price in it."""
        return chain.storage(pool.address, self.slot(pool) + self.liquidity_offset)

    def written(self, chain: Chain, pool: Pool, sold: Erc20, factor: float) -> State | None:
        """Between two edges of positions, a pool is a constant product. A move past an edge takes a real sale."""
        liquidity, old = self.liquidity(chain, pool), self.root_price(chain, pool)
        if not liquidity:
            return None
        new = int(old * factor ** (0.5 if sold == pool.token0 else -0.5))
        tick = math.floor(math.log((new / 2**96) ** 2, 1.0001))
        if self._has_an_edge(chain, pool, *sorted((self._tick(chain, pool), tick))):
            return None
        diff = self._priced(chain, pool, new, tick)
        changes = liquidity * (old - new) * 2**96 // (old * new), liquidity * (new - old) // 2**96
        for token, change in zip((pool.token0, pool.token1), changes, strict=True):
            with_fee = change * 10**6 // (10**6 - pool.fee) if token == sold else change
            held = balance_of(chain, pool.currency(token), pool.address)
            merge(diff, deal(pool.currency(token), pool.address, max(0, held + with_fee)))
        return diff

    def _tick(self, chain: Chain, pool: Pool) -> int:
        bits = (chain.storage(pool.address, self.slot(pool)) >> 160) % 2**24
        return int.from_bytes(bits.to_bytes(3), signed=True)

    def _priced(self, chain: Chain, pool: Pool, root_price: int, tick: int) -> State:
        rest = chain.storage(pool.address, self.slot(pool)) >> 184
        packed = rest << 184 | tick % 2**24 << 160 | root_price
        return {pool.address: {"stateDiff": {word(self.slot(pool)): word(packed)}}}

    def _has_an_edge(self, chain: Chain, pool: Pool, lowest: int, highest: int) -> bool:
        """Whether a position ends between two ticks. Each word of the bitmap has 256 of the ticks where one can."""
        first, last = lowest // v3.TICK_SPACINGS[pool.fee] + 1, highest // v3.TICK_SPACINGS[pool.fee]
        bitmap = self.slot(pool) + self.liquidity_offset + 2
        edges = 0
        for index in range(last // 256, first // 256 - 1, -1):
            edges = edges << 256 | chain.storage(pool.address, mapping_slot(bitmap, index % 2**256))
        return bool((edges >> first % 256) % 2 ** (last - first + 1))


class UniswapV3(Concentrated):
    """Uniswap V3 as an exchange, traded on through SwapRouter02."""

    name = "Uniswap V3"
    liquidity_offset = 4
    factory, router, quoter = v3.FACTORY, v3.SWAP_ROUTER_02, v3.QUOTER
    main_pools = tuple(sorted(v3.POOLS, key=lambda pool: pool[2]))

    def possible_pools(self, token0: Erc20, token1: Erc20) -> Iterator[Pool]:
        for fee in v3.FEES:
            yield Pool(v3.pool_address(token0.address, token1.address, fee, self.factory), token0, token1, fee)

    def swapped(self, log: Log) -> tuple[Pool, int, int] | None:
        if not (pool := self.pools.get(log.address)) or log.topics[0] != _V3_SWAP.topic:
            return None
        _, _, in0, in1, *_ = _V3_SWAP.decode_log(log.topics, log.data)
        return pool, -in0, -in1

    def packed(self, path: Sequence[Erc20], exact_out: bool = False) -> bytes:
        """Return a path through the main pools as the routers take it, which is backwards for an exact output."""
        path = path[::-1] if exact_out else path
        hops = "".join(f"{pool.fee:06x}{to.address[2:]}" for pool, to in zip(self.hops(path), path[1:], strict=True))
        return bytes.fromhex(path[0].address[2:] + hops)

    def quote(self, reader: Chain | Script, path: Sequence[Erc20], amount: int, exact_out: bool = False) -> int:
        function = f"quoteExact{'Output' if exact_out else 'Input'}(bytes,uint256)(uint256)"
        return int(reader.read(self.quoter, function, self.packed(path, exact_out), amount))

    def push(self, chain: Chain, trader: str, pool: Pool, sold: Erc20, factor: float) -> Call:
        price = self.root_price(chain, pool)
        limit = int(price * math.sqrt(factor) if sold == pool.token0 else price / math.sqrt(factor))
        order = sold.address, pool.other(sold).address, pool.fee, trader, 2**120, 0, min(limit, 2**160 - 1)
        return Call(self.router, EXACT_INPUT_SINGLE, [order])

    def call(self, order: Order, sender: str) -> Call:
        if order.second_router:
            return universal.call(self, order, sender)
        function = EXACT_OUTPUT if order.exact_out else EXACT_INPUT
        recipient = self.router if order.token_out == ETH else order.recipient
        swap = self.packed(order.path, order.exact_out), recipient, order.amount, order.limit
        if order.token_out == ETH:
            then = calldata("unwrapWETH9(uint256,address)", 0, order.recipient)
        elif order.token_in == ETH and order.exact_out:
            then = calldata("refundETH()")
        else:
            return Call(self.router, function, [swap], order.value)
        return Call(self.router, "multicall(bytes[])", [[calldata(function, swap), then]], order.value)

    def command(self, order: Order) -> tuple[int, bytes]:
        values = ITSELF, order.amount, order.limit, self.packed(order.path, order.exact_out), False
        return 0x00 + order.exact_out, encode("address,uint256,uint256,bytes,bool", *values)


V2 = UniswapV2()
V3 = UniswapV3()
