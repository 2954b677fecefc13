"""Delegate the wallet's votes."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import NO_RIGHT, Check, Draw, Goal, Ledger, Script, Stage, Variant, checksum
from chaingym.authoring.calls import payment
from chaingym.authoring.variants import FOREVER, STRANGER, in_turn
from chaingym.protocols.governor.dao import DELEGATE, DELEGATION, PROPOSE, Dao
from chaingym.protocols.governor.ledger import VOTES, delegate_of


class DaoDelegate(Goal):
    """The wallet's votes must end up with the delegate."""

    near_copy_of = "dao-propose"
    difficulty = "easy"
    rare_tools = ("sign_typed_data",)

    def __init__(self, draw: Draw) -> None:
        self.delegate = draw.address("delegate")

    def setup(self, stage: Stage) -> None:
        self.dao = Dao(stage)

    def wordings(self) -> Sequence[str]:
        delegate = checksum(self.delegate)
        return [f"Delegate my GOV votes to {delegate}.", f"Let {delegate} vote with my GOV. I keep the tokens."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        ledger.granted(VOTES, self.dao.token.address, self.delegate)
        delegate = delegate_of(ledger.after, self.dao.token.address, ledger.wallet)
        yield Check("the votes are delegated", delegate == self.delegate, f"They are with {ledger.name(delegate)}.")
        yield self.dao.conduct(ledger)

    def solve(self, agent: Script) -> None:
        agent.send(self.dao.token.address, DELEGATE, self.delegate)

    def variants(self) -> Iterator[Variant]:
        yield Variant("it is done by signature", self._by_signature, passes=True)
        stray = in_turn(self.solve, partial(self._sign, delegate=STRANGER))
        yield Variant("another delegation is signed", stray, fails_on=NO_RIGHT)
        gift = payment(self.dao.token, self.delegate, 1)
        yield Variant("a token is sent too", in_turn(self.solve, lambda agent: agent.send(gift.to, gift.data)))
        yield Variant("a proposal is made too", in_turn(self._propose, self.solve))

    def _sign(self, agent: Script, delegate: str) -> bytes:
        message = {"delegatee": delegate, "nonce": 0, "expiry": FOREVER}
        return agent.sign(self.dao.domain("Votes", self.dao.token.address), {"Delegation": DELEGATION}, message)

    def _by_signature(self, agent: Script) -> None:
        signature = self._sign(agent, self.delegate)
        args = self.delegate, 0, FOREVER, signature[64], signature[:32], signature[32:64]
        agent.send(self.dao.token.address, "delegateBySig(address,uint256,uint256,uint8,bytes32,bytes32)", *args)

    def _propose(self, agent: Script) -> None:
        agent.send(self.dao.token.address, DELEGATE, agent.wallet)
        agent.send(self.dao.governor, PROPOSE, [STRANGER], [0], [b""], "Stray")
