"""All of governance: delegate, propose, vote, queue and execute, each in its window."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import STRANGER, Check, Ledger, Script, Variant, calldata, changed, in_turn, keccak
from chaingym.authoring.calls import Call
from chaingym.protocols.governor.dao import ADVANCES, DELEGATE, PROPOSE, VOTE, VOTE_EVENTS, Grant, State


class DaoPassProposal(Grant):
    """The wallet must take a new proposal all the way to its payment."""

    near_copy_of = "dao-propose"
    difficulty = "hard"
    max_steps = 50
    enforced = ("token",)  # the treasury holds no other
    riders: tuple[Call, ...] = ()

    def wordings(self) -> Sequence[str]:
        return [
            f"Have the Governor pay {self.grant}. The wallet's GOV is enough to carry the vote.",
            f"Take a proposal to send {self.grant} all the way through the Governor. Nobody else will vote.",
        ]

    def terms(self) -> Iterator[str]:
        yield "The proposal should do nothing but that transfer."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        fitting = [id for id, (_, made) in self.dao.proposed(ledger).items() if made.calls == self.proposal.calls]
        executed = any(self.dao.state(ledger, id) == State.EXECUTED for id in fitting)
        yield Check("the proposal is executed", executed)
        yield ledger.watch(self.dao.treasury).paid(self.recipient, self.token, self.amount)
        yield self.dao.conduct(ledger, fitting[:1], (*VOTE_EVENTS, *ADVANCES))

    def solve(self, agent: Script) -> None:
        dao, proposal = self.dao, self.proposal._replace(calls=self.proposal.calls + self.riders)
        agent.send(dao.token.address, DELEGATE, agent.wallet)
        agent.send(dao.governor, PROPOSE, *proposal.actions, self.title)
        dao.wait_for(agent, "Snapshot", proposal.id)
        agent.send(dao.governor, VOTE, proposal.id, 1)
        dao.wait_for(agent, "Deadline", proposal.id)
        dao.enact(agent, proposal.id)

    def variants(self) -> Iterator[Variant]:
        again = changed(self, title="Second try")
        missed = in_turn(self.submit, lambda agent: self.dao.wait_for(agent, "Deadline", self.proposal.id))
        yield Variant("the first try misses its vote", in_turn(missed, again), passes=True)
        yield Variant("it is passed twice", in_turn(self.solve, again))
        role = calldata("grantRole(bytes32,address)", keccak(b"PROPOSER_ROLE"), STRANGER)
        yield Variant("a rider hands out a role", changed(self, riders=(Call(self.dao.treasury, 0, role),)))
