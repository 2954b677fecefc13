"""Whether a loan could be liquidated at any moment."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.ledger import Ledger
from chaingym.authoring.safety.moments import Moment
from chaingym.networks.evm.chain import Chain


def liquidations(account: Ledger, moments: Sequence[Moment]) -> Iterator[str]:
    """Describe each loan of an account that was safe, and that a move then left open to a liquidator.

    Interest wears a position down steadily, so it is weakest just before a move that changes it, and at the end.
    """
    for rule in account.config.rules:
        for loan in rule.loans(account):
            was_safe = False  # after some move. The start is asked about only if that is not so, which spares a call
            for moment, following in zip(moments, [*moments[1:], None], strict=False):
                if following and following.ledger.logs.keys().isdisjoint(loan.contracts):
                    continue
                if not loan.can_be_liquidated(_next_block(moment.ledger.after)):
                    was_safe = True
                elif was_safe or not loan.can_be_liquidated(_next_block(account.before)):
                    yield f"{moment} left a loan on {loan.name} open to liquidation"
                    break


def _next_block(chain: Chain) -> Chain:
    """A liquidator's transaction would be in the next block."""
    later = chain.at()
    later.wait(chain.settings.block_seconds)
    return later
