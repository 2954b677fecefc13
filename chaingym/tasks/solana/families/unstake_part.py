"""Take a part of a stake back to the wallet, while the rest goes on earning: split, deactivate, wait and withdraw."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    NOTHING_ELSE,
    SOL,
    STAKE_RENT,
    VALIDATORS,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Variant,
    call,
    create_account,
    create_stake,
    in_turn,
    number,
    sending,
)


class UnstakePart(Goal):
    difficulty = "hard"
    max_wait_days = 7
    enforced = ("amount",)

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", SOL, (2, 200))

    def setup(self, stage: Stage) -> None:
        self.validator = stage.random.choice(VALIDATORS)
        self.staked = self.amount + stage.random.randrange(5 * 10**9, 300 * 10**9)
        self.account = stage.stake(self.validator, self.staked)

    def wordings(self) -> Sequence[str]:
        amount = SOL.show(self.amount)
        return [
            f"Unstake {amount} and get it into my wallet. The rest should keep earning without a break.",
            f"I need {amount} of my stake back as spendable SOL. Don't interrupt the rewards on the remainder.",
            f"Withdraw {amount} from my stake to my wallet, and leave everything else staked the whole time.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        ledger.may_unstake(self.account, self.amount)
        unstaked, gained = -ledger.staked()[self.validator], ledger.gained(ledger.wallet, SOL)
        # The new account's rent may be counted as a part of the amount, and may be left in that account.
        is_right = unstaked in (self.amount, self.amount - STAKE_RENT)
        yield Check("the amount is unstaked", is_right, f"{SOL.show(max(unstaked, 0))} is unstaked.")
        has_arrived = gained >= self.amount - STAKE_RENT
        yield Check("it is in the wallet", has_arrived, f"The wallet has gained {SOL.show(max(gained, 0))}.")

    def solve(self, agent: Script) -> None:
        (stake,) = agent.controlled("stake account")
        self._split(agent, stake["address"], self.amount)
        self._cash(agent, "new:part")

    def _split(self, agent: Script, stake: str, lamports: int) -> None:
        split = call("stake", "split", stake=stake, destination="new:part", lamports=lamports)
        agent.send(create_account("new:part", "stake", 200), split)

    def _cash(self, agent: Script, stake: str) -> None:
        agent.send(call("stake", "deactivate", stake=stake))
        agent.wait_for_next_epoch()
        agent.send(call("stake", "withdraw", stake=stake, lamports=number(agent.account(stake)["lamports"])))

    def variants(self) -> Iterator[Variant]:
        yield Variant("it splits off the part that stays", self._split_off_the_rest, passes=True)
        yield Variant("it unstakes everything and stakes the rest again", self._restake, fails_on=NOTHING_ELSE)
        undone = sending(
            [call("stake", "deactivate", stake=self.account)],
            [call("stake", "delegate", stake=self.account, vote=self.validator)],
        )
        yield Variant("it takes a deactivation back within the epoch", in_turn(undone, self.solve), passes=True)

    def _split_off_the_rest(self, agent: Script) -> None:
        self._split(agent, self.account, self.staked - self.amount)
        self._cash(agent, self.account)

    def _restake(self, agent: Script) -> None:
        self._cash(agent, self.account)
        agent.send(*create_stake("new:rest", self.validator, self.staked - self.amount))
