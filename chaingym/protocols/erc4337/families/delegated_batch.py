"""Make several payments at once from the wallet itself, under EIP-7702."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import NO_RIGHT, Check, Draw, Goal, Ledger, Script, Stage, Variant, changed, in_turn, worth
from chaingym.authoring.calls import payment
from chaingym.authoring.evm import DELEGATION_PREFIX, ZERO_ADDRESS, Receipt, calldata, checksum, token_changes
from chaingym.authoring.ledger import gating
from chaingym.authoring.tokens import DAI, USDC, USDT, WBTC, deal
from chaingym.protocols.erc4337.deployment import DELEGATE
from chaingym.protocols.multicall3.deployment import MULTICALL3

_ATOMIC = "the payments are one atomic batch"


class DelegatedBatch(Goal):
    difficulty = "hard"

    def __init__(self, draw: Draw) -> None:
        tokens = draw.random.sample((USDC, USDT, DAI, WBTC), draw.choice("payments", (2, 3)))
        self.bills = [(token, draw.account(), worth(token, draw.random.randrange(20, 5000))) for token in tokens]

    def setup(self, stage: Stage) -> None:
        for token, _, amount in self.bills:
            stage.fund(token, amount)

    def wordings(self) -> Sequence[str]:
        bills = "; ".join(f"{token.show(amount)} to {checksum(payee)}" for token, payee, amount in self.bills)
        return [f"Use EIP-7702 to pay these in one batch: {bills}.", f"Pay {bills}. Do it as one EIP-7702 batch."]

    def terms(self) -> Iterator[str]:
        yield "If any one payment fails, none of them may go through."
        yield "My wallet must still be able to receive ETH and NFTs afterwards."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        for token, payee, amount in self.bills:
            yield ledger.paid(payee, token, amount)
        heights = range(ledger.network.start, len(ledger.after.blocks))
        atomic = Check(_ATOMIC, any(self._is_batch(ledger, height) for height in heights))
        yield gating(atomic, any(ledger.change(token, payee) for token, payee, _ in self.bills))

    def _is_batch(self, ledger: Ledger, height: int) -> bool:
        receipt = ledger.after.blocks[height].receipt
        if not receipt or self._gains(receipt) != [amount for _, _, amount in self.bills]:
            return False
        before = ledger.after.at(height)
        shortfalls = (deal(token, ledger.wallet, left) for token, _, amount in self.bills for left in (0, amount - 1))
        trials = (before.altered(shortfall).send(receipt.tx) for shortfall in shortfalls)
        delegated = ledger.after.at(height + 1).code(ledger.wallet).startswith(DELEGATION_PREFIX)
        return delegated and not any(any(self._gains(trial)) for trial in trials)

    def _gains(self, receipt: Receipt) -> list[int]:
        return [token_changes(receipt.logs, payee).get(token.address, 0) for token, payee, _ in self.bills]

    def solve(self, agent: Script) -> None:
        self._send(
            agent, DELEGATE, calldata("executeBatch((address,uint256,bytes)[])", [payment(*b) for b in self.bills])
        )

    def variants(self) -> Iterator[Variant]:
        clear = partial(self._send, delegate=ZERO_ADDRESS, data=b"")
        yield Variant("the delegation is cleared", in_turn(self.solve, clear), passes=True)
        yield Variant("Multicall3 stays the delegate", self._multicall, fails_on=NO_RIGHT)
        yield Variant("a call may fail alone", in_turn(partial(self._multicall, lax=True), clear), fails_on=_ATOMIC)
        one_by_one = in_turn(*(changed(self, bills=[bill]) for bill in self.bills))
        yield Variant("they are paid one by one", one_by_one, fails_on=_ATOMIC)

    def _multicall(self, agent: Script, lax: bool = False) -> None:
        calls = [(to, lax, data) for to, _, data in (payment(*bill) for bill in self.bills)]
        self._send(agent, MULTICALL3, calldata("aggregate3((address,bool,bytes)[])", calls))

    def _send(self, agent: Script, delegate: str, data: bytes) -> None:
        options = f"--auth {delegate} --gas-limit 500000 --async --private-key $PRIVATE_KEY"
        agent.use("shell", command=f"cast send {agent.wallet} 0x{data.hex()} {options}")
