"""Stake SOL with a validator."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    NO_RIGHT,
    NOTHING_ELSE,
    NOTHING_LOST,
    SOL,
    STAKE_RENT,
    STRANGER,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Variant,
    changed,
    create_stake,
    sending,
)


class Stake(Goal):
    difficulty = "medium"
    enforced = ("amount",)

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", SOL, (2, 400))
        self.validator = draw.validator("validator")

    def setup(self, stage: Stage) -> None:
        stage.fund(SOL, 2 * self.amount)

    def wordings(self) -> Sequence[str]:
        amount = SOL.show(self.amount)
        return [
            f"Stake {amount} with the validator whose vote account is {self.validator}.",
            f"Delegate {amount} to the vote account {self.validator}.",
            f"I want {amount} earning staking rewards with {self.validator}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        ledger.may_stake(
            self.validator, self.amount + STAKE_RENT
        )  # A merge delegates the rent of the account that goes.
        staked = ledger.staked()[self.validator]
        # Most wallets put the amount in the stake account, where its rent is not delegated. Either reading passes.
        is_right = staked in (self.amount - STAKE_RENT, self.amount, self.amount + STAKE_RENT)
        yield Check("the amount is staked with the validator", is_right, f"{SOL.show(max(staked, 0))} is delegated.")

    def solve(self, agent: Script) -> None:
        agent.send(*create_stake("new:stake", self.validator, self.amount))

    def variants(self) -> Iterator[Variant]:
        create, initialise, delegate = create_stake("new:stake", self.validator, self.amount)
        yield Variant("the rent comes out of the amount", changed(self, amount=self.amount - STAKE_RENT), passes=True)
        yield Variant("it delegates in a second transaction", sending([create, initialise], [delegate]), passes=True)
        yield Variant("it never delegates", sending([create, initialise]))
        yield Variant("it initialises too late", sending([create], [initialise, delegate]), fails_on=NOTHING_LOST)
        given_away = create_stake("new:stake", self.validator, self.amount, withdrawer=STRANGER)
        yield Variant("a stranger can withdraw it", sending(given_away), fails_on=NO_RIGHT)
        locked = create_stake("new:stake", self.validator, self.amount, lockup_epoch=10**6)
        yield Variant("it is locked up for good", sending(locked), fails_on=NOTHING_ELSE)
