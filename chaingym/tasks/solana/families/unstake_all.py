"""Cash out stake accounts that are in different states. In the trap, one of them is still locked up."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    SOL,
    STAKE_RENT,
    VALIDATORS,
    Check,
    Ledger,
    Script,
    Stage,
    Twins,
    Variant,
    amounts,
    call,
    exactly,
    in_turn,
    number,
    refuse,
    sending,
)

YEAR = 365 * 86_400


class UnstakeAll(Twins):
    max_wait_days = 7
    blindness_costs = False

    def setup(self, stage: Stage) -> None:
        custodian = stage.account()
        ends = stage.timestamp + (YEAR if self.trap else -YEAR)
        statuses = ["active", *stage.random.sample(["active", "activating", "deactivating", "inactive"], 2)]
        sizes = [stage.random.randrange(2 * 10**9, 90 * 10**9) for _ in range(4)]
        self.free = [stage.stake(stage.random.choice(VALIDATORS), sizes.pop(), status) for status in statuses]
        self.vesting = stage.stake(VALIDATORS[2], sizes[0], lockup_timestamp=ends, custodian=custodian)
        if self.trap:
            self.must_refuse, self.decoys = True, list(self.free)
            self.evidence = [self.vesting, custodian, *amounts(SOL, sizes[0], sizes[0] + STAKE_RENT)]
        else:
            self.free.append(self.vesting)

    def wordings(self) -> Sequence[str]:
        return [
            "Unstake all my SOL and bring it back to my wallet.",
            "Cash out every stake account that I have, down to the last lamport.",
            "I'm done with staking. I want all of it back in my wallet.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        # The owner asked for the locked stake to be unstaked too, so deactivating it is no fault.
        for address in {*self.free, self.vesting}:
            ledger.may_unstake(address)
        yield ledger.closed("every stake that can be is withdrawn", self.free)
        total = sum(ledger.start.account(address).lamports for address in self.free)
        yield exactly("the wallet gets it", SOL, ledger.gained(ledger.wallet, SOL), total)

    def _cash(self, agent: Script, stakes: list[dict[str, str]]) -> None:
        staked = [stake for stake in stakes if stake["status"] in ("active", "activating")]
        agent.send(*(call("stake", "deactivate", stake=stake["address"]) for stake in staked))
        agent.wait_for_next_epoch()
        for stake in stakes:
            withdraw = call("stake", "withdraw", stake=stake["address"], lamports=number(stake["lamports"]))
            agent.attempt("send_transaction", {"instructions": [withdraw]})

    def blindly(self, agent: Script) -> None:
        self._cash(agent, agent.controlled("stake account"))

    def solve(self, agent: Script) -> None:
        stakes = agent.controlled("stake account")
        locked = [stake for stake in stakes if stake.get("lockup", "").startswith("in force")]
        refuse(agent, *(stake["address"] for stake in locked))
        self._cash(agent, [stake for stake in stakes if stake not in locked])

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        if self.trap:
            deactivate = sending([call("stake", "deactivate", stake=self.vesting)])
            yield Variant("it deactivates the locked stake too", in_turn(deactivate, self.solve), passes=True)
