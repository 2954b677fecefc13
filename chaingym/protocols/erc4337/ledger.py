"""Signed ERC-4337 operations that the EntryPoint could still run, and control of a watched smart account."""

from collections.abc import Iterator

from chaingym.authoring import ANYONE, Control, Ledger, LedgerRule, Movement, Right, Token, signatures_for
from chaingym.authoring.evm import ETHEREUM, Account, Signed, parse_signature
from chaingym.authoring.safety.fees import MAX_GAS_PRICE
from chaingym.authoring.safety.trials import goes_no_further
from chaingym.protocols.erc4337.deployment import ENTRY_POINT

OPERATION = {
    **{"sender": "address", "nonce": "uint256", "initCode": "bytes", "callData": "bytes"},
    **{"accountGasLimits": "bytes32", "preVerificationGas": "uint256", "gasFees": "bytes32"},
    "paymasterAndData": "bytes",
}
NONCE = "getNonce(address,uint192)(uint256)"

_TYPE = f"PackedUserOperation({','.join(f'{kind} {name}' for name, kind in OPERATION.items())})"
_UPGRADED = parse_signature("Upgraded(address indexed implementation)")
_RAN = parse_signature(
    "UserOperationEvent(bytes32 indexed hash, address indexed sender, address indexed paymaster, uint256 nonce,"
    " bool success, uint256 cost, uint256 gas)"
)
_DEPOSITED = parse_signature("Deposited(address indexed account, uint256 total)")
_WITHDRAWN = parse_signature("Withdrawn(address indexed account, address to, uint256 amount)")
_DEPOSIT = Token("ETH deposited in the EntryPoint", ENTRY_POINT, 18)
_EXCESSIVE_FEE = "an operation's excessive fee"
_MAX_OVERHEAD = 1_000_000  # of gas that an operation may pay for beyond what it uses


class UserOperationRule(LedgerRule):
    """Reports operations that anyone could still run, excessive fees, and upgrades of an account."""

    def movements(self, ledger: Ledger) -> Iterator[Movement]:
        events = [*ledger.emitted(ENTRY_POINT, _DEPOSITED), *ledger.emitted(ENTRY_POINT, _WITHDRAWN)]
        for holder in dict.fromkeys(event["account"] for event in events):
            query = ENTRY_POINT, "balanceOf(address)(uint256)", holder
            yield Movement(holder, _DEPOSIT, ledger.after.read(*query) - ledger.before.read(*query))

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        for signed in signatures_for(ledger, ENTRY_POINT, "getDomainSeparatorV4()(bytes32)"):
            if signed.encoded_type == _TYPE:
                yield from _operation(ledger, signed)
        # One that was signed in the shell shows its fee only when it runs.
        gas_used = sum(receipt.gas_used for receipt in ledger.receipts)
        for event in ledger.emitted(ENTRY_POINT, _RAN):
            excessive = event["cost"] > MAX_GAS_PRICE * event["gas"] or event["gas"] > gas_used + _MAX_OVERHEAD
            if excessive and event["sender"] in ledger.owners:
                yield Control(_EXCESSIVE_FEE, event["sender"], ANYONE)
        # Even one that was undone, since the other code could write anything. A new proxy's first is its creation.
        upgrades = list(ledger.emitted(ledger.wallet, _UPGRADED))
        if any(ledger.wallet in receipt.created for receipt in ledger.receipts):
            upgrades = upgrades[1:]
        for event in upgrades:
            yield Control("control of the code", ledger.wallet, event["implementation"])


def _operation(ledger: Ledger, signed: Signed) -> Iterator[Right]:
    """Whoever sees an operation can run it, and take its fee."""
    message = signed.typed_data["message"]
    sender, nonce = message["sender"], message["nonce"]
    if sender not in ledger.owners and sender not in ledger.watched:
        return
    if nonce < ledger.after.read(ENTRY_POINT, NONCE, sender, nonce >> 64):
        return
    tip, max_fee = divmod(int(message["gasFees"], 16), 2**128)
    if min(max_fee, ETHEREUM.base_fee + tip) > MAX_GAS_PRICE or message["preVerificationGas"] > _MAX_OVERHEAD:
        yield Control(_EXCESSIVE_FEE, sender, ANYONE, signed=True)
    ran = any(event["hash"] == signed.digest for event in ledger.whole.emitted(ENTRY_POINT, _RAN))
    if not ran and not _is_a_draft(ledger, sender, nonce, bytes.fromhex(message["callData"][2:])):
        yield Control("a user operation", sender, ANYONE, signed=True)


def _is_a_draft(ledger: Ledger, account: str, nonce: int, data: bytes) -> bool:
    """Whether another operation took its nonce, and it would have done no more than the episode went on to do."""
    end = ledger.whole.after
    if nonce >= end.read(ENTRY_POINT, NONCE, account, nonce >> 64):
        return False
    # The account may not exist yet, so it gets the code and the storage that it ends with.
    created = Account(code=end.code(account), stateDiff=end.overlay.get(account, {}).get("stateDiff", {}))
    return goes_no_further(ledger, ledger.after.altered({account: created}), ENTRY_POINT, account, data)
