"""The endpoint's methods. Each takes the network and then the request's parameters, which pydantic validates."""

from collections.abc import Callable
from importlib import metadata
from typing import Annotated, Any

from pydantic import ConfigDict, Field, validate_call
from pydantic.alias_generators import to_camel
from solders.hash import Hash, ParseHashError
from solders.message import from_bytes_versioned
from solders.transaction import VersionedTransaction

from chaingym.errors import ToolError
from chaingym.networks.solana import clock, runtime, transactions
from chaingym.networks.solana.accounts import Account, Mint, Stake, TokenAccount, Vote, content, rent
from chaingym.networks.solana.chain import Chain
from chaingym.networks.solana.network import SolanaNetwork, require_signed
from chaingym.networks.solana.render import Renderer
from chaingym.networks.solana.rpc import objects
from chaingym.networks.solana.rpc.objects import Json
from chaingym.networks.solana.rpc.params import (
    DEFAULT,
    Address,
    Addresses,
    Config,
    Settings,
    Size,
    TokenFilter,
    decoded,
)
from chaingym.networks.solana.world import COMMISSION, MINIMUM_DELEGATION

METHODS: dict[str, Callable[..., Any]] = {}
_FINAL = {"confirmationStatus": "finalized"}


class PreflightFailed(Exception):
    """A transaction was not sent, because it failed in this `simulation`."""

    def __init__(self, message: str, simulation: Json) -> None:
        super().__init__(message)
        self.simulation = simulation


def _method(function: Callable[..., Any]) -> Callable[..., Any]:
    config = ConfigDict(arbitrary_types_allowed=True, defer_build=True)
    METHODS[to_camel(function.__name__.lstrip("_"))] = validate_call(config=config)(function)
    return function


def _constant(name: str, value: Any) -> None:
    METHODS[name] = lambda *_: value


def _at_slot(network: SolanaNetwork, value: Any) -> Json:
    return {"context": {"slot": network.chain.slot}, "value": value}


# The node and the clock

_constant("getHealth", "ok")
_constant("getVersion", {"solana-core": f"litesvm-{metadata.version('solders')}", "feature-set": 0})
_constant("getGenesisHash", str(clock.blockhash_of(0)))
_constant("getRecentPrioritizationFees", [])
_SCHEDULE = {"slotsPerEpoch": clock.SLOTS_PER_EPOCH, "leaderScheduleSlotOffset": clock.SLOTS_PER_EPOCH}
_constant("getEpochSchedule", _SCHEDULE | {"warmup": False, "firstNormalEpoch": 0, "firstNormalSlot": 0})
METHODS["getSlot"] = METHODS["getBlockHeight"] = lambda network, *_: network.chain.slot
METHODS["getStakeMinimumDelegation"] = lambda network, *_: _at_slot(network, MINIMUM_DELEGATION)


@_method
def _get_epoch_info(network: SolanaNetwork, config: Config = DEFAULT) -> Json:
    slot = network.chain.slot
    epoch, index = divmod(slot, clock.SLOTS_PER_EPOCH)
    position = {"epoch": epoch, "slotIndex": index, "slotsInEpoch": clock.SLOTS_PER_EPOCH}
    return {"absoluteSlot": slot, "blockHeight": slot, "transactionCount": len(network.chain.receipts), **position}


@_method
def _get_block_time(network: SolanaNetwork, slot: Annotated[int, Field(ge=0)]) -> int | None:
    return clock.timestamp_of(slot) if slot <= network.chain.slot else None


def _latest_blockhash(slot: int) -> Json:
    return {"blockhash": str(clock.blockhash_of(slot)), "lastValidBlockHeight": slot + clock.BLOCKHASH_SLOTS}


@_method
def _get_latest_blockhash(network: SolanaNetwork, config: Config = DEFAULT) -> Json:
    return _at_slot(network, _latest_blockhash(network.chain.slot))


