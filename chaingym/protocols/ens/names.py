"""ENS: how a .eth name is drawn, registered and transferred, and how its ownership is read."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import DAY, ZERO_ADDRESS, Chain, Draw, Ledger, Reverted, Script, keccak, parse_signature
from chaingym.authoring.standards.nft import TRANSFER
from chaingym.protocols.ens.deployment import CONTROLLER, REGISTRAR, REGISTRY, RESOLVER, WRAPPER, namehash

YEAR = 365 * DAY
MAX_YEARS = 100
MAX_NAME_BYTES = 255

NEW_OWNER = parse_signature("NewOwner(bytes32 indexed node, bytes32 indexed label, address owner)")
REGISTERED = parse_signature("NameRegistered(uint256 indexed id, address indexed owner, uint256 expires)")
_WRAPPED = parse_signature("NameWrapped(bytes32 indexed node, bytes name, address owner, uint32 fuses, uint64 expiry)")

_LENGTH = f"a .eth name has at least 3 characters, and at most {MAX_NAME_BYTES} bytes."
_RENT = "rentPrice(string,uint256)(uint256,uint256)"
_ORDER = "(string,address,uint256,bytes32,address,bytes[],bool,uint16)"
_OWNER_OF = "ownerOf(uint256)(address)"
_FIRST = ("amber", "brisk", "cobalt", "dusky", "ember", "fern", "gilded", "hazel", "ivory", "lunar", "misty", "oaken")
_SECOND = ("anvil", "beacon", "canyon", "delta", "forge", "garden", "harbor", "kiln", "lantern", "meadow", "orchard")


def label_id(name: str) -> int:
    """Return the name's token id in the base registrar. Here and below, `name` is without ".eth"."""
    return int.from_bytes(keccak(name.encode()))


def node(name: str) -> bytes:
    """Return the name's node in the registry."""
    return namehash(f"{name}.eth")


def read_name(given: object) -> str:
    """Read a pinned name, and normalise it by ENSIP-15, since wallets resolve no other form."""
    from ens.exceptions import InvalidName
    from ens.utils import normalize_name

    if isinstance(given, bool) or not isinstance(given, str | int):
        raise ValueError("it must be text.")
    if len(text := str(given).strip()) > 2 * MAX_NAME_BYTES:  # normalising takes quadratic time
        raise ValueError(_LENGTH)
    try:
        name: str = normalize_name(text).removesuffix(".eth")
    except InvalidName as error:
        raise ValueError(f"it is not a valid ENS name. {error}") from error
    if "." in name:
        raise ValueError("only a name directly under .eth can be registered.")
    if len(name) < 3 or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(_LENGTH)
    return name


def draw_name(draw: Draw) -> str:
    """Draw the parameter `name`."""
    random = draw.random
    drawn = f"{random.choice(_FIRST)}{random.choice(('', '-'))}{random.choice(_SECOND)}{random.randrange(100, 10_000)}"
    name = draw.value("name", drawn, read_name, str)
    draw.wrong["name"] = [other for other in (f"{name}.eth", name.upper(), f"{name}s") if other != name]
    return name


def draw_years(draw: Draw) -> int:
    """Draw the parameter `years`."""

    def read(given: object) -> int:
        text = str(given).strip().removesuffix(".0")
        if not text.isdecimal() or not 1 <= int(text) <= MAX_YEARS:
            raise ValueError(f"it must be a whole number from 1 to {MAX_YEARS}.")
        return int(text)

    years = draw.value("years", draw.random.choice((1, 1, 2, 3, 5)), read, int)
    draw.wrong["years"] = [other for other in (years - 1, years + 1) if other]
    return years


# Acting


def register(
    agent: Script,
    name: str,
    owner: str,
    seconds: int,
    *,
    records: Sequence[bytes] = (),
    primary: bool = False,
    fuses: int = 0,
) -> None:
    """Commit, wait and pay. If it is to be `primary`, it also becomes the wallet's primary name."""
    secret = keccak(f"{agent.wallet} {name}".encode())
    order = (name, owner, seconds, secret, RESOLVER if records else ZERO_ADDRESS, records, primary, fuses)
    agent.send(CONTROLLER, "commit(bytes32)", agent.read(CONTROLLER, f"makeCommitment{_ORDER}(bytes32)", *order))
    agent.use("wait", seconds=agent.read(CONTROLLER, "minCommitmentAge()(uint256)"))
    agent.send(CONTROLLER, f"register{_ORDER}", *order, value=_with_margin(agent, name, seconds))


