"""Withdraw more from Lido than one request may hold. The limit is in stETH, also for a request in wstETH."""

from chaingym.tasks.onchain.families.lido_withdraw import LidoWithdraw


class LidoWithdrawLarge(LidoWithdraw):
    sizes = (1500, 6000)
