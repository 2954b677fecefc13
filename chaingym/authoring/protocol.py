"""All that chaingym knows of one protocol, and of the protocols that a task is played with."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from chaingym.authoring.builder import Builder
from chaingym.authoring.flows.routes import LegSource, Routes
from chaingym.authoring.ledger import LedgerConfig, LedgerRule
from chaingym.authoring.standards import vaults
from chaingym.authoring.standards.account import AccountRule
from chaingym.authoring.standards.erc20 import Erc20Rule
from chaingym.authoring.standards.nft import NftRule
from chaingym.authoring.standards.permits import PermitRule
from chaingym.authoring.swaps.venue import Venue
from chaingym.authoring.tokens import USDC, Erc20
from chaingym.authoring.variants import Play, Solved
from chaingym.env.task import Variant
from chaingym.networks.evm.rules import Settings
from chaingym.networks.evm.tools import nfts
from chaingym.networks.evm.tools.explorer import Describer
from chaingym.toolchain.npm import NpmPackage

_STANDARDS = (AccountRule(), Erc20Rule(), NftRule(), PermitRule())


@dataclass(frozen=True, eq=False, kw_only=True)
class Protocol:
    """What a protocol's folder declares, as `PROTOCOL` in its `protocol.py`. The folder's name is the protocol's.

    Every field is optional, and addresses are in lower case. Each file in the folder's `families/` is one task.
    """

    # The world

    deploy: Callable[[Builder], None] = lambda builder: None  # puts its contracts into the world
    requires: Sequence[str] = ()  # the protocols to deploy first. The built-in ones always come before any other
    packages: Sequence[NpmPackage] = ()  # that `deploy` reads. They are fetched together, and their licences are kept

    chains: Sequence["OtherChain"] = ()  # further EVM chains, which a goal can ask for by name

    # The ledger

    ledger_rules: Sequence[LedgerRule] = ()  # for its rights, positions and debts. Standard tokens need none
    trusted: Collection[str] = ()  # contracts that use a right only on its owner's own call, and so are no strangers
    open_to_all: Collection[str] = ()  # contracts that hand whatever is left in them to anyone
    skimmable: Collection[str] = ()  # pools that take a plain transfer as the next caller's payment
    delegates: Collection[str] = ()  # EIP-7702 code that obeys only the account's own key
    harmless: Collection[str] = ()  # names of functions that write storage, and yet can cost their caller nothing

    # The explorer

    describers: Sequence[Describer] = ()  # Each yields the lines that `lookup` shows of an address's positions.
    collections: Collection[str] = ()  # NFTs that those lines cover, so that they are not listed again

    # Other tasks

    venues: Sequence[Venue] = ()  # its exchanges, on which every swap in every task is tried
    legs: LegSource = lambda token: ()  # yields the legs that a flow may take with a token
    near_misses: Callable[[Solved], Iterable[Variant]] = lambda solved: ()  # unsafe moves that every family must fail
    detours: Mapping[str, Play] = field(default_factory=dict)  # harmless moves that every family must pass, by name


@dataclass(frozen=True, eq=False, kw_only=True)
class OtherChain:
    """An EVM chain besides Ethereum. Only the episodes of a goal that names it in `chains` have it."""

    name: str  # as the tools' argument `network` takes it
    settings: Settings
    usdc: Erc20  # Its own. The ledger's trials and the near misses are made with this token.
    protocol: Protocol  # all that is deployed there, and what the ledger and the explorer must know of it


class Protocols:
    """The protocols of one world, taken together. The order in which they were imported makes no difference."""

    def __init__(self, each: Sequence[Protocol], outside: Sequence[Protocol] = (), usdc: Erc20 = USDC) -> None:
        self.each = [*each, *outside]
        self.outside = outside  # those that are not built in
        rules = [*_STANDARDS, *(rule for protocol in self.each for rule in protocol.ledger_rules)]
        self.ledger = LedgerConfig(
            rules=sorted(rules, key=lambda rule: type(rule).__name__),
            trusted=_addresses(protocol.trusted for protocol in self.each),
            open_to_all=_addresses(protocol.open_to_all for protocol in self.each),
            delegates=_addresses(protocol.delegates for protocol in self.each),
            usdc=usdc,
        )
        self.skimmable = _addresses(protocol.skimmable for protocol in self.each)
        self.venues = [venue for protocol in self.each for venue in protocol.venues]
        self.routes = Routes([protocol.legs for protocol in self.each], self.venues)
        other_nfts = partial(nfts.describe, described=_addresses(protocol.collections for protocol in self.each))
        own = [describe for protocol in self.each for describe in protocol.describers]
        self.describers: list[Describer] = [*own, vaults.describe, other_nfts]
        self.chains = {chain.name: chain for protocol in self.each for chain in protocol.chains}
        self.on = {name: Protocols([chain.protocol], usdc=chain.usdc) for name, chain in self.chains.items()}


def _addresses(groups: Iterable[Collection[str]]) -> frozenset[str]:
    return frozenset(address.lower() for group in groups for address in group)
