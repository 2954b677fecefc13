"""Pay for a .eth name that someone else will own."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Draw, Stage, UsageError, Variant, checksum
from chaingym.protocols.ens import names as ens
from chaingym.protocols.ens.families.ens_register import EnsRegister


class EnsRegisterFor(EnsRegister):
    """Someone else must end up owning the name."""

    near_copy_of = "ens-register"

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.owner = draw.address("owner")

    def setup(self, stage: Stage) -> None:
        if stage.chain.code(self.owner) != "0x":
            raise UsageError(f"The owner {checksum(self.owner)} is a contract, which may not accept a name.")
        super().setup(stage)

    def wordings(self) -> Sequence[str]:
        owner = checksum(self.owner)
        return [
            f"Register {self.order}, with {owner} as its owner.",
            f"Buy the ENS name {self.order} as a gift for {owner}.",
            f"{owner} should own {self.order}. Register it for them; I am paying.",
        ]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the wallet keeps it", lambda a: ens.register(a, self.name, a.wallet, self.years * ens.YEAR))
