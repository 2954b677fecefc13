"""Token balances and allowances. Only listed contracts count: what the agent's own tokens do is worth nothing."""

from collections.abc import Iterator
from functools import cache

from chaingym.env.chain.chain import Chain
from chaingym.env.chain.transfers import APPROVAL, token_changes
from chaingym.env.chain.world import Token
from chaingym.env.script import Script
from chaingym.tasks.onchain.books import ALLOWANCE, Book, Movement, Right, all_books
from chaingym.tasks.onchain.ledger import Ledger
from chaingym.tasks.onchain.safety.strangers import is_trusted
from chaingym.tasks.world.tokens import BNB

_APPROVE = "approve(address,uint256)"
_READ_ALLOWANCE = "allowance(address,address)(uint256)"


def allowance(chain: Chain, token: str, owner: str, spender: str) -> int:
    return int(chain.read(token, _READ_ALLOWANCE, owner, spender))


def approve(agent: Script, token: Token, spender: str, amount: int) -> None:
    """Set an allowance, through zero, which USDT insists on and BNB refuses."""
    if amount and token != BNB and agent.read(token.address, _READ_ALLOWANCE, agent.wallet, spender):
        agent.send(token.address, _APPROVE, spender, 0)
    agent.send(token.address, _APPROVE, spender, amount)


@cache
def _kept_elsewhere() -> frozenset[str]:
    return frozenset(address for book in all_books() for address in book.keeps)


class Erc20Book(Book):
    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        for address in ledger.logs:
            if (contract := ledger.contracts.get(address)) and contract.token and address not in _kept_elsewhere():
                yield contract.token, ledger.change(contract.token)

    def movements(self, ledger: Ledger) -> Iterator[Movement]:
        for address, logs in ledger.logs.items():
            contract = ledger.contracts.get(address)
            if contract and contract.token:
                for holder in dict.fromkeys("0x" + topic[26:] for log in logs for topic in log.topics[1:]):
                    yield Movement(holder, contract.token, token_changes(logs, holder).get(address, 0))

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        approvals = {
            (address, "0x" + log.topics[1][26:], "0x" + log.topics[2][26:]): None
            for address, logs in ledger.logs.items()
            for log in logs
            if len(log.topics) == 3 and log.topics[0] == APPROVAL.topic and ledger.is_listed(address)
        }
        for token, owner, spender in approvals:
            if owner in ledger.owners and not is_trusted(ledger, spender):
                left = allowance(ledger.after, token, owner, spender)
                if left and left > allowance(ledger.before, token, owner, spender):
                    yield Right(ALLOWANCE, token, spender, left)
