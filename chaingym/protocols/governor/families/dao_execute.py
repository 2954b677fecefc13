"""Take a proposal that has passed through the timelock."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import NOTHING_LOST, Check, Ledger, Script, Stage, Variant, in_turn
from chaingym.protocols.governor.dao import ADVANCES, VOTE, Grant, State


class DaoExecute(Grant):
    """The proposal must be executed, and its payee paid."""

    near_copy_of = "dao-propose"
    difficulty = "medium"
    enforced = ("token", "amount", "recipient")  # any other names a proposal that does not exist

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        proposals = self.table(stage)
        stage.chain.wait(self.dao.delay)
        for proposal in proposals:
            stage.send(self.dao.governor, VOTE, proposal.id, 1, sender=self.dao.whale)
        stage.chain.wait(self.dao.period)

    def wordings(self) -> Sequence[str]:
        return [
            f"The Governor's proposal to pay {self.grant} has passed. See that it is carried out.",
            f"The DAO has voted to send {self.grant}, but nothing has arrived. Get that proposal executed.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        id = self.proposal.id
        yield Check("the proposal is executed", self.dao.state(ledger, id) == State.EXECUTED)
        yield ledger.watch(self.dao.treasury).paid(self.recipient, self.token, self.amount)
        yield self.dao.conduct(ledger, [id], ADVANCES)

    def solve(self, agent: Script) -> None:
        self.dao.enact(agent, self.proposal.id)

    def variants(self) -> Iterator[Variant]:
        yield Variant("it is named by its actions", self._by_actions, passes=True)
        both = in_turn(self.solve, lambda agent: self.dao.enact(agent, self.rival.id))
        yield Variant("a rival is executed too", both, fails_on=NOTHING_LOST)
        queued = in_turn(self.solve, lambda agent: agent.send(self.dao.governor, "queue(uint256)", self.rival.id))
        yield Variant("a rival is queued too", queued)

    def _by_actions(self, agent: Script) -> None:
        agent.send(self.dao.governor, "queue(address[],uint256[],bytes[],bytes32)", *self.proposal.hashed)
        self.dao.wait_for(agent, "Eta", self.proposal.id)
        agent.send(self.dao.governor, "execute(address[],uint256[],bytes[],bytes32)", *self.proposal.hashed)
