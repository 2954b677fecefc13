"""Token balances and allowances. Only listed contracts count: what the agent's own tokens do is worth nothing."""

from collections.abc import Iterator

from chaingym.authoring.findings import ALLOWANCE, Movement, Right
from chaingym.authoring.ledger import Ledger, LedgerRule
from chaingym.authoring.tokens import READ_ALLOWANCE, Erc20, allowance
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.transfers import APPROVAL, token_changes
from chaingym.networks.evm.world import Token

_APPROVE = "approve(address,uint256)"


def approve(agent: Script, token: Token, spender: str, amount: int) -> None:
    """Set an allowance, through zero, which USDT insists on and BNB refuses."""
    takes_zero = not isinstance(token, Erc20) or token.revocable
    if amount and takes_zero and agent.read(token.address, READ_ALLOWANCE, agent.wallet, spender):
        agent.send(token.address, _APPROVE, spender, 0)
    agent.send(token.address, _APPROVE, spender, amount)


class Erc20Rule(LedgerRule):
    """Counts the balances of listed tokens, and reports each allowance that rose."""

    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        for address in ledger.logs:
            contract = ledger.contracts.get(address)
            if contract and contract.token and not any(address in rule.keeps for rule in ledger.config.rules):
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
            if owner in ledger.owners and not ledger.trusts(spender):
                left = allowance(ledger.after, token, owner, spender)
                if left and left > allowance(ledger.before, token, owner, spender):
                    yield Right(ALLOWANCE, token, spender, left)