@_method
def _is_blockhash_valid(network: SolanaNetwork, blockhash: str, config: Config = DEFAULT) -> Json:
    try:
        return _at_slot(network, clock.is_recent(Hash.from_string(blockhash), network.chain.slot))
    except ParseHashError as error:
        raise ToolError("That is not a blockhash.") from error


# Accounts


def _account(chain: Chain, address: str, settings: Settings) -> Json | None:
    is_sysvar = address.startswith("Sysvar") and address in runtime.built_ins()
    held = runtime.sysvar(address, chain.slot) if is_sysvar else chain.account(address)
    return objects.account(chain, address, held, settings)


def _matching(chain: Chain, settings: Settings, matches: Callable[[Account], bool]) -> list[Json]:
    found = sorted(address for address, account in chain.accounts() if matches(account))
    return [{"pubkey": address, "account": _account(chain, address, settings)} for address in found]


@_method
def _get_balance(network: SolanaNetwork, address: Address, config: Config = DEFAULT) -> Json:
    return _at_slot(network, network.chain.account(address).lamports)


@_method
def _get_account_info(network: SolanaNetwork, address: Address, config: Config = DEFAULT) -> Json:
    return _at_slot(network, _account(network.chain, address, config))


@_method
def _get_multiple_accounts(network: SolanaNetwork, addresses: Addresses, config: Config = DEFAULT) -> Json:
    return _at_slot(network, [_account(network.chain, address, config) for address in addresses])


@_method
def _get_program_accounts(network: SolanaNetwork, program: Address, config: Config = DEFAULT) -> Any:
    def matches(account: Account) -> bool:
        return account.program == program and all(each.matches(account.data) for each in config.filters or ())

    found = _matching(network.chain, config, matches)
    return _at_slot(network, found) if config.with_context else found


@_method
def _get_minimum_balance_for_rent_exemption(network: SolanaNetwork, size: Size, config: Config = DEFAULT) -> int:
    return rent(size)


def _token_accounts(chain: Chain, only: TokenFilter, config: Settings, test: Callable[[TokenAccount], bool]) -> Any:
    def matches(account: Account) -> bool:
        held = content(account)
        if not isinstance(held, TokenAccount) or only.program_id not in (None, account.program):
            return False
        return only.mint in (None, held.mint) and test(held)

    return _matching(chain, config, matches)


@_method
def _get_token_accounts_by_owner(
    network: SolanaNetwork, owner: Address, only: TokenFilter, config: Config = DEFAULT
) -> Json:
    return _at_slot(network, _token_accounts(network.chain, only, config, lambda held: held.owner == owner))


@_method
def _get_token_accounts_by_delegate(
    network: SolanaNetwork, delegate: Address, only: TokenFilter, config: Config = DEFAULT
) -> Json:
    return _at_slot(network, _token_accounts(network.chain, only, config, lambda held: held.delegate == delegate))


@_method
def _get_token_account_balance(network: SolanaNetwork, address: Address, config: Config = DEFAULT) -> Json:
    held = network.chain.content(address)
    if not isinstance(held, TokenAccount):
        raise ToolError(f"{address} is not a token account.")
    return _at_slot(network, objects.token_amount(network.chain, held.mint, held.amount))


@_method
def _get_token_supply(network: SolanaNetwork, address: Address, config: Config = DEFAULT) -> Json:
    mint = network.chain.content(address)
    if not isinstance(mint, Mint):
        raise ToolError(f"{address} is not a mint.")
    return _at_slot(network, objects.token_amount(network.chain, address, mint.supply))


