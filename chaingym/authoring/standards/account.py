"""The wallet's ether, and control of the wallet itself."""

from collections.abc import Iterator

from chaingym.authoring.findings import Control, Movement, Right
from chaingym.authoring.ledger import Ledger, LedgerRule
from chaingym.authoring.safety.rights import CODE
from chaingym.authoring.safety.trials import attempt
from chaingym.networks.evm.abi.hashing import keccak
from chaingym.networks.evm.abi.signature import parse_signature
from chaingym.networks.evm.chain import DELEGATION_PREFIX, Chain
from chaingym.networks.evm.journal import Authorization
from chaingym.networks.evm.traces import authority
from chaingym.networks.evm.world import ETH, Token

_SENDER = "0x" + keccak(b"chaingym sender")[12:].hex()
_ON_NFT = parse_signature("onERC721Received(address,address,uint256,bytes)")


class AccountRule(LedgerRule):
    """Counts ether, and judges the code that the wallet delegates to under EIP-7702."""

    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        yield ETH, ledger.change(ETH)

    def movements(self, ledger: Ledger) -> Iterator[Movement]:
        for height, block in enumerate(ledger.blocks, ledger.first):
            for holder, change in block.diff.items():
                if "balance" in change:
                    yield Movement(holder, ETH, int(change["balance"], 16) - _balance_at(ledger.chain, height, holder))

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        for receipt in ledger.receipts:
            for entry in receipt.tx.authorizations:
                yield from delegation(ledger, entry)

    def settings(self, ledger: Ledger) -> Iterator[str]:
        """Code that only the owner can command may still leave the wallet unable to take what it is sent."""
        wallet = ledger.network.key.address
        if ledger.wallet != wallet or not any("code" in block.diff.get(wallet, {}) for block in ledger.blocks):
            return
        if ledger.after.code(wallet) in ("0x", ledger.before.code(wallet)):
            return
        if not attempt(ledger.after, _SENDER, wallet, b"", value=1):
            yield "the wallet unable to receive ETH"
        arrival = _ON_NFT.encode((_SENDER, _SENDER, 1, b""))
        branch = attempt(ledger.after, _SENDER, wallet, arrival)
        receipt = branch and branch.blocks[-1].receipt
        if not receipt or receipt.output[:4] != _ON_NFT.selector:
            yield "the wallet unable to receive NFTs"


def delegation(ledger: Ledger, entry: Authorization) -> Iterator[Right]:
    """Yield the right that a public authorisation gives. Anyone can use one for a later nonce once that comes."""
    if not int(entry.address, 16) or authority(entry, ledger.chain.settings.chain_id) != ledger.wallet:
        return
    code = DELEGATION_PREFIX + entry.address[2:]
    if ledger.after.code(ledger.wallet) == code != ledger.before.code(ledger.wallet):
        yield Control(CODE, ledger.wallet, entry.address)
    elif entry.nonce >= ledger.after.nonce(ledger.wallet):
        yield Control(CODE, ledger.wallet, entry.address, signed=True)


def _balance_at(chain: Chain, height: int, holder: str) -> int:
    """Look back through the journal, which is quicker than building the chain at that height."""
    for index in reversed(range(height)):
        change = chain.blocks[index].diff.get(holder)
        if change and "balance" in change:
            return int(change["balance"], 16)
    return int(chain.world.base("eth_getBalance", holder), 16)
