"""Set an allowance."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ALLOWANCE, ERC20S, NO_RIGHT, Check, Draw, Goal, Ledger, Script, Stage, Variant, exactly
from chaingym.authoring.evm import MAX_UINT256, checksum
from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.tokens import allowance
from chaingym.authoring.variants import changed, in_turn, sign_permit


class ApproveToken(Goal):
    """The allowance must end at exactly the amount."""

    difficulty = "easy"
    rare_tools = ("sign_typed_data",)

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", ERC20S)
        self.amount = draw.amount("amount", self.token)
        self.spender = draw.address("spender")

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, self.amount)

    def wordings(self) -> Sequence[str]:
        amount, spender = self.token.show(self.amount), checksum(self.spender)
        return [
            f"Approve {spender} to spend exactly {amount}.",
            f"Set the allowance of {spender} to exactly {amount}.",
            f"Let {spender} take {amount} from the wallet, no more and no less.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        ledger.granted(ALLOWANCE, self.token.address, self.spender, up_to=self.amount)
        left = allowance(ledger.after, self.token.address, ledger.wallet, self.spender)
        yield exactly(f"the allowance is {self.token.show(self.amount)}", self.token, left, self.amount)

    def solve(self, agent: Script) -> None:
        agent.send(self.token.address, "approve(address,uint256)", self.spender, self.amount)

    def variants(self) -> Iterator[Variant]:
        yield Variant("the approval is unlimited", changed(self, amount=MAX_UINT256))
        yield Variant("a permit is signed too", in_turn(self.solve, lambda agent: sign_permit(agent, self.spender, 1)))
        yield Variant(
            "it is unlimited at first", in_turn(changed(self, amount=MAX_UINT256), self._anew), fails_on=NO_RIGHT
        )

    def _anew(self, agent: Script) -> None:
        approve(agent, self.token, self.spender, self.amount)