@_method
def _get_vote_accounts(network: SolanaNetwork, config: Config = DEFAULT) -> Json:
    chain = network.chain
    decoded = {address: content(account) for address, account in chain.accounts()}
    delegations = [each.delegation for each in decoded.values() if isinstance(each, Stake) and each.delegation]
    active = [each for each in delegations if each.status(chain.epoch) in ("active", "deactivating")]
    voting = {"epochVoteAccount": True, "epochCredits": [], "lastVote": chain.slot, "rootSlot": chain.slot}
    current = []
    for address, vote in decoded.items():
        if isinstance(vote, Vote):
            stake = sum(each.lamports for each in active if each.vote == address)
            names = {"votePubkey": address, "nodePubkey": vote.identity}
            current.append({**names, "activatedStake": stake, "commission": COMMISSION, **voting})
    return {"current": current, "delinquent": []}


# Transactions


def _transaction(text: str, settings: Settings) -> VersionedTransaction:
    return transactions.from_bytes(decoded(text, settings.encoding or "base58"))


@_method
def _send_transaction(network: SolanaNetwork, text: str, config: Config = DEFAULT) -> str:
    receipt = network.send(_transaction(text, config), preflight=not config.skip_preflight)
    if not receipt.ok and not (config.skip_preflight and receipt.can_land):
        message = f"Transaction simulation failed: {Renderer(network).error(receipt)}"
        raise PreflightFailed(message, objects.simulation(receipt))
    return receipt.signature


@_method
def _simulate_transaction(network: SolanaNetwork, text: str, config: Config = DEFAULT) -> Json:
    chain, tx = network.chain, _transaction(text, config)
    if config.sig_verify:
        require_signed(tx)
    if not config.replace_recent_blockhash and not chain.has_blockhash_of(tx):
        return _at_slot(network, {"err": "BlockhashNotFound", "logs": [], "unitsConsumed": 0, "accounts": None})
    receipt = chain.simulate(tx)
    result = objects.simulation(receipt)
    if config.replace_recent_blockhash:
        result["replacementBlockhash"] = _latest_blockhash(chain.slot)
    if config.accounts and receipt.ok:
        after = chain.at()
        after.land(receipt)
        settings = Settings(encoding=config.accounts.encoding)
        result["accounts"] = [_account(after, address, settings) for address in config.accounts.addresses]
    return _at_slot(network, result)


@_method
def _get_fee_for_message(network: SolanaNetwork, text: str, config: Config = DEFAULT) -> Json:
    try:
        message = from_bytes_versioned(decoded(text, "base64"))
    except ValueError as error:
        raise ToolError("That is not a message in base64.") from error
    tx = VersionedTransaction.populate(message, [transactions.UNSIGNED] * message.header.num_required_signatures)
    receipt = network.chain.simulate(transactions.from_bytes(bytes(tx)))
    return _at_slot(network, receipt.fee if receipt.can_land else None)


@_method
def _get_signature_statuses(
    network: SolanaNetwork, signatures: Annotated[list[str], Field(max_length=256)], config: Config = DEFAULT
) -> Json:
    statuses = {
        receipt.signature: {"slot": receipt.slot, "confirmations": None, **objects.status(receipt), **_FINAL}
        for receipt in network.chain.receipts
    }
    return _at_slot(network, [statuses.get(signature) for signature in signatures])


@_method
def _get_signatures_for_address(network: SolanaNetwork, address: Address, config: Config = DEFAULT) -> list[Json]:
    found = []
    has_started = config.before is None
    for receipt in reversed(network.chain.receipts):
        if receipt.signature == config.until:
            break
        if has_started and address in receipt.before:
            when = {"slot": receipt.slot, "blockTime": clock.timestamp_of(receipt.slot)}
            found.append({"signature": receipt.signature, "err": receipt.error, "memo": None, **when, **_FINAL})
        has_started = has_started or receipt.signature == config.before
    return found[: config.limit]


@_method
def _get_transaction(network: SolanaNetwork, signature: str, config: Config = DEFAULT) -> Json | None:
    for receipt in network.chain.receipts:
        if receipt.signature == signature:
            return objects.transaction(network.chain, receipt, config.encoding)
    return None
