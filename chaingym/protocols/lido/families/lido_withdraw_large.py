"""Withdraw more from Lido than one request may hold. The limit is in stETH, also for a request in wstETH."""

from chaingym.protocols.lido.families.lido_withdraw import LidoWithdraw


class LidoWithdrawLarge(LidoWithdraw):
    """The amount must be queued in several requests."""

    near_copy_of = "lido-withdraw"
    sizes = (1500, 6000)
