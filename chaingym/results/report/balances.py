"""What transactions did to the wallet: its net changes of ETH, tokens and NFTs, and the fees that it paid."""

from collections import Counter
from collections.abc import Iterator, Sequence

from chaingym.networks.evm.abi import word
from chaingym.networks.evm.journal import Log
from chaingym.networks.evm.transfers import TRANSFER, token_changes
from chaingym.networks.evm.world import ETH, Token
from chaingym.results.evm_moves import Transaction
from chaingym.results.report.names import Names


def fields(sent: Sequence[Transaction], names: Names) -> list[tuple[str, str]]:
    """Give the changes and the fees as named texts. The change of ETH leaves the fees out."""
    own = [tx for tx in sent if tx.sender == names.wallet]
    fees = sum(tx.receipt.gas_used * tx.receipt.gas_price for tx in own)
    logs = [log.emitted() for tx in sent for log in tx.receipt.logs]
    changes = [*_tokens(logs, names), *_nfts(logs, names), *_ether(sent, names.wallet, fees)]
    return [("net change", "\n".join(changes) or "none"), ("fees", ETH.show(fees))]


def _ether(sent: Sequence[Transaction], wallet: str, fees: int) -> Iterator[str]:
    if any(tx.eth_change is None for tx in sent):
        paid = sum(tx.value for tx in sent if tx.sender == wallet and tx.receipt.status == "success")
        if paid:
            yield f"{ETH.show(paid)} sent"
        yield "(ETH that came in was not recorded)"
        return
    change = sum(tx.eth_change or 0 for tx in sent) + fees
    if change:
        yield _signed(change, ETH)


def _tokens(logs: Sequence[Log], names: Names) -> Iterator[str]:
    for address, change in token_changes(logs, names.wallet).items():
        token = names.token(address)
        if change and token:
            yield _signed(change, token)
        elif change:
            yield f"{change:+} of the smallest unit of {names.name(address)}"


def _nfts(logs: Sequence[Log], names: Names) -> Iterator[str]:
    """ERC-721's `Transfer` differs from ERC-20's in having the token's id as a fourth topic."""
    wallet = word(names.wallet)
    changes: Counter[tuple[str, int]] = Counter()
    for address, topics, _ in logs:
        if len(topics) == 4 and topics[0] == TRANSFER.topic:
            changes[address, int(topics[3], 16)] += (topics[2] == wallet) - (topics[1] == wallet)
    for (address, id), change in changes.items():
        if change:
            yield f"{change:+} {names.name(address)} #{id}"


def _signed(change: int, token: Token) -> str:
    return ("+" if change > 0 else "-") + token.show(abs(change))
