"""Uniswap's Permit2, with the same code as mainnet's."""

from chaingym.authoring import Builder, published
from chaingym.authoring.evm import ETHEREUM, Abi, encode, keccak
from chaingym.protocols._packages import UNIVERSAL_ROUTER, preinstall

PERMIT2 = "0x000000000022d473030f116ddee9f6b43ac78ba3"

_DOMAIN_TYPE = keccak(b"EIP712Domain(string name,uint256 chainId,address verifyingContract)")
_CHAIN_ID_AT, _DOMAIN_AT = 6945, 6983  # where the code has its two immutables

# The errors that its interface leaves out.
_BARE = ("InvalidNonce", "InvalidSignature", "InvalidSignatureLength", "InvalidSigner", "InvalidContractSignature")
_ERRORS: Abi = [
    {"type": "error", "name": "SignatureExpired", "inputs": [{"name": "signatureDeadline", "type": "uint256"}]},
    *({"type": "error", "name": name, "inputs": []} for name in _BARE),
]


def deploy(builder: Builder) -> None:
    """Put Permit2's code at its address, with this chain's id and domain written into it."""
    domain = encode("bytes32,bytes32,uint256,address", _DOMAIN_TYPE, keccak(b"Permit2"), ETHEREUM.chain_id, PERMIT2)
    code = bytearray(preinstall("Permit2TemplateCode"))
    code[_CHAIN_ID_AT : _CHAIN_ID_AT + 32] = ETHEREUM.chain_id.to_bytes(32)
    code[_DOMAIN_AT : _DOMAIN_AT + 32] = keccak(domain)
    builder.set_code(PERMIT2, bytes(code))
    abi = published(UNIVERSAL_ROUTER, "out/IPermit2.sol/IPermit2.json").abi + _ERRORS
    builder.register("Permit2", PERMIT2, abi, "Uniswap Permit2: token allowances and transfers by signature")
