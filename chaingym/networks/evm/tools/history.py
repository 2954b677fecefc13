"""The explorer's pages on the past: an address's transactions with the tokens that they moved, and one transaction."""

from collections.abc import Iterator

from chaingym.errors import ToolError
from chaingym.networks.evm.abi import word
from chaingym.networks.evm.journal import Block, Receipt
from chaingym.networks.evm.tools.explorer import Explorer, decoded
from chaingym.networks.evm.tools.nfts import nft_transfers
from chaingym.networks.evm.tools.receipts import full_receipt
from chaingym.networks.evm.transfers import TRANSFER
from chaingym.networks.evm.world import ETH


def history(explorer: Explorer, address: str) -> Iterator[str]:
    """Yield a heading, and then an entry for each transaction that involves `address`."""
    blocks = [block for block in explorer.chain.blocks if _involves(block, address)]
    who = "your wallet" if address == explorer.wallet else explorer.label(address)
    if explorer.world.forked:
        who += f" since block {explorer.world.number}"
    if not blocks:
        yield f"No transaction has involved {who}."
        return
    yield f"Transactions that involve {who}: {len(blocks)}, newest first."
    for number, _, _, receipt in reversed(blocks):
        assert receipt
        yield "\n".join([_summary(explorer, number, receipt, address), *_transfers(explorer, receipt, address)])


def transaction(explorer: Explorer, hash: str) -> Iterator[str]:
    """Yield the lines on one transaction. Raises `ToolError` if none has this hash."""
    chain, wallet = explorer.chain, explorer.wallet
    for height, (number, timestamp, _, receipt) in enumerate(chain.blocks):
        if receipt and receipt.hash == hash:
            yield _summary(explorer, number, receipt, receipt.tx.sender)
            yield f"Timestamp: {explorer.time(timestamp)}"
            change = chain.at(height + 1).balance(wallet) - chain.at(height).balance(wallet)
            yield from full_receipt(explorer, number, receipt, change)
            # The input comes last, because it may fill many pages.
            if call := explorer.call(receipt.tx):
                yield call
            elif receipt.tx.to and receipt.tx.data:
                yield f"Data: 0x{receipt.tx.data.hex()}"
            return
    raise ToolError(f"No transaction has the hash {hash}.")


def last_transaction(explorer: Explorer) -> Iterator[str]:
    """Return the lines on the latest transaction that the wallet sent. Raises `ToolError` if it has sent none."""
    for receipt in reversed(explorer.receipts):
        if receipt.tx.sender == explorer.wallet:
            return transaction(explorer, receipt.hash)
    raise ToolError("Your wallet has sent no transaction.")


def _transfers(explorer: Explorer, receipt: Receipt, address: str) -> Iterator[str]:
    """Yield the transfers to or from `address`, and all of them where it is the token."""
    logs = [log for log in receipt.logs if address == log.address or word(address) in log.topics]
    for token, (sender, to, value) in decoded(logs, TRANSFER):
        moved = f"{explorer.token(token).whole(value)} {explorer.symbol(token)}"
        yield f"  {moved} from {explorer.name(sender)} to {explorer.name(to)}"
    for nft in nft_transfers(logs):
        moved = f"NFT #{nft.id} of {explorer.name(nft.collection)}"
        if nft.amount is not None:
            moved += f" (amount {nft.amount})"
        yield f"  {moved} from {explorer.name(nft.sender)} to {explorer.name(nft.to)}"


def _involves(block: Block, address: str) -> bool:
    """Calldata counts, since a transaction that failed has no logs. So does ether that a contract sent."""
    if block.receipt is None:
        return False
    tx, topic = block.receipt.tx, word(address)
    if address in (tx.sender, tx.to, *block.receipt.created) or "balance" in block.diff.get(address, {}):
        return True
    if tx.to and bytes.fromhex(topic[2:]) in tx.data:
        return True
    return any(address == log.address or topic in log.topics for log in block.receipt.logs)


def _summary(explorer: Explorer, number: int, receipt: Receipt, subject: str) -> str:
    """Write one line, which gives the nonce only if the page's `subject` is the sender."""
    tx = receipt.tx
    if function := explorer.function(tx):
        call = function.name
    else:
        call = f"data 0x{tx.data[:4].hex()}" if tx.data else "no data"
    to = explorer.name(tx.to) if tx.to else "a new contract"
    nonce = f" (nonce {tx.nonce})" if tx.sender == subject else ""
    parts = [f"Block {number}: {receipt.hash} from {explorer.name(tx.sender)}{nonce} to {to}"]
    if tx.value:
        parts.append(ETH.show(tx.value))
    parts.append(call if receipt.ok else f"{call}, failed")
    return ", ".join(parts)
