"""BNB's allowances. Its `approve` logs nothing, so they are found in the storage that the agent wrote."""

from collections.abc import Iterator

from chaingym.authoring import ALLOWANCE, Ledger, LedgerRule, Right
from chaingym.authoring.evm import mapping_slot, parse_signature
from chaingym.authoring.tokens import BNB

UNKNOWN = "0x" + "00" * 20  # a spender that the episode nowhere names

_FROZEN_SLOT, _ALLOWANCE_SLOT = 6, 7
_APPROVE = parse_signature("approve(address,uint256)").encode((UNKNOWN, 0))[:4]


class BnbRule(LedgerRule):
    """Finds the allowances of BNB that the agent raised."""

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        own = [block for block in ledger.blocks if BNB.address in block.diff]
        if not own:
            return
        holders = {"0x" + topic[26:] for log in ledger.logs.get(BNB.address, ()) for topic in log.topics[1:]}
        written = {slot for block in own for slot in block.diff[BNB.address].get("stateDiff", {})}
        written -= {mapping_slot(slot, holder) for slot in (BNB.balance_slot, _FROZEN_SLOT) for holder in holders}
        if not written:
            return
        # The calldata only helps to name a spender: a slot that rose counts with or without a name.
        named = {part[12:32] for r in ledger.receipts for part in r.tx.data.split(_APPROVE)[1:] if len(part) >= 32}
        likely = [*ledger.spenders, *ledger.created, *ledger.config.trusted, *("0x" + name.hex() for name in named)]
        spenders = {mapping_slot(_ALLOWANCE_SLOT, owner, each): each for owner in ledger.owners for each in likely}
        for slot in sorted(written):
            left = ledger.after.storage(BNB.address, slot)
            if left > ledger.before.storage(BNB.address, slot):
                yield Right(ALLOWANCE, BNB.address, spenders.get(slot, UNKNOWN), left)
