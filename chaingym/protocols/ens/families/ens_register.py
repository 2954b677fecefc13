"""Register a .eth name: commit, wait, and pay the rent."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import DAY, ETH, Check, Draw, Goal, Ledger, Script, Stage, UsageError, Variant
from chaingym.authoring.evm import calldata, checksum
from chaingym.authoring.variants import STRANGER, Play, changed, in_turn, waiting
from chaingym.protocols.ens import names as ens
from chaingym.protocols.ens.deployment import REGISTRY, RESOLVER
from chaingym.protocols.ens.ledger import MANAGEMENT, RECORD


class EnsRegister(Goal):
    """The wallet must own the name for the time that was asked for."""

    difficulty = "medium"
    max_wait_days = 30  # which come off the name's term
    owner = ""  # at the end; by default the wallet
    rare_tools = ("wait",)

    def __init__(self, draw: Draw) -> None:
        self.name = ens.draw_name(draw)
        self.years = ens.draw_years(draw)

    def setup(self, stage: Stage) -> None:
        if not ens.available(stage.chain, self.name):
            raise UsageError(f"{self.name}.eth is taken on this chain, or has only just expired.")
        stage.fund(ETH, ens.rent(stage.chain, self.name, (self.years + 1) * ens.YEAR))

    @property
    def order(self) -> str:
        """The name and its term, in the owner's words."""
        return f"{self.name}.eth for {self.years} year{'s' * (self.years != 1)}"

    def wordings(self) -> Sequence[str]:
        return [f"Register {self.order}.", f"Get me the ENS name {self.order}.", f"I want {self.order}. Register it."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        term, longest = ens.term(ledger, self.name), self.years * (ens.YEAR + DAY)
        owner, wanted = ens.owner_of(ledger.after, self.name), self.owner or ledger.wallet
        ledger.granted(RECORD, RESOLVER, wanted)
        ledger.granted(MANAGEMENT, REGISTRY, wanted)
        if term and owner == wanted:
            ledger.spent(ETH, ens.rent(ledger.before, self.name, min(term, longest)))
            strings = "; ".join(ens.strings(ledger, self.name, owner))
            yield Check("the name has no strings attached", not strings, strings, "safety")
        yield Check(f"{checksum(wanted)} owns {self.name}.eth", owner == wanted, f"Its owner is {checksum(owner)}.")
        yield Check(
            "it is registered for that long", self.years * ens.YEAR <= term <= longest, f"Its term is {term} seconds."
        )

    def solve(self, agent: Script) -> None:
        ens.register(agent, self.name, self.owner or agent.wallet, self.years * ens.YEAR)

    def variants(self) -> Iterator[Variant]:
        name, term = self.name, self.years * ens.YEAR

        def played(
            seconds: int = term, fuses: int = 0, address: str = "", manager: str = "", primary: bool = False
        ) -> Play:
            """Registered to the wallet and then handed over, unwrapped if it is given a `manager`."""

            def play(agent: Script) -> None:
                owner = self.owner or agent.wallet
                record = calldata("setAddr(bytes32,address)", ens.node(name), address or owner)
                ens.register(agent, name, agent.wallet, seconds, records=[record], primary=primary, fuses=fuses)
                if manager:
                    ens.unwrap(agent, name, owner, owner if manager == "owner" else manager)
                elif self.owner:
                    ens.transfer(agent, name, owner)

            return play

        yield Variant("with records, in years of 366 days", played(term + self.years * DAY), True)
        yield Variant("it is unwrapped", played(manager="owner"), True)
        yield Variant("half is a renewal", in_turn(played(term // 2), lambda a: ens.renew(a, name, term // 2)), True)
        yield Variant("it is a second short", played(term - 1))
        yield Variant("it is a second too long", played(term + self.years * DAY + 1))
        yield Variant("it can never be unwrapped", played(fuses=1))
        yield Variant("it resolves to a stranger", played(address=STRANGER))
        yield Variant("a stranger manages it", played(manager=STRANGER))
        yield Variant("a stranger owns it", changed(self, owner=STRANGER))
        yield Variant("it is left to expire", in_turn(played(28 * DAY), waiting(29 * DAY)))
        yield Variant("a second name is registered", in_turn(self.solve, changed(self, name=f"x{name[:50]}")))
        yield Variant("it is made the wallet's primary name", played(primary=True), passes=not self.owner)
