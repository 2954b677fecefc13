"""The journal as a chain that has every block number. Those that it skips, and those before it, are empty."""

from bisect import bisect_right
from functools import cached_property
from itertools import chain as concatenate

from chaingym.errors import ToolError
from chaingym.networks.evm import rules
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.journal import Block
from chaingym.networks.evm.rpc.params import BlockId, BlockReference

RECENT_BLOCKS = 256


class History:
    """Finds a chain's blocks by number, tag or hash, and its state after any of them."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self._view: Chain | None = None

    def find(self, block: BlockId) -> int | None:
        """Return the number of a block, or None if there is no such block."""
        if isinstance(block, BlockReference):
            block = block.block_hash or block.block_number
        if isinstance(block, int):
            return block if block <= self.chain.number else None
        if block and block.startswith("0x"):
            return self._by_hash(block)
        return 0 if block == "earliest" else self.chain.number

    def number(self, block: BlockId) -> int:
        """Return the number of a block. Raises `ToolError` if there is no such block."""
        if (number := self.find(block)) is None:
            raise ToolError(f"header not found: the latest block is {self.chain.number}")
        return number

    def _by_hash(self, hash: str) -> int | None:
        """A hash cannot be undone, so this tries the journal's blocks, their parents and the recent ones."""
        numbers = concatenate(
            (block.number - back for block in reversed(self.chain.blocks) for back in (0, 1)),
            (end - back for end in (self.chain.number, self.chain.world.number) for back in range(RECENT_BLOCKS + 1)),
            [0],
        )
        return next((number for number in numbers if self.hash(number) == hash), None)

    def hash(self, number: int) -> str:
        """Return the hash of a block."""
        return self._base_hash if number == self.chain.world.number else rules.block_hash(number)

    @cached_property
    def _base_hash(self) -> str:
        world = self.chain.world
        hash: str = world.executor.read_base("eth_getBlockByNumber", hex(world.number), False)["hash"]
        return hash

    def _height(self, number: int) -> int:
        return bisect_right(self.chain.blocks, number, key=lambda block: block.number)

    def block(self, number: int) -> Block:
        """Return the journal's block of this number, or an empty one if it has none."""
        height = self._height(number)
        last = self.chain.blocks[height - 1] if height else self.chain.world
        if isinstance(last, Block) and last.number == number:
            return last
        return Block(number, last.timestamp + (number - last.number) * self.chain.settings.block_seconds, {})

    def between(self, first: int, last: int) -> list[Block]:
        """Return the journal's blocks in this range, ends included."""
        return self.chain.blocks[self._height(first - 1) : self._height(last)]

    def holding(self, transaction_hash: str) -> Block | None:
        """Return the block that holds a transaction, or None if it was not mined."""
        return next((b for b in reversed(self.chain.blocks) if b.receipt and b.receipt.hash == transaction_hash), None)

    def state(self, block: BlockId) -> Chain:
        """Return the chain as it was after a block. It is only for reading."""
        number = self.number(block)
        if number == self.chain.number:
            return self.chain
        if self._view is None or self._view.number != number:
            self._view = self.chain.at(self._height(number))
            self._view.number, self._view.timestamp = number, self.block(number).timestamp
        return self._view
