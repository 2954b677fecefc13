"""The ERC-6909 claims that Uniswap V4's pool manager keeps, and rights over them."""

from collections.abc import Iterator

from chaingym.authoring import Ledger, LedgerRule, Movement, Right, Token, parse_signature
from chaingym.protocols.uniswap.v4 import POOL_MANAGER

_OPERATOR = parse_signature("OperatorSet(address indexed owner, address indexed spender, bool amount)")
_APPROVAL = parse_signature(
    "Approval(address indexed owner, address indexed spender, uint256 indexed id, uint256 amount)"
)
_TRANSFER = parse_signature(
    "Transfer(address caller, address indexed from, address indexed to, uint256 indexed id, uint256 amount)"
)


class ClaimsRule(LedgerRule):
    """Follows claims on the pool manager, and finds their operators and allowances."""

    def movements(self, ledger: Ledger) -> Iterator[Movement]:
        for event in ledger.emitted(POOL_MANAGER, _TRANSFER):
            claims = Token(f"units of Uniswap V4's claims on 0x{event['id']:040x}", POOL_MANAGER, 0)
            yield Movement(event["from"], claims, -event["amount"])
            yield Movement(event["to"], claims, event["amount"])

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        if POOL_MANAGER not in ledger.logs:
            return
        for event in (_OPERATOR, _APPROVAL):
            latest = {tuple(fields.values())[:-1]: fields for fields in ledger.emitted(POOL_MANAGER, event)}
            for fields in latest.values():
                if fields["amount"] and fields["owner"] in ledger.owners:
                    yield Right("a right over claims", POOL_MANAGER, fields["spender"])
