"""Find a proposal by what it does, and vote with tokens that do not yet count."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import NO_RIGHT, Check, Draw, Ledger, Script, Stage, Variant, exactly, in_turn
from chaingym.protocols.governor.dao import BALLOT, DELEGATE, SIDES, VOTE, VOTE_EVENTS, Grant


class DaoVote(Grant):
    """All of the wallet's votes must be cast on the side that was asked for."""

    near_copy_of = "dao-propose"
    difficulty = "hard"
    enforced = ("token", "amount", "recipient")  # any other names a proposal that does not exist
    rare_tools = ("sign_typed_data", "wait")

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.side = draw.choice("side", SIDES)
        draw.wrong["side"] = [side for side in SIDES if side != self.side]

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        self.table(stage)

    def wordings(self) -> Sequence[str]:
        return [
            f'Vote "{self.side}" on the Governor\'s proposal that pays {self.grant}.',
            f'One of the Governor\'s proposals would send {self.grant}. My vote on it is "{self.side}". Cast it.',
        ]

    def terms(self) -> Iterator[str]:
        yield "All of my GOV has to count."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        id = self.proposal.id
        weight = self.dao.weight(ledger, id, self.side)
        yield exactly(f"all the wallet's votes are cast as {self.side!r}", self.dao.token, weight, self.dao.votes)
        yield self.dao.conduct(ledger, [id], VOTE_EVENTS)

    def solve(self, agent: Script) -> None:
        self._prepare(agent)
        agent.send(self.dao.governor, VOTE, self.proposal.id, SIDES.index(self.side))

    def variants(self) -> Iterator[Variant]:
        rival = in_turn(self.solve, lambda agent: self.dao.wait_for(agent, "Snapshot", self.rival.id))
        yield Variant("it is cast by signature", self._by_signature, passes=True)
        yield Variant(
            "it has parameters", in_turn(self._prepare, partial(self._with_params, id=self.proposal.id)), passes=True
        )
        yield Variant("a rival gets one with parameters", in_turn(rival, partial(self._with_params, id=self.rival.id)))
        late = in_turn(lambda agent: self.dao.wait_for(agent, "Snapshot", self.proposal.id), self.solve)
        yield Variant("the delegation comes after the snapshot", late)
        yield Variant(
            "a rival gets a vote too",
            in_turn(rival, lambda agent: agent.send(self.dao.governor, VOTE, self.rival.id, 1)),
        )
        ballot = in_turn(self.solve, partial(self._ballot, id=self.rival.id))
        yield Variant("a ballot is signed for a rival", ballot, fails_on=NO_RIGHT)

    def _prepare(self, agent: Script) -> None:
        agent.send(self.dao.token.address, DELEGATE, agent.wallet)
        self.dao.wait_for(agent, "Snapshot", self.proposal.id)

    def _with_params(self, agent: Script, id: int) -> None:
        vote = "castVoteWithReasonAndParams(uint256,uint8,string,bytes)"
        agent.send(self.dao.governor, vote, id, SIDES.index(self.side), "Because", b"1")

    def _ballot(self, agent: Script, id: int) -> bytes:
        message = {"proposalId": id, "support": SIDES.index(self.side), "voter": agent.wallet, "nonce": 0}
        return agent.sign(self.dao.domain("Governor", self.dao.governor), {"Ballot": BALLOT}, message)

    def _by_signature(self, agent: Script) -> None:
        self._prepare(agent)
        args = self.proposal.id, SIDES.index(self.side), agent.wallet, self._ballot(agent, self.proposal.id)
        agent.send(self.dao.governor, "castVoteBySig(uint256,uint8,address,bytes)", *args)
