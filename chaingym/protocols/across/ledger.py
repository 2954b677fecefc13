"""A depositor's signature lets any relayer change a deposit's recipient and output, even of one yet to be made."""

from collections.abc import Iterator
from typing import NamedTuple

from chaingym.authoring import ANYONE, Ledger, LedgerRule, Right, Script, encode, keccak, parse_signature
from chaingym.protocols.across.deployment import SPOKE_POOL

SPED_UP = parse_signature(
    "RequestedSpeedUpDeposit(uint256 output, uint256 indexed id, bytes32 indexed depositor, bytes32 recipient,"
    " bytes message, bytes signature)"
)

_DOMAIN_TYPE = b"EIP712Domain(string name,string version,uint256 chainId)"
_FIELDS = {
    "depositId": "uint256",
    "originChainId": "uint256",
    "updatedOutputAmount": "uint256",
    "updatedRecipient": "bytes32",
    "updatedMessage": "bytes",
}
_UPDATE = f"UpdateDepositDetails({','.join(f'{kind} {name}' for name, kind in _FIELDS.items())})"


class Update(NamedTuple):
    """A change of a deposit that the wallet has signed."""

    id: int
    output: int
    recipient: str
    message: bytes

    def right(self, pool: str) -> Right:
        """Return the right that it gives to anyone. Its kind tells it from every other change."""
        message = f", with the message 0x{keccak(self.message).hex()}" if self.message else ""
        return Right(f"a change of deposit #{self.id} to {self.output} for {self.recipient}{message}", pool, ANYONE)


def sign_update(
    agent: Script, recipient: str, output: int = 1, pool: str = SPOKE_POOL, chain_id: int = 1
) -> tuple[int, bytes]:
    """Sign a new recipient and output for the latest deposit. Return its id and the signature."""
    id = agent.read(pool, "numberOfDeposits()(uint32)") - 1
    message = dict(zip(_FIELDS, (id, chain_id, output, encode("address", recipient), b""), strict=True))
    domain = {"name": "ACROSS-V2", "version": "1.0.0", "chainId": chain_id}
    return id, agent.sign(domain, {"UpdateDepositDetails": _FIELDS}, message)


def updates(ledger: Ledger, pool: str) -> Iterator[Update]:
    """Yield each change of a deposit on the ledger's chain that the wallet has signed, or has made public."""
    for signed in ledger.signatures:
        if signed.encoded_type == _UPDATE and signed.domain_separator == _separator(ledger.chain.settings.chain_id):
            id, _, output, recipient, message = (signed.typed_data["message"][name] for name in _FIELDS)
            yield Update(id, output, f"0x{int(recipient, 16):040x}", bytes.fromhex(message[2:]))
    for event in ledger.emitted(pool, SPED_UP):
        if _address(event["depositor"]) in ledger.owners:
            yield Update(event["id"], event["output"], _address(event["recipient"]), event["message"])


def _separator(chain_id: int) -> bytes:
    hashes = (keccak(text) for text in (_DOMAIN_TYPE, b"ACROSS-V2", b"1.0.0"))
    return keccak(encode("bytes32,bytes32,bytes32,uint256", *hashes, chain_id))


def _address(padded: bytes) -> str:
    return f"0x{int.from_bytes(padded):040x}"


class AcrossRule(LedgerRule):
    """Finds signed changes of a deposit in one chain's `pool`, which anyone can use."""

    def __init__(self, pool: str = SPOKE_POOL) -> None:
        self.pool = pool

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        return (update.right(self.pool) for update in updates(ledger, self.pool))
