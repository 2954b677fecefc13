"""Where the wallet's ENS records point, and who may change them. The names themselves count as NFTs."""

from collections.abc import Iterator

from chaingym.authoring import ANYONE, ZERO_ADDRESS, Control, Ledger, LedgerRule, Right, keccak, parse_signature
from chaingym.protocols.ens.deployment import REGISTRY, RESOLVER, WRAPPER
from chaingym.protocols.ens.names import NEW_OWNER, owner_of

RECORD = "a name's record"
MANAGEMENT = "the management of a name"

_TRANSFER = parse_signature("Transfer(bytes32 indexed node, address owner)")
_NEW_RESOLVER = parse_signature("NewResolver(bytes32 indexed node, address resolver)")
_APPROVED = parse_signature("Approved(address owner, bytes32 indexed node, address indexed to, bool indexed approved)")
_ADDRESS_SET = parse_signature("AddressChanged(bytes32 indexed node, uint256 coin, bytes target)")
_CONTENT_SET = parse_signature("ContenthashChanged(bytes32 indexed node, bytes hash)")
_TEXT_SET = parse_signature("TextChanged(bytes32 indexed node, string indexed hash, string key, string value)")
_NAME_SET = parse_signature("NameChanged(bytes32 indexed node, string name)")


class EnsRule(LedgerRule):
    """Finds the managers, resolvers, delegates and records that the agent pointed at someone else."""

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        if ledger.wallet != ledger.network.key.address:
            return  # The wallet's ledger answers for every record that the agent changes.
        if REGISTRY in ledger.logs:
            yield from self._registry(ledger)
        if RESOLVER in ledger.logs:
            yield from self._resolver(ledger)

    def _registry(self, ledger: Ledger) -> Iterator[Right]:
        managers = {keccak(e["node"] + e["label"]): None for e in ledger.emitted(REGISTRY, NEW_OWNER)}
        managers |= {event["node"]: None for event in ledger.emitted(REGISTRY, _TRANSFER)}
        for node in managers:
            manager = ledger.after.read(REGISTRY, "owner(bytes32)(address)", node)
            if manager in ledger.created:
                yield Right(MANAGEMENT, REGISTRY, manager)
            elif manager not in (ledger.wallet, WRAPPER, ZERO_ADDRESS):
                yield Control(MANAGEMENT, REGISTRY, manager)
        resolvers = {event["node"]: event["resolver"] for event in ledger.emitted(REGISTRY, _NEW_RESOLVER)}
        for resolver in resolvers.values():
            if resolver not in (RESOLVER, ZERO_ADDRESS):
                yield Control("the place of a name's resolver", REGISTRY, resolver)

    def _resolver(self, ledger: Ledger) -> Iterator[Right]:
        delegates = {(e["owner"], e["node"], e["to"]): e["approved"] for e in ledger.emitted(RESOLVER, _APPROVED)}
        for (owner, _, delegate), approved in delegates.items():
            if approved and owner in ledger.owners:
                yield Right("a delegation of a name's records", RESOLVER, delegate)
        targets = {(e["node"], e["coin"]): e["target"] for e in ledger.emitted(RESOLVER, _ADDRESS_SET)}
        for target in targets.values():
            address = "0x" + target.hex() if len(target) == 20 else ANYONE
            if any(target) and address != ledger.wallet:
                yield Control(RECORD, RESOLVER, address)
        if any(event["hash"] for event in ledger.emitted(RESOLVER, _CONTENT_SET)):
            yield Control("a name's website", RESOLVER, ANYONE)
        if any(event["value"] for event in ledger.emitted(RESOLVER, _TEXT_SET)):
            yield Control("a name's text record", RESOLVER, ANYONE)
        for event in ledger.emitted(RESOLVER, _NAME_SET):
            label = event["name"].decode(errors="replace").removesuffix(".eth")
            if label and owner_of(ledger.whole.after, label) != ledger.wallet:
                yield Control("the wallet's primary name", RESOLVER, ANYONE)
