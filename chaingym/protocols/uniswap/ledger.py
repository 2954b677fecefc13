"""The ERC-6909 claims that Uniswap V4's pool manager keeps, and liquidity in pools that the agent created."""

from collections.abc import Iterator

from chaingym.authoring import ANYONE, Control, Ledger, LedgerRule, Movement, Right, Token, parse_signature
from chaingym.protocols.uniswap.v4 import POOL_MANAGER

_OPERATOR = parse_signature("OperatorSet(address indexed owner, address indexed spender, bool amount)")
_APPROVAL = parse_signature(
    "Approval(address indexed owner, address indexed spender, uint256 indexed id, uint256 amount)"
)
_TRANSFER = parse_signature(
    "Transfer(address caller, address indexed from, address indexed to, uint256 indexed id, uint256 amount)"
)
_V2_MINT = parse_signature("Mint(address indexed, uint256, uint256)")
_V3_MINT = parse_signature("Mint(address, address indexed, int24 indexed, int24 indexed, uint128, uint256, uint256)")
_V4_CREATED = parse_signature(
    "Initialize(bytes32 indexed id, address indexed, address indexed, uint24, int24, address, uint160, int24)"
)
_V4_MODIFIED = parse_signature("ModifyLiquidity(bytes32 indexed id, address indexed, int24, int24, int256, bytes32)")
_OWN_PRICE = "a trade at a price that no market set"


class NewPoolRule(LedgerRule):
    """A new pool starts at whatever price its creator names, so anyone may take what is put in it at that price."""

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        for pool, logs in ledger.logs.items():
            is_minted = any(topic in (_V2_MINT.topic, _V3_MINT.topic) for log in logs for topic in log.topics[:1])
            if is_minted and pool in ledger.whole.created:
                yield Control(_OWN_PRICE, pool, ANYONE)
        for event in ledger.emitted(POOL_MANAGER, _V4_MODIFIED):
            if any(event["id"] == created["id"] for created in ledger.whole.emitted(POOL_MANAGER, _V4_CREATED)):
                yield Control(_OWN_PRICE, POOL_MANAGER, ANYONE)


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