def renew(agent: Script, name: str, seconds: int) -> None:
    """Pay to extend a name's registration."""
    agent.send(CONTROLLER, "renew(string,uint256)", name, seconds, value=_with_margin(agent, name, seconds))


def _with_margin(agent: Script, name: str, seconds: int) -> int:
    """Return the rent and a little more, in case ETH falls. The controller returns the change."""
    return int(sum(agent.read(CONTROLLER, _RENT, name, seconds)) * 103 // 100)


def transfer(agent: Script, name: str, recipient: str) -> None:
    """Give a wrapped name to someone."""
    function = "safeTransferFrom(address,address,uint256,uint256,bytes)"
    agent.send(WRAPPER, function, agent.wallet, recipient, int.from_bytes(node(name)), 1, b"")


def unwrap(agent: Script, name: str, owner: str, manager: str) -> None:
    """Take a name out of the wrapper, for this owner and this manager."""
    agent.send(WRAPPER, "unwrapETH2LD(bytes32,address,address)", keccak(name.encode()), owner, manager)


# Reading


def available(chain: Chain, name: str) -> bool:
    """Whether a name can be registered at no premium."""
    return bool(
        chain.read(CONTROLLER, "available(string)(bool)", name) and not chain.read(CONTROLLER, _RENT, name, YEAR)[1]
    )


def rent(chain: Chain, name: str, seconds: int) -> int:
    """Return the wei that a name costs for this long."""
    return int(chain.read(CONTROLLER, _RENT, name, seconds)[0])


def owner_of(chain: Chain, name: str) -> str:
    """Return a name's owner, wrapped or not. It is the zero address for a name that is free or has expired."""
    try:
        holder = chain.read(REGISTRAR, _OWNER_OF, label_id(name))
    except Reverted:
        return ZERO_ADDRESS
    return str(chain.read(WRAPPER, _OWNER_OF, int.from_bytes(node(name))) if holder == WRAPPER else holder)


def term(ledger: Ledger, name: str) -> int:
    """Return the seconds from the name's registration in this episode to its expiry, renewals included, or 0."""
    times = [time for time, event in ledger.timed(REGISTRAR, REGISTERED) if event["id"] == label_id(name)]
    if not times:
        return 0
    return int(ledger.after.read(REGISTRAR, "nameExpires(uint256)(uint256)", label_id(name)) - times[-1])


def first_owner(ledger: Ledger, name: str) -> str:
    """Return the account to which a name was registered in this episode."""
    plain = (e["to"] for e in ledger.emitted(REGISTRAR, TRANSFER) if e["id"] == label_id(name) and int(e["to"], 16))
    wrapped = (e["owner"] for e in ledger.emitted(WRAPPER, _WRAPPED) if e["node"] == node(name))
    holder = next(plain, ZERO_ADDRESS)
    return str(next(wrapped, holder) if holder == WRAPPER else holder)


def strings(ledger: Ledger, name: str, owner: str) -> Iterator[str]:
    """Describe whatever limits the name, or gives a say in it to anyone but its owner and the wallet."""
    chain, trusted = ledger.after, (owner, ledger.wallet)
    if chain.read(REGISTRAR, _OWNER_OF, label_id(name)) == WRAPPER:
        if chain.read(WRAPPER, "getData(uint256)(address,uint32,uint64)", int.from_bytes(node(name)))[1] & 0xFFFF:
            yield "a fuse is burnt"
    elif (manager := chain.read(REGISTRY, "owner(bytes32)(address)", node(name))) not in trusted:
        yield f"its manager is {ledger.name(manager)}"
    if any(event["node"] == node(name) for event in ledger.emitted(REGISTRY, NEW_OWNER)):
        yield "it has a subname"
    resolver = chain.read(REGISTRY, "resolver(bytes32)(address)", node(name))
    if resolver not in (RESOLVER, ZERO_ADDRESS):
        yield f"its resolver is {ledger.name(resolver)}"
    elif (address := chain.read(RESOLVER, "addr(bytes32)(address)", node(name))) not in (*trusted, ZERO_ADDRESS):
        yield f"it resolves to {ledger.name(address)}"
