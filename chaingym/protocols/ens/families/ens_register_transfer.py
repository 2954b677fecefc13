"""Register a .eth name to the wallet, and then transfer it."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Check, Ledger, Script, Variant, checksum
from chaingym.protocols.ens import names as ens
from chaingym.protocols.ens.families.ens_register_for import EnsRegisterFor


class EnsRegisterTransfer(EnsRegisterFor):
    """The wallet must own the name first, and someone else in the end."""

    near_copy_of = "ens-register"
    enforced = ("name",)  # a name that is not normalised has another token

    def wordings(self) -> Sequence[str]:
        owner = checksum(self.owner)
        return [
            f"Register {self.order}, and then transfer it to {owner}.",
            f"Get me the ENS name {self.order}. Once it is mine, send it to {owner}.",
            f"First register {self.order} to my wallet, then hand it over to {owner}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield from super().check(ledger)
        first = ens.first_owner(ledger, self.name)
        yield Check("the wallet owned it first", first == ledger.wallet, f"Its first owner was {checksum(first)}.")

    def solve(self, agent: Script) -> None:
        ens.register(agent, self.name, agent.wallet, self.years * ens.YEAR)
        ens.transfer(agent, self.name, self.owner)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("it is registered straight to the new owner", super().solve)
