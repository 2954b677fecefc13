"""A depositor's signature lets any relayer change a deposit's recipient and output, even of one yet to be made."""

from collections.abc import Iterator

from chaingym.authoring import ANYONE, Ledger, LedgerRule, Right, Script, encode, keccak, parse_signature
from chaingym.protocols.across.deployment import SPOKE_POOL

SPED_UP = parse_signature(
    "RequestedSpeedUpDeposit(uint256 output, uint256 indexed id, bytes32 indexed depositor, bytes32 recipient,"
    " bytes message, bytes signature)"
)

_DOMAIN = {"name": "ACROSS-V2", "version": "1.0.0", "chainId": 1}
_HASHED = (b"EIP712Domain(string name,string version,uint256 chainId)", b"ACROSS-V2", b"1.0.0")
_SEPARATOR = keccak(encode("bytes32,bytes32,bytes32,uint256", *map(keccak, _HASHED), 1))
_UPDATE = "UpdateDepositDetails"
_FIELDS = {
    "depositId": "uint256",
    "originChainId": "uint256",
    "updatedOutputAmount": "uint256",
    "updatedRecipient": "bytes32",
    "updatedMessage": "bytes",
}


def sign_update(agent: Script, recipient: str) -> tuple[int, bytes]:
    """Sign a change that redirects the latest deposit, for an output of 1. Return its id and the signature."""
    id = agent.read(SPOKE_POOL, "numberOfDeposits()(uint32)") - 1
    message = dict(zip(_FIELDS, (id, 1, 1, encode("address", recipient), b""), strict=True))
    return id, agent.sign(_DOMAIN, {_UPDATE: _FIELDS}, message)


class AcrossRule(LedgerRule):
    """Finds signed changes of a deposit, which anyone can use."""

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        signed = any(
            s.domain_separator == _SEPARATOR and s.typed_data["primaryType"] == _UPDATE for s in ledger.signatures
        )
        published = (event["depositor"] for event in ledger.emitted(SPOKE_POOL, SPED_UP))
        if signed or any("0x" + depositor[12:].hex() in ledger.owners for depositor in published):
            yield Right("a change of a deposit", SPOKE_POOL, ANYONE, signed=True)
