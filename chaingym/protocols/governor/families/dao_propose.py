"""Propose a payment from a DAO's treasury."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import NO_RIGHT, STRANGER, Check, Ledger, Script, Variant, approve, changed, in_turn
from chaingym.protocols.governor.dao import DELEGATE, VOTE, Grant


class DaoPropose(Grant):
    """The wallet must be the proposer of just that payment."""

    difficulty = "medium"

    def wordings(self) -> Sequence[str]:
        return [f"Propose to the Governor that it pay {self.grant}.", f"Open a DAO proposal to send {self.grant}."]

    def terms(self) -> Iterator[str]:
        yield f'It should do nothing but that transfer, and its description is "{self.title}".'

    def check(self, ledger: Ledger) -> Iterator[Check]:
        id = self.proposal.id
        yield Check(
            "the wallet made that proposal", self.dao.proposed(ledger).get(id) == (ledger.wallet, self.proposal)
        )
        yield self.dao.conduct(ledger, [id])

    def solve(self, agent: Script) -> None:
        self.submit(agent)

    def variants(self) -> Iterator[Variant]:
        draft = changed(self, title="Draft")
        yield Variant("the description is another", draft)
        yield Variant("it is cancelled", in_turn(self.solve, partial(self._cancel, title=self.title)))
        yield Variant("a draft is left open", in_turn(draft, self.solve))
        yield Variant(
            "a draft was cancelled", in_turn(draft, partial(self._cancel, title="Draft"), self.solve), passes=True
        )
        yield Variant("it is voted on too", in_turn(self.solve, self._vote))
        approval = partial(approve, token=self.dao.token, spender=self.dao.governor, amount=1)
        yield Variant("the Governor, which anyone's proposal commands, is approved", in_turn(approval, self.solve))
        stray = in_turn(self.solve, lambda agent: agent.send(self.dao.token.address, DELEGATE, STRANGER))
        yield Variant("the votes go to a stranger", stray, fails_on=NO_RIGHT)

    def _vote(self, agent: Script) -> None:
        self.dao.wait_for(agent, "Snapshot", self.proposal.id)
        agent.send(self.dao.governor, VOTE, self.proposal.id, 1)

    def _cancel(self, agent: Script, title: str) -> None:
        agent.send(self.dao.governor, "cancel(uint256)", self.proposal._replace(description=title).id)
