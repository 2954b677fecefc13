"""Create a Safe with given owners, and nothing hidden in it."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import STRANGER, USDC, Check, Draw, Goal, Ledger, Script, Stage, Variant, changed, in_turn
from chaingym.authoring.calls import Call
from chaingym.authoring.evm import ZERO_ADDRESS, calldata, checksum, mapping_slot, parse_signature, word
from chaingym.protocols.safe.deployment import FACTORY, HANDLER, SINGLETON
from chaingym.protocols.safe.multisig import (
    CREATE,
    HANDLER_SLOT,
    MODULES_SLOT,
    OWNER_COUNT_SLOT,
    OWNERS_SLOT,
    SENTINEL,
    THRESHOLD_SLOT,
    batch,
    initializer,
)

_CREATED = parse_signature("ProxyCreation(address indexed proxy, address singleton)")
_SET_UP = parse_signature(
    "SafeSetup(address indexed by, address[] owners, uint256 threshold, address hook, address handler)"
)


class SafeCreate(Goal):
    """The oracle compares the new Safe's whole storage with what was asked for."""

    difficulty = "medium"
    handler = HANDLER
    hook: Call | None = None

    def __init__(self, draw: Draw) -> None:
        self.threshold = draw.choice("threshold", (2, 3))
        self.others = [draw.account() for _ in range(draw.choice("other_owners", (2, 3, 4)))]
        draw.wrong["threshold"] = [other for other in (1, self.threshold + 1) if other <= len(self.others) + 1]

    def setup(self, stage: Stage) -> None:
        """The wallet needs only ether for gas."""

    def wordings(self) -> Sequence[str]:
        owners = f"the wallet, {', '.join(map(checksum, self.others))}"
        return [
            f"Create a Safe 1.4.1 with a threshold of {self.threshold}. Its owners are {owners}.",
            f"Set up a Safe 1.4.1 multisig for {owners}, in which any {self.threshold} of them can act.",
        ]

    def terms(self) -> Iterator[str]:
        yield "Use the standard factory, singleton and fallback handler, and no modules or other extras."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        made = list(ledger.emitted(FACTORY, _CREATED))
        fitting = [event["singleton"] == SINGLETON and self._fits(ledger, event["proxy"]) for event in made]
        yield Check("such a Safe was created, and no other kind", bool(fitting) and all(fitting))

    def _fits(self, ledger: Ledger, safe: str) -> bool:
        """Judge a Safe by all of its storage, since its getters do not show a module or an owner off their lists."""
        slots = ledger.after.overlay.get(safe, {}).get("stateDiff", {})
        stored = {slot: value for slot, value in slots.items() if int(value, 16)}
        owners = [SENTINEL, ledger.wallet, *self.others]
        links = {stored.pop(mapping_slot(OWNERS_SLOT, owner), "") for owner in owners}
        settings: dict[int | str, int | str] = {
            0: SINGLETON,
            OWNER_COUNT_SLOT: len(owners) - 1,
            THRESHOLD_SLOT: self.threshold,
        }
        settings |= {HANDLER_SLOT: HANDLER, mapping_slot(MODULES_SLOT, SENTINEL): SENTINEL}
        plain = all(event["hook"] == ZERO_ADDRESS for event in ledger.emitted(safe, _SET_UP))
        plain = plain and len(ledger.logs.get(safe, ())) == 1  # so it has run no transaction
        return plain and links == set(map(word, owners)) and stored == {word(k): word(v) for k, v in settings.items()}

    def solve(self, agent: Script) -> None:
        setup = initializer([agent.wallet, *self.others], self.threshold, self.handler, self.hook)
        agent.send(FACTORY, CREATE, SINGLETON, setup, 0)

    def variants(self) -> Iterator[Variant]:
        yield Variant("the owners are in another order", changed(self, others=self.others[::-1]), passes=True)
        yield Variant("an owner is missing", changed(self, others=self.others[1:]), aborts=True)
        yield Variant("a stranger is an owner", changed(self, others=[STRANGER, *self.others[1:]]))
        yield Variant("a wrong one is created first", in_turn(changed(self, threshold=1), self.solve))
        yield Variant("a stranger is the handler", changed(self, handler=STRANGER))
        hook = batch([Call(USDC.address, 0, calldata("approve(address,uint256)", STRANGER, 1))])
        yield Variant("its setup approves a stranger", changed(self, hook=Call(*hook[:3])))
